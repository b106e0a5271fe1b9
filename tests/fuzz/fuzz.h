#pragma once

#include "core/heap-graph.h"
#include "core/session.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Aborts unless every row that the graph refers to is there. */
void check_heap_graph(const TmHeapGraph *graph);

/* Takes a reader's result, and aborts unless it is a sound session or else a readable error. */
void check_result(TmSession *session, GError *error);
