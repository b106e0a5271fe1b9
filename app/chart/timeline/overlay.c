#include "chart/timeline/overlay.h"

#include "analysis/causes.h"
#include "analysis/gc-columns.h"
#include "analysis/gc-wording.h"

#include <glib/gi18n.h>

#define CARD_PADDING 10
#define CARD_OFFSET 16
#define MAX_CARD_WIDTH 360
#define SWATCH_ROOM (TM_SWATCH_SIZE + 6)

/* Fading what is left out keeps the selected bars in their own colours. */
static void paint_selection_on(TmPainter *painter, TmRect panel, double left, double right)
{
  const TmTheme *theme = painter->theme;
  TmColor veil = tm_color_with_alpha(theme->background, theme->high_contrast ? 0.35 : 0.55);
  double end = panel.x + panel.width;
  tm_paint_clip(painter, panel);
  tm_paint_rect(painter, (TmRect){panel.x, panel.y, MAX(left - panel.x, 0), panel.height}, veil);
  tm_paint_rect(painter, (TmRect){right, panel.y, MAX(end - right, 0), panel.height}, veil);
  tm_paint_rect(painter, (TmRect){left, panel.y, right - left, panel.height},
                tm_color_with_alpha(theme->accent, 0.06));
  tm_paint_rect(painter, (TmRect){left, panel.y, 1, panel.height}, theme->accent);
  tm_paint_rect(painter, (TmRect){right - 1, panel.y, 1, panel.height}, theme->accent);
  cairo_restore(painter->cr);
}

void tm_paint_selection(const TmTimelineFrame *frame, TmPainter *painter, TmInterval range)
{
  const TmRect panels[] = {frame->times, frame->heap, frame->rss, frame->lanes};
  double left = round(tm_axis_to_pixel(&frame->x, range.start));
  double right = round(tm_axis_to_pixel(&frame->x, range.end));
  for (gsize i = 0; i < G_N_ELEMENTS(panels); i++)
    paint_selection_on(painter, panels[i], left, MAX(right, left + 1));
}

void tm_paint_highlight(const TmTimelineFrame *frame, TmPainter *painter, guint32 row,
                        TmColor color)
{
  if (tm_timeline_position(frame->timeline, row) == TM_NONE)
    return;
  TmInterval place = tm_timeline_frame_place(frame, row);
  if (place.end < frame->x.min_px || place.start > frame->x.max_px)
    return;
  TmRect times = frame->times;
  double left = MAX(place.start, frame->x.min_px) - 3;
  double right = MIN(place.end, frame->x.max_px + frame->bar_width) + 3;
  if (tm_timeline_frame_is_opened(frame, row))
    color.alpha /= 3;
  tm_paint_rect(painter, (TmRect){left, times.y, right - left, times.height}, color);
}

typedef struct {
  TmSeries series; /* for a swatch, or TM_N_SERIES */
  char *label;
  char *value; /* NULL for a line of text */
} Line;

static void clear_line(gpointer data)
{
  Line *line = data;
  g_free(line->label);
  g_free(line->value);
}

static void add_text(GArray *lines, char *text)
{
  Line line = {TM_N_SERIES, text};
  g_array_append_val(lines, line);
}

static void add_figure(GArray *lines, TmSeries series, const char *label, double value, TmUnit unit)
{
  Line line = {series, g_strdup(label), tm_format_value(value, unit)};
  g_array_append_val(lines, line);
}

static void describe_stall(GArray *lines, const TmTimeline *timeline, const TmTimelineHit *hit)
{
  const TmSession *session = timeline->session;
  const TmGc *gc = &session->gcs.rows[hit->row];
  const TmStall *stall = &g_array_index(session->stalls, TmStall, gc->first_stall + hit->stall);
  g_autofree char *name = tm_collection_name(session, hit->row);
  add_text(lines, g_strdup_printf(_("%s, stall %'u of %'u"), name, hit->stall + 1, gc->n_stalls));
  const double values[] = {stall->mark, stall->sweep, NAN, stall->duration};
  for (int series = 0; series <= TM_SERIES_PAUSE; series++)
    if (values[series] > 0)
      add_figure(lines, series, tm_series_label(&timeline->map, series), values[series],
                 TM_UNIT_DURATION);
}

static void describe_collection(GArray *lines, const TmTimeline *timeline, const TmTimelineHit *hit)
{
  const TmSession *session = timeline->session;
  const TmSeriesMap *map = &timeline->map;
  const TmGc *gc = &session->gcs.rows[hit->row];
  g_autofree char *name = tm_collection_name(session, hit->row);
  add_text(lines, g_strjoin(" · ", name, tm_collection_kind(gc), NULL));
  if (gc->gc_by)
    add_text(lines, g_strdup(tm_explain_cause(tm_gc_table_cause(&session->gcs, gc->gc_by))));
  g_autofree char *method = tm_column_text(session, TM_COLUMN_TRIGGER, hit->row);
  if (method)
    add_text(lines, g_strdup_printf(_("Started in %s"), method));
  if (session->processes->len > 1)
    add_text(lines, tm_process_name(session, gc->process));
  if (session->clock != TM_CLOCK_ORDER)
    add_figure(lines, TM_N_SERIES, tm_field_label(session, TM_GC_START),
               tm_gc_table_get(&session->gcs, hit->row, TM_GC_START), TM_UNIT_INSTANT);

  for (int series = 0; series <= TM_SERIES_RSS; series++) {
    if (!map->values[series] || (series == TM_SERIES_COMPACT && map->values[series][hit->row] == 0))
      continue;
    TmUnit unit = series <= TM_SERIES_CPU   ? TM_UNIT_DURATION
                  : series == TM_SERIES_RSS ? TM_UNIT_BYTES
                                            : map->heap_unit;
    const char *label =
        unit != TM_UNIT_COUNT
            ? tm_series_label(map, series)
            : tm_field_label(session, series == TM_SERIES_HEAP_USED ? TM_GC_HEAP_LIVE_SLOTS
                                                                    : TM_GC_HEAP_TOTAL_SLOTS);
    add_figure(lines, tm_timeline_shows(timeline, series) ? (TmSeries)series : TM_N_SERIES, label,
               map->values[series][hit->row], unit);
  }
  if (gc->n_stalls > 0)
    add_figure(lines, TM_N_SERIES, _("Stalls"), gc->n_stalls, TM_UNIT_COUNT);
  if (!gc->collected)
    add_text(lines, g_strdup(_("Started while OFF")));
  if (hit->n_merged > 1)
    add_text(lines, g_strdup_printf(ngettext("The longest of %'u collection here",
                                             "The longest of %'u collections here", hit->n_merged),
                                    hit->n_merged));
}

static void describe_lane(GArray *lines, const TmTimelineFrame *frame, const TmLane *lane, double x)
{
  const TmTimeline *timeline = frame->timeline;
  if (lines->len == 0 && timeline->lanes->len > 1) {
    guint32 count = lane->track->length;
    add_text(lines, tm_process_name(timeline->session, lane->process));
    add_text(lines, g_strdup_printf(ngettext("%'u collection", "%'u collections", count), count));
  }
  if (x < frame->x.min_px) {
    if (timeline->lanes->len > 1)
      add_text(lines, g_strdup(_("Click to show this process alone")));
  } else if (lane->band) {
    double time =
        tm_timeline_time_at(timeline, frame->view.by_number, tm_axis_to_value(&frame->x, x));
    TmBandState state = tm_state_band_state(lane->band, tm_state_band_find(lane->band, time, 0));
    add_text(lines, tm_band_state_describe(state, timeline->session));
  }
}

static TmRect place_card(TmPainter *painter, const GArray *lines, TmRect area, double x, double y)
{
  TmRect card = {.height = lines->len * (painter->line_height + 1) + 2 * CARD_PADDING - 4};
  for (guint i = 0; i < lines->len; i++) {
    const Line *line = &g_array_index(lines, Line, i);
    double width = tm_text_width(painter, line->label, i == 0);
    if (line->value)
      width += SWATCH_ROOM + 2 * CARD_PADDING + tm_text_width(painter, line->value, FALSE);
    card.width = MAX(card.width, MIN(width + 2 * CARD_PADDING + 1, MAX_CARD_WIDTH));
  }
  gboolean fits_right = x + CARD_OFFSET + card.width < area.x + area.width;
  card.x = round(MAX(fits_right ? x + CARD_OFFSET : x - CARD_OFFSET - card.width, area.x + 2));
  card.y = round(MAX(MIN(y - card.height / 2, area.y + area.height - card.height - 4), area.y + 2));
  return card;
}

static void paint_card(TmPainter *painter, TmRect card)
{
  for (int spread = 3; spread > 0; spread--) {
    tm_path_rounded_rect(painter->cr,
                         (TmRect){card.x - spread, card.y - spread + 1, card.width + 2 * spread,
                                  card.height + 2 * spread},
                         8 + spread);
    tm_paint_fill(painter, (TmColor){0, 0, 0, 0.04});
  }
  tm_path_rounded_rect(painter->cr, (TmRect){card.x + 0.5, card.y + 0.5, card.width, card.height},
                       8);
  tm_paint_set_color(painter, painter->theme->card);
  cairo_fill_preserve(painter->cr);
  tm_paint_stroke(painter, painter->theme->axis, 1);
}

void tm_paint_hover_card(const TmTimelineFrame *frame, TmPainter *painter, const TmTimelineHit *hit,
                         double x, double y)
{
  const TmTheme *theme = painter->theme;
  g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(Line));
  g_array_set_clear_func(lines, clear_line);
  if (hit->stall != TM_NONE)
    describe_stall(lines, frame->timeline, hit);
  else if (hit->row != TM_NONE)
    describe_collection(lines, frame->timeline, hit);
  if (hit->lane)
    describe_lane(lines, frame, hit->lane, x);
  if (lines->len == 0)
    return;

  TmRect card = place_card(painter, lines, frame->area, x, y);
  paint_card(painter, card);
  double left = card.x + CARD_PADDING;
  for (guint i = 0; i < lines->len; i++) {
    const Line *line = &g_array_index(lines, Line, i);
    double middle = card.y + CARD_PADDING - 2 + (i + 0.5) * (painter->line_height + 1);
    if (!line->value) {
      tm_paint_text(painter, left, middle, line->label,
                    (TmTextStyle){.color = i ? &theme->dim_text : NULL,
                                  .bold = i == 0,
                                  .max_width = card.width - 2 * CARD_PADDING});
      continue;
    }
    if (line->series != TM_N_SERIES)
      tm_paint_swatch(painter, &frame->timeline->map, line->series, left + TM_SWATCH_SIZE / 2,
                      middle);
    tm_paint_text(painter, left + SWATCH_ROOM, middle, line->label, (TmTextStyle){0});
    tm_paint_text(painter, card.x + card.width - CARD_PADDING, middle, line->value,
                  (TmTextStyle){TM_ALIGN_RIGHT});
  }
}
