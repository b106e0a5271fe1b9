/* What the rest of this folder reads of a TmHolders. */
#pragma once

#include "analysis/holders/holders.h"
#include "analysis/holders/paths.h"

/* A sampled object that the heap has. */
typedef struct {
  guint32 object;
  guint32 file; /* in TmHolders.files */
  guint32 line;
  float weight;
  guint32 row; /* in TmSession.object_samples */
} TmHeldSample;

struct TmHolders {
  TmHeapGraph *graph;
  TmOwners owners; /* without their references */
  guint32 *dominators;
  TmPaths paths;
  GArray *samples; /* TmHeldSample */
  TmStringTable files;
};
