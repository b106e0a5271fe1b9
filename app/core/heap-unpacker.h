/* Makes a graph of the bytes that format/packed-heap.h describes, whoever wrote them. */
#pragma once

#include "core/heap-graph.h"
#include "core/progress.h"

TmHeapGraph *tm_heap_unpack(GBytes *packed, TmProgress *progress, GError **error);
