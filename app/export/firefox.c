/* The Firefox Profiler's processed format, version 48, which later versions upgrade on loading.
 * A process's GCs are markers on its first thread; states, requests and queries on their own. */
#include "export/firefox-thread.h"
#include "export/stacks.h"
#include "export/writers.h"

#include <glib/gi18n.h>

#define PROCESSED_VERSION 48
#define GECKO_VERSION 29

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
  tm_firefox_write_kinds(json, session);
  tm_json_end_object(json);
}

typedef struct {
  const TmExportJob *job;
  TmJson *json;
  GPtrArray *gcs;               /* by process */
  GPtrArray *states, *requests; /* by thread */
  bool *is_marked;              /* for each process, whether a thread has had its GCs */
  guint32 n_written;
} Writer;

static void write_thread(Writer *writer, guint32 index, const TmViewThread *stacks,
                         const GArray *samples)
{
  const TmThread *source = tm_session_thread(writer->job->request->session, index);
  TmFirefoxMarkers markers = {
      writer->is_marked[source->process] ? NULL : writer->gcs->pdata[source->process],
      writer->states->pdata[index], writer->requests->pdata[index]};
  TmFirefoxThread thread = {source->name, source->process, ++writer->n_written,
                            stacks,       samples,         markers};
  writer->is_marked[source->process] = true;
  tm_firefox_write_thread(writer->job, writer->json, &thread);
}

static gboolean has_markers(const Writer *writer, guint32 thread)
{
  return ((GArray *)writer->states->pdata[thread])->len > 0 ||
         ((GArray *)writer->requests->pdata[thread])->len > 0;
}

static gboolean write_threads(const TmExportJob *job, TmJson *json, GError **error)
{
  g_autoptr(GPtrArray) gcs = tm_gc_events_by_process(job);
  g_autoptr(GPtrArray) states = tm_state_events_by_thread(job);
  g_autoptr(GPtrArray) requests = tm_request_events_by_thread(job);
  g_autoptr(GPtrArray) samples = job->view ? tm_samples_with_states(job->view) : g_ptr_array_new();
  g_autoptr(GArray) no_samples = g_array_new(FALSE, FALSE, sizeof(TmSample));
  g_autofree bool *is_marked = g_new0(bool, gcs->len + 1);
  Writer writer = {job, json, gcs, states, requests, is_marked};
  for (guint32 i = 0, next = 0; i < states->len; i++) {
    const TmViewThread *part = next < samples->len ? tm_stack_view_thread(job->view, next) : NULL;
    if (part && part->thread == i)
      write_thread(&writer, i, part, samples->pdata[next++]);
    else if (has_markers(&writer, i))
      write_thread(&writer, i, NULL, no_samples);
    if (!tm_progress_update(job->progress, 0.4 + 0.6 * (i + 1) / states->len, error))
      return FALSE;
  }

  /* The profiler refuses a file with no thread at all. */
  for (guint32 i = 0; i < gcs->len; i++) {
    TmFirefoxThread thread = {"main", i,          writer.n_written + i + 1,
                              NULL,   no_samples, {gcs->pdata[i]}};
    if (!is_marked[i] && (thread.markers.gcs->len > 0 || (i == 0 && writer.n_written == 0)))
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
