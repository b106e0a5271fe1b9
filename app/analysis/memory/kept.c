#include "analysis/memory/kept.h"

#include "analysis/common.h"
#include "analysis/memory/kept-lines.h"
#include "analysis/memory/snapshot-sizes.h"

/* Of a life. With more after the last snapshot, that cannot rule out a leak. */
#define MAX_UNSEEN_PART 0.1
/* A sampled gain with a larger error gives way to that of the snapshots. */
#define MAX_RELATIVE_ERROR 0.15

struct TmKeptJudge {
  const TmSession *session;
  TmKeptObjects *objects; /* NULL unless they were followed */
};

TmKeptJudge *tm_kept_judge_new(const TmSession *session)
{
  TmKeptJudge *judge = g_new(TmKeptJudge, 1);
  *judge = (TmKeptJudge){session, session->follows_objects ? tm_kept_objects_new(session) : NULL};
  return judge;
}

void tm_kept_judge_free(TmKeptJudge *judge)
{
  g_clear_pointer(&judge->objects, tm_kept_objects_free);
  g_free(judge);
}

void tm_kept_clear(TmKept *kept)
{
  g_clear_pointer(&kept->sizes, g_array_unref);
}

/* One at the end that finds far less came after the program had let go, unless a leak lasts. */
static GArray *gather_snapshots_while_held(const TmCourse *course, TmKept *kept)
{
  GArray *points = tm_snapshot_sizes_new(course, kept->let_go_at_end ? kept->held_until : INFINITY);
  if (kept->let_go_at_end || kept->line != TM_NONE || points->len < 2)
    return points;
  const TmPoint *last = tm_point_at(points, points->len - 1);
  if (last->value < last[-1].value / 2 &&
      tm_ends_with_snapshot(course->session, course->life->process, last->time)) {
    kept->let_go_at_end = TRUE;
    kept->held_until = last[-1].time;
    g_array_set_size(points, points->len - 1);
  }
  return points;
}

/* Samples can miss what snapshots show: a few large objects, or those made while collection was
 * OFF. Where they do not, they tell the shape better. */
static gboolean samples_agree(const TmKept *sampled, const TmRise *exact)
{
  if (exact->shape < TM_RISE_UNCLEAR)
    return TRUE;
  double gain = tm_gain_within(sampled->sizes, exact->from.time, exact->to.time);
  double n_changes = tm_count_within(sampled->sizes, exact->from.time, exact->to.time);
  return gain >= tm_rise_gain(exact) / 2 && gain <= tm_rise_gain(exact) * 2 &&
         n_changes * pow(MAX_RELATIVE_ERROR, 2) >= 1;
}

/* By its own error, or because the lines that rise steadily are only a part of the leak. */
static gboolean is_inexact(const TmCourse *course, const TmKept *sampled, const TmRise *exact)
{
  const TmRise *rise = &sampled->rise;
  double expected =
      tm_rise_gain(exact) * tm_ratio(tm_course_work(course, rise->from.time, rise->to.time),
                                     tm_course_work(course, exact->from.time, exact->to.time));
  return fmax(sampled->error, expected - tm_rise_gain(rise)) >
         MAX_RELATIVE_ERROR * tm_rise_gain(rise);
}

TmKept tm_kept_judge(const TmKeptJudge *judge, const TmCourse *course, TmInterval window)
{
  guint32 process = course->life->process;
  const GArray *censuses = judge->objects ? judge->objects->censuses->pdata[process] : NULL;
  TmKept kept = {.line = TM_NONE};
  if (!(window.end > window.start))
    return kept;
  gboolean has_samples =
      censuses && censuses->len > 1 &&
      !(tm_session_process(judge->session, process)->followed_until < window.end);
  if (has_samples)
    kept = tm_kept_lines_judge(judge->objects, course, window);
  g_autoptr(GArray) snapshots = gather_snapshots_while_held(course, &kept);
  TmRise exact = tm_snapshot_sizes_judge(course, snapshots, window);
  /* What hid the rise among the samples hides it in the snapshots too. */
  if (exact.shape == TM_RISE_UNSEEN || (kept.is_of_lasting && exact.shape <= kept.rise.shape))
    return kept;

  /* Samples cannot show what came and went between censuses, so a last batch seems new. */
  if (kept.rise.shape == TM_RISE_UNCLEAR && exact.shape == TM_RISE_NONE)
    kept.rise.shape = TM_RISE_NONE;
  gboolean is_rough = kept.rise.shape == TM_RISE_SUSTAINED && exact.shape == TM_RISE_SUSTAINED &&
                      is_inexact(course, &kept, &exact);
  gboolean is_blind = !has_samples || !samples_agree(&kept, &exact);
  if (is_rough || (is_blind && exact.shape >= kept.rise.shape)) {
    kept.rise = exact;
    kept.error = 0;
  }
  /* What came and went was no leak, so the end tells. */
  if (kept.rise.shape == TM_RISE_NONE && kept.let_go_at_end) {
    kept.let_go_at_end = FALSE;
    g_array_unref(snapshots);
    snapshots = tm_snapshot_sizes_new(course, INFINITY);
  }
  if (is_blind || exact.shape >= TM_RISE_UNCLEAR) {
    tm_kept_clear(&kept);
    kept.sizes = g_array_ref(snapshots);
    kept.sizes_are_exact = TRUE;
  }
  kept.sees_all = tm_point_at(snapshots, snapshots->len - 1)->time >=
                      window.end - MAX_UNSEEN_PART * (window.end - window.start) &&
                  (!is_blind || exact.shape == TM_RISE_NONE);
  return kept;
}
