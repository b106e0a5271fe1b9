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
  g_autofree char *name = tm_collection_name(session, row);
  tm_card_add_text(card, g_strdup_printf(_("%s, stall %'u of %'u"), name, place + 1, gc->n_stalls));
  const double values[] = {stall->mark, stall->sweep, NAN, stall->duration};
  for (int series = 0; series <= TM_SERIES_PAUSE; series++)
    if (values[series] > 0)
      tm_card_add_figure(card, series, tm_series_label(&timeline->map, series), values[series],
                         TM_UNIT_DURATION);
}

static void describe_collection(GArray *card, const TmTimeline *timeline, guint32 row,
                                guint32 n_merged)
{
  const TmSession *session = timeline->session;
  const TmSeriesMap *map = &timeline->map;
  const TmGc *gc = &session->gcs.rows[row];
  g_autofree char *name = tm_collection_name(session, row);
  tm_card_add_text(card, g_strjoin(" · ", name, tm_collection_kind(gc), NULL));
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

  for (int series = 0; series <= TM_SERIES_RSS; series++) {
    if (!map->values[series] || (series == TM_SERIES_COMPACT && map->values[series][row] == 0))
      continue;
    TmUnit unit = series <= TM_SERIES_CPU   ? TM_UNIT_DURATION
                  : series == TM_SERIES_RSS ? TM_UNIT_BYTES
                                            : map->heap_unit;
    const char *label =
        unit != TM_UNIT_COUNT
            ? tm_series_label(map, series)
            : tm_field_label(session, series == TM_SERIES_HEAP_USED ? TM_GC_HEAP_LIVE_SLOTS
                                                                    : TM_GC_HEAP_TOTAL_SLOTS);
    tm_card_add_figure(card, tm_timeline_shows(timeline, series) ? (TmSeries)series : TM_N_SERIES,
                       label, map->values[series][row], unit);
  }
  if (gc->n_stalls > 0)
    tm_card_add_figure(card, TM_N_SERIES, _("Stalls"), gc->n_stalls, TM_UNIT_COUNT);
  if (!gc->collected)
    tm_card_add_text(card, g_strdup(_("Started while OFF")));
  if (n_merged > 1)
    tm_card_add_text(card,
                     g_strdup_printf(ngettext("The longest of %'u collection here",
                                              "The longest of %'u collections here", n_merged),
                                     n_merged));
}

static double distance_to(double x, double left, double right)
{
  return MAX(0, MAX(left - x, x - right));
}

/* A tall thin bar is what the user points at, so among those very near, the tallest wins. */
static void hit_column(TmHit *hit, const TmTimeline *timeline, const TmGcIndex *index,
                       const GArray *columns, double x)
{
  const TmPixelColumn *best = NULL;
  double best_distance = POINTER_REACH;
  for (guint i = 0; i < columns->len; i++) {
    const TmPixelColumn *column = &g_array_index(columns, TmPixelColumn, i);
    double slack = column->width < 3 ? 2 : 0;
    double distance = distance_to(x, column->x - slack, column->x + column->width + slack);
    if (distance < best_distance ||
        (best && distance == best_distance && column->extremes.height > best->extremes.height)) {
      best = column;
      best_distance = distance;
    }
  }
  if (!best)
    return;
  guint32 row = best->extremes.tallest != TM_NONE ? best->extremes.tallest
                                                  : tm_gc_index_row(index, best->first);
  hit->focus = tm_focus_on(TM_FOCUS_GC, row);
  describe_collection(hit->card, timeline, row, best->end - best->first);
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

void tm_hit_gc_bar(TmHit *hit, const TmGcBars *bars, double x)
{
  guint32 row = TM_NONE;
  guint32 stall = TM_NONE;
  for (guint i = 0; i < bars->opened->len && stall == TM_NONE; i++) {
    TmInterval place = tm_gc_bars_place(bars, g_array_index(bars->opened, guint32, i));
    if (distance_to(x, place.start, place.end) > 0)
      continue;
    row = g_array_index(bars->opened, guint32, i);
    stall = find_stall(bars, row, x);
  }
  hit->focus = tm_focus_on(TM_FOCUS_GC, row);
  if (stall != TM_NONE)
    describe_stall(hit->card, bars->timeline, row, stall);
  else if (row != TM_NONE)
    describe_collection(hit->card, bars->timeline, row, 1);
  else
    hit_column(hit, bars->timeline, &bars->timeline->index, bars->columns, x);
}

void tm_hit_gc_in_lane(TmHit *hit, const TmGcBars *bars, const TmLane *lane, double x)
{
  g_autoptr(GArray) columns = tm_gc_index_columns(lane->index, bars->xs, &bars->x, TM_COLUMNS_BARS);
  hit_column(hit, bars->timeline, lane->index, columns, x);
}
