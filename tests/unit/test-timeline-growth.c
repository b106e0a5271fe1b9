/* A timeline that is built from the one before must equal one that is built afresh. */
#include "analysis/gc-figures.h"
#include "chart/timeline/state-band.h"
#include "snapshots.h"
#include "timeline-sample.h"

static void assert_same_items(const TmPagedArray *a, const TmPagedArray *b)
{
  g_assert_cmpuint(a->length, ==, b->length);
  for (guint32 i = 0; i < a->length; i++)
    g_assert_cmpmem(tm_paged_array_at(a, i), a->item_size, tm_paged_array_at(b, i), b->item_size);
}

static void assert_same_index(const TmGcIndex *a, const TmGcIndex *b)
{
  assert_same_items(&a->gcs, &b->gcs);
  assert_same_items(&a->leaf_starts, &b->leaf_starts);
  assert_same_items(&a->leaf_numbers, &b->leaf_numbers);
  for (int level = 0; level < TM_GC_INDEX_MAX_LEVELS; level++)
    assert_same_items(&a->levels[level], &b->levels[level]);
}

static void assert_same_band(const TmStateBand *a, const TmStateBand *b)
{
  g_assert_cmpuint(a->changes.length, ==, b->changes.length);
  for (guint32 i = 0; i < a->changes.length; i++) {
    const TmBandChange *left = tm_state_band_change(a, i), *right = tm_state_band_change(b, i);
    g_assert_cmpfloat(left->start, ==, right->start);
    g_assert_cmpmem(&left->state, sizeof left->state, &right->state, sizeof right->state);
  }
}

static const TmStateBand *band_of(const TmTimeline *timeline, guint32 process)
{
  return tm_state_bands_get(timeline->bands, process);
}

static void assert_same_timeline(const TmTimeline *a, const TmTimeline *b)
{
  assert_same_index(&a->index, &b->index);
  g_assert_cmpuint(a->n_hidden, ==, b->n_hidden);
  g_assert_true(a->numbers == b->numbers);
  g_assert_cmpuint(a->lanes->len, ==, b->lanes->len);
  for (guint i = 0; i < a->lanes->len; i++) {
    guint32 process = tm_timeline_lane(a, i)->process;
    g_assert_cmpuint(process, ==, tm_timeline_lane(b, i)->process);
    assert_same_index(tm_timeline_lane(a, i)->index, tm_timeline_lane(b, i)->index);
    assert_same_band(band_of(a, process), band_of(b, process));
  }
}

static gboolean share_a_page(const TmPagedArray *a, const TmPagedArray *b)
{
  return a->length > 0 && b->length > 0 && a->pages[0] == b->pages[0];
}

static void test_extended_equals_fresh(void)
{
  guint n_shared_bands = 0, n_changed = 0;
  for (guint trial = 0; trial < 8; trial++) {
    guint32 seed = g_test_rand_int_range(0, 300) * 8 + trial;
    TmScope scope = TM_SCOPE_WHOLE;
    TmLayout layout = trial / 2 % 2;
    TmSeriesSet flipped = 0;
    g_autoptr(TmTimeline) older = NULL, older_fresh = NULL;
    for (guint second = 0; second < 40; second += g_test_rand_int_range(0, 6)) {
      if (g_test_rand_int_range(0, 12) == 0) {
        scope.all_collections = g_test_rand_bit();
        scope.process = g_test_rand_bit() ? TM_NONE : 0;
        layout = g_test_rand_bit();
        flipped = g_test_rand_bit() ? TM_SERIES_BIT(TM_SERIES_PAUSE) : 0;
      }
      g_autoptr(TmSession) session = random_snapshot(seed, second, trial % 5 ? 120 : 3);
      TmTimeline *extended = tm_timeline_new(session, &scope, layout, flipped, older);
      TmTimeline *fresh = tm_timeline_new(session, &scope, layout, flipped, NULL);
      assert_same_timeline(extended, fresh);
      if (older) {
        assert_same_timeline(older, older_fresh);
        n_shared_bands += share_a_page(&band_of(older, 0)->changes, &band_of(extended, 0)->changes);
        n_changed += extended->changes.changed->len;
        tm_timeline_unref(older);
        tm_timeline_unref(older_fresh);
      }
      older = extended;
      older_fresh = fresh;
    }
  }
  g_assert_cmpuint(n_shared_bands, >, 5);
  g_assert_cmpuint(n_changed, >, 500);
}

static void set_flag(gpointer flag)
{
  *(gboolean *)flag = TRUE;
}

static TmSession *grown_recording(guint32 n_gcs)
{
  TmSession *session = sample_recording(40000, 2);
  tm_session_finish(session);
  session->reading = 1;
  sample_grow(session, n_gcs);
  return session;
}

/* The reader reuses a snapshot only when nobody holds it. */
static void test_shares_memory_but_not_the_session(void)
{
  gboolean freed = FALSE;
  TmSession *first = grown_recording(40010);
  g_ptr_array_set_free_func(first->warnings, set_flag);
  g_ptr_array_add(first->warnings, &freed);
  TmTimeline *older = tm_timeline_new(first, &TM_SCOPE_WHOLE, TM_LAYOUT_STACKED, 0, NULL);
  TmGcFigures *older_figures = tm_gc_figures_new(first, &TM_SCOPE_WHOLE, TRUE, NULL);
  tm_session_unref(first);

  g_autoptr(TmSession) second = grown_recording(40020);
  g_autoptr(TmTimeline) timeline =
      tm_timeline_new(second, &TM_SCOPE_WHOLE, TM_LAYOUT_STACKED, 0, older);
  g_autoptr(TmGcFigures) figures = tm_gc_figures_new(second, &TM_SCOPE_WHOLE, TRUE, older_figures);
  g_assert_true(timeline->index.gcs.pages[1] == older->index.gcs.pages[1]);
  tm_timeline_unref(older);
  g_assert_false(freed);
  tm_gc_figures_unref(older_figures);
  g_assert_true(freed);
  g_assert_cmpuint(figures->count, ==, timeline->index.length);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/timeline/extended", test_extended_equals_fresh);
  g_test_add_func("/timeline/lets-go", test_shares_memory_but_not_the_session);
  return g_test_run();
}
