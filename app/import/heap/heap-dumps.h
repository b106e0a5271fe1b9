/* Files from ObjectSpace.dump_all, gathered into one session. */
#pragma once

#include "core/session.h"
#include "import/decode/input.h"

typedef struct TmHeapDumps TmHeapDumps;

gboolean tm_heap_dump_recognise(const TmInput *input);

TmHeapDumps *tm_heap_dumps_new(void);
void tm_heap_dumps_free(TmHeapDumps *dumps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmHeapDumps, tm_heap_dumps_free)

/* The input may hold several, one after another. `name` is its file's, or NULL. */
gboolean tm_heap_dumps_read(TmHeapDumps *dumps, TmInput *input, const char *name, GError **error);

/* One must have been read. */
TmSession *tm_heap_dumps_finish(TmHeapDumps *dumps);
