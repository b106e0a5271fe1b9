/* What the timeline can draw, and which of a session's fields each series reads. */
#pragma once

#include "chart/painter.h"
#include "core/session.h"

/* In the legend's order. */
typedef enum {
  TM_SERIES_MARK,
  TM_SERIES_SWEEP,
  TM_SERIES_COMPACT,
  TM_SERIES_PAUSE,
  TM_SERIES_WALL, /* from here to TM_SERIES_RSS, indexes keep each series' extremes */
  TM_SERIES_CPU,
  TM_SERIES_HEAP_USED,
  TM_SERIES_HEAP_TOTAL,
  TM_SERIES_RSS,
  TM_SERIES_MAJOR,
  TM_SERIES_STATE,
  TM_N_SERIES
} TmSeries;

#define TM_N_PHASES (TM_SERIES_COMPACT + 1)
#define TM_FIRST_TRACKED TM_SERIES_WALL
#define TM_N_TRACKED (TM_SERIES_RSS - TM_FIRST_TRACKED + 1)

typedef guint32 TmSeriesSet;
#define TM_SERIES_BIT(series) (1u << (series))

/* For the command line; indexed by TmSeries and NULL-ended. */
extern const char *const TM_SERIES_IDS[];

typedef struct {
  TmSeriesSet available;
  TmSeriesSet usual;                 /* shown unless the user chooses otherwise */
  const double *values[TM_N_SERIES]; /* by row, borrowed from the session; NULL where none */
  TmSeries bar;                      /* the cost that phases stack inside, or TM_N_SERIES */
  gboolean has_phases;
  gboolean phases_are_cpu;
  TmUnit heap_unit; /* bytes, or a count of slots */
} TmSeriesMap;

TmSeriesMap tm_series_map(const TmSession *session);

/* Translated. */
const char *tm_series_label(const TmSeriesMap *map, TmSeries series);
const char *tm_series_explanation(const TmSeriesMap *map, TmSeries series);

TmColor tm_series_color(const TmTheme *theme, TmSeries series);

/* The marker of wall time, CPU time or a major collection, centred on a point. */
void tm_paint_marker(TmPainter *painter, TmSeries series, double x, double y);

#define TM_SWATCH_SIZE 14

/* What a series looks like, in a square of TM_SWATCH_SIZE centred on a point. */
void tm_paint_swatch(TmPainter *painter, const TmSeriesMap *map, TmSeries series, double x,
                     double y);
