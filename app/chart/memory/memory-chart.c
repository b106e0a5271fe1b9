#include "chart/memory/memory-chart.h"

#include "chart/memory/bands.h"
#include "chart/timeline/card.h"
#include "core/heap-snapshot.h"
#include "core/scope.h"

#include <glib/gi18n.h>

#define MAX_POINTS 1200
#define STEPS_ACROSS 50
#define NOTABLE_SHARING 0.02 /* of resident memory */

const char *tm_memory_view_title(TmMemoryView view)
{
  static const char *const TITLES[TM_N_MEMORY_VIEWS] = {N_("Parts"), N_("Sharing"), N_("Slots")};
  return _(TITLES[view]);
}

static void find_views(TmMemoryChart *chart)
{
  gboolean *has = chart->has_view;
  for (guint i = 0; i < chart->points->len; i++) {
    const TmMemoryParts *point = tm_memory_chart_point(chart, i);
    has[TM_MEMORY_VIEW_PARTS] |= !isnan(point->resident) || !isnan(tm_memory_parts_heap(point));
    has[TM_MEMORY_VIEW_SHARING] |= point->shared > NOTABLE_SHARING * point->resident;
    has[TM_MEMORY_VIEW_SLOTS] |= !isnan(point->live_slots) || !isnan(point->free_slots);
  }
}

static void add_marks(TmMemoryChart *chart, const TmSession *session, guint32 process,
                      TmInterval times)
{
  for (guint32 row = 0; session->heap_snapshots && row < session->heap_snapshots->len; row++) {
    const TmHeapSnapshot *snapshot = tm_session_heap_snapshot(session, row);
    TmMemoryMark mark = {snapshot->time, row, snapshot->objects, snapshot->bytes};
    if ((process == TM_NONE || snapshot->process == process) && mark.time >= times.start &&
        mark.time <= times.end)
      g_array_append_val(chart->marks, mark);
  }
}

static void widen(TmInterval *times, const GArray *rows)
{
  gsize size = g_array_get_element_size((GArray *)rows);
  if (rows->len > 0)
    *times = (TmInterval){fmin(times->start, tm_row_time(rows->data, size, 0)),
                          fmax(times->end, tm_row_time(rows->data, size, rows->len - 1))};
}

/* GC::Profiler's data has no counters, but tells of one process's heap at each GC. */
static void add_points_of_gcs(TmMemoryChart *chart, const TmSession *session, guint32 process,
                              TmInterval times)
{
  g_autoptr(GArray) rows =
      tm_scope_select(&(TmScope){times.start, times.end, TRUE, process, TM_NONE}, session);
  for (guint i = 0; i < rows->len; i += (rows->len + MAX_POINTS - 1) / MAX_POINTS) {
    guint32 row = g_array_index(rows, guint32, i);
    double used = tm_gc_table_get(&session->gcs, row, TM_GC_HEAP_USED_BYTES);
    double total = tm_gc_table_get(&session->gcs, row, TM_GC_HEAP_TOTAL_BYTES);
    TmMemoryParts point =
        tm_memory_parts_at(session, process, tm_gc_table_get(&session->gcs, row, TM_GC_START));
    point.time = tm_gc_table_get(&session->gcs, row, TM_GC_START);
    point.parts[TM_PART_USED_SLOTS] = used;
    point.parts[TM_PART_FREE_SLOTS] = total - used;
    if (total >= used)
      g_array_append_val(chart->points, point);
  }
}

TmMemoryChart *tm_memory_chart_new(const TmSession *session, guint32 process, TmInterval times)
{
  TmMemoryChart *chart = g_atomic_rc_box_new0(TmMemoryChart);
  chart->points = tm_memory_parts_series(session, process, times, MAX_POINTS);
  chart->marks = g_array_new(FALSE, FALSE, sizeof(TmMemoryMark));
  chart->clock = session->clock;
  chart->is_sum = process == TM_NONE && session->processes->len > 1;
  if (chart->points->len == 0 && !chart->is_sum)
    add_points_of_gcs(chart, session, process, times);
  find_views(chart);
  add_marks(chart, session, process, times);
  chart->times = (TmInterval){NAN, NAN};
  widen(&chart->times, chart->points);
  widen(&chart->times, chart->marks);
  if (isnan(chart->times.start))
    chart->times = (TmInterval){0, 1};
  return chart;
}

TmMemoryChart *tm_memory_chart_ref(TmMemoryChart *chart)
{
  return g_atomic_rc_box_acquire(chart);
}

static void clear_chart(gpointer data)
{
  TmMemoryChart *chart = data;
  g_array_unref(chart->points);
  g_array_unref(chart->marks);
}

void tm_memory_chart_unref(TmMemoryChart *chart)
{
  g_atomic_rc_box_release_full(chart, clear_chart);
}

guint tm_memory_chart_nearest(const TmMemoryChart *chart, double time)
{
  guint next = MIN(tm_count_until(chart->points, time), chart->points->len - 1);
  gboolean is_earlier = next > 0 && time - tm_memory_chart_point(chart, next - 1)->time <
                                        tm_memory_chart_point(chart, next)->time - time;
  return next - is_earlier;
}

const TmMemoryMark *tm_memory_chart_mark(const TmMemoryChart *chart, guint32 row)
{
  for (guint i = 0; i < chart->marks->len; i++)
    if (g_array_index(chart->marks, TmMemoryMark, i).row == row)
      return &g_array_index(chart->marks, TmMemoryMark, i);
  return NULL;
}

TmAxis tm_memory_chart_x_axis(const TmMemoryChart *chart, TmRect inner)
{
  return tm_axis_horizontal(inner, chart->times.start, chart->times.end,
                            tm_memory_chart_time_unit(chart));
}

double tm_memory_chart_time_at(const TmMemoryChart *chart, TmRect inner, double x)
{
  TmAxis axis = tm_memory_chart_x_axis(chart, inner);
  return fmin(fmax(tm_axis_to_value(&axis, x), chart->times.start), chart->times.end);
}

guint32 tm_memory_chart_find_mark(const TmMemoryChart *chart, TmRect inner, double x, double y)
{
  if (chart->points->len == 0 ||
      fabs(y - (inner.y - TM_MEMORY_MARK_SIZE / 2.0)) > TM_MEMORY_MARK_SIZE)
    return TM_NONE;
  TmAxis axis = tm_memory_chart_x_axis(chart, inner);
  guint32 found = TM_NONE;
  double least = TM_MEMORY_MARK_SIZE;
  for (guint i = 0; i < chart->marks->len; i++) {
    const TmMemoryMark *mark = &g_array_index(chart->marks, TmMemoryMark, i);
    double distance = fabs(tm_axis_to_pixel(&axis, mark->time) - x);
    if (distance <= least) {
      least = distance;
      found = mark->row;
    }
  }
  return found;
}

double tm_memory_chart_step(const TmMemoryChart *chart, double time, int steps)
{
  guint length = chart->points->len;
  if (length == 0)
    return NAN;
  if (isnan(time))
    return tm_memory_chart_point(chart, steps < 0 ? length - 1 : 0)->time;
  double from = tm_memory_chart_point(chart, tm_memory_chart_nearest(chart, time))->time;
  double wanted = time + steps * (chart->times.end - chart->times.start) / STEPS_ACROSS;
  guint to = tm_memory_chart_nearest(chart, wanted);
  while (steps > 0 && to + 1 < length && tm_memory_chart_point(chart, to)->time <= from)
    to++;
  while (steps < 0 && to > 0 && tm_memory_chart_point(chart, to)->time >= from)
    to--;
  return tm_memory_chart_point(chart, to)->time;
}

static char *describe_card(const GArray *card)
{
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < card->len; i++) {
    const TmCardLine *line = &g_array_index(card, TmCardLine, i);
    g_string_append_printf(text, "%s%s%s%s.", i ? " " : "", line->label, line->value ? ": " : "",
                           line->value ? line->value : "");
  }
  return g_string_free(text, FALSE);
}

static void describe_band(GString *text, const TmMemoryChart *chart, const TmMemoryBand *band,
                          TmUnit unit)
{
  double first = NAN, last = NAN;
  for (guint i = 0; i < chart->points->len; i++) {
    double value = tm_memory_band_value(band, tm_memory_chart_point(chart, i));
    first = isnan(first) ? value : first;
    last = isnan(value) ? last : value;
  }
  g_autofree char *from = tm_format_value(first, unit), *to = tm_format_value(last, unit);
  g_string_append_c(text, ' ');
  g_string_append_printf(text, _("%s: from %s to %s."), band->title, from, to);
}

char *tm_memory_chart_describe(const TmMemoryChart *chart, const TmMemoryChartState *state)
{
  g_autoptr(GArray) card = tm_memory_chart_card(chart, state);
  if (card->len > 0)
    return describe_card(card);
  if (chart->points->len == 0)
    return g_strdup(_("There are no readings of memory over time."));
  TmUnit time_unit = tm_memory_chart_time_unit(chart);
  g_autofree char *start = tm_format_value(chart->times.start, time_unit);
  g_autofree char *end = tm_format_value(chart->times.end, time_unit);
  GString *text = g_string_new(NULL);
  g_string_printf(text, _("Memory between %s and %s."), start, end);
  TmMemoryBands bands = tm_memory_bands(chart, state->view);
  for (guint i = 0; i < bands.length; i++)
    describe_band(text, chart, &bands.bands[i], bands.unit);
  guint n_marks = chart->marks->len;
  if (n_marks > 0) {
    g_autofree char *count = tm_format_value(n_marks, TM_UNIT_COUNT);
    g_string_append_c(text, ' ');
    g_string_append_printf(text, ngettext("%s heap snapshot.", "%s heap snapshots.", n_marks),
                           count);
  }
  return g_string_free(text, FALSE);
}
