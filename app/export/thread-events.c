#include "export/thread-events.h"

#include "analysis/latency/groups.h"

gboolean tm_has_thread_events(const TmSession *session)
{
  const GArray *requests = session->slices[TM_SLICE_REQUEST];
  gboolean found = session->slices[TM_SLICE_STATES]->len > 0;
  for (guint i = 0; !found && i < requests->len; i++)
    found = tm_request_slice_at(requests, i)->kind != TM_REQUEST_COLLECTOR;
  return found;
}

static GPtrArray *new_lists(const TmSession *session)
{
  GPtrArray *lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  for (guint i = 0; i < session->threads->len; i++)
    g_ptr_array_add(lists, g_array_new(FALSE, FALSE, sizeof(TmThreadEvent)));
  return lists;
}

static gboolean is_in_scope(const TmExportJob *job, const TmSlice *slice)
{
  const TmScope *scope = &job->request->scope;
  return slice->end >= scope->from && slice->start <= scope->to &&
         tm_scope_covers_thread(scope, job->request->session, slice->thread);
}

static void add_stays(GArray *events, const TmStateSlice *stays, const TmScope *scope)
{
  double time = stays->slice.start;
  for (TmThreadState state = 0; state < TM_N_THREAD_STATES; state++) {
    double end = MIN(time + stays->times.seconds[state], stays->slice.end);
    TmThreadEvent event = {MAX(time, scope->from), MIN(end, scope->to), &stays->slice,
                           TM_SLICE_STATES, state};
    if (events->len > 0)
      event.start = MAX(event.start, g_array_index(events, TmThreadEvent, events->len - 1).end);
    if (state != TM_THREAD_UNKNOWN && event.end > event.start)
      g_array_append_val(events, event);
    time = end;
  }
}

GPtrArray *tm_state_events_by_thread(const TmExportJob *job)
{
  const GArray *slices = job->request->session->slices[TM_SLICE_STATES];
  GPtrArray *lists = new_lists(job->request->session);
  for (guint i = 0; i < slices->len; i++) {
    const TmStateSlice *stays = tm_state_slice_at(slices, i);
    if (is_in_scope(job, &stays->slice))
      add_stays(lists->pdata[stays->slice.thread], stays, &job->request->scope);
  }
  return lists;
}

static void add_event(GPtrArray *lists, const TmSlice *slice, TmSliceKind kind)
{
  g_array_append_vals(lists->pdata[slice->thread],
                      &(TmThreadEvent){slice->start, slice->end, slice, kind}, 1);
}

static guint32 rank(const TmThreadEvent *event)
{
  return event->kind == TM_SLICE_REQUEST ? ((const TmRequestSlice *)event->slice)->id : G_MAXUINT32;
}

static gint compare_events(gconstpointer a, gconstpointer b)
{
  const TmThreadEvent *left = a, *right = b;
  if (left->start != right->start)
    return left->start > right->start ? 1 : -1;
  return (rank(left) > rank(right)) - (rank(left) < rank(right));
}

GPtrArray *tm_request_events_by_thread(const TmExportJob *job)
{
  const TmSession *session = job->request->session;
  const TmScope *scope = &job->request->scope;
  GPtrArray *lists = new_lists(session);
  if (!tm_has_thread_events(session))
    return lists;
  g_autoptr(TmRequestSet) chosen =
      tm_request_choice_is_made(&scope->requests) ? tm_request_set_choose(session, scope) : NULL;
  g_autoptr(GHashTable) left_out = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < session->slices[TM_SLICE_REQUEST]->len; i++) {
    const TmRequestSlice *request = tm_request_slice_at(session->slices[TM_SLICE_REQUEST], i);
    if (request->uncollected && !scope->all_collections)
      g_hash_table_add(left_out, GUINT_TO_POINTER(request->id));
    else if (is_in_scope(job, &request->slice) && tm_request_set_holds(chosen, request->id))
      add_event(lists, &request->slice, TM_SLICE_REQUEST);
  }
  for (guint i = 0; i < session->slices[TM_SLICE_QUERY]->len; i++) {
    const TmQuerySlice *query = tm_query_slice_at(session->slices[TM_SLICE_QUERY], i);
    if (is_in_scope(job, &query->slice) && tm_request_set_holds(chosen, query->request) &&
        !g_hash_table_contains(left_out, GUINT_TO_POINTER(query->request)))
      add_event(lists, &query->slice, TM_SLICE_QUERY);
  }
  for (guint i = 0; i < lists->len; i++)
    g_array_sort(lists->pdata[i], compare_events);
  return lists;
}

const char *tm_export_state_name(TmThreadState state)
{
  static const char *const names[TM_N_THREAD_STATES] = {
      [TM_THREAD_UNKNOWN] = "Unknown",         [TM_THREAD_RUNNING] = "Running",
      [TM_THREAD_GC] = "Stalled by GC",        [TM_THREAD_DESCHEDULED] = "Descheduled",
      [TM_THREAD_GVL] = "Waiting for the GVL", [TM_THREAD_BLOCKED] = "Blocked",
      [TM_THREAD_WAITING] = "Waiting",
  };
  return names[state];
}

const char *tm_thread_event_name(const TmSession *session, const TmThreadEvent *event)
{
  return event->kind == TM_SLICE_STATES
             ? tm_export_state_name(event->state)
             : tm_string_table_text(&session->strings, event->slice->label);
}

static gboolean is_added_up(const TmStateSlice *stays)
{
  int n_states = 0;
  for (TmThreadState state = 0; state < TM_N_THREAD_STATES; state++)
    n_states += stays->times.seconds[state] > 0;
  return n_states > 1;
}

static void write_request(TmJson *json, const TmRequestSlice *request)
{
  tm_json_string(json, "kind", TM_REQUEST_KIND_IDS[request->kind]);
  if (request->slice.unfinished)
    tm_json_boolean(json, "unfinished", TRUE);
  for (TmThreadState state = TM_THREAD_RUNNING; state < TM_N_THREAD_STATES; state++) {
    char key[32];
    g_snprintf(key, sizeof key, "%s_ms", TM_THREAD_STATE_IDS[state]);
    if (request->times.seconds[state] > 0)
      tm_json_milliseconds(json, key, request->times.seconds[state]);
  }
  if (!isnan(request->allocations))
    tm_json_number(json, "allocations", request->allocations);
  if (!isnan(request->query_time))
    tm_json_integer(json, "queries", request->n_queries);
}

void tm_thread_event_write_details(TmJson *json, const TmThreadEvent *event)
{
  if (event->kind == TM_SLICE_REQUEST)
    write_request(json, (const TmRequestSlice *)event->slice);
  else if (event->kind == TM_SLICE_STATES && is_added_up((const TmStateSlice *)event->slice))
    tm_json_boolean(json, "added_up", TRUE);
}
