/* Call stacks as a forest. A node's parent always comes before it. */
#pragma once

#include "core/gc-table.h"

typedef struct {
  guint32 parent;   /* TM_NONE for a root */
  guint32 location; /* in TmSession.locations */
  guint64 calls;
  double self;        /* in the session's weight unit, not counting children */
  double allocations; /* objects, not counting children */
} TmNode;

typedef struct {
  GArray *nodes;  /* TmNode */
  guint32 *index; /* open addressing on (parent, location); built on demand */
  guint32 index_size;
} TmStackTable;

void tm_stack_table_init(TmStackTable *table);
void tm_stack_table_clear(TmStackTable *table);

/* Roots are never shared: each call adds one, at location 0, which is "(top)". */
guint32 tm_stack_table_add_root(TmStackTable *table);

/* Finds or adds. Adding moves the nodes. */
guint32 tm_stack_table_child(TmStackTable *table, guint32 parent, guint32 location);

/* Frees the memory that only tm_stack_table_child() needs. */
void tm_stack_table_drop_index(TmStackTable *table);

static inline TmNode *tm_stack_table_node(const TmStackTable *table, guint32 node)
{
  return &g_array_index(table->nodes, TmNode, node);
}
