/* Findings about how the heap changed. Each process has a heap of its own. */
#include "core/analysis/common.h"
#include "core/analysis/findings.h"
#include "core/analysis/gc-variables.h"

#include <glib/gi18n.h>

#define MIN_WARM_UP_GROWTH 2.0
#define MIN_WARM_UP_SHARE 0.05
#define MIN_WARM_UP_TOTAL 0.02

/* Over the later half of the run. */
#define MIN_LEAK_GROWTH 1.1
#define MIN_LEAK_BYTES 1e6

typedef struct {
  guint32 row;
  double time, bytes;
} Point;

static const Point *point_at(const GArray *points, guint index)
{
  return &g_array_index(points, Point, index);
}

static const Point *last_point(const GArray *points)
{
  return point_at(points, points->len - 1);
}

static GArray *list_points(const TmGcTable *gcs, const GArray *rows, TmGcField field,
                           gboolean majors_only)
{
  GArray *points = g_array_new(FALSE, FALSE, sizeof(Point));
  for (guint i = 0; i < rows->len; i++) {
    guint32 row = tm_row_at(rows, i);
    Point point = {row, tm_gc_table_get(gcs, row, TM_GC_START), tm_gc_table_get(gcs, row, field)};
    if (point.bytes > 0 && !gcs->rows[row].unfinished &&
        (!majors_only || gcs->rows[row].major == TM_YES))
      g_array_append_val(points, point);
  }
  return points;
}

/* The last point at or before `time`, but no later than `limit`; the first if there is none. */
static guint find_point(const GArray *points, double time, guint limit)
{
  while (limit > 0 && point_at(points, limit)->time > time)
    limit--;
  return limit;
}

/* Adds the collections that ran while the heap was well below its largest size, if it grew much. */
static void select_warm_up(const TmGcTable *gcs, const GArray *sizes, GArray *rows)
{
  double peak = 0;
  for (guint i = 0; i < sizes->len; i++)
    peak = MAX(peak, point_at(sizes, i)->bytes);
  if (sizes->len == 0 || peak < MIN_WARM_UP_GROWTH * point_at(sizes, 0)->bytes)
    return;
  g_autoptr(GArray) early = g_array_new(FALSE, FALSE, sizeof(guint32));
  guint n_steps = 0;
  for (guint i = 0; i == 0 || point_at(sizes, i - 1)->bytes < 0.9 * peak; i++) {
    n_steps += i > 0 && point_at(sizes, i)->bytes > point_at(sizes, i - 1)->bytes;
    g_array_append_val(early, point_at(sizes, i)->row);
  }
  if (n_steps >= 3)
    g_array_append_vals(rows, early->data, early->len);
}

static void find_warm_up(TmAnalysis *analysis, const TmProcessStatistics *process)
{
  const TmSession *session = analysis->session;
  g_autoptr(GArray) sizes =
      list_points(&session->gcs, process->rows, TM_GC_HEAP_TOTAL_BYTES, FALSE);
  g_autoptr(GArray) early = g_array_new(FALSE, FALSE, sizeof(guint32));
  select_warm_up(&session->gcs, sizes, early);

  /* A larger heap would have spared only the collections that a full heap caused. */
  g_autoptr(GArray) rows = tm_select_by_reason(session, early, TM_REASON_FULL_HEAP);
  gboolean has_causes = session->gcs.causes->len > 1;
  TmWeight weight = tm_weigh(analysis, has_causes ? rows : early);
  /* tm_weigh() takes the other processes to be innocent; they are more likely to be alike. */
  double share = weight.share * tm_ratio(analysis->statistics->kinds[TM_KIND_ALL].collections.total,
                                         process->cost);
  if (weight.count < 3 || !(weight.cost >= MIN_WARM_UP_TOTAL) ||
      (share < MIN_WARM_UP_SHARE && !weight.spiky))
    return;

  g_autoptr(TmWords) words = tm_words_new();
  const Point *grown = point_at(sizes, early->len - 1);
  gboolean settled = sizes->len - early->len >= 3;
  TmFinding *finding = tm_finding_add(
      analysis, "heap-warming-up",
      settled ? _("The heap took a while to warm up") : _("The heap is still warming up"), &weight);
  tm_say(finding->text,
         ngettext("It grew from %s to %s in steps, and the %'u collection on the way took %s.",
                  "It grew from %s to %s in steps, and the %'u collections on the way took %s.",
                  weight.count),
         tm_words_value(words, point_at(sizes, 0)->bytes, TM_UNIT_BYTES),
         tm_words_value(words, grown->bytes, TM_UNIT_BYTES), weight.count,
         tm_words_time(words, weight.cost));
  tm_say(finding->text, "%s",
         settled ? _("Starting it at that size avoids most of them.")
                 : _("Starting it at that size avoids most of them. It had not settled by "
                     "the end, so a longer run may behave differently."));
  tm_suggest_initial_heap(analysis->statistics, process, 0, finding->settings);
}

/* A heap that only fills up at first rises at each early major too, so it must also be rising at
 * the end. Majors may be too rare to show that; minors can, although they count old garbage. */
static gboolean is_rising_at_end(const GArray *after_any, TmInterval run)
{
  const Point *last = last_point(after_any);
  double late = run.start + 0.75 * (last->time - run.start);
  const Point *before = point_at(after_any, find_point(after_any, late, after_any->len - 2));
  return last->time >= run.start + 0.4 * (run.end - run.start) &&
         last->bytes >= 1.02 * before->bytes;
}

typedef struct {
  const TmProcessStatistics *process;
  Point from, to;
  guint n_majors;
} Growth;

/* Only a major shows what is truly live. */
static Growth measure_growth(const TmGcTable *gcs, const TmProcessStatistics *process)
{
  g_autoptr(GArray) majors = list_points(gcs, process->rows, TM_GC_HEAP_USED_BYTES, TRUE);
  if (majors->len < 3)
    return (Growth){0};
  double start = process->run.start;
  const Point *last = last_point(majors);
  guint late = find_point(majors, start + 0.75 * (last->time - start), majors->len - 2);
  late = MAX(late, 1);
  guint middle = find_point(majors, start + 0.5 * (last->time - start), late - 1);
  double growth = last->bytes - point_at(majors, middle)->bytes;

  /* A heap that swings up and down has a floor that stays where it was. */
  double floor_since = last->bytes;
  for (guint i = late; i < majors->len; i++)
    floor_since = MIN(floor_since, point_at(majors, i)->bytes);
  double peak_before = 0;
  for (guint i = 0; i <= middle; i++)
    peak_before = MAX(peak_before, point_at(majors, i)->bytes);

  g_autoptr(GArray) after_any = list_points(gcs, process->rows, TM_GC_HEAP_USED_BYTES, FALSE);
  if (growth < MIN_LEAK_BYTES || last->bytes < MIN_LEAK_GROWTH * peak_before ||
      floor_since < peak_before + 0.05 * growth ||
      last->bytes < point_at(majors, late)->bytes + 0.1 * growth ||
      last->time < start + 0.25 * (process->run.end - start) ||
      !is_rising_at_end(after_any, process->run))
    return (Growth){0};
  return (Growth){process, *point_at(majors, middle), *last, majors->len - middle};
}

static void find_growing_live_heap(TmAnalysis *analysis)
{
  const GArray *processes = analysis->statistics->processes;
  Growth worst = {0};
  for (guint i = 0; i < processes->len; i++) {
    Growth growth =
        measure_growth(&analysis->session->gcs, &g_array_index(processes, TmProcessStatistics, i));
    if (growth.to.bytes - growth.from.bytes > worst.to.bytes - worst.from.bytes)
      worst = growth;
  }
  if (!worst.process)
    return;

  g_autoptr(TmWords) words = tm_words_new();
  TmWeight weight = {
      .count = worst.n_majors, .cost = NAN, .range = {worst.from.time, worst.to.time}};
  TmFinding *finding =
      tm_finding_add(analysis, "live-heap-growing", _("The live heap keeps growing"), &weight);
  /* No setting can make up for a leak. */
  finding->rank = INFINITY;
  tm_say(finding->text,
         ngettext("What survives a major collection rose from %s to %s over the last %'u "
                  "major, and was still rising at the end.",
                  "What survives a major collection rose from %s to %s over the last %'u "
                  "majors, and was still rising at the end.",
                  worst.n_majors),
         tm_words_value(words, worst.from.bytes, TM_UNIT_BYTES),
         tm_words_value(words, worst.to.bytes, TM_UNIT_BYTES), worst.n_majors);
  if (processes->len > 1)
    tm_say(finding->text, _("This is in process %s."),
           tm_words_take(words, tm_name_process(analysis->session, worst.process->process)));
  tm_say(finding->text, "%s",
         _("That is a leak, unless the program is meant to be building something up; a "
           "longer recording tells which. Look for arrays, hashes and caches with no bound."));
}

void tm_find_in_heap(TmAnalysis *analysis)
{
  find_warm_up(analysis, tm_statistics_busiest(analysis->statistics));
  find_growing_live_heap(analysis);
}
