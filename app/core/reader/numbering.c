#include "core/reader/numbering.h"

void tm_numbering_init(TmNumbering *numbering, gsize item_size)
{
  *numbering = (TmNumbering){item_size, .later = g_array_new(FALSE, FALSE, (guint)item_size)};
}

void tm_numbering_clear(TmNumbering *numbering)
{
  g_clear_pointer(&numbering->earlier, g_hash_table_unref);
  g_array_unref(numbering->later);
}

void tm_numbering_restart(TmNumbering *numbering, guint64 n_earlier)
{
  g_clear_pointer(&numbering->earlier, g_hash_table_unref);
  g_array_set_size(numbering->later, 0);
  numbering->n_earlier = MIN(n_earlier, G_MAXINT32);
}

gboolean tm_numbering_lacks(const TmNumbering *numbering, guint64 number)
{
  return number - 1 < numbering->n_earlier && !tm_numbering_at(numbering, number);
}

void tm_numbering_add(TmNumbering *numbering, guint64 number, gconstpointer item)
{
  if (number == 0) {
    g_array_append_vals(numbering->later, item, 1);
    return;
  }
  if (!numbering->earlier)
    numbering->earlier = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  g_hash_table_insert(numbering->earlier, GSIZE_TO_POINTER(number),
                      g_memdup2(item, numbering->item_size));
}
