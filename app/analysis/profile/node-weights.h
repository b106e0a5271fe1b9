/* What each of a session's stack nodes holds within a time range and a set of requests. */
#pragma once

#include "analysis/profile/request-set.h"
#include "core/progress.h"

typedef struct {
  double self, allocations;
} TmNodeWeight;

/* Which samples count, and how much of each. It borrows the session and the requests. */
typedef struct {
  const TmSession *session;
  TmInterval range;
  const TmRequestSet *requests; /* NULL for all samples */
  double *sample_ends;          /* private */
} TmSampleCut;

TmSampleCut tm_sample_cut_new(const TmSession *session, TmInterval range,
                              const TmRequestSet *requests);
void tm_sample_cut_clear(TmSampleCut *cut);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmSampleCut, tm_sample_cut_clear)

/* The part that counts of one of TmSession.samples. Returns FALSE if none does. */
gboolean tm_sample_cut_take(const TmSampleCut *cut, guint index, TmSample *sample);

/* One for each node of TmSession.stacks, in all threads and states. Fails only when cancelled. */
TmNodeWeight *tm_node_weights_new(const TmSampleCut *cut, TmProgress *progress, GError **error);

/* For each node of TmSession.stacks, its thread, or TM_NONE. */
guint32 *tm_session_node_threads(const TmSession *session);

/* Reports step `done` of `count` in a stage that runs from `from` to `to`, now and then. */
static inline gboolean tm_progress_step(TmProgress *progress, gsize done, gsize count, double from,
                                        double to, GError **error)
{
  return done % 8192 != 0 ||
         tm_progress_update(progress, from + (to - from) * (double)done / (double)count, error);
}
