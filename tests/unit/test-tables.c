#include "core/session.h"

static void test_strings(void)
{
  g_autoptr(TmSession) session = tm_session_new();
  TmStringTable *strings = &session->strings;
  g_assert_cmpuint(tm_string_table_intern(strings, "heap_bytes"), ==, TM_COUNTER_HEAP_BYTES);
  guint32 broken = tm_string_table_intern(strings, "a\xff");
  g_assert_cmpuint(broken, ==, TM_N_KNOWN_COUNTERS);
  g_assert_cmpstr(tm_string_table_text(strings, broken), ==, "a\uFFFD");
  g_assert_cmpuint(tm_string_table_intern(strings, "a\xff"), ==, broken);
}

static void test_counters(void)
{
  g_autoptr(GArray) counters = NULL;
  g_assert_true(isnan(tm_counters_value(counters, TM_COUNTER_CPU, 1)));
  g_assert_true(tm_counters_add(&counters, TM_COUNTER_CPU, 2, 20));
  g_assert_true(tm_counters_add(&counters, TM_COUNTER_CPU, 4, 40));
  g_assert_false(tm_counters_add(&counters, TM_COUNTER_CPU, 3, 30));
  g_assert_true(tm_counters_add(&counters, TM_COUNTER_RESIDENT, 3, 7));

  g_assert_cmpfloat(tm_counters_value(counters, TM_COUNTER_CPU, 0), ==, 20);
  g_assert_cmpfloat(tm_counters_value(counters, TM_COUNTER_CPU, 3.9), ==, 20);
  g_assert_cmpfloat(tm_counters_value(counters, TM_COUNTER_CPU, 4), ==, 40);
  g_assert_cmpfloat(tm_counters_value(counters, TM_COUNTER_RESIDENT, 4), ==, 7);
  g_assert_null(tm_counters_find(counters, TM_COUNTER_BUFFERS));
}

static void test_figures_follow_their_slice(void)
{
  g_autoptr(TmSession) session = tm_session_new();
  GArray *batches = session->slices[TM_SLICE_FINALIZERS];
  for (int start = 3; start > 0; start--) {
    TmSlice batch = {start, start + 0.5};
    tm_slice_figures(tm_slices_add(batches, &batch))[TM_FINALIZERS_OBJECTS] = 10 * start;
  }
  tm_session_finish(session);
  for (guint row = 0; row < 3; row++) {
    const TmSlice *batch = tm_slice_at(batches, row);
    g_assert_cmpfloat(batch->start, ==, row + 1);
    g_assert_cmpfloat(tm_slice_figures(batch)[TM_FINALIZERS_OBJECTS], ==, 10 * batch->start);
    g_assert_cmpfloat(tm_slice_figures(batch)[TM_FINALIZERS_CPU], ==, 0);
  }
}

static void test_parents(void)
{
  const struct {
    TmSlice slice;
    int parent;
  } rows[] = {
      {{0, 4}, 1}, {{0, 10}, -1}, {{1, 2}, 0},   {{1.5, 9, .thread = 1}, -1},
      {{3, 4}, 0}, {{5, 6}, 1},   {{9, 11}, -1},
  };
  g_autoptr(GArray) calls = tm_slices_new(TM_SLICE_CALL);
  for (gsize i = 0; i < G_N_ELEMENTS(rows); i++)
    tm_slices_add(calls, &rows[i].slice);
  for (guint i = 0; i < calls->len; i++)
    g_assert_true(tm_slices_find_parent(calls, tm_slice_at(calls, i)) ==
                  (rows[i].parent < 0 ? NULL : tm_slice_at(calls, rows[i].parent)));

  TmSlice of_another_kind = {5.2, 5.4};
  g_assert_true(tm_slices_find_parent(calls, &of_another_kind) == tm_slice_at(calls, 5));
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/tables/strings", test_strings);
  g_test_add_func("/tables/counters", test_counters);
  g_test_add_func("/tables/figures-follow-their-slice", test_figures_follow_their_slice);
  g_test_add_func("/tables/parents", test_parents);
  return g_test_run();
}
