#include "analysis/memory/kept.h"

#include "analysis/common.h"
#include "analysis/memory/kept-bytes.h"
#include "analysis/memory/lasting.h"
#include "analysis/memory/snapshot-sizes.h"

/* Bytes. One line's objects are told from all else, so a far smaller rise shows in them. */
#define MIN_LINE_GAIN 256e3
/* A gain must be this many times its error, which takes about nine samples of one size. */
#define MIN_CERTAINTY 1.5
/* Of a gain: the part that came before the last census, and so is no garbage. */
#define MIN_PROVEN_PART 0.2
/* Of a gain: the part that came in its first half, and is still kept. */
#define MIN_LASTING_PART 0.05
/* Of the gain of all lines that rise. Where those that surely leak have this, the rest is noise. */
#define MAIN_PART 0.75
/* Of a life. With more after the last snapshot, that cannot rule out a leak. */
#define MAX_UNSEEN_PART 0.1
/* A sampled gain with a larger error gives way to that of the snapshots. */
#define MAX_RELATIVE_ERROR 0.15

struct TmKeptJudge {
  const TmSession *session;
  TmKeptObjects *objects; /* NULL unless they were followed */
};

typedef struct {
  const TmCourse *course;
  TmInterval window;
  const GArray *censuses;
} Question;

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

static guint count_censuses(const GArray *censuses, double from, double to)
{
  return tm_count_until(censuses, to) - tm_count_until(censuses, from);
}

static double warm_time(TmInterval window)
{
  return window.start + (window.end - window.start) / 4;
}

/* Censuses may happen to meet ever higher teeth of a saw. What leaks early is still there. */
static gboolean is_all_recent(const GArray *changes, const TmRise *rise)
{
  double middle = (rise->from.time + rise->to.time) / 2, lasting = 0;
  for (guint i = 0; i < changes->len; i++) {
    const TmKeptChange *change = &g_array_index(changes, TmKeptChange, i);
    lasting += change->lasts && change->time > rise->from.time && change->time <= middle
                   ? change->bytes
                   : 0;
  }
  return lasting < MIN_LASTING_PART * tm_rise_gain(rise);
}

/* `let_go` censuses at the end are disregarded, here and below. */
static double last_proof(const Question *question, guint let_go)
{
  return tm_census_at(question->censuses, question->censuses->len - 1 - let_go)->time;
}

/* What a program does once it has stopped adding to a holder, and drops that, is no levelling off.
 */
static TmInterval window_while_held(const Question *question, const GArray *changes, guint let_go)
{
  TmInterval window = question->window;
  if (let_go == 0)
    return window;
  double last = tm_life_ending(question->course->life);
  for (guint i = 0; i < changes->len; i++) {
    const TmKeptChange *change = &g_array_index(changes, TmKeptChange, i);
    last = change->lasts ? fmax(last, change->time) : last;
  }
  return (TmInterval){window.start, last > window.start ? fmin(window.end, last) : window.end};
}

static TmKept judge_changes(const Question *question, GArray *changes, guint let_go, double least)
{
  const TmCourse *course = question->course;
  const GArray *censuses = question->censuses;
  GArray *points = tm_kept_changes_sum_up(changes, course->life->span);
  double proof = last_proof(question, let_go);
  TmInterval window = window_while_held(question, changes, let_go);
  TmKept kept = {tm_course_judge(course, points, window, least), .line = TM_NONE,
                 .let_go_at_end = let_go > 0, .held_until = proof, .sizes = points};
  TmRise *rise = &kept.rise;
  if (rise->shape < TM_RISE_UNCLEAR) {
    rise->shape = TM_RISE_NONE;
    return kept;
  }
  kept.error = tm_kept_changes_error(changes, rise->from.time, rise->to.time);
  double proven = tm_gain_within(points, rise->from.time, fmin(proof, rise->to.time));
  /* What a bounded cache holds at one census was all made lately, as if a leak had just begun. */
  gboolean is_late =
      tm_gain_within(points, window.start, rise->from.time) < tm_rise_gain(rise) / 20;
  if (tm_rise_gain(rise) < MIN_CERTAINTY * kept.error ||
      (rise->shape == TM_RISE_SUSTAINED && is_all_recent(changes, rise)))
    rise->shape = TM_RISE_NONE;
  else if (proven < MIN_PROVEN_PART * tm_rise_gain(rise) ||
           (is_late && count_censuses(censuses, rise->from.time, proof) < 2))
    rise->shape = TM_RISE_UNCLEAR;
  if (rise->shape == TM_RISE_UNCLEAR)
    tm_course_excuse_if_over(course, points, window, fmin(kept.error, tm_rise_gain(rise) / 6),
                             rise);
  tm_course_doubt_if_soon_after_boot(course, rise);
  tm_course_excuse_if_setting_up(course, points, rise);
  return kept;
}

static double sum_gains(const GArray *changes, double from)
{
  double sum = 0;
  for (guint i = 0; i < changes->len; i++) {
    const TmKeptChange *change = &g_array_index(changes, TmKeptChange, i);
    sum += change->time > from ? fmax(change->bytes, 0) : 0;
  }
  return sum;
}

static GArray *new_changes(void)
{
  return g_array_new(FALSE, FALSE, sizeof(TmKeptChange));
}

/* Whether a line may have a part in a leak, though it has too few samples to show one. */
static gboolean gains_all_along(const GArray *changes, TmInterval window)
{
  double warm = warm_time(window), halves[2] = {0};
  for (guint i = 0; i < changes->len; i++) {
    const TmKeptChange *change = &g_array_index(changes, TmKeptChange, i);
    if (change->time > warm)
      halves[change->time > (warm + window.end) / 2] += change->bytes;
  }
  double gain = halves[0] + halves[1];
  return gain > 0 && fmin(halves[0], halves[1]) >= gain / 5;
}

/* Their rise and its error, in the times of another rise. */
static TmKept sum_lines(const Question *question, GArray *changes, const TmRise *times)
{
  g_autoptr(GArray) points = tm_kept_changes_sum_up(changes, question->course->life->span);
  TmRise rise = {TM_RISE_SUSTAINED, *tm_point_until(points, times->from.time),
                 *tm_point_until(points, times->to.time)};
  return (TmKept){rise, tm_kept_changes_error(changes, rise.from.time, rise.to.time)};
}

static TmKept judge_lasting(const Question *question, const GArray *changes, guint let_go)
{
  TmKept kept = {.let_go_at_end = let_go > 0,
                 .held_until = last_proof(question, let_go),
                 .is_of_lasting = TRUE};
  kept.rise =
      tm_lasting_judge(question->course, changes, question->window, kept.held_until, &kept.error);
  gboolean counts = kept.rise.shape >= TM_RISE_UNCLEAR &&
                    tm_rise_gain(&kept.rise) >= fmax(MIN_LINE_GAIN, MIN_CERTAINTY * kept.error);
  TmRise buffers = tm_lasting_judge_buffers(question->course, changes, question->window);
  if (buffers.shape == TM_RISE_SUSTAINED && !(counts && kept.rise.shape == TM_RISE_SUSTAINED)) {
    kept.rise = buffers;
    kept.error = tm_kept_changes_error(changes, buffers.from.time, buffers.to.time);
    counts = tm_rise_gain(&buffers) >= kept.error / 2;
  }
  return counts ? kept : (TmKept){0};
}

/* Without the last census, all garbage since the last GC would pass for kept. */
static gboolean is_proven(const GArray *changes, double proof)
{
  double by_then = 0, in_all = 0;
  for (guint i = 0; i < changes->len; i++) {
    const TmKeptChange *change = &g_array_index(changes, TmKeptChange, i);
    by_then += change->time <= proof ? change->bytes : 0;
    in_all += change->bytes;
  }
  return by_then >= fmax(MIN_LINE_GAIN / 2, MIN_PROVEN_PART * in_all);
}

/* Fills `changes`, and sets `let_go` to the censuses that those disregard. */
static TmKept judge_line(const TmKeptObjects *objects, const Question *question,
                         const TmLineObjects *line, GArray *changes, guint *let_go)
{
  const TmLife *life = question->course->life;
  *let_go = tm_kept_objects_find_letting_go(objects, life, line);
  tm_kept_objects_add_changes(objects, life, line, 0, changes);
  TmKept lasting = judge_lasting(question, changes, 0);
  /* What went at the end was then the last batch, and not the leak. */
  if (lasting.rise.shape == TM_RISE_SUSTAINED)
    *let_go = 0;
  if (*let_go > 0) {
    g_autoptr(GArray) held = new_changes();
    tm_kept_objects_add_changes(objects, life, line, *let_go, held);
    if (is_proven(held, last_proof(question, *let_go))) {
      g_array_set_size(changes, 0);
      g_array_append_vals(changes, held->data, held->len);
    } else {
      *let_go = 0;
    }
  }
  if (sum_gains(changes, question->window.start) < MIN_LINE_GAIN)
    return lasting;
  TmKept kept = judge_changes(question, changes, *let_go, MIN_LINE_GAIN);
  tm_kept_clear(&kept);
  return kept.rise.shape != TM_RISE_SUSTAINED && lasting.is_of_lasting ? lasting : kept;
}

static gboolean outranks(const TmRise *one, const TmRise *other)
{
  return one->shape != other->shape ? one->shape > other->shape
                                    : tm_rise_gain(one) > tm_rise_gain(other);
}

/* All lines together show a leak that is spread over many, and each alone a small one. */
static TmKept judge_samples(const TmKeptObjects *objects, const Question *question)
{
  guint32 process = question->course->life->process;
  const GPtrArray *lines = objects->lines->pdata[process];
  g_autoptr(GArray) all = new_changes();
  g_autoptr(GArray) leaking = new_changes();
  g_autoptr(GArray) rising = new_changes();
  TmKept chief = {.line = TM_NONE};
  guint chief_let_go = 0;
  for (guint i = 0; i < lines->len; i++) {
    const TmLineObjects *line = lines->pdata[i];
    g_autoptr(GArray) changes = new_changes();
    guint let_go;
    TmKept kept = judge_line(objects, question, line, changes, &let_go);
    g_array_append_vals(all, changes->data, changes->len);
    kept.line = line->line;
    gboolean leaks = kept.rise.shape == TM_RISE_SUSTAINED;
    if (leaks)
      g_array_append_vals(leaking, changes->data, changes->len);
    if (leaks || gains_all_along(changes, question->window))
      g_array_append_vals(rising, changes->data, changes->len);
    if ((leaks || kept.is_of_lasting || (let_go > 0 && kept.rise.shape == TM_RISE_UNCLEAR)) &&
        outranks(&kept.rise, &chief.rise)) {
      chief = kept;
      chief_let_go = let_go;
    }
  }

  TmKept total = judge_changes(question, all, chief_let_go, TM_MIN_KEPT_GAIN);
  total.line = chief.line;
  if (chief.is_of_lasting && total.rise.shape != TM_RISE_SUSTAINED) {
    chief.sizes = total.sizes;
    return chief;
  }
  if (chief.rise.shape != TM_RISE_SUSTAINED)
    return total;
  /* The total may fall short: what is left of a boot, or of requests, goes meanwhile. */
  const TmRise *times = total.rise.shape == TM_RISE_SUSTAINED ? &total.rise : &chief.rise;
  TmKept sure = sum_lines(question, leaking, times), likely = sum_lines(question, rising, times);
  /* A leak over many lines has more parts, in those that have too few samples to seem to rise. */
  likely.error = tm_kept_changes_error(all, times->from.time, times->to.time);
  const TmKept *best =
      tm_rise_gain(&sure.rise) >= MAIN_PART * tm_rise_gain(&likely.rise) ? &sure : &likely;
  if (total.rise.shape != TM_RISE_SUSTAINED ||
      tm_rise_gain(&best->rise) > tm_rise_gain(&total.rise)) {
    total.rise = best->rise;
    total.error = best->error;
  }
  return total;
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
  Question question = {course, window,
                       judge->objects ? judge->objects->censuses->pdata[process] : NULL};
  TmKept kept = {.line = TM_NONE};
  if (!(window.end > window.start))
    return kept;
  gboolean has_samples =
      judge->objects && question.censuses->len > 1 &&
      !(tm_session_process(judge->session, process)->followed_until < window.end);
  if (has_samples)
    kept = judge_samples(judge->objects, &question);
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
