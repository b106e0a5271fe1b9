/* Reads one heap dump into a graph. */
#pragma once

#include "core/heap-graph.h"
#include "import/decode/input.h"

/* What reading showed besides the graph. */
typedef struct {
  guint64 bytes;
  guint64 damaged_lines, other_lines, repeated_objects;
  guint64 base_class;      /* BasicObject's address, which tells processes apart; or 0 */
  guint32 last_generation; /* or TM_NONE */
  gboolean is_cut, has_roots;
  gboolean slots_added; /* Ruby 2.1 leaves them out of objects' sizes */
} TmDumpFacts;

/* Stops where the input ends or another dump begins. The graph may have the root alone. */
TmHeapGraph *tm_dump_graph_read(TmInput *input, TmDumpFacts *facts, GError **error);
