/* Draws state bands, and a key to the states that it has drawn. */
#pragma once

#include "chart/timeline/frame.h"
#include "chart/timeline/state-band.h"

/* Of a band beneath other things. */
#define TM_THIN_BAND_HEIGHT 5
#define TM_MAX_BAND_KEYS 8

typedef struct {
  const TmTimelineFrame *frame;
  TmPainter *painter;
  int step;      /* pixels that share a state */
  double *times; /* at the left edge of each pixel, and at the right edge of the last */
  TmBandState keys[TM_MAX_BAND_KEYS];
  guint n_keys;
  gboolean mixed; /* some pixel went ON and OFF several times */
} TmBandPainter;

void tm_band_painter_init(TmBandPainter *bands, const TmTimelineFrame *frame, TmPainter *painter,
                          int step);
void tm_band_painter_clear(TmBandPainter *bands);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmBandPainter, tm_band_painter_clear)

void tm_paint_band(TmBandPainter *bands, const TmStateBand *band, TmRect room);
void tm_paint_band_key(const TmBandPainter *bands, TmRect room);

/* Adds a line on the state at a pixel. */
void tm_hit_band(TmHit *hit, const TmTimelineFrame *frame, const TmStateBand *band, double x);
