/* Walks a session's samples, states and requests in time order, to find who held the GVL. */
#pragma once

#include "analysis/profile/node-weights.h"

/* Whose waits count. */
typedef struct {
  const TmScope *scope;
  const TmRequestSet *requests; /* NULL for all */
  const TmNodeWeight *shown;    /* only samples of nodes that have weight here; may be NULL */
  gboolean from_samples;        /* else from state slices */
  gboolean unsplit;             /* TM_THREAD_WAITING counts in place of TM_THREAD_GVL */
} TmGvlWaits;

typedef struct {
  guint32 thread;
  guint32 label; /* TM_NONE outside requests */
  guint32 node;  /* TM_NONE where only states tell */
  double seconds;
} TmGvlBlame;

/* A TmGvlBlame for each thread, label and node that held it. Fails only when cancelled. */
GArray *tm_gvl_sweep(const TmSession *session, const TmGvlWaits *waits, double *waited,
                     TmProgress *progress, GError **error);
