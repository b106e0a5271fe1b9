/* Moves the heap snapshots in a recording's folder (format/heap-file.h) into chunks. Each goes in
 * one piece once its child has ended, so no chunk's end divides it. */
#pragma once

#include "launch/spools.h"

typedef struct TmHeapFiles TmHeapFiles;

/* `folder` and `chunks` must outlive them. */
TmHeapFiles *tm_heap_files_new(TmFolder *folder, TmChunks *chunks, TmFlush *flush, gpointer data);
void tm_heap_files_free(TmHeapFiles *files);

/* Returns how many are still being written. */
guint tm_heap_files_drain(TmHeapFiles *files);

/* Takes those too, as too slow. */
void tm_heap_files_give_up(TmHeapFiles *files);
