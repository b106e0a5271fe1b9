/* The few texts of a heap dump that are kept, each of which comes very many times. */
#pragma once

#include "core/string-table.h"

/* The first numbers in the table, in the order of TM_DUMP_TYPES. */
typedef enum {
  TM_DUMP_ROOT,
  TM_DUMP_SHAPE,
  TM_DUMP_FREE_SLOT,
  TM_DUMP_ZOMBIE,
  TM_DUMP_MOVED,
  TM_DUMP_CLASS, /* objects begin here */
  TM_DUMP_MODULE,
  TM_DUMP_INCLUDED_MODULE,
  TM_DUMP_MEMO,
  TM_DUMP_NODE,
  TM_DUMP_DATA,
  TM_DUMP_ARRAY,
  TM_DUMP_HASH,
  TM_DUMP_STRING,
  TM_N_DUMP_TYPES = TM_DUMP_STRING + 11,
} TmDumpType;

typedef struct {
  const char *id;         /* as a dump spells it */
  const char *class_name; /* where nothing better is known */
} TmDumpTypeInfo;

extern const TmDumpTypeInfo TM_DUMP_TYPES[TM_N_DUMP_TYPES];

#define TM_DUMP_RECENT_NAMES 1024

typedef struct {
  TmStringTable table;
  struct {
    GString *spelling;
    guint32 number;
  } recent[TM_DUMP_RECENT_NAMES];
} TmDumpNames;

TmDumpNames *tm_dump_names_new(void);
void tm_dump_names_free(TmDumpNames *names);

/* `text` is what lies between two quotes. Ruby escapes only some names, so it is read as JSON if it
 * can be, and else as it stands. */
guint32 tm_dump_names_intern(TmDumpNames *names, const char *text, gsize length);

static inline const char *tm_dump_name(const TmDumpNames *names, guint32 number)
{
  return tm_string_table_text(&names->table, number);
}
