/* Texts that are stored once and referred to by number: slices' labels and counters' names. */
#pragma once

#include <glib.h>

typedef struct {
  GPtrArray *texts;
  GHashTable *index; /* private */
} TmStringTable;

void tm_string_table_init(TmStringTable *table);
void tm_string_table_clear(TmStringTable *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmStringTable, tm_string_table_clear)

/* TM_NONE if it is not there. */
guint32 tm_string_table_find(const TmStringTable *table, const char *text);

/* Finds or adds, and mends text that is not UTF-8. Numbers count from 0 and never change. */
guint32 tm_string_table_intern(TmStringTable *table, const char *text);

static inline const char *tm_string_table_text(const TmStringTable *table, guint32 number)
{
  return table->texts->pdata[number];
}
