/* What each sampled object adds to each measure, in a scope. */
#pragma once

#include "analysis/objects/census.h"
#include "analysis/objects/tally.h"

/* Ruby's smallest slot, for an object whose size was never measured. */
#define TM_LEAST_OBJECT_BYTES 40

/* Of the one object, before its weight. */
typedef struct {
  double objects, bytes;
} TmObjectShare;

/* One process's censuses that stand for the ends of the range. */
typedef struct {
  gboolean in_scope, has_end, has_start;
  TmCensus start, end;
  double ending; /* from when it may have been shutting down; NAN where there is a range */
} TmCensusPair;

/* Bytes by which one object's size changed. */
typedef struct {
  float until_start, until_end; /* of its process's TmCensusPair */
  float gained;                 /* in the range */
  float lost_at_ending;         /* of `until_end`; not positive */
} TmSizeChanges;

typedef struct {
  const TmSession *session;
  TmInterval range;
  guint32 *process_of;    /* for each node */
  TmCensusPair *pairs;    /* for each process */
  TmSizeChanges *changes; /* for each object; NULL if none changed */
  GPtrArray *censuses;    /* as from tm_censuses_new() */
  GArray *request_ends;   /* as from tm_request_ends_new() */
  gboolean has[TM_N_OBJECT_MEASURES];
  TmInterval growth;        /* as TmObjectTally's */
  TmInterval ends;          /* the earliest and latest at which processes count as alive */
  gboolean has_warming_up;  /* though the scope has no range */
  guint n_without_censuses; /* processes in the scope, which count only as allocating */
} TmWeighing;

/* Borrows the session. */
TmWeighing *tm_weighing_new(const TmSession *session, const TmScope *scope);
void tm_weighing_free(TmWeighing *weighing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmWeighing, tm_weighing_free)

/* Fails with TM_ERROR_UNAVAILABLE, and the reason, unless it has the measure. */
gboolean tm_weighing_check(const TmWeighing *weighing, TmObjectMeasure measure, GError **error);

/* Fills in one for each measure. Returns FALSE if all are nothing. */
gboolean tm_weighing_get_shares(const TmWeighing *weighing, guint row, TmObjectShare *shares);

static inline const TmObjectSample *tm_object_sample_at(const TmSession *session, guint row)
{
  return &g_array_index(session->object_samples, TmObjectSample, row);
}

static inline float tm_object_first_size(const TmObjectSample *object)
{
  return isnan(object->bytes) ? TM_LEAST_OBJECT_BYTES : object->bytes;
}

/* What it adds to the variance of an estimate, since each object is chosen independently. */
static inline double tm_object_variance(const TmObjectSample *object, double share)
{
  return (double)object->weight * fmax(object->weight - 1, 0) * share * share;
}
