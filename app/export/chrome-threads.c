#include "export/chrome-threads.h"

#include "export/thread-events.h"

typedef struct {
  const TmChromeWriter *writer;
  TmChromeTrack track;
  GArray *open;          /* TmThreadEvent, outermost first */
  GHashTable *async_ids; /* by the id of a request that did not nest, that of its async track */
} Nesting;

/* 0 for what is no request. */
static guint32 id_of(const TmThreadEvent *event)
{
  return event->kind == TM_SLICE_REQUEST ? ((const TmRequestSlice *)event->slice)->id : 0;
}

static guint32 request_around(const TmSession *session, const TmThreadEvent *event)
{
  return event->kind == TM_SLICE_QUERY ? ((const TmQuerySlice *)event->slice)->request
                                       : tm_request_parent(session, id_of(event));
}

/* Async events of one category and id share a track, so a query there is filed as a request. */
static void write_edge(const Nesting *nesting, const TmThreadEvent *event, gboolean is_end,
                       guint32 async_id)
{
  const TmChromeWriter *writer = nesting->writer;
  const char *category = event->kind == TM_SLICE_STATES               ? "state"
                         : event->kind == TM_SLICE_QUERY && !async_id ? "query"
                                                                      : "request";
  const char *const phases[2][2] = {{"B", "E"}, {"b", "e"}};
  tm_chrome_begin_event(writer, nesting->track, phases[async_id != 0][is_end], category,
                        tm_thread_event_name(writer->session, event),
                        is_end ? event->end : event->start);
  if (async_id)
    tm_json_integer(writer->json, "id", async_id);
  if (!is_end) {
    tm_json_begin_object(writer->json, "args");
    tm_thread_event_write_details(writer->json, event);
    tm_json_end_object(writer->json);
  }
  tm_json_end_object(writer->json);
}

static const TmThreadEvent *innermost(const Nesting *nesting)
{
  const GArray *open = nesting->open;
  return open->len ? &g_array_index(open, TmThreadEvent, open->len - 1) : NULL;
}

static void close_until(Nesting *nesting, double time)
{
  while (innermost(nesting) && innermost(nesting)->end <= time) {
    write_edge(nesting, innermost(nesting), TRUE, 0);
    g_array_set_size(nesting->open, nesting->open->len - 1);
  }
}

/* Its label is a method's name, and a reader that adds up slices by name would count that twice. */
static gboolean is_collector_call(const TmThreadEvent *event)
{
  return id_of(event) && ((const TmRequestSlice *)event->slice)->kind == TM_REQUEST_COLLECTOR;
}

/* Requests on different fibers of one thread can overlap, which only async events may. */
static void write_event(Nesting *nesting, TmThreadEvent event)
{
  const double rounding = 1e-9;
  close_until(nesting, event.start + rounding / 2);
  const TmThreadEvent *outer = innermost(nesting);
  guint32 parent = request_around(nesting->writer->session, &event);
  guint32 async_id =
      GPOINTER_TO_UINT(g_hash_table_lookup(nesting->async_ids, GUINT_TO_POINTER(parent)));
  gboolean nests =
      !outer || (parent && id_of(outer) == parent && event.end <= outer->end + rounding);
  if (nests && !async_id && !is_collector_call(&event)) {
    event.end = outer ? MIN(event.end, outer->end) : event.end;
    write_edge(nesting, &event, FALSE, 0);
    g_array_append_val(nesting->open, event);
    return;
  }
  async_id = async_id ? async_id : id_of(&event) ? id_of(&event) : parent ? parent : G_MAXUINT32;
  if (id_of(&event))
    g_hash_table_insert(nesting->async_ids, GUINT_TO_POINTER(id_of(&event)),
                        GUINT_TO_POINTER(async_id));
  write_edge(nesting, &event, FALSE, async_id);
  write_edge(nesting, &event, TRUE, async_id);
}

static gboolean write_track(const TmChromeWriter *writer, guint32 thread, TmChromeTrackKind kind,
                            const GArray *events, GError **error)
{
  if (events->len == 0)
    return TRUE;
  g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(TmThreadEvent));
  g_autoptr(GHashTable) async_ids = g_hash_table_new(NULL, NULL);
  Nesting nesting = {writer, tm_chrome_thread_track(writer, thread, kind), open, async_ids};
  g_autofree char *name = g_strconcat(tm_session_thread(writer->session, thread)->name,
                                      kind == TM_CHROME_STATES ? " (states)" : " (requests)", NULL);
  tm_chrome_write_name(writer, nesting.track, "thread_name", name);
  for (guint i = 0; i < events->len; i++) {
    write_event(&nesting, g_array_index(events, TmThreadEvent, i));
    if (!tm_export_step(writer->job, i, events->len, error))
      return FALSE;
  }
  close_until(&nesting, INFINITY);
  return TRUE;
}

gboolean tm_chrome_write_thread_events(const TmChromeWriter *writer, GError **error)
{
  g_autoptr(GPtrArray) states = tm_state_events_by_thread(writer->job);
  g_autoptr(GPtrArray) requests = tm_request_events_by_thread(writer->job);
  for (guint32 i = 0; i < writer->session->threads->len; i++)
    if (!write_track(writer, i, TM_CHROME_STATES, states->pdata[i], error) ||
        !write_track(writer, i, TM_CHROME_REQUESTS, requests->pdata[i], error))
      return FALSE;
  return TRUE;
}
