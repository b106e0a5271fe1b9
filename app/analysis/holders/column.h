/* Arrays with a row for each object. A heap's references lead all over them, so the time goes to
 * waiting for memory, and more so the larger the heap. */
#pragma once

#include "core/heap-graph.h"

/* Zeroed, and in huge pages where the system has them. For g_free(). */
gpointer tm_column_new(gsize length, gsize row_size);

/* How many turns ahead a loop asks for the rows that it will need. */
enum {
  TM_LOOK_AHEAD = 16
};

/* The number that a loop over `numbers` will reach soon. */
static inline guint32 tm_ahead(const guint32 *numbers, guint32 at, guint32 length)
{
  return numbers[MIN(at + TM_LOOK_AHEAD, length - 1)];
}

static inline void tm_prefetch_references(const TmHeapGraph *graph, guint32 object)
{
  guint32 first = graph->first_reference[object];
  if (first == graph->first_reference[object + 1])
    return;
  __builtin_prefetch(&graph->targets[first]);
  __builtin_prefetch(&graph->link_of[first]);
}
