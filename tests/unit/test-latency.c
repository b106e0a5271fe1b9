#include "analysis/findings/analysis.h"
#include "analysis/latency/describe.h"
#include "run-sample.h"

static TmRequestSlice *add_request(TmSession *session, TmRequestKind kind, double start,
                                   double duration)
{
  GArray *requests = session->slices[TM_SLICE_REQUEST];
  TmSlice slice = {start, start + duration, 0, tm_string_table_intern(&session->strings, "A#b")};
  TmRequestSlice *request = (TmRequestSlice *)tm_slices_add(requests, &slice);
  request->times.seconds[TM_THREAD_RUNNING] = (float)duration;
  request->id = requests->len;
  request->kind = kind;
  return request;
}

static void add_query(TmSession *session, guint32 request, const char *text, double start)
{
  TmSlice slice = {start, start + 0.01, 0, tm_string_table_intern(&session->strings, text)};
  TmQuerySlice *query = (TmQuerySlice *)tm_slices_add(session->slices[TM_SLICE_QUERY], &slice);
  query->request = request;
  query->caller = TM_NONE;
}

static void test_dropped_calls_give_no_figures(void)
{
  g_autoptr(TmSession) session = sample_run_new(1, 10);
  for (int i = 0; i < 8; i++)
    add_request(session, TM_REQUEST_COLLECTOR, i, 0.5);
  TmCollectorResult *result = &g_array_index(session->collector_results, TmCollectorResult, 0);
  result->dropped_calls = 100;
  result->first_drop = 5;
  tm_session_finish(session);

  g_autoptr(TmRequestGroups) whole = tm_request_groups_new(session, &TM_SCOPE_WHOLE, NULL, NULL);
  const TmRequestGroup *group = tm_request_group_at(whole, 0);
  g_assert_true(isnan(tm_request_group_count(group)) && isnan(group->latency.p50));
  g_assert_cmpint(group->cause, ==, TM_THREAD_UNKNOWN);
  g_assert_cmpuint(whole->notes->len, ==, 1);
  g_autoptr(TmContrast) contrast = tm_contrast_new(whole, group, NULL, NULL);
  g_assert_nonnull(strstr(contrast->text, "too many"));

  TmScope before = {0, 4.5, FALSE, TM_NONE, TM_NONE};
  g_autoptr(TmRequestGroups) early = tm_request_groups_new(session, &before, NULL, NULL);
  g_assert_cmpfloat(tm_request_group_count(tm_request_group_at(early, 0)), ==, 5);
}

static void test_grouping_can_be_cancelled(void)
{
  g_autoptr(TmSession) session = sample_run_new(1, 10);
  add_request(session, TM_REQUEST_WEB, 1, 1);
  tm_session_finish(session);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_cancellable_cancel(cancellable);
  g_autoptr(GError) error = NULL;
  g_assert_null(
      tm_request_groups_new(session, &TM_SCOPE_WHOLE, &(TmProgress){cancellable}, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void test_a_request_lists_queries_and_stalls_in_order(void)
{
  g_autoptr(TmSession) session = sample_run_new(1, 10);
  add_request(session, TM_REQUEST_WEB, 1, 1);
  add_request(session, TM_REQUEST_WEB, 1.05, 1)->slice.thread = 1;
  add_query(session, 1, "SELECT a", 1.1);
  add_query(session, 2, "SELECT other", 1.15);
  add_query(session, 1, "SELECT a", 1.2);
  add_query(session, 1, "SELECT b", 1.6);
  sample_run_collect(session, 1, 0.5, 0.1);
  sample_run_stall(session, 1.4, 0.03);
  tm_session_finish(session);

  g_autoptr(TmSheet) sheet = tm_sheet_new();
  tm_request_describe(session, 0, sheet);
  const TmBlock *table = NULL;
  for (guint i = 0; !table || table->kind != TM_BLOCK_TABLE; i++)
    table = sheet->blocks->pdata[i];
  g_autoptr(GString) cells = g_string_new(NULL);
  for (guint i = 4; i < table->cells->len; i++)
    g_string_append_printf(cells, "%s|", (char *)table->cells->pdata[i]);
  g_assert_cmpstr(cells->str, ==,
                  "100 ms|20.0 ms|2|SELECT a|400 ms|30.0 ms|1|Stalls of a minor GC|"
                  "600 ms|10.0 ms|1|SELECT b|");
}

static guint count_gcs_blamed_as_explicit(double offset)
{
  g_autoptr(TmSession) session = sample_run_new(1, 30);
  for (int i = 0; i < 30; i++) {
    add_request(session, TM_REQUEST_WEB, i, 0.5);
    guint32 row = sample_run_collect(session, 0, i + offset, 0.1);
    session->gcs.rows[row].gc_by = tm_gc_table_intern_cause(&session->gcs, "method");
  }
  tm_session_finish(session);
  g_autoptr(TmAnalysis) analysis = tm_analysis_new(session, &TM_SCOPE_WHOLE, NULL, NULL, NULL);
  for (guint i = 0; i < analysis->findings->len; i++)
    if (g_str_equal(g_array_index(analysis->findings, TmFinding, i).id, "explicit-gc"))
      return g_array_index(analysis->findings, TmFinding, i).weight.count;
  return 0;
}

static void test_gc_between_named_requests_is_deliberate(void)
{
  g_assert_cmpuint(count_gcs_blamed_as_explicit(0.7), ==, 0);
  g_assert_cmpuint(count_gcs_blamed_as_explicit(0.2), ==, 30);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/latency/dropped", test_dropped_calls_give_no_figures);
  g_test_add_func("/latency/cancelled", test_grouping_can_be_cancelled);
  g_test_add_func("/latency/one-request", test_a_request_lists_queries_and_stalls_in_order);
  g_test_add_func("/latency/gc-between", test_gc_between_named_requests_is_deliberate);
  return g_test_run();
}
