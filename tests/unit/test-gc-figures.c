#include "analysis/gc-figures.h"
#include "snapshots.h"

/* One a second, pausing for 1 ms, 2 ms and so on; every tenth is major. */
static TmSession *rising_pauses(guint32 length)
{
  TmSession *session = tm_session_new();
  tm_session_add_process(session);
  for (guint32 row = 0; row < length; row++) {
    tm_gc_table_append(&session->gcs);
    session->gcs.rows[row].major = row % 10 == 0 ? TM_YES : TM_NO;
    tm_gc_table_set(&session->gcs, row, TM_GC_START, row);
    tm_gc_table_set(&session->gcs, row, TM_GC_PAUSE, (row + 1) / 1e3);
    tm_gc_table_set(&session->gcs, row, TM_GC_MARK, row < 50 ? NAN : 1e-4);
  }
  tm_session_finish(session);
  return session;
}

static void assert_words(const TmGcFigures *figures, const char *count, const char *range)
{
  g_autofree char *count_text = tm_gc_figures_describe_count(figures);
  g_autofree char *range_text = tm_gc_figures_describe_range(figures);
  g_assert_cmpstr(count_text, ==, count);
  g_assert_cmpstr(range_text, ==, range);
}

static void test_whole_session(void)
{
  g_autoptr(TmSession) session = rising_pauses(200);
  g_autoptr(TmGcFigures) figures = tm_gc_figures_new(session, &TM_SCOPE_WHOLE, FALSE, NULL);
  assert_words(figures, "200 GCs, 20 major", "Whole session");
  g_assert_cmpuint(figures->n_times, ==, 2);
  g_assert_cmpint(figures->times[1].field, ==, TM_GC_MARK);
  TmDistribution pauses = figures->times[0].distribution;
  g_assert_cmpfloat_with_epsilon(pauses.total, 20.1, 1e-12);
  g_assert_cmpfloat(pauses.p50, ==, 0.100);
  g_assert_cmpfloat(pauses.p95, ==, 0.190);
  g_assert_cmpfloat(pauses.p99, ==, 0.198);
  g_assert_cmpfloat(pauses.max, ==, 0.200);
}

static void test_range_with_unknowns(void)
{
  g_autoptr(TmSession) session = rising_pauses(200);
  session->gcs.rows[12].major = TM_UNKNOWN;
  session->gcs.rows[13].collected = false;
  TmScope scope = {10, 20, FALSE, TM_NONE, TM_NONE};
  g_autoptr(TmGcFigures) figures = tm_gc_figures_new(session, &scope, TRUE, NULL);
  assert_words(figures, "10 GCs", "Selected: 10.000 s to 20.000 s");
  g_assert_cmpuint(figures->n_times, ==, 2);
  g_assert_cmpfloat(figures->times[0].distribution.max, ==, 0.021);
  g_assert_cmpint(figures->times[1].field, ==, TM_GC_MARK);
  g_assert_true(isnan(figures->times[1].distribution.total));
}

/* Totals are added up in another order, so their last bits may differ. */
static void assert_equal(const TmGcFigures *a, const TmGcFigures *b)
{
  g_assert_cmpuint(a->count, ==, b->count);
  g_assert_cmpuint(a->majors, ==, b->majors);
  g_assert_cmpuint(a->of_known_kind, ==, b->of_known_kind);
  g_assert_cmpuint(a->n_times, ==, b->n_times);
  for (guint i = 0; i < a->n_times; i++) {
    TmDistribution left = a->times[i].distribution, right = b->times[i].distribution;
    if (left.count > 0) {
      g_assert_cmpfloat(fabs(left.total - right.total), <=, right.total * 1e-12);
      left.total = right.total;
    }
    g_assert_cmpmem(&left, sizeof left, &right, sizeof right);
  }
}

static TmScope random_scope(void)
{
  TmScope scope = TM_SCOPE_WHOLE;
  scope.all_collections = g_test_rand_bit();
  scope.process = g_test_rand_bit() ? TM_NONE : 0;
  if (g_test_rand_bit()) {
    scope.from = g_test_rand_double_range(0, 20);
    scope.to = scope.from + g_test_rand_double_range(0, 20);
  }
  return scope;
}

static void test_extended_equals_fresh(void)
{
  guint n_extended = 0, n_changed = 0;
  for (guint trial = 0; trial < 48; trial++) {
    guint32 seed = g_test_rand_int_range(0, 1000);
    TmScope scope = random_scope();
    g_autoptr(TmGcFigures) older = NULL;
    for (guint second = 0; second < 40; second += g_test_rand_int_range(0, 3)) {
      if (g_test_rand_int_range(0, 20) == 0)
        scope = random_scope();
      g_autoptr(TmSession) session = random_snapshot(seed, second, trial % 2 ? 2 : 60);
      TmGcFigures *extended = tm_gc_figures_new(session, &scope, TRUE, older);
      g_clear_pointer(&older, tm_gc_figures_unref);
      g_autoptr(TmGcFigures) fresh = tm_gc_figures_new(session, &scope, TRUE, NULL);
      assert_equal(extended, fresh);
      n_extended += extended->times[0].sorted.bulk != NULL;
      n_changed += extended->changes.changed->len;
      older = extended;
    }
  }
  g_assert_cmpuint(n_extended, >, 500);
  g_assert_cmpuint(n_changed, >, 500);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/gc-figures/whole", test_whole_session);
  g_test_add_func("/gc-figures/range", test_range_with_unknowns);
  g_test_add_func("/gc-figures/extended", test_extended_equals_fresh);
  return g_test_run();
}
