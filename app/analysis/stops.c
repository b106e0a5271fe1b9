#include "analysis/stops.h"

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

static void add_gc(TmStops *stops, const TmSession *session, guint32 row)
{
  const TmGc *gc = &session->gcs.rows[row];
  GArray *of_process = stops->processes->pdata[gc->process];
  for (guint32 i = 0; i < gc->n_stalls; i++) {
    const TmStall *stall = &g_array_index(session->stalls, TmStall, gc->first_stall + i);
    add_stall(of_process, stall->start, stall->duration);
  }
}

TmStops *tm_stops_new(const TmSession *session, const GArray *rows)
{
  TmStops *stops = g_new(TmStops, 1);
  stops->processes = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  for (guint i = 0; i < MAX(session->processes->len, 1); i++)
    g_ptr_array_add(stops->processes, g_array_new(FALSE, FALSE, sizeof(TmStop)));

  guint32 count = rows ? rows->len : session->gcs.length;
  for (guint32 i = 0; i < count; i++)
    add_gc(stops, session, rows ? g_array_index(rows, guint32, i) : i);
  return stops;
}

void tm_stops_free(TmStops *stops)
{
  g_ptr_array_unref(stops->processes);
  g_free(stops);
}

/* `n_begun` is the number of stops that have started by `time`. */
static double stopped_during(const GArray *stops, guint n_begun, double time)
{
  if (n_begun == 0)
    return 0;
  const TmStop *stop = &g_array_index(stops, TmStop, n_begun - 1);
  return stop->before + (MIN(stop->end, time) - stop->start);
}

static double stopped_until(const GArray *stops, double time)
{
  return stopped_during(stops, tm_count_until(stops, time), time);
}

double tm_stops_overlap(const TmStops *stops, guint32 process, double from, double to)
{
  const GArray *of_process = stops->processes->pdata[process];
  double overlap = stopped_until(of_process, to) - stopped_until(of_process, from);
  return CLAMP(overlap, 0, to - from);
}

/* As stopped_until(), for times that never go back. */
static double stopped_until_next(const GArray *stops, guint *n_begun, double time)
{
  while (*n_begun < stops->len && g_array_index(stops, TmStop, *n_begun).start < time)
    ++*n_begun;
  return stopped_during(stops, *n_begun, time);
}

TmWorstWindow tm_stops_worst_window(const TmStops *stops, guint32 process, TmInterval bounds,
                                    double width)
{
  if (!(bounds.end - bounds.start >= width))
    return (TmWorstWindow){NAN, NAN};

  /* Any window can slide, without loss, until it starts with a stop or meets a bound. */
  const GArray *of_process = stops->processes->pdata[process];
  TmWorstWindow worst = {0, bounds.start};
  guint before_start = 0;
  guint before_end = 0;
  for (guint i = 0; i < of_process->len; i++) {
    double start = g_array_index(of_process, TmStop, i).start;
    start = MAX(MIN(start, bounds.end - width), bounds.start);
    double stopped = stopped_until_next(of_process, &before_end, start + width) -
                     stopped_until_next(of_process, &before_start, start);
    if (MIN(stopped / width, 1) > worst.share)
      worst = (TmWorstWindow){MIN(stopped / width, 1), start};
  }
  return worst;
}
