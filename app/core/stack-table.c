#include "core/stack-table.h"

#include <string.h>

void tm_stack_table_init(TmStackTable *table)
{
  *table = (TmStackTable){.nodes = g_array_new(FALSE, FALSE, sizeof(TmNode))};
}

void tm_stack_table_clear(TmStackTable *table)
{
  tm_stack_table_drop_index(table);
  g_clear_pointer(&table->nodes, g_array_unref);
}

void tm_stack_table_drop_index(TmStackTable *table)
{
  g_clear_pointer(&table->index, g_free);
  table->index_size = 0;
}

static guint32 append(TmStackTable *table, guint32 parent, guint32 location)
{
  TmNode node = {.parent = parent, .location = location};
  g_array_append_val(table->nodes, node);
  return table->nodes->len - 1;
}

guint32 tm_stack_table_add_root(TmStackTable *table)
{
  return append(table, TM_NONE, 0);
}

static guint32 *find_slot(const TmStackTable *table, guint32 parent, guint32 location)
{
  guint32 mask = table->index_size - 1;
  guint64 key = (guint64)parent << 32 | location;
  for (guint32 at = (guint32)((key ^ key >> 29) * 0x9E3779B97F4A7C15U >> 32);; at++) {
    guint32 *slot = &table->index[at & mask];
    if (*slot == TM_NONE)
      return slot;
    const TmNode *node = tm_stack_table_node(table, *slot);
    if (node->parent == parent && node->location == location)
      return slot;
  }
}

static void rebuild_index(TmStackTable *table)
{
  g_free(table->index);
  table->index_size = 4U << g_bit_storage(table->nodes->len);
  table->index = g_new(guint32, table->index_size);
  memset(table->index, 0xff, table->index_size * sizeof(guint32));
  for (guint32 i = 0; i < table->nodes->len; i++) {
    const TmNode *node = tm_stack_table_node(table, i);
    if (node->parent != TM_NONE)
      *find_slot(table, node->parent, node->location) = i;
  }
}

guint32 tm_stack_table_child(TmStackTable *table, guint32 parent, guint32 location)
{
  if (table->nodes->len >= table->index_size / 2)
    rebuild_index(table);
  guint32 *slot = find_slot(table, parent, location);
  if (*slot == TM_NONE)
    *slot = append(table, parent, location);
  return *slot;
}
