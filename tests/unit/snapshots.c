#include "snapshots.h"

#define SECONDS_BETWEEN_FORKS 3
#define COMPACTS_FROM 9
#define N_COLLECTORS 4
#define LATE_THREADS_FROM 24

/* Every third process is heard from only now and then. */
static double heard_until(guint32 seed, guint process, guint second)
{
  guint period = (seed + process) % 3 == 0 ? 7 : 1;
  return second - second % period + 1.0 / (process + 2);
}

/* Times are rounded so that many are equal. */
static void add_gc(TmSession *session, guint process, GRand *random, double start, guint number)
{
  TmGcTable *gcs = &session->gcs;
  double span = g_rand_int_range(random, 0, 40) == 0 ? g_rand_double_range(random, 0, 20) : 1e-4;
  double done = MIN((tm_session_process(session, process)->end - start) / span, 1);
  double pause = round(pow(g_rand_double(random), 4) * 300 * done) * 1e-5 * (1 + start / 10);
  guint32 row = tm_gc_table_append(gcs);
  TmGc *gc = &gcs->rows[row];
  gc->process = process;
  gc->collected = g_rand_int_range(random, 0, 5) > 0;
  gc->major = g_rand_int_range(random, 0, 9) == 0 ? TM_YES : TM_NO;
  gc->unfinished = done < 1;
  tm_gc_table_set(gcs, row, TM_GC_NUMBER, number);
  tm_gc_table_set(gcs, row, TM_GC_START, start);
  tm_gc_table_set(gcs, row, TM_GC_PAUSE, done < 0.1 ? NAN : pause);
  tm_gc_table_set(gcs, row, TM_GC_MARK, round(pause * 5e3) / 1e4);
  tm_gc_table_set(gcs, row, TM_GC_HEAP_USED_BYTES, done < 1 ? NAN : pause * 1e9);
  tm_gc_table_set(gcs, row, TM_GC_COMPACT, start > COMPACTS_FROM ? 0 : NAN);
}

/* Calls overlap, as on several fibers. A long one is reported while it is open, and a short one
 * only when it has ended. */
static void add_thread(TmSession *session, guint process, guint32 seed, double time, guint rate)
{
  guint32 thread = tm_session_add_thread(session, process, "thread");
  double now = tm_session_process(session, process)->end;
  g_autoptr(GRand) random = g_rand_new_with_seed(seed * 64 + thread);
  while ((time += g_rand_double_range(random, 0, 2.0 / rate)) < now) {
    gboolean is_long = g_rand_int_range(random, 0, rate * 4) == 0;
    double end = time + g_rand_double_range(random, 0, is_long ? 6 : 2.5 / rate);
    TmSlice call = {time, MIN(end, now), thread,
                    .collector = g_rand_int_range(random, 0, N_COLLECTORS),
                    .unfinished = end > now};
    if (is_long || !call.unfinished)
      tm_slices_add(session->slices[TM_SLICE_CALL], &call);
  }
}

static void add_collectors(TmSession *session, guint32 seed, guint second)
{
  session->settings = tm_settings_new();
  session->settings->initially_on = seed / 4 % 2;
  for (guint i = 0; i < N_COLLECTORS; i++) {
    tm_settings_add_collector(session->settings, "call",
                              i % 2 ? TM_STATUS_DONT_COLLECT : TM_STATUS_COLLECT, TRUE);
    TmCollectorResult result = {TRUE, .dropped_calls = second > 33, .first_drop = 29};
    g_array_append_val(session->collector_results, result);
  }
  if (second > 18)
    g_array_append_vals(session->pauses, &(TmInterval){15, MIN(second - 2, 19.5)}, 1);
}

static void add_process(TmSession *session, guint32 seed, guint second, guint rate)
{
  guint index = tm_session_add_process(session);
  TmProcess *process = tm_session_process(session, index);
  process->start = index * SECONDS_BETWEEN_FORKS;
  process->end = MAX(heard_until(seed, index, second), process->start);
  g_autoptr(GRand) random = g_rand_new_with_seed(seed * 16 + index);
  double time = process->start;
  for (guint number = 1; (time += g_rand_double_range(random, 0, 2.0 / rate)) < process->end;)
    add_gc(session, index, random, time, number++);
  for (int i = 0; i < 2; i++)
    add_thread(session, index, seed, process->start, rate);
}

TmSession *random_snapshot(guint32 seed, guint second, guint rate)
{
  TmSession *session = tm_session_new();
  session->recorded = session->has_gc_data = session->growing = TRUE;
  session->reading = seed + 1;
  add_collectors(session, seed, second);
  for (guint i = 0; i <= seed % 4 && i * SECONDS_BETWEEN_FORKS <= second; i++)
    add_process(session, seed, second, rate);
  for (guint i = 0; i < session->processes->len && second >= LATE_THREADS_FROM; i++)
    add_thread(session, i, seed, LATE_THREADS_FROM, rate);
  tm_session_finish(session);
  return session;
}
