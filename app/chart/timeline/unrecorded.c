#include "chart/timeline/unrecorded.h"

#include "chart/timeline/card.h"

#include <glib/gi18n.h>

/* A step with more changes than this went ON at some time, or so often that it may have. */
#define STATES_TO_SEARCH 8
/* Between calls that follow closely, shades would only be stripes. In pixels. */
#define NARROWEST_OFF 4

typedef struct {
  const TmTimeline *timeline;
  guint n_steps;
  double *times;   /* at the left edge of each step, and at the right edge of the last */
  guint8 *reasons; /* TmUnrecorded, by step */
} Steps;

static TmUnrecorded reason_for(const TmTimeline *timeline, TmBandKind kind)
{
  if (kind == TM_BAND_ABSENT)
    return TM_UNRECORDED_ABSENT;
  if (timeline->scope.all_collections)
    return TM_RECORDED;
  return kind == TM_BAND_OFF      ? TM_UNRECORDED_OFF
         : kind == TM_BAND_PAUSED ? TM_UNRECORDED_PAUSED
                                  : TM_RECORDED;
}

/* Over the states from `first` until `end`, in time. */
static TmUnrecorded reason_between(const TmTimeline *timeline, const TmStateBand *band, guint first,
                                   double end)
{
  TmUnrecorded reason = reason_for(timeline, tm_state_band_state(band, first).kind);
  for (guint i = first + 1; reason != TM_RECORDED && i < band->changes.length &&
                            tm_state_band_change(band, i)->start < end;
       i++) {
    TmUnrecorded next = i - first > STATES_TO_SEARCH
                            ? TM_RECORDED
                            : reason_for(timeline, tm_state_band_state(band, i).kind);
    reason = MAX(reason, next);
  }
  return reason;
}

/* Processes can be many, but then most are short-lived, or the first few fill every step. A long
 * band is not in the cache, so each search starts as far on as the last one went. */
static void add_band(Steps *steps, const TmStateBand *band)
{
  guint i = tm_count_before(steps->times, sizeof(double), steps->n_steps, band->life.start);
  guint found = 0, stride = 0;
  for (i -= i > 0; i < steps->n_steps && steps->times[i] < band->life.end; i++) {
    if (steps->reasons[i] == TM_RECORDED)
      continue;
    guint before = found;
    found = tm_state_band_find(band, steps->times[i], found + stride);
    stride = found - before;
    __builtin_prefetch(
        tm_state_band_change(band, MIN(found + 2 * stride, band->changes.length - 1)));
    TmUnrecorded reason = reason_between(steps->timeline, band, found, steps->times[i + 1]);
    steps->reasons[i] = MAX(steps->reasons[i], reason);
  }
}

static void add_gaps(Steps *steps, const GArray *gaps)
{
  for (guint i = 0; gaps->len > 0 && i < steps->n_steps; i++) {
    double middle = (steps->times[i] + steps->times[i + 1]) / 2;
    guint n_begun = tm_count_before(gaps->data, sizeof(TmInterval), gaps->len, middle);
    if (n_begun > 0 && g_array_index(gaps, TmInterval, n_begun - 1).end > middle)
      steps->reasons[i] = TM_UNRECORDED_MISSING;
  }
}

/* Where the axis counts GCs, the time between two is squeezed under their bars. Only the places of
 * GCs that are not shown can be shaded. */
static void clear_places_of_gcs(Steps *steps, const TmAxis *x, int step)
{
  const TmGcIndex *index = &steps->timeline->index;
  const double *xs = steps->timeline->numbers;
  guint32 position = 0;
  for (guint i = 0; i < steps->n_steps; i++) {
    if (steps->reasons[i] == TM_RECORDED)
      continue;
    double number = round(tm_axis_to_value(x, x->min_px + (i + 0.5) * step));
    position = tm_gc_index_find(index, xs, position, number);
    if (position < index->length && tm_row_x(xs, tm_gc_index_row(index, position)) == number)
      steps->reasons[i] = TM_RECORDED;
  }
}

static void add_shades(GArray *shades, const Steps *steps, const TmAxis *x, int step)
{
  for (guint first = 0, end = 0; first < steps->n_steps; first = end) {
    while (end < steps->n_steps && steps->reasons[end] == steps->reasons[first])
      end++;
    TmShade shade = {x->min_px + first * step, MIN(x->min_px + end * step, x->max_px),
                     steps->reasons[first]};
    if (shade.reason != TM_RECORDED &&
        (shade.reason != TM_UNRECORDED_OFF || shade.right - shade.left >= NARROWEST_OFF))
      g_array_append_val(shades, shade);
  }
}

GArray *tm_shades_find(const TmTimeline *timeline, const TmAxis *x, gboolean by_number, int step,
                       guint32 process, const GArray *gaps)
{
  guint n_processes = timeline->session->processes->len;
  return process == TM_NONE
             ? tm_shades_find_among(timeline, x, by_number, step, 0, n_processes, gaps)
             : tm_shades_find_among(timeline, x, by_number, step, process, process < n_processes,
                                    gaps);
}

GArray *tm_shades_find_among(const TmTimeline *timeline, const TmAxis *x, gboolean by_number,
                             int step, guint32 first, guint32 count, const GArray *gaps)
{
  GArray *shades = g_array_new(FALSE, FALSE, sizeof(TmShade));
  if (!tm_timeline_shows(timeline, TM_SERIES_UNRECORDED))
    return shades;
  guint n_steps = (guint)ceil((x->max_px - x->min_px) / step);
  g_autofree double *times = g_new(double, n_steps + 1);
  g_autofree guint8 *reasons = g_new(guint8, n_steps);
  Steps steps = {timeline, n_steps, times, reasons};
  for (guint i = 0; i <= n_steps; i++)
    times[i] = tm_timeline_time_at(timeline, by_number, tm_axis_to_value(x, x->min_px + i * step));
  memset(reasons, timeline->bands ? TM_UNRECORDED_ABSENT : TM_RECORDED, n_steps);

  for (guint i = 0; timeline->bands && i < count; i++)
    add_band(&steps, tm_state_bands_get(timeline->bands, first + i));
  add_gaps(&steps, gaps);
  if (by_number)
    clear_places_of_gcs(&steps, x, step);
  add_shades(shades, &steps, x, step);
  return shades;
}

const char *tm_unrecorded_describe(TmUnrecorded reason)
{
  static const char *const PHRASES[] = {
      [TM_UNRECORDED_ABSENT] = N_("recording had not begun, or had ended"),
      [TM_UNRECORDED_PAUSED] = N_("recording was paused"),
      [TM_UNRECORDED_OFF] = N_("collection was OFF"),
      [TM_UNRECORDED_MISSING] = N_("GCs ran that are missing from the data"),
  };
  g_return_val_if_fail(reason != TM_RECORDED, NULL);
  return _(PHRASES[reason]);
}

void tm_paint_shades(TmPainter *painter, const GArray *shades, TmRect plot)
{
  for (guint i = 0; i < shades->len; i++) {
    const TmShade *shade = &g_array_index(shades, TmShade, i);
    cairo_rectangle(painter->cr, shade->left, plot.y, shade->right - shade->left, plot.height);
  }
  if (shades->len > 0)
    tm_paint_hatching(painter);
}

void tm_card_add_shade(GArray *card, const GArray *shades, double x)
{
  for (guint i = 0; i < shades->len; i++) {
    const TmShade *shade = &g_array_index(shades, TmShade, i);
    if (x < shade->left || x >= shade->right)
      continue;
    g_autofree char *text =
        g_strdup_printf(_("Shaded here: %s."), tm_unrecorded_describe(shade->reason));
    tm_card_add_paragraph(card, text);
  }
}
