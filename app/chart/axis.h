/* Maps values to pixels, and labels them with round numbers and their unit. */
#pragma once

#include "chart/painter.h"
#include "core/units.h"

typedef struct {
  double min, max;       /* min < max; min > 0 when logarithmic */
  double min_px, max_px; /* where those two lie: on a y axis, min_px is the larger */
  TmUnit unit;
  gboolean logarithmic;
  gint64 started_at; /* if not 0, the Unix µs at 0 s, and ticks give the time of day */
} TmAxis;

/* The smallest of 1, 2 and 5 times a power of ten that is not below `value`. */
double tm_axis_round_step(double value);

/* A y axis for `plot` that ends on a round number at or above `max`. A linear one starts at zero,
 * a logarithmic one at a power of ten below `min_positive`. Either figure may be NAN. */
TmAxis tm_axis_vertical(TmRect plot, double min_positive, double max, TmUnit unit,
                        gboolean logarithmic);

/* A linear x axis for exactly this range, widened if it is empty. */
TmAxis tm_axis_horizontal(TmRect plot, double min, double max, TmUnit unit);

/* Stays within what cairo can draw. On a logarithmic axis, values below `min` lie at `min`. */
double tm_axis_to_pixel(const TmAxis *axis, double value);
double tm_axis_to_value(const TmAxis *axis, double pixel);

typedef struct {
  double value;
  char *label;
} TmTick;

/* TmTicks in rising order, at least `spacing` pixels apart. */
GArray *tm_axis_ticks(const TmAxis *axis, double spacing);

/* Grid lines across `plot`, with labels to its left. */
void tm_paint_y_axis(TmPainter *painter, const TmAxis *axis, TmRect plot);

/* Tick marks and labels beneath `plot`, and beneath those the title, which may be NULL. */
void tm_paint_x_axis(TmPainter *painter, const TmAxis *axis, TmRect plot, const char *title);

/* The room to leave beside and beneath a plot for those two. */
double tm_y_axis_width(TmPainter *painter);
double tm_x_axis_height(const TmPainter *painter, gboolean titled);
