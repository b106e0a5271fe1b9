/* speedscope's own format: a sampled profile for each thread, and one for its allocations. */
#include "config.h"

#include "core/json-writer.h"
#include "export/stacks.h"
#include "export/writers.h"

typedef struct {
  guint32 node;
  double weight;
} Entry;

static void add_entry(GArray *entries, guint32 node, double weight)
{
  Entry *last = entries->len ? &g_array_index(entries, Entry, entries->len - 1) : NULL;
  if (last && last->node == node)
    last->weight += weight;
  else if (weight > 0)
    g_array_append_vals(entries, &(Entry){node, weight}, 1);
}

static GArray *time_entries(const TmStackView *view, const TmViewThread *thread,
                            const GArray *samples)
{
  GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  for (guint i = 0; i < samples->len; i++) {
    const TmSample *sample = &g_array_index(samples, TmSample, i);
    add_entry(entries, sample->node, sample->weight);
  }
  for (guint32 node = thread->root; samples->len == 0 && node < thread->end; node++)
    add_entry(entries, node, tm_stack_table_node(&view->stacks, node)->self);
  return entries;
}

static GArray *allocation_entries(const TmStackView *view, const TmViewThread *thread)
{
  GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  for (guint32 node = thread->root; node < thread->end; node++)
    add_entry(entries, node, tm_stack_table_node(&view->stacks, node)->allocations);
  return entries;
}

static gboolean write_profile(const TmExportJob *job, TmJson *json, TmMethodList *frames,
                              const char *name, const char *unit, const GArray *entries,
                              GError **error)
{
  tm_json_begin_object(json, NULL);
  tm_json_string(json, "type", "sampled");
  tm_json_string(json, "name", name);
  tm_json_string(json, "unit", unit);

  g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(guint32));
  tm_json_begin_array(json, "samples");
  for (guint i = 0; i < entries->len; i++) {
    tm_stack_methods(job->view, g_array_index(entries, Entry, i).node, stack);
    tm_json_begin_array(json, NULL);
    for (guint depth = 0; depth < stack->len; depth++)
      tm_json_integer(json, NULL,
                      tm_method_list_number(frames, g_array_index(stack, guint32, depth)));
    tm_json_end_array(json);
    if (!tm_export_step(job, i, entries->len, error))
      return FALSE;
  }
  tm_json_end_array(json);

  double total = 0;
  tm_json_begin_array(json, "weights");
  for (guint i = 0; i < entries->len; i++) {
    double weight = round(g_array_index(entries, Entry, i).weight * 1e9) / 1e9;
    tm_json_number(json, NULL, weight);
    total += weight;
  }
  tm_json_end_array(json);
  tm_json_number(json, "startValue", 0);
  tm_json_number(json, "endValue", total);
  tm_json_end_object(json);
  return TRUE;
}

static gboolean write_thread(const TmExportJob *job, TmJson *json, TmMethodList *frames,
                             const TmViewThread *thread, const GArray *samples, GError **error)
{
  const TmSession *session = job->view->session;
  g_autofree char *name = tm_session_thread_label(session, thread->thread);
  g_autoptr(GArray) times = time_entries(job->view, thread, samples);
  const char *const units[] = {"seconds", "none", "bytes"};
  if (!write_profile(job, json, frames, name, units[session->weight_unit], times, error))
    return FALSE;

  g_autofree char *second_name = g_strconcat(name, ": allocations", NULL);
  g_autoptr(GArray) objects = allocation_entries(job->view, thread);
  return objects->len == 0 || write_profile(job, json, frames, second_name, "none", objects, error);
}

static void write_frames(TmJson *json, const TmSession *session, const GArray *methods)
{
  tm_json_begin_object(json, "shared");
  tm_json_begin_array(json, "frames");
  for (guint i = 0; i < methods->len; i++) {
    const TmMethod *method = tm_session_method(session, g_array_index(methods, guint32, i));
    tm_json_begin_object(json, NULL);
    tm_json_string(json, "name", method->name);
    if (method->file)
      tm_json_string(json, "file", method->file);
    if (method->line)
      tm_json_integer(json, "line", method->line);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
  tm_json_end_object(json);
}

gboolean tm_write_speedscope(const TmExportJob *job, GError **error)
{
  g_autoptr(TmJson) json = tm_json_new(job->stream, FALSE);
  g_auto(TmMethodList) frames = tm_method_list_new();
  g_autoptr(GPtrArray) samples = tm_samples_by_thread(job->view);
  g_autofree char *title = tm_export_title(job->view->session);
  tm_json_begin_object(json, NULL);
  tm_json_string(json, "$schema", "https://www.speedscope.app/file-format-schema.json");
  tm_json_string(json, "exporter", "tidemark@" TM_VERSION);
  tm_json_string(json, "name", title);
  tm_json_begin_array(json, "profiles");
  for (guint i = 0; i < samples->len; i++)
    if (!write_thread(job, json, &frames, tm_stack_view_thread(job->view, i), samples->pdata[i],
                      error))
      return FALSE;
  tm_json_end_array(json);
  write_frames(json, job->view->session, frames.methods);
  tm_json_end_object(json);
  fputc('\n', job->stream);
  return TRUE;
}
