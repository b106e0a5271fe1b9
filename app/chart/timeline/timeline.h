/* A session, indexed for drawing. It never changes, so a worker can build it for the window. */
#pragma once

#include "analysis/gc-changes.h"
#include "chart/timeline/gc-index.h"
#include "chart/timeline/state-band.h"
#include "chart/timeline/thread-lanes.h"
#include "core/hosts.h"
#include "core/scope.h"

typedef struct {
  guint32 process;
  const TmGcIndex *index;
} TmLane;

typedef struct {
  TmSession *session;
  TmScope scope; /* its range and thread do not count */
  TmSeriesMap map;
  TmSeriesSet shown;
  TmPlotted plotted;
  TmGcIndex index;       /* every GC that the scope lets through, whatever its range */
  guint32 n_hidden;      /* left out because they started while collection was OFF */
  GArray *lanes;         /* TmLane; processes with GCs come first */
  const double *numbers; /* GC numbers by row; NULL where they do not rise along the index */
  TmStateBands *bands;   /* NULL unless it is a recording, and something shown needs them */
  GArray *gaps; /* TmInterval, apart and in order: where GCs of the scope's processes are missing */
  TmThreadLanes *threads; /* NULL unless they are shown */
  char *day_title;        /* of the time axis, where that shows the time of day; else NULL */
  GArray *tracks;         /* TmTrack: those offered, from the top down */

  TmGcIndex *process_indexes; /* this and the rest are private */
  guint n_process_indexes;
  TmGcChanges changes;
} TmTimeline;

/* `flipped` holds the series to treat unusually: to show if hidden by default, and the reverse.
 * `older` may be NULL, and is not kept. If it is of an earlier snapshot, with the same scope,
 * layout and series, the work is in proportion to what is new. */
TmTimeline *tm_timeline_new(TmSession *session, const TmScope *scope, TmLayout layout,
                            TmSeriesSet flipped, const TmTimeline *older);
TmTimeline *tm_timeline_ref(TmTimeline *timeline);
void tm_timeline_unref(TmTimeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmTimeline, tm_timeline_unref)

static inline gboolean tm_timeline_shows(const TmTimeline *timeline, TmSeries series)
{
  return (timeline->shown & TM_SERIES_BIT(series)) != 0;
}

static inline const TmLane *tm_timeline_lane(const TmTimeline *timeline, guint lane)
{
  return &g_array_index(timeline->lanes, TmLane, lane);
}

/* Whether there are several lanes. */
static inline gboolean tm_timeline_is_split(const TmTimeline *timeline)
{
  return timeline->scope.process == TM_NONE && timeline->session->processes->len > 1;
}

static inline gboolean tm_timeline_lists_hosts(const TmTimeline *timeline)
{
  return tm_timeline_is_split(timeline) && tm_session_is_merged(timeline->session);
}

/* Not where the hosts' lanes would only be repeated. */
gboolean tm_timeline_lists_processes(const TmTimeline *timeline);

/* The x axis is in the session's time or, if `by_number`, counts GCs. */
const double *tm_timeline_xs(const TmTimeline *timeline, gboolean by_number);
TmInterval tm_timeline_extent(const TmTimeline *timeline, gboolean by_number);
double tm_timeline_time_at(const TmTimeline *timeline, gboolean by_number, double x);

/* The part of the x axis that holds the GCs of a range of time. An infinite bound gives
 * that end of the extent. */
TmInterval tm_timeline_locate(const TmTimeline *timeline, gboolean by_number, TmInterval times);

/* The part of the x axis that shows one GC well, with its stalls if it has any. */
TmInterval tm_timeline_around(const TmTimeline *timeline, gboolean by_number, guint32 row);
TmInterval tm_times_around(const TmSession *session, guint32 row);

/* The nearest range to `wanted` that lies within the extent and is not too narrow to draw. */
TmInterval tm_timeline_confine(const TmTimeline *timeline, gboolean by_number, TmInterval wanted);
