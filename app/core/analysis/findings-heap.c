/* Findings about how the heap changed. Each process has a heap of its own. */
#include "core/analysis/common.h"
#include "core/analysis/findings.h"
#include "core/analysis/gc-variables.h"

#include <glib/gi18n.h>

#define MIN_WARM_UP_GROWTH 2.0
#define MIN_WARM_UP_SHARE 0.05
#define MIN_WARM_UP_TOTAL 0.01
/* A growing heap takes a step about every fourth collection. */
#define COLLECTIONS_PER_STEP 6

/* Over the later half of the run. */
#define MIN_LEAK_GROWTH 1.1
#define MIN_LEAK_OBJECTS 25000
#define BYTES_PER_SLOT 40

typedef struct {
  guint32 row;
  double time, size;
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
    if (point.size > 0 && !gcs->rows[row].unfinished &&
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

/* The first point near the heap's largest size, if it took several steps to get there; else 0. */
static guint find_full_size(const GArray *sizes)
{
  double peak = 0;
  for (guint i = 0; i < sizes->len; i++)
    peak = MAX(peak, point_at(sizes, i)->size);
  if (sizes->len == 0 || peak < MIN_WARM_UP_GROWTH * point_at(sizes, 0)->size)
    return 0;
  guint n_steps = 0;
  guint full = 0;
  for (; point_at(sizes, full)->size < 0.9 * peak; full++)
    n_steps += point_at(sizes, full + 1)->size > point_at(sizes, full)->size;
  return n_steps >= 3 ? full : 0;
}

/* The collections that led up to a step. A long stretch at one size is no warming up. */
static GArray *select_warm_up(const TmSession *session, const GArray *sizes, guint full)
{
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint i = 0; full > 0 && i <= full; i++) {
    const Point *point = point_at(sizes, i);
    if (i == full || point_at(sizes, MIN(i + COLLECTIONS_PER_STEP, full))->size > point->size)
      g_array_append_val(rows, point->row);
  }
  /* A larger heap would not have spared those that the program or malloc started. */
  if (session->gcs.causes->len > 1)
    return tm_select_by_reason(session, rows, TM_REASON_FULL_HEAP);
  return g_steal_pointer(&rows);
}

static void add_warm_up(TmAnalysis *analysis, const GArray *sizes, guint full,
                        const TmWeight *weight)
{
  g_autoptr(TmWords) words = tm_words_new();
  gboolean settled = sizes->len - full > COLLECTIONS_PER_STEP;
  TmFinding *finding = tm_finding_add(
      analysis, "heap-warming-up",
      settled ? _("The heap spent time warming up") : _("The heap is still warming up"), weight);
  tm_say(finding->text,
         ngettext("It grew from %s to %s in steps, and the %'u collection on the way took %s.",
                  "It grew from %s to %s in steps, and the %'u collections on the way took %s.",
                  weight->count),
         tm_words_value(words, point_at(sizes, 0)->size, TM_UNIT_BYTES),
         tm_words_value(words, point_at(sizes, full)->size, TM_UNIT_BYTES), weight->count,
         tm_words_time(words, weight->cost));
  tm_say(finding->text, "%s", _("Starting it at that size avoids most of them."));
  if (!settled)
    tm_say(finding->text, "%s",
           _("It was not seen to settle, so a longer run may behave differently."));
  tm_suggest_initial_heap(analysis->statistics, tm_statistics_busiest(analysis->statistics), 0,
                          finding->settings);
}

static GArray *find_warm_up(TmAnalysis *analysis)
{
  const TmStatistics *statistics = analysis->statistics;
  const TmProcessStatistics *process = tm_statistics_busiest(statistics);
  g_autoptr(GArray) sizes =
      list_points(&analysis->session->gcs, process->rows, TM_GC_HEAP_TOTAL_BYTES, FALSE);
  guint full = find_full_size(sizes);
  GArray *rows = select_warm_up(analysis->session, sizes, full);
  TmWeight weight = tm_weigh(analysis, rows);

  /* tm_weigh() takes the other processes to be innocent; they are more likely to be alike. */
  double share =
      weight.share * tm_ratio(statistics->kinds[TM_KIND_ALL].collections.total, process->cost);
  if (weight.count < 3 || !(weight.cost >= MIN_WARM_UP_TOTAL) ||
      (share < MIN_WARM_UP_SHARE && !weight.spiky))
    return g_array_set_size(rows, 0);
  add_warm_up(analysis, sizes, full, &weight);
  return rows;
}

/* A heap that only fills up at first rises at each early major too, so it must also be rising at
 * the end. Majors may be too rare to show that; minors can, although they count old garbage. */
static gboolean is_rising_at_end(const GArray *after_any, TmInterval run)
{
  const Point *last = last_point(after_any);
  double late = run.start + 0.75 * (last->time - run.start);
  const Point *before = point_at(after_any, find_point(after_any, late, after_any->len - 2));
  return last->time >= run.start + 0.4 * (run.end - run.start) && last->size >= 1.02 * before->size;
}

typedef struct {
  const TmProcessStatistics *process;
  Point from, to;
  guint n_majors;
} Growth;

/* Recordings count live objects, and GC::Profiler gives their bytes. */
static TmGcField live_field(const TmGcTable *gcs)
{
  return gcs->columns[TM_GC_HEAP_LIVE_SLOTS] ? TM_GC_HEAP_LIVE_SLOTS : TM_GC_HEAP_USED_BYTES;
}

/* Only a major shows what is truly live. */
static Growth measure_growth(const TmGcTable *gcs, const TmProcessStatistics *process)
{
  g_autoptr(GArray) majors = list_points(gcs, process->rows, live_field(gcs), TRUE);
  if (majors->len < 3)
    return (Growth){0};
  double start = process->run.start;
  const Point *last = last_point(majors);
  guint late = find_point(majors, start + 0.75 * (last->time - start), majors->len - 2);
  late = MAX(late, 1);
  guint middle = find_point(majors, start + 0.5 * (last->time - start), late - 1);
  double growth = last->size - point_at(majors, middle)->size;

  /* A heap that swings up and down has a floor that stays where it was. */
  double floor_since = last->size;
  for (guint i = late; i < majors->len; i++)
    floor_since = MIN(floor_since, point_at(majors, i)->size);
  double peak_before = 0;
  for (guint i = 0; i <= middle; i++)
    peak_before = MAX(peak_before, point_at(majors, i)->size);

  g_autoptr(GArray) after_any = list_points(gcs, process->rows, live_field(gcs), FALSE);
  double least = MIN_LEAK_OBJECTS * (live_field(gcs) == TM_GC_HEAP_USED_BYTES ? BYTES_PER_SLOT : 1);
  if (growth < least || last->size < MIN_LEAK_GROWTH * peak_before ||
      floor_since < peak_before + 0.05 * growth ||
      last->size < point_at(majors, late)->size + 0.1 * growth ||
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
    if (growth.to.size - growth.from.size > worst.to.size - worst.from.size)
      worst = growth;
  }
  if (!worst.process)
    return;

  g_autoptr(TmWords) words = tm_words_new();
  TmUnit unit = tm_gc_field_info(live_field(&analysis->session->gcs))->unit;
  TmWeight weight = {
      .count = worst.n_majors, .cost = NAN, .range = {worst.from.time, worst.to.time}};
  TmFinding *finding =
      tm_finding_add(analysis, "live-heap-growing", _("The live heap keeps growing"), &weight);
  /* No setting can make up for a leak. */
  finding->rank = INFINITY;
  tm_say(finding->text,
         ngettext("The objects that survive a major collection rose from %s to %s over the last "
                  "%'u major, and were still rising at the end.",
                  "The objects that survive a major collection rose from %s to %s over the last "
                  "%'u majors, and were still rising at the end.",
                  worst.n_majors),
         tm_words_value(words, worst.from.size, unit), tm_words_value(words, worst.to.size, unit),
         worst.n_majors);
  if (processes->len > 1)
    tm_say(finding->text, _("This is in process %s."),
           tm_words_take(words, tm_name_process(analysis->session, worst.process->process)));
  tm_say(finding->text, "%s",
         _("That is a leak, unless the program is meant to be building something up; a "
           "longer recording tells which. Look for arrays, hashes and caches with no bound."));
}

GArray *tm_find_in_heap(TmAnalysis *analysis)
{
  find_growing_live_heap(analysis);
  return find_warm_up(analysis);
}
