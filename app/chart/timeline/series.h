/* What the timeline can draw, and which of a session's fields each series reads. */
#pragma once

#include "chart/painter.h"
#include "chart/timeline/looks.h"
#include "core/session.h"

/* The series begin with the phases, the other times and the sizes, which are all figures. */
#define TM_N_PHASES (TM_SERIES_COMPACT + 1)
#define TM_N_TIMES (TM_SERIES_CPU + 1)
#define TM_N_FIGURES (TM_SERIES_RSS + 1)
#define TM_N_SIZES (TM_N_FIGURES - TM_N_TIMES)

/* The order in which legends and cards list them. */
extern const TmSeries TM_SERIES_ORDER[TM_N_SERIES];

/* For the command line; indexed by TmSeries and TmLayout, and NULL-ended. */
extern const char *const TM_SERIES_IDS[];
extern const char *const TM_LAYOUT_IDS[];

typedef struct {
  TmSeriesSet available;
  TmSeriesSet usual;                 /* shown unless the user chooses otherwise */
  const double *values[TM_N_SERIES]; /* by row, borrowed from the session; NULL where none */
  TmSeries bar;                      /* the cost that phases stack inside, or TM_N_SERIES */
  gboolean has_phases;
  gboolean in_lanes; /* never without phases: there is nothing to take apart */
  gboolean phases_are_cpu;
  TmUnit heap_unit; /* bytes, or a count of slots */
} TmSeriesMap;

TmSeriesMap tm_series_map(const TmSession *session, TmLayout layout);

/* Translated. */
const char *tm_series_label(const TmSeriesMap *map, TmSeries series);
const char *tm_series_explanation(const TmSeriesMap *map, TmSeries series);

TmColor tm_series_color(const TmTheme *theme, TmSeries series);

/* The marker of wall time, CPU time or a major GC, centred on a point. */
void tm_paint_marker(TmPainter *painter, TmSeries series, double x, double y);

/* The asterisk of a GC whose wall time is below its mark time, centred on a point. */
void tm_paint_asterisk(TmPainter *painter, double x, double y);

/* Fills the current path with the hatching of time that was not recorded. */
void tm_paint_hatching(TmPainter *painter);

#define TM_SWATCH_SIZE 14

/* What a series looks like, in a square of TM_SWATCH_SIZE centred on a point. */
void tm_paint_swatch(TmPainter *painter, const TmSeriesMap *map, TmSeries series, double x,
                     double y);
