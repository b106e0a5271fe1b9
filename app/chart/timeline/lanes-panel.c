/* The band that shows when collection was ON; with several processes, a lane for each. */
#include "chart/timeline/panels.h"

#include "analysis/gc-wording.h"
#include "chart/batch.h"

#include <glib/gi18n.h>

#define LANE_BAND_HEIGHT 5
/* Lanes are many, so each is drawn at a coarser step than the panels above. */
#define LANE_COLUMN_WIDTH 3
#define MAX_KEYS 8
#define STATES_TO_SEARCH 8

typedef struct {
  double left, right;
  TmBandState state;
  gboolean mixed; /* it went ON and OFF several times within each pixel */
} Run;

typedef struct {
  TmBandState states[MAX_KEYS];
  guint length;
  gboolean mixed;
} Key;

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

/* The time at the left edge of each pixel, and at the right edge of the last. */
static double *find_edge_times(const TmTimelineFrame *frame)
{
  int width = (int)frame->lanes.width;
  double *times = g_new(double, width + 1);
  for (int i = 0; i <= width; i++)
    times[i] = tm_timeline_time_at(frame->timeline, frame->view.by_number,
                                   tm_axis_to_value(&frame->x, frame->x.min_px + i));
  return times;
}

static GArray *find_runs(const TmTimelineFrame *frame, const TmStateBand *band, const double *times)
{
  gboolean normally_on = frame->timeline->session->settings->initially_on;
  GArray *runs = g_array_new(FALSE, FALSE, sizeof(Run));
  guint first = tm_state_band_find(band, times[0], 0);
  guint stride = 0;
  int width = (int)frame->lanes.width;
  int step = frame->timeline->lanes->len > 1 ? LANE_COLUMN_WIDTH : 1;
  for (int i = 0; i < width; i += step) {
    double x = frame->x.min_px + i;
    guint last = tm_state_band_find(band, times[MIN(i + step, width)], first + stride);
    last = MAX(last, first);
    stride = last - first;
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

static TmColor collector_color(const TmTheme *theme, const TmSettings *settings, guint16 collector)
{
  static const TmHue HUES[] = {TM_HUE_PURPLE, TM_HUE_GREEN, TM_HUE_YELLOW,
                               TM_HUE_BLUE,   TM_HUE_RED,   TM_HUE_ORANGE};
  guint place = 0;
  for (guint i = 0; i < collector; i++) {
    const TmCollector *earlier = tm_settings_collector(settings, i);
    place += earlier->enabled && earlier->status == TM_STATUS_COLLECT;
  }
  return theme->hues[HUES[place % G_N_ELEMENTS(HUES)]];
}

static TmColor state_color(const TmTheme *theme, const TmSettings *settings, TmBandState state)
{
  if (state.kind == TM_BAND_ON && state.collector != TM_NO_COLLECTOR)
    return collector_color(theme, settings, state.collector);
  if (state.kind == TM_BAND_ON || state.kind == TM_BAND_PARTLY_OFF)
    return tm_series_color(theme, TM_SERIES_STATE);
  if (state.kind == TM_BAND_OFF)
    return theme->axis;
  return tm_theme_tint(theme, theme->hues[TM_HUE_GREY], state.kind == TM_BAND_PAUSED ? 0.7 : 0.35);
}

/* Thickness tells the state as well as colour does: ON fills the band, and OFF is a line. */
static TmRect state_shape(TmRect room, TmBandState state)
{
  double height = room.height;
  if (state.kind == TM_BAND_OFF)
    height = room.height > LANE_BAND_HEIGHT ? 2 : 1;
  else if (state.kind != TM_BAND_ON)
    height = round(room.height / 2);
  return (TmRect){room.x, room.y + floor((room.height - height) / 2), room.width, height};
}

static void add_to_key(Key *key, const Run *run)
{
  key->mixed |= run->mixed;
  for (guint i = 0; i < key->length; i++)
    if (same_state(key->states[i], run->state))
      return;
  if (key->length < MAX_KEYS)
    key->states[key->length++] = run->state;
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

static void paint_band(const TmTimelineFrame *frame, TmPainter *painter, const TmStateBand *band,
                       TmRect room, const double *times, Key *key)
{
  const TmSettings *settings = frame->timeline->session->settings;
  g_autoptr(GArray) runs = find_runs(frame, band, times);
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
    add_to_key(key, run);
  }
}

static void paint_key(const TmTimelineFrame *frame, TmPainter *painter, const Key *key, TmRect room)
{
  const TmSession *session = frame->timeline->session;
  double x = room.x;
  double y = room.y + room.height / 2;
  double right = room.x + room.width;
  TmTextStyle style = {.color = &painter->theme->dim_text};
  for (guint i = 0; i < key->length && right - x > 4 * painter->line_height; i++) {
    g_autofree char *label = tm_band_state_describe(key->states[i], session);
    tm_paint_rect(painter, state_shape((TmRect){x, round(y) - 5, 12, 10}, key->states[i]),
                  state_color(painter->theme, session->settings, key->states[i]));
    x += 17;
    style.max_width = right - x;
    x += tm_paint_text(painter, x, y, label, style) + 14;
  }
  const char *mixed = _("Pale: switches within a pixel");
  style.max_width = 0;
  if (key->mixed && tm_text_width(painter, mixed, FALSE) < right - x)
    tm_paint_text(painter, x, y, mixed, style);
}

/* On the scale of the panel above, so that processes can be compared. */
static void paint_lane_bars(const TmTimelineFrame *frame, TmPainter *painter, const TmTrack *track,
                            TmRect room)
{
  TmAxis y = frame->y;
  y.min_px = 0;
  y.max_px = room.height;
  TmAxis coarse = frame->x;
  coarse.min_px = 0;
  coarse.max_px = ceil(room.width / LANE_COLUMN_WIDTH);
  g_autoptr(GArray) columns = tm_track_columns(track, frame->xs, &coarse, TM_COLUMNS_BARS);
  gboolean show_majors = tm_timeline_shows(frame->timeline, TM_SERIES_MAJOR);
  for (int major = FALSE; major <= show_majors; major++) {
    TmBatch batch;
    tm_batch_begin(&batch, painter,
                   major ? tm_series_color(painter->theme, TM_SERIES_MAJOR)
                         : painter->theme->dim_text);
    for (guint i = 0; i < columns->len; i++) {
      const TmPixelColumn *column = &g_array_index(columns, TmPixelColumn, i);
      double seconds = major ? column->extremes.major_height : column->extremes.height;
      if (!(seconds >= 0))
        continue;
      double height = round(tm_axis_to_pixel(&y, seconds));
      height = CLAMP(height, 2, room.height);
      tm_batch_add(&batch, room.x + LANE_COLUMN_WIDTH * column->x, room.y + room.height - height, 2,
                   height);
    }
    tm_batch_end(&batch);
  }
}

static void paint_lane(const TmTimelineFrame *frame, TmPainter *painter, const TmLane *lane,
                       TmRect room, const double *times, Key *key)
{
  const TmTheme *theme = painter->theme;
  g_autofree char *name = tm_process_name(frame->timeline->session, lane->process);
  tm_paint_rect(painter, (TmRect){room.x, room.y, room.width, 1}, theme->grid);
  tm_paint_text(painter, room.x - 8, room.y + room.height / 2, name,
                (TmTextStyle){TM_ALIGN_RIGHT, lane->track->length ? NULL : &theme->dim_text,
                              .max_width = room.x - frame->area.x - 16});
  double band = lane->band ? LANE_BAND_HEIGHT + 1 : 0;
  if (lane->band)
    paint_band(frame, painter, lane->band,
               (TmRect){room.x, room.y + room.height - band, room.width, LANE_BAND_HEIGHT}, times,
               key);
  paint_lane_bars(frame, painter, lane->track,
                  (TmRect){room.x, room.y + 2, room.width, room.height - band - 3});
}

static void paint_scroll_position(const TmTimelineFrame *frame, TmPainter *painter)
{
  TmRect lanes = frame->lanes;
  double total = frame->timeline->lanes->len;
  double height = MAX(lanes.height * frame->n_lanes / total, 8);
  double y = (lanes.height - height) * frame->view.first_lane / (total - frame->n_lanes);
  tm_path_rounded_rect(painter->cr, (TmRect){lanes.x + lanes.width + 6, lanes.y + y, 4, height}, 2);
  tm_paint_fill(painter, painter->theme->axis);
}

void tm_paint_lanes_panel(const TmTimelineFrame *frame, TmPainter *painter)
{
  const TmTimeline *timeline = frame->timeline;
  guint total = timeline->lanes->len;
  guint first = frame->view.first_lane;
  TmRect room = frame->lanes;
  Key key = {0};
  g_autofree char *remark = NULL;
  if (frame->n_lanes == 0)
    return;

  g_autofree double *times = find_edge_times(frame);
  room.height = frame->lane_height;
  if (total == 1) {
    room.height -= 3;
    paint_band(frame, painter, tm_timeline_lane(timeline, 0)->band, room, times, &key);
  } else {
    for (guint i = 0; i < frame->n_lanes; i++, room.y += room.height)
      paint_lane(frame, painter, tm_timeline_lane(timeline, first + i), room, times, &key);
  }
  if (frame->n_lanes < total) {
    remark = g_strdup_printf(_("%'u to %'u of %'u"), first + 1, first + frame->n_lanes, total);
    paint_scroll_position(frame, painter);
  }
  const char *title = total == 1 ? _("Collection state") : _("Processes");
  paint_key(frame, painter, &key,
            tm_paint_panel_title(frame, painter, frame->lanes, title, remark));
}
