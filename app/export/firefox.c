/* The Firefox Profiler's processed format, version 48, which later versions upgrade on loading.
 * A process's GCs are markers on its first thread. */
#include "export/firefox-thread.h"
#include "export/stacks.h"
#include "export/writers.h"

#include <glib/gi18n.h>

#define PROCESSED_VERSION 48
#define GECKO_VERSION 29

static void write_categories(TmJson *json)
{
  static const struct {
    const char *name, *color;
  } categories[TM_FIREFOX_N_CATEGORIES] = {
      [TM_FIREFOX_OTHER] = {"Other", "grey"},
      [TM_FIREFOX_APPLICATION] = {"Application", "yellow"},
      [TM_FIREFOX_LIBRARY] = {"Library", "blue"},
      [TM_FIREFOX_GC] = {"GC", "orange"},
  };
  tm_json_begin_array(json, "categories");
  for (int i = 0; i < TM_FIREFOX_N_CATEGORIES; i++) {
    tm_json_begin_object(json, NULL);
    tm_json_string(json, "name", categories[i].name);
    tm_json_string(json, "color", categories[i].color);
    tm_json_strv(json, "subcategories", (const char *[]){"Other", NULL});
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
}

static void write_marker_schema(TmJson *json)
{
  static const struct {
    const char *key, *label, *format;
  } fields[] = {
      {"number", "GC number", "integer"},         {"gc_by", "Cause", "string"},
      {"major_by", "Major because of", "string"}, {"mark_ms", "Mark", "duration"},
      {"sweep_ms", "Sweep", "duration"},
  };
  tm_json_begin_array(json, "markerSchema");
  tm_json_begin_object(json, NULL);
  tm_json_string(json, "name", TM_FIREFOX_MARKER_TYPE);
  tm_json_strv(json, "display",
               (const char *[]){"marker-chart", "marker-table", "timeline-overview", NULL});
  tm_json_begin_array(json, "data");
  for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
    tm_json_begin_object(json, NULL);
    tm_json_string(json, "key", fields[i].key);
    tm_json_string(json, "label", fields[i].label);
    tm_json_string(json, "format", fields[i].format);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
  tm_json_end_object(json);
  tm_json_end_array(json);
}

static void write_meta(TmJson *json, const TmSession *session)
{
  g_autofree char *title = tm_export_title(session);
  tm_json_begin_object(json, "meta");
  tm_json_integer(json, "version", GECKO_VERSION);
  tm_json_integer(json, "preprocessedProfileVersion", PROCESSED_VERSION);
  tm_json_string(json, "product", title);
  tm_json_string(json, "importedFrom", "Tidemark");
  tm_json_number(json, "interval", session->settings ? session->settings->interval_us / 1e3 : 1);
  tm_json_number(json, "startTime", (double)session->started_at / 1e3);
  tm_json_integer(json, "processType", 0);
  tm_json_integer(json, "stackwalk", 0);
  tm_json_boolean(json, "symbolicated", TRUE);
  tm_json_boolean(json, "sourceCodeIsNotOnSearchfox", TRUE);
  tm_json_boolean(json, "usesOnlyOneStackType", TRUE);
  write_categories(json);
  write_marker_schema(json);
  tm_json_end_object(json);
}

static gboolean write_threads(const TmExportJob *job, TmJson *json, GError **error)
{
  const TmSession *session = job->request->session;
  g_autoptr(GPtrArray) events = tm_gc_events_by_process(job);
  g_autoptr(GPtrArray) samples = job->view ? tm_samples_by_thread(job->view) : g_ptr_array_new();
  g_autofree bool *marked = g_new0(bool, events->len + 1);
  for (guint i = 0; i < samples->len; i++) {
    const TmViewThread *part = tm_stack_view_thread(job->view, i);
    const TmThread *source = tm_session_thread(session, part->thread);
    TmFirefoxThread thread = {source->name,
                              source->process,
                              i + 1,
                              part,
                              samples->pdata[i],
                              marked[source->process] ? NULL : events->pdata[source->process]};
    marked[source->process] = true;
    tm_firefox_write_thread(job, json, &thread);
    if (!tm_progress_update(job->progress, 0.4 + 0.6 * (i + 1) / samples->len, error))
      return FALSE;
  }

  /* The profiler refuses a file with no thread at all. */
  g_autoptr(GArray) no_samples = g_array_new(FALSE, FALSE, sizeof(TmSample));
  for (guint32 i = 0; i < events->len; i++) {
    TmFirefoxThread thread = {"main", i, samples->len + i + 1, NULL, no_samples, events->pdata[i]};
    if (!marked[i] && (thread.events->len > 0 || (i == 0 && samples->len == 0)))
      tm_firefox_write_thread(job, json, &thread);
  }
  return TRUE;
}

gboolean tm_write_firefox(const TmExportJob *job, GError **error)
{
  if (job->view && job->view->session->samples->len == 0)
    g_ptr_array_add(job->notes, g_strdup(_("The method data has no timestamps, so all of it is "
                                           "placed at the start of the timeline.")));
  g_autoptr(TmJson) json = tm_json_new(job->stream, FALSE);
  tm_json_begin_object(json, NULL);
  write_meta(json, job->request->session);
  tm_json_strv(json, "libs", NULL);
  tm_json_begin_array(json, "threads");
  if (!write_threads(job, json, error))
    return FALSE;
  tm_json_end_array(json);
  tm_json_end_object(json);
  fputc('\n', job->stream);
  return TRUE;
}
