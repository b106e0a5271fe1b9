#include "chart/timeline/tracks/gc-hit.h"

#include "analysis/causes.h"
#include "analysis/gc-columns.h"
#include "analysis/gc-wording.h"

#include <glib/gi18n.h>

#define POINTER_REACH 24
#define STALL_REACH 4

static void describe_stall(GArray *card, const TmTimeline *timeline, guint32 row, guint32 place)
{
  const TmSession *session = timeline->session;
  const TmGc *gc = &session->gcs.rows[row];
  const TmStall *stall = &g_array_index(session->stalls, TmStall, gc->first_stall + place);
  g_autofree char *name = tm_gc_name(session, row);
  g_autofree char *number = tm_format_value(place + 1, TM_UNIT_COUNT);
  g_autofree char *count = tm_format_value(gc->n_stalls, TM_UNIT_COUNT);
  tm_card_add_text(card, g_strdup_printf(_("%s, stall %s of %s"), name, number, count));
  if (session->processes->len > 1)
    tm_card_add_text(card, tm_process_name(session, gc->process));
  for (int i = 0; i < TM_N_TIMES; i++) {
    TmSeries series = TM_SERIES_ORDER[i];
    if (tm_stall_time(stall, series) > 0)
      tm_card_add_figure(card, tm_timeline_shows(timeline, series) ? series : TM_N_SERIES,
                         tm_series_label(&timeline->map, series), tm_stall_time(stall, series),
                         TM_UNIT_DURATION);
  }
}

static void describe_gc(GArray *card, const TmTimeline *timeline, guint32 row, guint32 n_merged)
{
  const TmSession *session = timeline->session;
  const TmSeriesMap *map = &timeline->map;
  const TmGc *gc = &session->gcs.rows[row];
  g_autofree char *name = tm_gc_name(session, row);
  tm_card_add_text(card, g_strjoin(" · ", name, tm_gc_kind(gc), NULL));
  if (gc->gc_by)
    tm_card_add_text(card, g_strdup(tm_explain_cause(tm_gc_table_cause(&session->gcs, gc->gc_by))));
  g_autofree char *method = tm_column_text(session, TM_COLUMN_TRIGGER, row);
  if (method)
    tm_card_add_text(card, g_strdup_printf(_("Started in %s"), method));
  if (session->processes->len > 1)
    tm_card_add_text(card, tm_process_name(session, gc->process));
  if (session->clock != TM_CLOCK_ORDER)
    tm_card_add_figure(card, TM_N_SERIES, tm_field_label(session, TM_GC_START),
                       tm_gc_table_get(&session->gcs, row, TM_GC_START), TM_UNIT_INSTANT);
  tm_card_add_time_of_day(card, session, tm_gc_table_get(&session->gcs, row, TM_GC_START));

  for (int i = 0; i < TM_N_FIGURES; i++) {
    TmSeries series = TM_SERIES_ORDER[i];
    if (!map->values[series] || (series == TM_SERIES_COMPACT && map->values[series][row] == 0))
      continue;
    TmUnit unit = series < TM_N_TIMES       ? TM_UNIT_DURATION
                  : series == TM_SERIES_RSS ? TM_UNIT_BYTES
                                            : map->heap_unit;
    const char *label =
        unit != TM_UNIT_COUNT
            ? tm_series_label(map, series)
            : tm_field_label(session, series == TM_SERIES_HEAP_USED ? TM_GC_HEAP_LIVE_SLOTS
                                                                    : TM_GC_HEAP_TOTAL_SLOTS);
    tm_card_add_figure(card, tm_timeline_shows(timeline, series) ? series : TM_N_SERIES, label,
                       map->values[series][row], unit);
  }
  if (gc->n_stalls > 0)
    tm_card_add_figure(card, TM_N_SERIES, _("Stalls"), gc->n_stalls, TM_UNIT_COUNT);
  if (!gc->collected)
    tm_card_add_text(card, g_strdup(_("Began while collection was OFF")));
  g_autofree char *merged = tm_format_value(n_merged, TM_UNIT_COUNT);
  if (n_merged > 1)
    tm_card_add_text(card, g_strdup_printf(ngettext("The longest of %s GC here",
                                                    "The longest of %s GCs here", n_merged),
                                           merged));
  if (tm_explain_short_wall(session, row))
    tm_card_add_paragraph(card, tm_explain_short_wall(session, row));
}

static double distance_to(double x, double left, double right)
{
  return MAX(0, MAX(left - x, x - right));
}

static float height_of(const TmPixelColumn *column, TmSeries series)
{
  return series == TM_N_SERIES ? column->extremes.height : column->extremes.high[series];
}

/* A tall thin bar is what the user points at, so among those very near, the tallest wins. Bars are
 * of one `series` in a lane, and otherwise that is TM_N_SERIES. */
static void hit_column(TmHit *hit, const TmTimeline *timeline, const TmGcIndex *index,
                       const GArray *columns, TmSeries series, double x)
{
  const TmPixelColumn *best = NULL;
  double best_distance = POINTER_REACH;
  for (guint i = 0; i < columns->len; i++) {
    const TmPixelColumn *column = &g_array_index(columns, TmPixelColumn, i);
    double slack = column->width < 3 ? 2 : 0;
    double distance = distance_to(x, column->x - slack, column->x + column->width + slack);
    if (distance < best_distance || (best && distance == best_distance &&
                                     height_of(column, series) > height_of(best, series))) {
      best = column;
      best_distance = distance;
    }
  }
  if (!best)
    return;
  guint32 row = series == TM_N_SERIES ? best->extremes.tallest
                                      : tm_gc_index_highest(index, best->first, best->end, series);
  if (row == TM_NONE)
    row = tm_gc_index_row(index, best->first);
  hit->focus = tm_focus_on(TM_FOCUS_GC, row);
  describe_gc(hit->card, timeline, row, best->end - best->first);
}

/* Its place among the GC's stalls, or TM_NONE. */
static guint32 find_stall(const TmGcBars *bars, guint32 row, double x)
{
  const TmSession *session = bars->timeline->session;
  const TmGc *gc = &session->gcs.rows[row];
  guint32 found = TM_NONE;
  double nearest = STALL_REACH;
  for (guint32 i = 0; i < gc->n_stalls; i++) {
    const TmStall *stall = &g_array_index(session->stalls, TmStall, gc->first_stall + i);
    double distance = distance_to(x, tm_axis_to_pixel(&bars->x, stall->start),
                                  tm_axis_to_pixel(&bars->x, stall->start + stall->duration));
    if (distance < nearest) {
      nearest = distance;
      found = i;
    }
  }
  return found;
}

static gboolean is_on_closed_bar(const TmGcBars *bars, double x)
{
  for (guint i = 0; i < bars->columns->len; i++) {
    const TmPixelColumn *column = &g_array_index(bars->columns, TmPixelColumn, i);
    if (distance_to(x, column->x, column->x + column->width) < STALL_REACH &&
        !tm_gc_bars_is_opened(bars, column->extremes.tallest))
      return TRUE;
  }
  return FALSE;
}

void tm_hit_gc_bar(TmHit *hit, const TmGcBars *bars, TmSeries series, double x)
{
  guint32 row = TM_NONE;
  guint32 stall = TM_NONE;
  for (guint i = 0; i < bars->opened->len && stall == TM_NONE; i++) {
    guint32 opened = g_array_index(bars->opened, guint32, i);
    TmInterval place = tm_gc_bars_place(bars, opened);
    if (distance_to(x, place.start, place.end) > 0)
      continue;
    stall = find_stall(bars, opened, x);
    if (row == TM_NONE || stall != TM_NONE)
      row = opened;
  }
  /* A short GC can lie within the span of another process's. */
  if (stall == TM_NONE && is_on_closed_bar(bars, x))
    row = TM_NONE;
  hit->focus = tm_focus_on(TM_FOCUS_GC, row);
  if (stall != TM_NONE)
    describe_stall(hit->card, bars->timeline, row, stall);
  else if (row != TM_NONE)
    describe_gc(hit->card, bars->timeline, row, 1);
  else
    hit_column(hit, bars->timeline, &bars->timeline->index, bars->columns, series, x);
}

void tm_hit_gc_in_lane(TmHit *hit, const TmGcBars *bars, const TmLane *lane, double x)
{
  g_autoptr(GArray) columns = tm_gc_index_columns(lane->index, bars->xs, &bars->x, TM_COLUMNS_BARS);
  hit_column(hit, bars->timeline, lane->index, columns, TM_N_SERIES, x);
}
