/* The track of threads. With "-m perf" it prints what a frame and a refresh cost. */
#include "chart/timeline/tracks/thread-row.h"
#include "chart/timeline/wording.h"
#include "thread-sample.h"
#include "timeline-sample.h"

#include <stdio.h>
#include <time.h>

static const TmStateTimes RUNNING = {{[TM_THREAD_RUNNING] = 1}};
static const TmStateTimes BLOCKED = {{[TM_THREAD_BLOCKED] = 1}};
static const TmStateTimes MIXED = {{[TM_THREAD_RUNNING] = 0.25F, [TM_THREAD_GVL] = 0.75F}};

static TmSession *new_session(guint n_threads, double seconds)
{
  TmSession *session = sample_profile_session(TM_PROFILE_NONE, n_threads);
  tm_session_process(session, 0)->start = 0;
  tm_session_process(session, 0)->end = seconds;
  session->has_gc_data = TRUE;
  session->reading = 1;
  return session;
}

/* Each second, each thread serves a request for half of it, and is then blocked. */
static TmSession *new_pool(guint n_threads, guint seconds)
{
  TmSession *session = new_session(n_threads, seconds);
  for (guint second = 0; second < seconds; second++) {
    for (guint32 thread = 0; thread < n_threads; thread++) {
      TmInterval serving = {second, second + 0.5};
      sample_add_request(session, thread, "<b>Web#show", serving, 0);
      sample_add_states(session, thread, serving, MIXED);
      sample_add_states(session, thread, (TmInterval){serving.end, second + 1}, BLOCKED);
    }
  }
  tm_session_finish(session);
  return session;
}

static TmTimeline *timeline_of(TmSession *session, const TmTimeline *older)
{
  return tm_timeline_new(session, &TM_SCOPE_WHOLE, TM_LAYOUT_LANES, 0, older);
}

static TmThreadRow draw_row(Picture *picture, TmTimeline *timeline, TmTimelineView view, guint lane)
{
  view.rows_share = 0.28;
  picture_draw(picture, timeline, view);
  const TmTimelineFrame *frame = picture->frame;
  return tm_thread_row(tm_timeline_frame_track(frame, frame->tracks->len - 1), frame, lane);
}

static gboolean shows_state(Picture *picture, const TmThreadRow *row, double time, double height,
                            TmThreadState state)
{
  return picture_has_color(picture, tm_timeline_frame_pixel(row->frame, time),
                           row->states.y + row->states.height * (1 - height),
                           picture->painter.theme->roles[tm_thread_state_role(state)]);
}

static void test_states_and_requests(void)
{
  g_autoptr(TmSession) session = new_pool(2, 20000);
  g_autoptr(TmTimeline) timeline = timeline_of(session, NULL);
  g_autoptr(Picture) picture = picture_new(900, 600);
  TmThreadRow row = draw_row(picture, timeline, (TmTimelineView){{100, 102}}, 1);
  g_assert_true(shows_state(picture, &row, 101.2, 0.1, TM_THREAD_RUNNING));
  g_assert_true(shows_state(picture, &row, 101.2, 0.6, TM_THREAD_GVL));
  g_assert_true(shows_state(picture, &row, 101.7, 0.1, TM_THREAD_BLOCKED));

  double x = tm_timeline_frame_pixel(row.frame, 101.2), y = row.levels[0].y + 2;
  g_auto(TmHit) hit = tm_timeline_frame_hit(row.frame, x, y);
  g_assert_cmpuint(tm_focus_id(hit.focus, TM_FOCUS_REQUEST), ==, 2 * 101 + 1);
  g_assert_cmpstr(g_array_index(hit.card, TmCardLine, 0).label, ==, "<b>Web#show");
  g_auto(TmHit) between =
      tm_timeline_frame_hit(row.frame, tm_timeline_frame_pixel(row.frame, 101.7), y);
  g_assert_cmpint(between.focus.kind, ==, TM_FOCUS_NONE);

  TmTimelineView whole = {{0, 20000}};
  row = draw_row(picture, timeline, whole, 0);
  g_assert_true(shows_state(picture, &row, 7000, 0.3, TM_THREAD_GVL));
  g_assert_true(shows_state(picture, &row, 7000, 0.8, TM_THREAD_BLOCKED));
  g_autofree char *spoken = tm_tracks_describe(timeline, &whole);
  g_assert_nonnull(strstr(spoken, "Running 12.5"));
}

static void test_chosen_request(void)
{
  g_autoptr(TmSession) session = new_pool(12, 3);
  guint32 last = session->slices[TM_SLICE_REQUEST]->len - 1;
  TmQuerySlice query = {{2.1, 2.2, 11, tm_string_table_intern(&session->strings, "SELECT ?")},
                        last + 1};
  g_array_append_val(session->slices[TM_SLICE_QUERY], query);
  g_autoptr(TmTimeline) timeline = timeline_of(session, NULL);
  g_autoptr(Picture) picture = picture_new(900, 400);
  TmTimelineView view = {{0, 3}, .focus = {TM_FOCUS_REQUEST, last}, .reveals_focus = TRUE};
  TmThreadRow row = draw_row(picture, timeline, view, 11);
  double x = tm_timeline_frame_pixel(row.frame, 2.15);
  g_assert_true(
      picture_has_color(picture, x, row.states.y, picture->painter.theme->roles[TM_COLOR_QUERY]));
  g_auto(TmHit) hit = tm_timeline_frame_hit(row.frame, x, row.states.y - 2);
  g_assert_cmpstr(g_array_index(hit.card, TmCardLine, hit.card->len - 1).label, ==, "SELECT ?");
}

static void test_overlapping_requests(void)
{
  g_autoptr(TmSession) session = new_session(1, 20);
  for (int i = 0; i < 5; i++)
    sample_add_request(session, 0, "fiber", (TmInterval){i, 10 - i}, 0);
  sample_add_request(session, 0, "later", (TmInterval){10, 11}, 0);
  tm_session_finish(session);
  g_autoptr(TmTimeline) timeline = timeline_of(session, NULL);
  const TmThreadIndex *index = timeline->threads->index;
  const guint levels[] = {0, 1, 2, 2, 2, 0};
  for (guint32 row = 0; row < G_N_ELEMENTS(levels); row++)
    g_assert_cmpuint(tm_thread_index_level(index, row), ==, levels[row]);
  g_assert_cmpfloat(tm_thread_index_find(index, 0, 2, 2.5).end, ==, 3);
}

static void test_folding(void)
{
  g_autoptr(TmSession) session = new_session(501, 250.5);
  sample_add_states(session, 0, (TmInterval){0, 250}, BLOCKED);
  for (guint32 thread = 1; thread <= 500; thread++)
    sample_add_states(session, thread, (TmInterval){(thread - 1) / 2.0, (thread + 1) / 2.0}, MIXED);
  tm_session_finish(session);
  g_autoptr(TmTimeline) timeline = timeline_of(session, NULL);
  const TmThreadLanes *lanes = timeline->threads;
  g_assert_cmpuint(lanes->lanes->len, ==, 2);
  TmStateSums sums =
      tm_thread_lane_between(lanes, tm_thread_lane(lanes, 1), (TmInterval){10.25, 110.25});
  g_assert_cmpfloat_with_epsilon(sums.seconds[TM_THREAD_GVL], 75, 1e-6);
  g_auto(GStrv) notes = tm_timeline_notes(timeline);
  g_assert_true(g_strv_contains((const char *const *)notes, "1 idle thread is left out."));
}

static void test_scripts_stay_plain(void)
{
  g_autoptr(TmSession) session = new_session(2, 10);
  sample_add_states(session, 0, (TmInterval){0, 10}, RUNNING);
  sample_add_states(session, 1, (TmInterval){0, 10}, BLOCKED);
  tm_session_finish(session);
  g_autoptr(TmTimeline) timeline = timeline_of(session, NULL);
  g_assert_null(timeline->threads);
  g_assert_true(timeline->map.available & TM_SERIES_BIT(TM_SERIES_THREADS));
}

/* The later snapshot has a row that arrived late, among those of the earlier. */
static void test_growth(void)
{
  g_autoptr(TmSession) earlier = new_pool(3, 50), later = new_pool(3, 90);
  g_array_remove_index(earlier->slices[TM_SLICE_STATES], 250);
  g_array_remove_index(earlier->slices[TM_SLICE_REQUEST], 100);
  g_autoptr(TmTimeline) older = timeline_of(earlier, NULL);
  g_autoptr(TmTimeline) grown = timeline_of(later, older);
  for (guint32 thread = 0; thread < 3; thread++) {
    for (guint second = 0; second < 90; second++) {
      TmStateSums sums = tm_thread_index_sums(grown->threads->index, thread, second + 0.75);
      g_assert_cmpfloat_with_epsilon(sums.seconds[TM_THREAD_BLOCKED], second / 2.0 + 0.25, 1e-6);
      g_assert_cmpuint(tm_thread_index_find(grown->threads->index, thread, 0, second).row, ==,
                       3 * second + thread);
    }
  }
}

static void print_costs(void)
{
  g_autoptr(Picture) picture = picture_new(1700, 850);
  for (guint count = 10000; count <= 1000000; count *= 100) {
    g_autoptr(TmSession) earlier = new_pool(8, count / 8 - 1), session = new_pool(8, count / 8);
    clock_t start = clock();
    g_autoptr(TmTimeline) older = timeline_of(earlier, NULL);
    clock_t indexed = clock();
    g_autoptr(TmTimeline) timeline = timeline_of(session, older);
    clock_t extended = clock(), slowest = 0;
    for (double width = session->end; width > 1; width /= 2) {
      clock_t before = clock();
      draw_row(picture, timeline, (TmTimelineView){{session->end - width, session->end}}, 0);
      slowest = MAX(slowest, clock() - before);
    }
    printf("# %u requests: index %ld µs, extension %ld µs, slowest frame %ld µs\n", count,
           (long)(indexed - start), (long)(extended - indexed), (long)slowest);
  }
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/threads/states-and-requests", test_states_and_requests);
  g_test_add_func("/threads/chosen-request", test_chosen_request);
  g_test_add_func("/threads/overlapping-requests", test_overlapping_requests);
  g_test_add_func("/threads/folding", test_folding);
  g_test_add_func("/threads/scripts-stay-plain", test_scripts_stay_plain);
  g_test_add_func("/threads/growth", test_growth);
  if (g_test_perf())
    g_test_add_func("/threads/costs", print_costs);
  return g_test_run();
}
