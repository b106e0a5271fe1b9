/* A session, indexed for drawing. It never changes, so a worker can build it for the window. */
#pragma once

#include "chart/timeline/state-band.h"
#include "chart/timeline/track.h"
#include "core/scope.h"

typedef struct {
  guint32 process;
  const TmTrack *track;
  const TmStateBand *band; /* NULL unless that series is shown */
} TmLane;

typedef struct {
  TmSession *session;
  TmSeriesMap map;
  TmSeriesSet shown;
  TmPlotted plotted;
  TmTrack track;         /* every collection that the scope lets through, whatever its range */
  guint32 n_hidden;      /* left out because they started while collection was OFF */
  GArray *lanes;         /* TmLane; processes with collections come first */
  const double *numbers; /* GC numbers by row; NULL where they do not rise along the track */

  GArray *process_tracks; /* private */
  GArray *bands;          /* private */
} TmTimeline;

/* `flipped` holds the series to treat unusually: to show if hidden by default, and the reverse. */
TmTimeline *tm_timeline_new(TmSession *session, const TmScope *scope, TmSeriesSet flipped);
TmTimeline *tm_timeline_ref(TmTimeline *timeline);
void tm_timeline_unref(TmTimeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmTimeline, tm_timeline_unref)

static inline gboolean tm_timeline_shows(const TmTimeline *timeline, TmSeries series)
{
  return (timeline->shown & TM_SERIES_BIT(series)) != 0;
}

static inline const TmLane *tm_timeline_lane(const TmTimeline *timeline, guint index)
{
  return &g_array_index(timeline->lanes, TmLane, index);
}

/* A collection's position in the track, or TM_NONE if it is not there. */
guint32 tm_timeline_position(const TmTimeline *timeline, guint32 row);

/* The x axis is in the session's time or, if `by_number`, counts collections. */
const double *tm_timeline_xs(const TmTimeline *timeline, gboolean by_number);
TmInterval tm_timeline_extent(const TmTimeline *timeline, gboolean by_number);
double tm_timeline_time_at(const TmTimeline *timeline, gboolean by_number, double x);

/* The part of the x axis that holds the collections of a range of time. An infinite bound gives
 * that end of the extent. */
TmInterval tm_timeline_locate(const TmTimeline *timeline, gboolean by_number, TmInterval times);

/* The part of the x axis that shows one collection well, with its stalls if it has any. */
TmInterval tm_timeline_around(const TmTimeline *timeline, gboolean by_number, guint32 row);
TmInterval tm_times_around(const TmSession *session, guint32 row);

/* The nearest range to `wanted` that lies within the extent and is not too narrow to draw. */
TmInterval tm_timeline_confine(const TmTimeline *timeline, gboolean by_number, TmInterval wanted);
