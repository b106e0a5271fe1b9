/* Builds recorded sessions by hand, with one Collect collector named Server#handle. */
#pragma once

#include "core/session.h"

/* Each process runs from 0 to `length` seconds. Process N has threads 2N and 2N + 1. */
TmSession *sample_run_new(guint n_processes, double length);

/* A minor GC that `thread` started for want of a free slot, in one stall. Returns its row.
 */
guint32 sample_run_collect(TmSession *session, guint32 thread, double start, double duration);

/* One more stall of the latest GC. */
void sample_run_stall(TmSession *session, double start, double duration);

TmSlice *sample_run_call(TmSession *session, guint32 thread, double start, double duration);
