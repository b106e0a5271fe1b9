/* One image's threads, methods or nodes, by the numbers that its records use. Reading may begin
 * after the first of them; of those, only the ones that a chunk restates are known. */
#pragma once

#include <glib.h>

typedef struct {
  gsize item_size;
  guint64 n_earlier;   /* were numbered before reading began */
  GHashTable *earlier; /* number → item; NULL until there is one */
  GArray *later;
} TmNumbering;

void tm_numbering_init(TmNumbering *numbering, gsize item_size);
void tm_numbering_clear(TmNumbering *numbering);

/* Forgets every item. */
void tm_numbering_restart(TmNumbering *numbering, guint64 n_earlier);

static inline guint64 tm_numbering_next(const TmNumbering *numbering)
{
  return numbering->n_earlier + numbering->later->len + 1;
}

/* NULL if unknown. Valid until the next is added. */
static inline gpointer tm_numbering_at(const TmNumbering *numbering, guint64 number)
{
  guint64 place = number - 1 - numbering->n_earlier;
  if (place < numbering->later->len)
    return numbering->later->data + place * numbering->item_size;
  return numbering->earlier ? g_hash_table_lookup(numbering->earlier, GSIZE_TO_POINTER(number))
                            : NULL;
}

/* Whether it is an earlier one that has not been restated. */
gboolean tm_numbering_lacks(const TmNumbering *numbering, guint64 number);

/* Copies `item`, as one that is lacking or, with a `number` of 0, as the next. */
void tm_numbering_add(TmNumbering *numbering, guint64 number, gconstpointer item);
