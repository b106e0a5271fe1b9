#include "run-sample.h"

TmSession *sample_run_new(guint n_processes, double length)
{
  TmSession *session = tm_session_new();
  session->recorded = session->has_gc_data = TRUE;
  session->settings = tm_settings_new();
  tm_settings_add_collector(session->settings, "Server#handle", TM_STATUS_COLLECT, TRUE);
  TmCollectorResult result = {.matched = TRUE, .first_drop = INFINITY};
  g_array_append_val(session->collector_results, result);
  for (guint i = 0; i < n_processes; i++) {
    TmProcess *process = tm_session_process(session, tm_session_add_process(session));
    *process =
        (TmProcess){.pid = 100 + i, .ruby = g_strdup("3.4.1"), .end = length, .peak_rss = 1e7};
    tm_session_add_thread(session, i, "main");
    tm_session_add_thread(session, i, "worker");
  }
  return session;
}

void sample_run_stall(TmSession *session, double start, double duration)
{
  TmGcTable *gcs = &session->gcs;
  guint32 row = gcs->length - 1;
  TmStall stall = {start, (float)duration};
  g_array_append_val(session->stalls, stall);
  gcs->rows[row].n_stalls++;
  tm_gc_table_set(gcs, row, TM_GC_PAUSE,
                  fmax(tm_gc_table_get(gcs, row, TM_GC_PAUSE), 0) + stall.duration);
}

guint32 sample_run_collect(TmSession *session, guint32 thread, double start, double duration)
{
  guint32 row = tm_gc_table_append(&session->gcs);
  TmGc *gc = &session->gcs.rows[row];
  gc->process = thread / 2;
  gc->thread = thread;
  gc->major = TM_NO;
  gc->gc_by = tm_gc_table_intern_cause(&session->gcs, "newobj");
  gc->first_stall = session->stalls->len;
  tm_gc_table_set(&session->gcs, row, TM_GC_START, start);
  sample_run_stall(session, start, duration);
  return row;
}

TmSlice *sample_run_call(TmSession *session, guint32 thread, double start, double duration)
{
  TmSlice call = {start, start + duration, thread};
  g_array_index(session->collector_results, TmCollectorResult, 0).calls++;
  return tm_slices_add(session->slices[TM_SLICE_CALL], &call);
}
