#include "chart/timeline/tracks/band-painter.h"

#include <glib/gi18n.h>

#define STATES_TO_SEARCH 8

typedef struct {
  double left, right;
  TmBandState state;
  gboolean mixed; /* it went ON and OFF several times within each pixel */
} Run;

static gboolean same_state(TmBandState a, TmBandState b)
{
  return a.kind == b.kind && a.collector == b.collector;
}

/* So that no short call vanishes, a pixel shows the most telling state in it. */
static int rank(TmBandState state, gboolean normally_on)
{
  if (state.kind == TM_BAND_ABSENT)
    return 0;
  if (state.collector == TM_NO_COLLECTOR)
    return 1;
  return state.kind == TM_BAND_ON ? 3 : normally_on ? 2 : 1;
}

static Run summarise(const TmStateBand *band, guint first, guint last, gboolean normally_on)
{
  Run run = {.state = tm_state_band_state(band, first), .mixed = last - first > 2};
  for (guint i = first + 1; i <= MIN(last, first + STATES_TO_SEARCH); i++)
    if (rank(tm_state_band_state(band, i), normally_on) > rank(run.state, normally_on))
      run.state = tm_state_band_state(band, i);
  return run;
}

void tm_band_painter_init(TmBandPainter *bands, const TmTimelineFrame *frame, TmPainter *painter,
                          int step)
{
  int width = (int)frame->plots.width;
  *bands = (TmBandPainter){frame, painter, step, g_new(double, width + 1)};
  for (int i = 0; i <= width; i++)
    bands->times[i] = tm_timeline_time_at(frame->timeline, frame->view.by_number,
                                          tm_axis_to_value(&frame->x, frame->x.min_px + i));
}

void tm_band_painter_clear(TmBandPainter *bands)
{
  g_clear_pointer(&bands->times, g_free);
}

static GArray *find_runs(const TmBandPainter *bands, const TmStateBand *band)
{
  const TmTimelineFrame *frame = bands->frame;
  const double *times = bands->times;
  gboolean normally_on = frame->timeline->session->settings->initially_on;
  GArray *runs = g_array_new(FALSE, FALSE, sizeof(Run));
  guint first = tm_state_band_find(band, times[0], 0);
  guint stride = 0;
  int width = (int)frame->plots.width;
  int step = bands->step;
  for (int i = 0; i < width; i += step) {
    double x = frame->x.min_px + i;
    guint last = tm_state_band_find(band, times[MIN(i + step, width)], first + stride);
    last = MAX(last, first);
    stride = last - first;
    /* A long band is not in the cache, and each search would wait for the one before. */
    __builtin_prefetch(
        tm_state_band_change(band, MIN(last + 2 * stride, band->changes.length - 1)));
    Run run = summarise(band, first, last, normally_on);
    Run *previous = runs->len ? &g_array_index(runs, Run, runs->len - 1) : NULL;
    run.left = x;
    run.right = MIN(x + step, frame->x.max_px);
    if (previous && same_state(previous->state, run.state) && previous->mixed == run.mixed)
      previous->right = run.right;
    else
      g_array_append_val(runs, run);
    first = last;
  }
  return runs;
}

/* Shades that lie towards the colour of text, since paler ones stand for switches within a pixel.
 */
static TmColor collector_color(const TmTheme *theme, const TmSettings *settings, guint16 collector)
{
  static const double DEPTHS[] = {0.3, 0.75, 0.15, 0.55};
  guint place = 0;
  for (guint i = 0; i < collector; i++) {
    const TmCollector *earlier = tm_settings_collector(settings, i);
    place += earlier->enabled && earlier->status == TM_STATUS_COLLECT;
  }
  return tm_color_mix(theme->roles[TM_COLOR_COLLECTING], theme->text,
                      DEPTHS[place % G_N_ELEMENTS(DEPTHS)]);
}

static TmColor state_color(const TmTheme *theme, const TmSettings *settings, TmBandState state)
{
  if (state.kind == TM_BAND_ON && state.collector != TM_NO_COLLECTOR)
    return collector_color(theme, settings, state.collector);
  if (state.kind == TM_BAND_ON || state.kind == TM_BAND_PARTLY_OFF)
    return tm_series_color(theme, TM_SERIES_STATE);
  if (state.kind == TM_BAND_OFF)
    return theme->axis;
  return tm_color_mix(theme->roles[TM_COLOR_UNRECORDED], theme->text,
                      state.kind == TM_BAND_PAUSED ? 0.4 : 0.1);
}

/* Thickness tells the state as well as colour does: ON fills the band, and OFF is a line. */
static TmRect state_shape(TmRect room, TmBandState state)
{
  double height = room.height;
  if (state.kind == TM_BAND_OFF)
    height = room.height > TM_THIN_BAND_HEIGHT ? 2 : 1;
  else if (state.kind != TM_BAND_ON)
    height = round(room.height / 2);
  return (TmRect){room.x, room.y + floor((room.height - height) / 2), room.width, height};
}

static void add_to_key(TmBandPainter *bands, const Run *run)
{
  bands->mixed |= run->mixed;
  for (guint i = 0; i < bands->n_keys; i++)
    if (same_state(bands->keys[i], run->state))
      return;
  if (bands->n_keys < TM_MAX_BAND_KEYS)
    bands->keys[bands->n_keys++] = run->state;
}

static void label_run(TmPainter *painter, const TmSettings *settings, const Run *run, TmRect shape,
                      TmColor fill)
{
  if (run->state.kind != TM_BAND_ON || run->state.collector == TM_NO_COLLECTOR ||
      shape.height < painter->line_height || shape.width < 5 * painter->line_height)
    return;
  TmColor ink = tm_color_for_text_on(fill);
  tm_paint_text(painter, shape.x + 5, shape.y + shape.height / 2,
                tm_settings_collector(settings, run->state.collector)->name,
                (TmTextStyle){.color = &ink, .max_width = shape.width - 10});
}

void tm_paint_band(TmBandPainter *bands, const TmStateBand *band, TmRect room)
{
  TmPainter *painter = bands->painter;
  const TmSettings *settings = bands->frame->timeline->session->settings;
  g_autoptr(GArray) runs = find_runs(bands, band);
  for (guint i = 0; i < runs->len; i++) {
    const Run *run = &g_array_index(runs, Run, i);
    if (run->state.kind == TM_BAND_ABSENT)
      continue;
    TmRect shape =
        state_shape((TmRect){run->left, room.y, run->right - run->left, room.height}, run->state);
    TmColor color = state_color(painter->theme, settings, run->state);
    if (run->mixed && run->state.kind == TM_BAND_ON) {
      color = tm_theme_tint(painter->theme, color, 0.6);
    } else if (run->mixed && settings->initially_on) {
      shape = (TmRect){shape.x, room.y, shape.width, room.height};
      color = tm_theme_tint(painter->theme, tm_series_color(painter->theme, TM_SERIES_STATE), 0.5);
    }
    tm_paint_rect(painter, shape, color);
    label_run(painter, settings, run, shape, color);
    add_to_key(bands, run);
  }
}

void tm_paint_band_key(const TmBandPainter *bands, TmRect room)
{
  TmPainter *painter = bands->painter;
  const TmSession *session = bands->frame->timeline->session;
  double x = room.x;
  double y = room.y + room.height / 2;
  double right = room.x + room.width;
  TmTextStyle style = {.color = &painter->theme->dim_text};
  for (guint i = 0; i < bands->n_keys && right - x > 4 * painter->line_height; i++) {
    g_autofree char *label = tm_band_state_describe(bands->keys[i], session);
    tm_paint_rect(painter, state_shape((TmRect){x, round(y) - 5, 12, 10}, bands->keys[i]),
                  state_color(painter->theme, session->settings, bands->keys[i]));
    x += 17;
    style.max_width = right - x;
    x += tm_paint_text(painter, x, y, label, style) + 14;
  }
  const char *mixed = _("Pale: switches within a pixel");
  style.max_width = 0;
  if (bands->mixed && tm_text_width(painter, mixed, FALSE) < right - x)
    tm_paint_text(painter, x, y, mixed, style);
}

void tm_hit_band(TmHit *hit, const TmTimelineFrame *frame, const TmStateBand *band, double x)
{
  double time =
      tm_timeline_time_at(frame->timeline, frame->view.by_number, tm_axis_to_value(&frame->x, x));
  TmBandState state = tm_state_band_state(band, tm_state_band_find(band, time, 0));
  tm_card_add_text(hit->card, tm_band_state_describe(state, frame->timeline->session));
}
