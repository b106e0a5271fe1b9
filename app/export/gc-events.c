#include "export/gc-events.h"

#include "core/hosts.h"

#include <glib/gi18n.h>

/* Rounded start times, as in a text report, can make GCs seem to overlap. */
static void add_event(GArray *events, TmGcEvent event)
{
  if (events->len > 0) {
    const TmGcEvent *last = &g_array_index(events, TmGcEvent, events->len - 1);
    event.start = MAX(event.start, last->start + last->duration);
  }
  event.duration = event.duration > 0 ? event.duration : 0;
  g_array_append_val(events, event);
}

static void add_gc(GArray *events, const TmSession *session, guint32 row)
{
  const TmGcTable *gcs = &session->gcs;
  const TmGc *gc = &gcs->rows[row];
  for (guint32 i = 0; i < gc->n_stalls; i++) {
    const TmStall *stall = &g_array_index(session->stalls, TmStall, gc->first_stall + i);
    add_event(events,
              (TmGcEvent){stall->start, stall->duration, stall->mark, stall->sweep, row, i == 0});
  }
  if (gc->n_stalls == 0)
    add_event(events, (TmGcEvent){tm_gc_table_get(gcs, row, TM_GC_START),
                                  tm_gc_table_get(gcs, row, tm_session_cost_field(session)),
                                  tm_gc_table_get(gcs, row, TM_GC_MARK),
                                  tm_gc_table_get(gcs, row, TM_GC_SWEEP), row, TRUE});
}

GPtrArray *tm_gc_events_by_process(const TmExportJob *job)
{
  const TmSession *session = job->request->session;
  GPtrArray *processes = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  for (guint i = 0; i < session->processes->len; i++)
    g_ptr_array_add(processes, g_array_new(FALSE, FALSE, sizeof(TmGcEvent)));
  if (session->clock == TM_CLOCK_ORDER)
    return processes;
  if (session->clock == TM_CLOCK_CPU)
    g_ptr_array_add(job->notes, g_strdup(_("The time axis is the process’s CPU time, because the "
                                           "source has no wall-clock times.")));

  g_autoptr(GArray) rows = tm_scope_select(&job->request->scope, session);
  for (guint i = 0; i < rows->len; i++) {
    guint32 row = g_array_index(rows, guint32, i);
    add_gc(processes->pdata[session->gcs.rows[row].process], session, row);
  }
  return processes;
}

const char *tm_gc_event_name(const TmSession *session, const TmGcEvent *event)
{
  TmAnswer major = session->gcs.rows[event->row].major;
  return major == TM_YES ? "GC (major)" : major == TM_NO ? "GC (minor)" : "GC";
}

void tm_gc_event_write_details(TmJson *json, const TmSession *session, const TmGcEvent *event)
{
  const TmGcTable *gcs = &session->gcs;
  const TmGc *gc = &gcs->rows[event->row];
  if (!isnan(tm_gc_table_get(gcs, event->row, TM_GC_NUMBER)))
    tm_json_number(json, "number", tm_gc_table_get(gcs, event->row, TM_GC_NUMBER));
  if (gc->gc_by)
    tm_json_string(json, "gc_by", tm_gc_table_cause(gcs, gc->gc_by));
  if (gc->major_by)
    tm_json_string(json, "major_by", tm_gc_table_cause(gcs, gc->major_by));
  if (!isnan(event->mark))
    tm_json_milliseconds(json, "mark_ms", event->mark);
  if (!isnan(event->sweep))
    tm_json_milliseconds(json, "sweep_ms", event->sweep);
}

char *tm_process_title(const TmSession *session, guint32 process)
{
  const char *program = tm_session_process(session, process)->program;
  g_autofree char *title = g_strjoin(" ", "ruby", program, NULL);
  g_autofree char *id = tm_process_id(session, process);
  return tm_session_is_merged(session) ? g_strjoin(" ", id, title, NULL) : g_steal_pointer(&title);
}
