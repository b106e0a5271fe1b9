#include "core/analysis/stops.h"

#include <float.h>

/* Less than Ruby needs to leave the collector and enter it again. */
#define TOUCHING 1e-7

static void add_stall(GArray *stops, double start, double duration)
{
  TmStop stop = {start, start + duration, 0};
  if (stops->len > 0) {
    TmStop *last = &g_array_index(stops, TmStop, stops->len - 1);
    double length = last->end - last->start;
    if (start <= last->end + TOUCHING + length * FLT_EPSILON) {
      last->end = MAX(last->end, stop.end);
      return;
    }
    stop.before = last->before + length;
  }
  g_array_append_val(stops, stop);
}

static void add_collection(TmStops *stops, const TmSession *session, guint32 row, TmGcField cost)
{
  const TmGc *gc = &session->gcs.rows[row];
  GArray *of_process = stops->processes->pdata[gc->process];
  for (guint32 i = 0; i < gc->n_stalls; i++) {
    const TmStall *stall = &g_array_index(session->stalls, TmStall, gc->first_stall + i);
    add_stall(of_process, stall->start, stall->duration);
  }
  if (gc->n_stalls == 0 && tm_gc_table_get(&session->gcs, row, cost) > 0)
    add_stall(of_process, tm_gc_table_get(&session->gcs, row, TM_GC_START),
              tm_gc_table_get(&session->gcs, row, cost));
}

TmStops *tm_stops_new(const TmSession *session, const GArray *rows)
{
  TmStops *stops = g_new(TmStops, 1);
  stops->processes = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  for (guint i = 0; i < MAX(session->processes->len, 1); i++)
    g_ptr_array_add(stops->processes, g_array_new(FALSE, FALSE, sizeof(TmStop)));

  TmGcField cost = tm_session_cost_field(session);
  guint32 count = rows ? rows->len : session->gcs.length;
  for (guint32 i = 0; i < count; i++)
    add_collection(stops, session, rows ? g_array_index(rows, guint32, i) : i, cost);
  return stops;
}

void tm_stops_free(TmStops *stops)
{
  g_ptr_array_unref(stops->processes);
  g_free(stops);
}

static double stopped_until(const GArray *stops, double time)
{
  guint low = 0;
  guint high = stops->len;
  while (low < high) {
    guint middle = low + (high - low) / 2;
    if (g_array_index(stops, TmStop, middle).start < time)
      low = middle + 1;
    else
      high = middle;
  }
  if (low == 0)
    return 0;
  const TmStop *stop = &g_array_index(stops, TmStop, low - 1);
  return stop->before + (MIN(stop->end, time) - stop->start);
}

double tm_stops_overlap(const TmStops *stops, guint32 process, double from, double to)
{
  const GArray *of_process = stops->processes->pdata[process];
  double overlap = stopped_until(of_process, to) - stopped_until(of_process, from);
  return CLAMP(overlap, 0, to - from);
}
