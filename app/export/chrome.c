/* Chrome's Trace Event format, for Perfetto: a track of GC stalls and counters of memory for each
 * process, the sampled stacks, states and requests of each thread, and the calls of the collectors'
 * methods. */
#include "analysis/memory/parts.h"
#include "export/chrome-threads.h"
#include "export/gc-events.h"
#include "export/stacks.h"
#include "export/writers.h"

#include <glib/gi18n.h>

/* Samples this close, in seconds, are taken to touch. */
#define TOUCHING 2e-6

static gint64 *choose_pids(const TmSession *session)
{
  gint64 *pids = g_new(gint64, session->processes->len + 1);
  g_autoptr(GHashTable) taken = g_hash_table_new(g_int64_hash, g_int64_equal);
  for (guint i = 0; i < session->processes->len; i++) {
    pids[i] = tm_session_process(session, i)->pid;
    if (pids[i] <= 0 || g_hash_table_contains(taken, &pids[i]))
      pids[i] = (1 << 22) + (gint64)i; /* above Linux's highest */
    g_hash_table_add(taken, &pids[i]);
  }
  return pids;
}

static void write_heap(const TmChromeWriter *writer, TmChromeTrack track, const TmGcEvent *event)
{
  double used = tm_gc_table_get(&writer->session->gcs, event->row, TM_GC_HEAP_USED_BYTES);
  double total = tm_gc_table_get(&writer->session->gcs, event->row, TM_GC_HEAP_TOTAL_BYTES);
  if (isnan(used) || isnan(total))
    return;
  tm_chrome_begin_event(writer, track, "C", "gc", "Heap bytes", event->start);
  tm_json_begin_object(writer->json, "args");
  tm_json_number(writer->json, "used", used);
  tm_json_number(writer->json, "total", total);
  tm_json_end_object(writer->json);
  tm_json_end_object(writer->json);
}

/* Only where it is split. A viewer keeps the last value of a figure that is left out. */
static void write_resident(const TmChromeWriter *writer, TmChromeTrack track, guint32 process)
{
  g_autoptr(GArray) series = tm_memory_parts_series(
      writer->session, process, tm_scope_times(&writer->job->request->scope), G_MAXUINT);
  for (guint i = 0; i < series->len; i++) {
    TmMemoryParts *point = &g_array_index(series, TmMemoryParts, i);
    if (isnan(point->resident) || isnan(point->parts[TM_PART_USED_SLOTS]))
      continue;
    point->parts[TM_PART_UNSPLIT] = fmax(point->parts[TM_PART_UNSPLIT], 0);
    tm_chrome_begin_event(writer, track, "C", "memory", "Resident bytes", point->time);
    tm_json_begin_object(writer->json, "args");
    for (int part = 0; part < TM_N_MEMORY_PARTS; part++)
      if (!isnan(point->parts[part]))
        tm_json_number(writer->json, tm_memory_part_id(part), round(point->parts[part]));
    tm_json_end_object(writer->json);
    tm_json_end_object(writer->json);
  }
}

static gboolean write_process(const TmChromeWriter *writer, guint32 process, const GArray *events,
                              GError **error)
{
  TmChromeTrack track = {writer->pids[process], process + 1};
  g_autofree char *title = tm_process_title(writer->session, process);
  tm_chrome_write_name(writer, track, "process_name", title);
  write_resident(writer, track, process);
  if (events->len > 0)
    tm_chrome_write_name(writer, track, "thread_name", "Garbage collection");
  for (guint i = 0; i < events->len; i++) {
    const TmGcEvent *event = &g_array_index(events, TmGcEvent, i);
    tm_chrome_begin_event(writer, track, "X", "gc", tm_gc_event_name(writer->session, event),
                          event->start);
    double length = round((event->start + event->duration) * 1e9) - round(event->start * 1e9);
    tm_json_number(writer->json, "dur", length / 1e3);
    tm_json_begin_object(writer->json, "args");
    tm_gc_event_write_details(writer->json, writer->session, event);
    tm_json_end_object(writer->json);
    tm_json_end_object(writer->json);
    if (event->is_first)
      write_heap(writer, track, event);
    if (!tm_export_step(writer->job, i, events->len, error))
      return FALSE;
  }
  return TRUE;
}

static void write_frame(const TmChromeWriter *writer, TmChromeTrack track, const char *phase,
                        guint32 method, double time)
{
  tm_chrome_begin_event(writer, track, phase, "ruby",
                        tm_session_method(writer->session, method)->name, time);
  tm_json_end_object(writer->json);
}

/* Ends and begins frames until those that are `open` are `stack`. */
static void change_stack(const TmChromeWriter *writer, TmChromeTrack track, GArray *open,
                         const GArray *stack, double time)
{
  guint length = stack->len;
  guint shared = 0;
  while (shared < MIN(open->len, length) &&
         g_array_index(open, guint32, shared) == g_array_index(stack, guint32, shared))
    shared++;
  for (guint depth = open->len; depth-- > shared;)
    write_frame(writer, track, "E", g_array_index(open, guint32, depth), time);
  g_array_set_size(open, shared);
  for (guint depth = shared; depth < length; depth++) {
    g_array_append_val(open, g_array_index(stack, guint32, depth));
    write_frame(writer, track, "B", g_array_index(stack, guint32, depth), time);
  }
}

static gboolean write_thread(const TmChromeWriter *writer, guint32 thread, const GArray *samples,
                             GError **error)
{
  TmChromeTrack track = tm_chrome_thread_track(writer, thread, TM_CHROME_STACKS);
  g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(guint32));
  tm_chrome_write_name(writer, track, "thread_name",
                       tm_session_thread(writer->session, thread)->name);
  double end = -INFINITY;
  for (guint i = 0; i < samples->len; i++) {
    const TmSample *sample = &g_array_index(samples, TmSample, i);
    if (sample->start > end + TOUCHING)
      change_stack(writer, track, open, none, end);
    double start = MAX(sample->start, end);
    tm_stack_methods(writer->job->view, sample->node, stack);
    change_stack(writer, track, open, stack, start);
    end = start + sample->weight;
    if (!tm_export_step(writer->job, i, samples->len, error))
      return FALSE;
  }
  change_stack(writer, track, open, none, end);
  return TRUE;
}

/* Calls on different fibers of one thread can overlap, which only async events may. */
static gboolean write_calls(const TmChromeWriter *writer, GError **error)
{
  const TmScope *scope = &writer->job->request->scope;
  const GArray *calls = writer->session->slices[TM_SLICE_CALL];
  for (guint i = 0; i < calls->len; i++) {
    const TmSlice *call = tm_slice_at(calls, i);
    if (!tm_export_step(writer->job, i, calls->len, error))
      return FALSE;
    if (call->end < scope->from || call->start > scope->to ||
        !tm_scope_covers_thread(scope, writer->session, call->thread))
      continue;
    const char *name = tm_string_table_text(&writer->session->strings, call->label);
    for (int ending = FALSE; ending <= TRUE; ending++) {
      tm_chrome_begin_event(writer, tm_chrome_thread_track(writer, call->thread, TM_CHROME_STACKS),
                            ending ? "e" : "b", "collector", name,
                            ending ? call->end : call->start);
      tm_json_integer(writer->json, "id", i + 1);
      tm_json_end_object(writer->json);
    }
  }
  return TRUE;
}

static gboolean write_events(const TmChromeWriter *writer, GError **error)
{
  const TmExportJob *job = writer->job;
  guint32 only = job->request->scope.process;
  g_autoptr(GPtrArray) events = tm_gc_events_by_process(job);
  for (guint32 i = 0; i < events->len; i++)
    if ((only == TM_NONE || only == i) && !write_process(writer, i, events->pdata[i], error))
      return FALSE;

  g_autoptr(GPtrArray) samples = job->view ? tm_samples_by_thread(job->view) : g_ptr_array_new();
  for (guint i = 0; i < samples->len; i++)
    if (!write_thread(writer, tm_stack_view_thread(job->view, i)->thread, samples->pdata[i], error))
      return FALSE;
  return write_calls(writer, error) && tm_chrome_write_thread_events(writer, error);
}

gboolean tm_write_chrome(const TmExportJob *job, GError **error)
{
  const TmSession *session = job->request->session;
  if (session->profile != TM_PROFILE_NONE && !job->view)
    g_ptr_array_add(
        job->notes,
        g_strdup(_("The method data is left out, because it lacks timestamps or durations.")));
  g_autoptr(TmJson) json = tm_json_new(job->stream, FALSE);
  g_autofree gint64 *pids = choose_pids(session);
  tm_json_begin_object(json, NULL);
  tm_json_begin_array(json, "traceEvents");
  if (!write_events(&(TmChromeWriter){job, session, json, pids}, error))
    return FALSE;
  tm_json_end_array(json);
  tm_json_string(json, "displayTimeUnit", "ms");
  tm_json_end_object(json);
  fputc('\n', job->stream);
  return TRUE;
}
