/* The finding about a heap that grows to its working size. Each process has a heap of its own. */
#include "analysis/common.h"
#include "analysis/findings/findings.h"

#include <glib/gi18n.h>

#define MIN_WARM_UP_GROWTH 2.0
#define MIN_WARM_UP_SHARE 0.05
#define MIN_WARM_UP_TOTAL 0.01
/* A growing heap takes a step about every fourth GC. */
#define GCS_PER_STEP 6

typedef struct {
  guint32 row;
  double size;
} Point;

static const Point *point_at(const GArray *points, guint index)
{
  return &g_array_index(points, Point, index);
}

static GArray *list_sizes(const TmGcTable *gcs, const GArray *rows)
{
  GArray *points = g_array_new(FALSE, FALSE, sizeof(Point));
  for (guint i = 0; i < rows->len; i++) {
    guint32 row = tm_row_at(rows, i);
    Point point = {row, tm_gc_table_get(gcs, row, TM_GC_HEAP_TOTAL_BYTES)};
    if (point.size > 0 && !gcs->rows[row].unfinished)
      g_array_append_val(points, point);
  }
  return points;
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

/* The GCs that led up to a step. A long stretch at one size is no warming up. */
static GArray *select_warm_up(const TmSession *session, const GArray *sizes, guint full)
{
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint i = 0; full > 0 && i <= full; i++) {
    const Point *point = point_at(sizes, i);
    if (i == full || point_at(sizes, MIN(i + GCS_PER_STEP, full))->size > point->size)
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
  gboolean settled = sizes->len - full > GCS_PER_STEP;
  TmFinding *finding = tm_finding_add(
      analysis, "heap-warming-up",
      settled ? _("The heap spent time warming up") : _("The heap is still warming up"), weight);
  tm_say(finding->text,
         ngettext("It grew from %s to %s in steps, and the %s GC on the way took %s.",
                  "It grew from %s to %s in steps, and the %s GCs on the way took %s.",
                  weight->count),
         tm_words_value(words, point_at(sizes, 0)->size, TM_UNIT_BYTES),
         tm_words_value(words, point_at(sizes, full)->size, TM_UNIT_BYTES),
         tm_words_count(words, weight->count), tm_words_time(words, weight->cost));
  tm_say(finding->text, "%s", _("Starting it at that size avoids most of them."));
  if (!settled)
    tm_say(finding->text, "%s",
           _("It was not seen to settle, so a longer run may behave differently."));
  finding->remedy = TM_REMEDY_STARTING_HEAP;
}

void tm_find_warm_up(TmAnalysis *analysis, const TmSurvey *survey, GArray *open)
{
  const TmStatistics *statistics = analysis->statistics;
  const TmProcessStatistics *process = tm_statistics_busiest(statistics);
  g_autoptr(GArray) sizes = list_sizes(&analysis->session->gcs, process->rows);
  guint full = tm_survey_life(survey, process->process)->is_past_boot ? 0 : find_full_size(sizes);
  g_autoptr(GArray) rows = select_warm_up(analysis->session, sizes, full);
  TmWeight weight = tm_weigh(analysis, rows);

  /* tm_weigh() takes the other processes to be innocent; they are more likely to be alike. */
  weight.share *= tm_ratio(statistics->kinds[TM_KIND_ALL].costs.total, process->cost);
  if (weight.count < 3 || !(weight.cost >= MIN_WARM_UP_TOTAL) ||
      (weight.share < MIN_WARM_UP_SHARE && !weight.spiky))
    return;
  /* A heap that grows with a leak is not warming up. */
  if (!tm_has_finding(analysis, "live-heap-growing")) {
    add_warm_up(analysis, sizes, full, &weight);
    tm_finding_mention_boot(analysis, survey, rows);
  }
  tm_remove_rows(open, rows);
}
