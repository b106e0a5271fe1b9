/* The first step of recovery. The records that a dead Tidemark had written pass through new chunks
 * as if they came from their spools, which then go on from there. A ring's chunks are copied whole.
 */
#pragma once

#include "core/progress.h"
#include "launch/session-output.h"
#include "launch/spools.h"

typedef struct {
  TmFolder *folder;
  TmChunks *chunks;
  TmSpools *spools;
  TmSessionOutput *output;
  TmFlush *flush;
  gpointer flush_data;
  gsize pause_bytes; /* set to how much of the folder's head was met among them */
} TmReplay;

/* Fails only if cancelled. */
gboolean tm_replay(TmReplay *replay, TmProgress *progress, GError **error);
