#include "analysis/memory/kept-lines.h"

#include "analysis/common.h"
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

typedef struct {
  const TmCourse *course;
  TmInterval window;
  const GArray *censuses;
} Question;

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

/* A census that meets a request in progress makes its garbage seem held, and then let go. All that
 * seems to last of such a line was made lately. */
static gboolean is_last_batch(const GArray *changes, TmInterval window)
{
  double early = 0, in_all = 0;
  for (guint i = 0; i < changes->len; i++) {
    const TmKeptChange *change = &g_array_index(changes, TmKeptChange, i);
    double bytes = change->lasts ? change->bytes : 0;
    early += change->time <= (warm_time(window) + window.end) / 2 ? bytes : 0;
    in_all += bytes;
  }
  return early < MIN_LASTING_PART * in_all;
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
  g_autoptr(GArray) batches = new_changes();
  g_autoptr(GArray) batches_to_end = new_changes();
  TmKept chief = {.line = TM_NONE};
  guint chief_let_go = 0;
  for (guint i = 0; i < lines->len; i++) {
    const TmLineObjects *line = lines->pdata[i];
    g_autoptr(GArray) changes = new_changes();
    guint let_go;
    TmKept kept = judge_line(objects, question, line, changes, &let_go);
    kept.line = line->line;
    gboolean leaks = kept.rise.shape == TM_RISE_SUSTAINED;
    gboolean is_batch = !leaks && let_go > 0 && is_last_batch(changes, question->window);
    g_array_append_vals(is_batch ? batches : all, changes->data, changes->len);
    if (is_batch)
      tm_kept_objects_add_changes(objects, question->course->life, line, 0, batches_to_end);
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

  /* Beside a leak that lasts to the end, what the last census freed was garbage. */
  const GArray *rest =
      chief.rise.shape == TM_RISE_SUSTAINED && chief_let_go == 0 ? batches_to_end : batches;
  g_array_append_vals(all, rest->data, rest->len);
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

TmKept tm_kept_lines_judge(const TmKeptObjects *objects, const TmCourse *course, TmInterval window)
{
  Question question = {course, window, objects->censuses->pdata[course->life->process]};
  return judge_samples(objects, &question);
}
