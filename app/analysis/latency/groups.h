/* The requests of a scope, grouped by kind and label, each group with the cause of its delay. */
#pragma once

#include "analysis/latency/mean.h"
#include "core/progress.h"

/* With fewer requests there is no telling the slowest from the usual. */
#define TM_MIN_FOR_TAIL 5

/* As in JSON; indexed by TmRequestKind. */
extern const char *const TM_REQUEST_KIND_IDS[TM_N_REQUEST_KINDS];

/* Translated: "Web", "Job" or "Collector". */
const char *tm_request_kind_title(TmRequestKind kind);

/* Every array holds rows (guint32) of the session's TM_SLICE_REQUEST, slowest first. */
typedef struct {
  TmRequestKind kind;
  guint32 label;    /* in TmSession.strings */
  const char *name; /* that text; borrowed */
  guint collector;  /* for TM_REQUEST_COLLECTOR, its row in the settings */
  gboolean dropped; /* the scope reaches calls that were not kept: no rows, and no count is known */

  GArray *rows;
  TmDistribution latency; /* with the count and the total time */
  TmStateDetail detail;

  GArray *warm_up_rows; /* a process's first requests, where loading code made them slow */
  GArray *slowest_rows; /* of the others, 1% and at least ten, but no more than a fifth */
  GArray *median_rows;  /* the fifth around the median, or more where that is under ten */
  TmRequestMean all, warm_up, slowest, median;

  gboolean has_tail; /* the slowest are clearly slower than the median ones */
  /* What explains most of the slowest requests' delay, or without a tail most of their time.
   * TM_THREAD_UNKNOWN where the data cannot say. */
  TmThreadState cause;
  double explained; /* that part, from 0 to 1 */
} TmRequestGroup;

typedef struct {
  TmSession *session;
  TmScope scope;
  GArray *groups;          /* TmRequestGroup, the one that took most time first */
  TmRequestMean outermost; /* of the requests that lie in no other, so no time counts twice */
  guint n_unfinished, n_uncollected; /* left out */
  GPtrArray *notes;                  /* translated sentences on what is left out or unavailable */
  TmStops *stops;                    /* NULL without GC data or requests */
} TmRequestGroups;

/* Of the requests that start in the scope's range and process. Fails only when cancelled. The
 * result never changes. */
TmRequestGroups *tm_request_groups_new(TmSession *session, const TmScope *scope,
                                       TmProgress *progress, GError **error);
TmRequestGroups *tm_request_groups_ref(TmRequestGroups *groups);
void tm_request_groups_unref(TmRequestGroups *groups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmRequestGroups, tm_request_groups_unref)

static inline const TmRequestGroup *tm_request_group_at(const TmRequestGroups *groups, guint index)
{
  return &g_array_index(groups->groups, TmRequestGroup, index);
}

/* NULL if there is none. TM_N_REQUEST_KINDS finds the label's busiest group of any kind. */
const TmRequestGroup *tm_request_groups_find(const TmRequestGroups *groups, TmRequestKind kind,
                                             const char *name);

/* Its rows without those of warm-up. */
GArray *tm_request_group_warm_rows(const TmRequestGroup *group);

/* NAN where calls were dropped. */
static inline double tm_request_group_count(const TmRequestGroup *group)
{
  return group->dropped ? NAN : (double)group->rows->len;
}

/* Seconds of a slow request that `cause` is chosen by: beyond a median one's, if there is a tail.
 */
static inline double tm_request_group_excess(const TmRequestGroup *group, double slowest,
                                             double median)
{
  return group->has_tail ? slowest - median : slowest;
}

static inline double tm_request_group_delay(const TmRequestGroup *group)
{
  return tm_request_group_excess(group, group->slowest.latency, group->median.latency);
}

/* Half as many again as the median ones, and at least five more. */
static inline gboolean tm_slowest_make_more_queries(const TmRequestGroup *group)
{
  return group->slowest.queries >= 1.5 * group->median.queries &&
         group->slowest.queries >= group->median.queries + 5;
}

/* The indexes (guint32) of the few groups whose verdicts matter most, in that order: those
 * that took most time, and the one with the slowest requests. */
GArray *tm_request_groups_choose_leading(const TmRequestGroups *groups);

/* Why there are no groups, and what to do about it. */
char *tm_request_groups_explain_none(const TmRequestGroups *groups);
