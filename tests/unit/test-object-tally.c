#include "analysis/objects/census.h"
#include "analysis/objects/tally.h"
#include "analysis/profile/stack-view.h"
#include "core/error.h"
#include "core/heap-snapshot.h"

static TmSession *new_session(void)
{
  TmSession *session = tm_session_new();
  session->has_objects = session->follows_objects = TRUE;
  for (guint32 i = 0; i < 2; i++) {
    TmProcess *process = tm_session_process(session, tm_session_add_process(session));
    process->start = 0;
    process->end = 100;
    tm_session_add_thread(session, i, "main");
  }
  return session;
}

static guint32 call(TmSession *session, guint32 parent, const char *file, guint32 line)
{
  guint32 method = tm_session_intern_method(session, file ? file : "String#*", file, 1);
  return tm_stack_table_child(&session->stacks, parent,
                              tm_session_intern_location(session, method, line));
}

static guint32 add_object(TmSession *session, guint32 node, const char *class_name, TmInterval life,
                          float weight, float bytes)
{
  TmObjectSample object = {life.start, life.end,
                           weight,     bytes,
                           node,       tm_string_table_intern(&session->strings, class_name)};
  g_array_append_val(session->object_samples, object);
  return session->object_samples->len - 1;
}

static void add_gc(TmSession *session, double start, TmAnswer major)
{
  guint32 row = tm_gc_table_append(&session->gcs);
  tm_gc_table_set(&session->gcs, row, TM_GC_START, start);
  session->gcs.rows[row].major = major;
}

static void add_snapshot(TmSession *session, double time)
{
  TmHeapSnapshot snapshot = {time};
  g_array_append_val(session->heap_snapshots, snapshot);
}

static TmObjectTally *tally_of(const TmSession *session, double from, double to,
                               TmObjectGrouping grouping, TmObjectMeasure order)
{
  TmScope scope = TM_SCOPE_WHOLE;
  scope.from = from;
  scope.to = to;
  return tm_object_tally_new(session, &scope, grouping, order, NULL, NULL);
}

static const TmObjectAmount *amount_of(const TmObjectTally *tally, const char *name,
                                       TmObjectMeasure measure)
{
  for (guint i = 0; i < tally->rows->len; i++)
    if (g_str_equal(tm_object_tally_row(tally, i)->name, name))
      return &tm_object_tally_row(tally, i)->amounts[measure];
  g_assert_not_reached();
}

/* Each second makes an object that leaks, one that is kept for 10 s, and one that is garbage at
 * once. Majors at 20, 40 and 60 s free what is dead; a snapshot at 99.5 s tells the rest. */
static TmSession *new_leak(void)
{
  TmSession *session = new_session();
  const double frees[] = {20.1, 40.1, 60.1, 99.5, INFINITY};
  for (int second = 0; second < 100; second++)
    for (guint32 line = 1; line <= 3; line++) {
      double dead = line == 1 ? 1000 : second + (line == 2 ? 10.4 : 0.4);
      const double *freed = frees;
      while (*freed < dead)
        freed++;
      add_object(session, call(session, call(session, 0, "/app/a.rb", line), NULL, 0), "String",
                 (TmInterval){second + 0.3, *freed}, 4, 100);
    }
  for (int start = 10; start < 100; start += 10)
    add_gc(session, start, start % 20 == 0 && start <= 60 ? TM_YES : TM_NO);
  add_snapshot(session, 99.5);
  tm_session_finish(session);
  return session;
}

static void test_garbage_is_not_alive(void)
{
  g_autoptr(TmSession) session = new_leak();
  g_autoptr(TmObjectTally) whole =
      tally_of(session, -INFINITY, INFINITY, TM_OBJECTS_BY_SITE, TM_OBJECTS_GROWING);
  g_assert_cmpfloat(whole->growth.start, ==, 20);
  g_assert_cmpstr(tm_object_tally_row(whole, 0)->name, ==, "/app/a.rb:1");
  const TmObjectAmount *leak = amount_of(whole, "/app/a.rb:1", TM_OBJECTS_GROWING);
  g_assert_cmpfloat(leak->objects, ==, 80 * 4);
  g_assert_cmpfloat(leak->bytes, ==, 80 * 400);
  g_assert_cmpfloat_with_epsilon(leak->bytes_error, 1.96 * 100 * sqrt(80 * 4 * 3), 1e-6);
  g_assert_cmpfloat(amount_of(whole, "/app/a.rb:2", TM_OBJECTS_ALIVE)->objects, ==, 10 * 4);
  g_assert_cmpfloat(amount_of(whole, "/app/a.rb:2", TM_OBJECTS_GROWING)->bytes, ==, 0);
  g_assert_cmpfloat(amount_of(whole, "/app/a.rb:3", TM_OBJECTS_ALIVE)->bytes, ==, 0);
  g_assert_cmpfloat(amount_of(whole, "/app/a.rb:3", TM_OBJECTS_ALLOCATED)->bytes, ==, 40000);

  /* At 90 s, garbage has waited for half a minute. */
  g_autoptr(TmObjectTally) late = tally_of(session, 70, 90, TM_OBJECTS_BY_LINE, TM_OBJECTS_GROWING);
  g_assert_cmpfloat(late->growth.start, ==, 60);
  g_assert_cmpfloat(late->growth.end, ==, 99.5);
  g_assert_cmpfloat(late->totals[TM_OBJECTS_GROWING].objects, ==, 40 * 4);
  g_assert_cmpfloat(late->totals[TM_OBJECTS_ALLOCATED].objects, ==, 3 * 20 * 4);
}

static void test_series_agrees(void)
{
  g_autoptr(TmSession) session = new_leak();
  g_autoptr(GPtrArray) series = tm_alive_series_new(session);
  const GArray *points = series->pdata[0];
  g_assert_cmpuint(points->len, ==, 5);
  for (guint i = 1; i < points->len; i++) {
    const TmAlivePoint *point = &g_array_index(points, TmAlivePoint, i);
    g_autoptr(TmObjectTally) tally =
        tally_of(session, 0, point->time, TM_OBJECTS_BY_CLASS, TM_OBJECTS_ALIVE);
    g_assert_cmpfloat(point->objects, ==, (ceil(point->time) + 10) * 4);
    g_assert_cmpfloat(point->bytes, ==, tally->totals[TM_OBJECTS_ALIVE].bytes);
    g_assert_cmpfloat_with_epsilon(point->bytes_error, tally->totals[TM_OBJECTS_ALIVE].bytes_error,
                                   1e-6);
  }
}

static void test_growing_buffer(void)
{
  g_autoptr(TmSession) session = new_session();
  guint32 buffer = add_object(session, call(session, 0, "/app/a.rb", 1), "Array",
                              (TmInterval){1, INFINITY}, 1, 40);
  for (int time = 10; time <= 90; time += 40) {
    TmObjectResize resize = {time, buffer, 1000};
    g_array_append_val(session->object_resizes, resize);
    add_snapshot(session, time);
  }
  tm_session_finish(session);
  g_autoptr(TmObjectTally) tally =
      tally_of(session, 11, 50, TM_OBJECTS_BY_LINE, TM_OBJECTS_GROWING);
  g_assert_cmpfloat(tally->totals[TM_OBJECTS_GROWING].bytes, ==, 1000);
  g_assert_cmpfloat(tally->totals[TM_OBJECTS_GROWING].objects, ==, 0);
  g_assert_cmpfloat(tally->totals[TM_OBJECTS_GROWING].bytes_error, ==, 0);
  g_assert_cmpfloat(tally->totals[TM_OBJECTS_ALIVE].bytes, ==, 2040);
  g_assert_cmpfloat(tally->totals[TM_OBJECTS_ALLOCATED].bytes, ==, 1000);
  g_autoptr(GPtrArray) series = tm_alive_series_new(session);
  g_assert_cmpfloat(g_array_index((GArray *)series->pdata[0], TmAlivePoint, 3).bytes, ==, 3040);
}

static void test_stopped_threads_hide_no_leak(void)
{
  g_autoptr(TmSession) session = new_session();
  guint32 node = call(session, 0, "/app/a.rb", 1);
  TmObjectResize stop = {99, add_object(session, node, "Thread", (TmInterval){1, INFINITY}, 3, 1e6),
                         -999e3};
  g_array_append_val(session->object_resizes, stop);
  add_object(session, node, "String", (TmInterval){50, INFINITY}, 1, 5000);
  add_snapshot(session, 25);
  add_snapshot(session, 99);
  tm_session_finish(session);
  g_autoptr(TmObjectTally) tally =
      tally_of(session, -INFINITY, INFINITY, TM_OBJECTS_BY_LINE, TM_OBJECTS_GROWING);
  g_assert_cmpfloat(tally->totals[TM_OBJECTS_GROWING].bytes, ==, 5000);
  g_assert_cmpfloat(tally->totals[TM_OBJECTS_GROWING].bytes_error, ==, 0);
  g_assert_cmpfloat(tally->totals[TM_OBJECTS_ALIVE].bytes, ==, 8000);
}

static void test_groupings(void)
{
  g_autoptr(TmSession) session = new_session();
  const char *gem = "/var/lib/gems/3.1.0/gems/json-2.6.1/lib/json.rb";
  guint32 little = call(session, call(session, 0, "/app/a.rb", 1), gem, 7);
  guint32 caller = call(session, 1, "/app/a.rb", 2);
  guint32 much = call(session, call(session, caller, gem, 7), "<internal:kernel>", 48);
  add_object(session, little, "Hash", (TmInterval){1, 2}, 1, 100);
  add_object(session, much, "String", (TmInterval){1, 2}, 1, 300);
  add_object(session, caller, "String", (TmInterval){1, 2}, 1, NAN);
  tm_session_finish(session);

  g_autoptr(TmObjectTally) lines =
      tally_of(session, 0, 9, TM_OBJECTS_BY_LINE, TM_OBJECTS_ALLOCATED);
  const TmObjectRow *first = tm_object_tally_row(lines, 0);
  g_assert_true(g_str_has_suffix(first->name, "json.rb:7"));
  g_assert_cmpfloat(first->amounts[TM_OBJECTS_ALLOCATED].bytes, ==, 400);
  g_assert_cmpuint(tm_session_location(session, first->own_line)->line, ==, 2);
  g_assert_cmpstr(tm_string_table_text(&session->strings, first->class_name), ==, "String");
  g_assert_cmpuint(tm_object_tally_row(lines, 1)->own_line, ==, TM_NONE);
  g_assert_true(isnan(first->amounts[TM_OBJECTS_ALIVE].bytes));
  g_assert_nonnull(strstr(lines->notes->pdata[0], "is unknown"));

  g_autoptr(TmObjectTally) sites =
      tally_of(session, 0, 9, TM_OBJECTS_BY_SITE, TM_OBJECTS_ALLOCATED);
  g_assert_cmpuint(sites->rows->len, ==, 3);
  g_autoptr(TmObjectTally) gems = tally_of(session, 0, 9, TM_OBJECTS_BY_GEM, TM_OBJECTS_ALLOCATED);
  g_assert_cmpfloat(amount_of(gems, "json", TM_OBJECTS_ALLOCATED)->objects, ==, 2);
  g_assert_cmpfloat(amount_of(gems, "(the program)", TM_OBJECTS_ALLOCATED)->objects, ==, 1);

  TmScope scope = TM_SCOPE_WHOLE;
  scope.process = 1;
  g_autoptr(TmObjectTally) worker =
      tm_object_tally_new(session, &scope, TM_OBJECTS_BY_CLASS, TM_OBJECTS_ALLOCATED, NULL, NULL);
  g_assert_cmpuint(worker->rows->len, ==, 1);
  g_autoptr(GError) error = NULL;
  g_assert_null(
      tm_object_tally_new(session, &scope, TM_OBJECTS_BY_CLASS, TM_OBJECTS_ALIVE, NULL, &error));
  g_assert_error(error, TM_ERROR, TM_ERROR_UNAVAILABLE);
}

static void test_labels(void)
{
  g_autoptr(TmSession) session = new_session();
  const char *labels[] = {"Pages#show", "Cache#fetch"};
  const guint32 parents[] = {0, 0, 1};
  g_array_append_vals(session->request_parents, parents, G_N_ELEMENTS(parents));
  for (guint32 id = 0; id <= 2; id++) {
    guint32 row = add_object(session, 0, "String", (TmInterval){1, 2}, 1, 40);
    g_array_index(session->object_samples, TmObjectSample, row).request = id;
    if (id == 0)
      continue;
    TmSlice slice = {.end = 3, .label = tm_string_table_intern(&session->strings, labels[id - 1])};
    TmRequestSlice *request =
        (TmRequestSlice *)tm_slices_add(session->slices[TM_SLICE_REQUEST], &slice);
    request->id = id;
    request->kind = id == 1 ? TM_REQUEST_WEB : TM_REQUEST_COLLECTOR;
  }
  tm_session_finish(session);
  g_autoptr(TmObjectTally) tally =
      tally_of(session, 0, 9, TM_OBJECTS_BY_LABEL, TM_OBJECTS_ALLOCATED);
  g_assert_cmpfloat(amount_of(tally, "Pages#show", TM_OBJECTS_ALLOCATED)->objects, ==, 2);
  g_assert_cmpfloat(amount_of(tally, "(outside requests)", TM_OBJECTS_ALLOCATED)->objects, ==, 1);
}

static void test_stacks(void)
{
  g_autoptr(TmSession) session = new_leak();
  g_autoptr(TmSession) made =
      tm_object_stacks_new(session, &TM_SCOPE_WHOLE, TM_OBJECTS_GROWING, NULL, NULL);
  g_assert_cmpuint(made->stacks.nodes->len, ==, 4);
  const TmNode *leaf = tm_stack_table_node(&made->stacks, 3);
  g_assert_cmpstr(tm_session_method(made, tm_node_method(made, leaf))->name, ==, "String");
  g_assert_cmpfloat(leaf->self, ==, 80 * 400);
}

static void test_folding_keeps_the_class(void)
{
  g_autoptr(TmSession) session = new_session();
  guint32 own = call(session, TM_NONE, "/app/job.rb", 3);
  add_object(session, call(session, own, NULL, 0), "String", (TmInterval){1, INFINITY}, 1, 400);
  g_autoptr(TmSession) made =
      tm_object_stacks_new(session, &TM_SCOPE_WHOLE, TM_OBJECTS_ALLOCATED, NULL, NULL);
  TmStackShape shape = {.fold_libraries = TRUE, .keeps_leaves = TRUE};
  g_autoptr(TmStackView) view =
      tm_stack_view_new_shaped(made, &TM_SCOPE_WHOLE, NULL, &shape, NULL, NULL);
  const TmNode *leaf = tm_stack_table_node(&view->stacks, view->stacks.nodes->len - 1);
  g_assert_cmpstr(tm_session_method(made, tm_node_method(made, leaf))->name, ==, "String");
  g_assert_cmpfloat(leaf->self, ==, 400);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/objects/garbage-is-not-alive", test_garbage_is_not_alive);
  g_test_add_func("/objects/series-agrees", test_series_agrees);
  g_test_add_func("/objects/growing-buffer", test_growing_buffer);
  g_test_add_func("/objects/stopped-threads", test_stopped_threads_hide_no_leak);
  g_test_add_func("/objects/groupings", test_groupings);
  g_test_add_func("/objects/labels", test_labels);
  g_test_add_func("/objects/stacks", test_stacks);
  g_test_add_func("/objects/folding-keeps-the-class", test_folding_keeps_the_class);
  return g_test_run();
}
