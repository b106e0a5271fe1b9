/* A whole session, small enough to draw in a strip. It holds nothing of the session, and its size
 * does not depend on it. */
#pragma once

#include "chart/axis.h"
#include "core/scope.h"

#define TM_OVERVIEW_MAX_BINS 8192

typedef struct {
  TmInterval extent;
  gboolean of_samples; /* the amount sampled in each bin, rather than its longest GC */
  TmColorRole color;
  guint n_bins; /* which divide the extent evenly */
  float highest;
  float bins[TM_OVERVIEW_MAX_BINS]; /* negative where there is nothing */
} TmOverview;

/* Whether a range can tell anything apart in the session, which may be NULL. */
gboolean tm_session_has_axis(const TmSession *session);

/* Of the scope's GCs or, if there are none, of its samples. Its range does not count. Free it with
 * g_free(). */
TmOverview *tm_overview_new(const TmSession *session, const TmScope *scope);

TmColor tm_overview_color(const TmOverview *overview, const TmTheme *theme);

/* `range` is the selected one, or TM_ALL_TIME. */
void tm_overview_paint(const TmOverview *overview, TmPainter *painter, TmRect plot,
                       TmInterval range);

typedef enum {
  TM_RANGE_START = 1 << 0,
  TM_RANGE_END = 1 << 1,
  TM_RANGE_BOTH = TM_RANGE_START | TM_RANGE_END,
} TmRangeEdges;

/* Moves edges of a range, no further than the extent or `least` from the other edge. An infinite
 * edge starts from that end of the extent. */
TmInterval tm_range_move(TmInterval range, TmInterval extent, TmRangeEdges edges, double distance,
                         double least);
