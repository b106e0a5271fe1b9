/* Which time is shaded as not recorded, and why. */
#include "timeline-sample.h"

#define HALF_SECONDS 20

/* A letter for each half second of ten: Absent, Paused, Off, Missing, or a dot. */
static void assert_shades(TmSession *session, TmScope scope, const char *expected)
{
  g_autoptr(TmTimeline) timeline = tm_timeline_new(session, &scope, TM_LAYOUT_LANES, 0, NULL);
  g_autoptr(Picture) picture = picture_new(900, 700);
  picture_draw(picture, timeline, (TmTimelineView){{0, 10}});
  const TmTimelineFrame *frame = picture->frame;
  char found[HALF_SECONDS + 1] = {0};
  for (int i = 0; i < HALF_SECONDS; i++) {
    double x = tm_axis_to_pixel(&frame->x, (i + 0.5) / 2);
    found[i] = '.';
    for (guint j = 0; j < frame->shades->len; j++) {
      const TmShade *shade = &g_array_index(frame->shades, TmShade, j);
      if (x >= shade->left && x < shade->right)
        found[i] = "APO.M"[shade->reason];
    }
    double y = tm_timeline_frame_track(frame, 0)->plot.y + 1;
    g_assert_cmpint(picture_has_color(picture, x, y, picture->painter.theme->background), ==,
                    found[i] == '.');
  }
  g_assert_cmpstr(found, ==, expected);
}

static void add_call(TmSession *session, guint32 thread, double start, double end)
{
  tm_slices_add(session->slices[TM_SLICE_CALL], &(TmSlice){start, end, thread});
}

static void add_gc(TmSession *session, TmGcField counter, double number, double start)
{
  guint32 row = tm_gc_table_append(&session->gcs);
  tm_gc_table_set(&session->gcs, row, counter, number);
  tm_gc_table_set(&session->gcs, row, TM_GC_START, start);
  tm_gc_table_set(&session->gcs, row, TM_GC_CPU, 0.001);
}

static void test_off_paused_and_absent(void)
{
  g_autoptr(TmSession) session = sample_recording(0, 2);
  tm_session_process(session, 0)->end = 9;
  tm_session_process(session, 1)->start = 2;
  tm_session_process(session, 1)->end = 6;
  add_call(session, 0, 1, 3);
  add_call(session, 1, 4, 5);
  add_call(session, 0, 6, 8);
  g_array_append_vals(session->pauses, &(TmInterval){7, 7.5}, 1);
  tm_session_finish(session);

  TmScope scope = TM_SCOPE_WHOLE;
  assert_shades(session, scope, "OO....OO..OO..P.OOAA");
  scope.process = 1;
  assert_shades(session, scope, "AAAAOOOO..OOAAAAAAAA");
  scope.all_collections = TRUE;
  assert_shades(session, scope, "AAAA........AAAAAAAA");
}

static void test_unseen_gcs(void)
{
  g_autoptr(TmSession) session = sample_recording(0, 1);
  TmProcess *process = tm_session_process(session, 0);
  session->settings->initially_on = TRUE;
  process->earlier_gcs = 4;
  const double numbers[] = {6, 7, 10, 11};
  for (int i = 0; i < 4; i++)
    add_gc(session, TM_GC_NUMBER, numbers[i], 1 + 2 * i);
  tm_session_finish(session);

  process->missed_gcs = 3;
  assert_shades(session, TM_SCOPE_WHOLE, "MM....MMMM..........");
  process->missed_gcs = 4;
  assert_shades(session, TM_SCOPE_WHOLE, "MM....MMMM....MMMMMM");
}

static void test_lost_records(void)
{
  for (int lost = 0; lost <= 1; lost++) {
    g_autoptr(TmSession) session = tm_session_new();
    session->has_gc_data = TRUE;
    tm_session_add_process(session);
    for (int i = 0; i < 4; i++)
      add_gc(session, TM_GC_SEQUENCE, 20 + i + (i > 1) * lost, 3 * i);
    tm_session_finish(session);
    assert_shades(session, TM_SCOPE_WHOLE, lost ? "......MMMMMM........" : "....................");
    TmSeriesSet offered = tm_series_map(session, TM_LAYOUT_LANES).available;
    g_assert_cmpint(offered >> TM_SERIES_UNRECORDED & 1, ==, lost);
  }
}

static void test_memory_stops_at_a_hidden_gc(void)
{
  g_autoptr(TmSession) session = sample_recording(10, 1);
  for (guint32 row = 0; row < 10; row++)
    session->gcs.rows[row].collected = row < 2 || row == 6;
  tm_session_finish(session);
  g_autoptr(TmTimeline) timeline =
      tm_timeline_new(session, &TM_SCOPE_WHOLE, TM_LAYOUT_LANES, 0, NULL);
  g_autoptr(Picture) picture = picture_new(900, 700);
  const TmTheme *theme = picture->painter.theme;
  TmColor fill = tm_theme_tint(theme, theme->roles[TM_COLOR_RSS], 0.2);

  for (guint first = 0; first <= 4; first += 4) {
    picture_draw(picture, timeline, (TmTimelineView){{first * 0.01, 0.1}});
    guint place = 0;
    while (tm_timeline_frame_track(picture->frame, place)->kind->series != TM_SERIES_RSS)
      place++;
    TmRect plot = tm_timeline_frame_track(picture->frame, place)->plot;
    for (guint32 row = first; row < 10; row++) {
      double x = tm_axis_to_pixel(&picture->frame->x, (row + 0.8) * 0.01);
      g_assert_cmpint(picture_has_color(picture, x, plot.y + plot.height - 3, fill), ==,
                      session->gcs.rows[row].collected);
    }
  }
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/unrecorded/states", test_off_paused_and_absent);
  g_test_add_func("/unrecorded/unseen", test_unseen_gcs);
  g_test_add_func("/unrecorded/lost-records", test_lost_records);
  g_test_add_func("/unrecorded/memory", test_memory_stops_at_a_hidden_gc);
  return g_test_run();
}
