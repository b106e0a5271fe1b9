/* What the views rely on in a session, whatever bytes it came from. */
#include "core/heap-snapshot.h"
#include "fuzz.h"

static void check_text(const char *text)
{
  g_assert_true(text && g_utf8_validate(text, -1, NULL));
}

static void check_gcs(const TmSession *session)
{
  const TmGcTable *gcs = &session->gcs;
  double previous = -INFINITY;
  for (guint32 row = 0; row < gcs->length; row++) {
    const TmGc *gc = &gcs->rows[row];
    g_assert_cmpuint(gc->process, <, session->processes->len);
    g_assert_true(gc->thread == TM_NONE || gc->thread < session->threads->len);
    g_assert_true(gc->trigger == TM_NONE || gc->trigger < session->triggers.nodes->len);
    g_assert_cmpuint((guint64)gc->first_stall + gc->n_stalls, <=, session->stalls->len);
    g_assert_cmpuint(MAX(gc->gc_by, gc->major_by), <, gcs->causes->len);
    g_assert_cmpfloat(tm_gc_table_get(gcs, row, TM_GC_START), >=, previous);
    previous = tm_gc_table_get(gcs, row, TM_GC_START);
    for (int field = 0; field < TM_GC_N_FIELDS; field++)
      g_assert_false(isinf(tm_gc_table_get(gcs, row, field)));
  }
}

static void check_stacks(const TmSession *session, const TmStackTable *stacks)
{
  for (guint32 i = 0; i < stacks->nodes->len; i++) {
    const TmNode *node = tm_stack_table_node(stacks, i);
    g_assert_true(node->parent == TM_NONE || node->parent < i);
    g_assert_cmpuint(node->location, <, session->locations->len);
    g_assert_true(isfinite(node->self) && isfinite(node->allocations));
  }
}

static void check_samples(const TmSession *session, const GArray *samples)
{
  for (guint i = 0; i < samples->len; i++) {
    const TmSample *sample = &g_array_index(samples, TmSample, i);
    g_assert_cmpuint(sample->node, <, session->stacks.nodes->len);
    g_assert_cmpuint(sample->request, <=, session->slices[TM_SLICE_REQUEST]->len);
    g_assert_true(isfinite(sample->start) && isfinite(sample->weight));
  }
}

static void check_objects(const TmSession *session)
{
  for (guint i = 0; i < session->object_samples->len; i++) {
    const TmObjectSample *object = &g_array_index(session->object_samples, TmObjectSample, i);
    g_assert_cmpuint(object->node, <, session->stacks.nodes->len);
    g_assert_cmpuint(object->class_name, <, session->strings.texts->len);
    g_assert_cmpuint(object->request, <=, session->slices[TM_SLICE_REQUEST]->len);
    g_assert_true(object->weight >= 1 && isfinite(object->weight) && !isinf(object->bytes));
    g_assert_false(object->freed < object->born);
  }
  for (guint i = 0; i < session->object_resizes->len; i++) {
    const TmObjectResize *resize = &g_array_index(session->object_resizes, TmObjectResize, i);
    g_assert_true(resize->sample < session->object_samples->len && isfinite(resize->change));
  }
}

static void check_thread(const TmSession *session, const TmThread *thread)
{
  check_text(thread->name);
  g_assert_cmpuint(thread->process, <, session->processes->len);
  for (guint i = 0; thread->pairs && i < thread->pairs->len; i++) {
    const TmPair *pair = &g_array_index(thread->pairs, TmPair, i);
    g_assert_cmpuint(pair->method, <, session->methods->len);
    g_assert_true(pair->caller == TM_NONE || pair->caller < session->methods->len);
  }
}

static void check_locations(const TmSession *session)
{
  for (guint i = 0; i < session->locations->len; i++)
    g_assert_cmpuint(tm_session_location(session, i)->method, <, session->methods->len);
  for (guint i = 0; i < session->methods->len; i++) {
    guint32 whole = tm_session_method(session, i)->location;
    g_assert_cmpuint(whole, <, session->locations->len);
    g_assert_cmpuint(tm_session_location(session, whole)->method, ==, i);
    g_assert_cmpuint(tm_session_location(session, whole)->line, ==, 0);
  }
}

static void check_slices(const TmSession *session, TmSliceKind kind)
{
  double previous = -INFINITY;
  for (guint i = 0; i < session->slices[kind]->len; i++) {
    const TmSlice *slice = tm_slice_at(session->slices[kind], i);
    g_assert_true(previous <= slice->start && slice->start <= slice->end && isfinite(slice->end));
    previous = slice->start;
    g_assert_cmpuint(slice->thread, <, session->threads->len);
    g_assert_cmpuint(slice->label, <, session->strings.texts->len);
    g_assert_true(kind != TM_SLICE_CALL || slice->collector < session->collector_results->len);
  }
}

static void check_requests(const TmSession *session)
{
  const GArray *requests = session->slices[TM_SLICE_REQUEST];
  for (guint i = 0; i < requests->len; i++) {
    const TmRequestSlice *request = tm_request_slice_at(requests, i);
    g_assert_true(request->id > 0 && request->id <= requests->len);
    g_assert_cmpuint(tm_request_parent(session, request->id), <, request->id);
    g_assert_cmpuint(request->kind, <, TM_N_REQUEST_KINDS);
    g_assert_true(request->kind != TM_REQUEST_COLLECTOR ||
                  request->slice.collector < session->collector_results->len);
    double sum = 0, duration = request->slice.end - request->slice.start;
    for (int state = 0; state < TM_N_THREAD_STATES; state++) {
      g_assert_cmpfloat(request->times.seconds[state], >=, 0);
      sum += request->times.seconds[state];
    }
    g_assert_cmpfloat_with_epsilon(sum, duration, duration * 1e-6 + 1e-9);
  }
  const GArray *queries = session->slices[TM_SLICE_QUERY];
  for (guint i = 0; i < queries->len; i++) {
    const TmQuerySlice *query = tm_query_slice_at(queries, i);
    g_assert_true(query->request > 0 && query->request <= requests->len);
    g_assert_true(query->caller == TM_NONE || query->caller < session->triggers.nodes->len);
  }
}

static guint count_points(const GArray *counters, guint32 name)
{
  const GArray *points = tm_counters_find(counters, name);
  return points ? points->len : 0;
}

static void check_counters(const TmSession *session, const GArray *counters)
{
  for (guint i = 0; counters && i < counters->len; i++) {
    const TmCounter *counter = &g_array_index(counters, TmCounter, i);
    g_assert_cmpuint(counter->name, <, session->strings.texts->len);
    g_assert_true(tm_counters_find(counters, counter->name) == counter->points);
    g_assert_cmpuint(counter->points->len, >, 0);
    for (guint at = 0; at < counter->points->len; at++) {
      const TmPoint *point = tm_point_at(counter->points, at);
      g_assert_true(isfinite(point->time) && isfinite(point->value));
      g_assert_true(at == 0 || point[-1].time <= point->time);
    }
  }
  for (guint32 name = 0; session->recorded && name <= TM_COUNTER_GC_DISABLED; name++) {
    guint32 leader = name < TM_COUNTER_ALLOCATIONS ? TM_COUNTER_RESIDENT : TM_COUNTER_ALLOCATIONS;
    g_assert_cmpuint(count_points(counters, name), ==, count_points(counters, leader));
  }
}

void check_heap_graph(const TmHeapGraph *graph)
{
  guint n_strings = graph->strings.texts->len;
  for (guint i = 0; i < n_strings; i++)
    check_text(tm_string_table_text(&graph->strings, i));
  for (guint32 row = 0; row < graph->n_objects; row++) {
    g_assert_cmpuint(graph->class_of[row], <, graph->classes->len);
    g_assert_cmpuint(tm_heap_class_of(graph, row)->name, <, n_strings);
    g_assert_true(!graph->site_of || graph->site_of[row] == TM_NONE ||
                  graph->site_of[row] < graph->sites->len);
    g_assert_cmpuint(graph->first_reference[row], <=, graph->first_reference[row + 1]);
  }
  for (guint32 at = 0; at < graph->first_reference[graph->n_objects]; at++) {
    g_assert_true(graph->targets[at] != TM_HEAP_ROOT && graph->targets[at] < graph->n_objects);
    g_assert_cmpuint(graph->link_of[at], <, graph->links->len);
  }
  for (guint i = 0; i < graph->sampled->len; i++)
    g_assert_cmpuint(g_array_index(graph->sampled, TmHeapSampled, i).object, <, graph->n_objects);
}

static void check_heap_snapshot(const TmSession *session, const TmHeapSnapshot *snapshot)
{
  g_assert_true(!session->recorded || snapshot->process < session->processes->len);
  g_autoptr(GError) error = NULL;
  g_autoptr(TmHeapGraph) graph = tm_heap_snapshot_load(snapshot, NULL, &error);
  g_assert_true(graph || (session->recorded && error));
  if (graph)
    check_heap_graph(graph);
}

static void check_session(const TmSession *session)
{
  check_text(session->format);
  g_assert_true(isfinite(session->start) && isfinite(session->end));
  check_gcs(session);
  check_stacks(session, &session->stacks);
  check_stacks(session, &session->triggers);
  check_samples(session, session->samples);
  check_samples(session, session->allocation_samples);
  check_objects(session);
  for (guint i = 0; i < session->warnings->len; i++)
    check_text(session->warnings->pdata[i]);
  for (guint i = 0; i < session->methods->len; i++)
    check_text(tm_session_method(session, i)->name);
  for (guint i = 0; i < session->threads->len; i++)
    check_thread(session, tm_session_thread(session, i));
  for (guint i = 0; i < session->strings.texts->len; i++)
    check_text(tm_string_table_text(&session->strings, i));
  check_locations(session);
  for (int kind = 0; kind < TM_N_SLICE_KINDS; kind++)
    check_slices(session, kind);
  check_requests(session);
  for (guint i = 0; i < session->heap_snapshots->len; i++)
    check_heap_snapshot(session, tm_session_heap_snapshot(session, i));
  for (guint i = 0; i < session->processes->len; i++)
    check_counters(session, tm_session_process(session, i)->counters);
}

void check_result(TmSession *session, GError *error)
{
  g_assert_true(!session != !error);
  if (session) {
    check_session(session);
    tm_session_unref(session);
  } else {
    check_text(error->message);
    g_error_free(error);
  }
}
