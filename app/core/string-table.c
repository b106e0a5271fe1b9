#include "core/string-table.h"

void tm_string_table_init(TmStringTable *table)
{
  table->texts = g_ptr_array_new_with_free_func(g_free);
  table->index = g_hash_table_new(g_str_hash, g_str_equal);
}

void tm_string_table_clear(TmStringTable *table)
{
  g_clear_pointer(&table->index, g_hash_table_unref);
  g_clear_pointer(&table->texts, g_ptr_array_unref);
}

guint32 tm_string_table_find(const TmStringTable *table, const char *text)
{
  gpointer found = NULL;
  return g_hash_table_lookup_extended(table->index, text, NULL, &found) ? GPOINTER_TO_UINT(found)
                                                                        : G_MAXUINT32;
}

guint32 tm_string_table_intern(TmStringTable *table, const char *text)
{
  g_autofree char *mended = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
  const char *valid = mended ? mended : text;
  guint32 number = tm_string_table_find(table, valid);
  if (number != G_MAXUINT32)
    return number;
  char *kept = g_strdup(valid);
  g_hash_table_insert(table->index, kept, GUINT_TO_POINTER(table->texts->len));
  g_ptr_array_add(table->texts, kept);
  return table->texts->len - 1;
}
