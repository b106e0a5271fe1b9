/* What can be chosen about a timeline. This needs no cairo. */
#pragma once

#include <glib.h>

typedef enum {
  TM_SERIES_MARK,
  TM_SERIES_SWEEP,
  TM_SERIES_COMPACT,
  TM_SERIES_PAUSE,
  TM_SERIES_WALL,
  TM_SERIES_CPU,
  TM_SERIES_HEAP_USED,
  TM_SERIES_HEAP_TOTAL,
  TM_SERIES_RSS,
  TM_SERIES_MAJOR,
  TM_SERIES_STATE,
  TM_SERIES_UNRECORDED,
  TM_SERIES_THREADS,
  TM_N_SERIES
} TmSeries;

typedef enum {
  TM_LAYOUT_STACKED, /* one bar for each GC */
  TM_LAYOUT_LANES,   /* a track for each kind of time */
} TmLayout;

typedef guint32 TmSeriesSet;
#define TM_SERIES_BIT(series) (1u << (series))

/* The zero value gives the defaults. */
typedef struct {
  int width, height; /* the default height is greater in lanes, and with more processes */
  gboolean dark;
  gboolean high_contrast;
  gboolean logarithmic;
  gboolean by_number;
  TmLayout layout;
  TmSeriesSet series;  /* 0 for the usual ones */
  TmSeriesSet flipped; /* with those, the series to show if hidden by default, and the reverse */
  gboolean threads;    /* adds their track, which is never among the usual ones here */
  const char *title;   /* NULL for the recorded command, or the input's format */
} TmTimelineImage;
