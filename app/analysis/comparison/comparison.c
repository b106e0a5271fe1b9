#include "analysis/comparison/comparison.h"

#include "analysis/common.h"
#include "analysis/comparison/memory-changes.h"
#include "settings/settings-edit.h"

#include <glib/gi18n.h>
#include <signal.h>

/* As a part of the requests that the base runs served. */
#define MAX_SERVED_CHANGE 0.02
#define FEW_GCS 5

/* How far the counts of identical runs may lie apart. */
typedef struct {
  double objects, gcs; /* as parts of the lesser count */
  double n_gcs;
} Chance;

static const Chance SEQUENTIAL = {0.01, 0.1, 2}, CONCURRENT = {0.1, 0.25, 3};

const TmRun *tm_comparison_run(const TmComparison *comparison, guint index)
{
  for (int side = 0; side < TM_N_SIDES; side++) {
    if (index < comparison->runs[side]->len)
      return comparison->runs[side]->pdata[index];
    index -= comparison->runs[side]->len;
  }
  return NULL;
}

static void G_GNUC_PRINTF(2, 3) warn(TmComparison *comparison, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_ptr_array_add(comparison->warnings, g_strdup_vprintf(format, arguments));
  va_end(arguments);
}

/* The first run whose string at `offset` is known and differs from the first run's. */
static const TmRun *find_odd_run(const TmComparison *comparison, gsize offset)
{
  const char *expected = G_STRUCT_MEMBER(char *, tm_comparison_run(comparison, 0), offset);
  const TmRun *run;
  for (guint i = 1; expected && (run = tm_comparison_run(comparison, i)); i++) {
    const char *found = G_STRUCT_MEMBER(char *, run, offset);
    if (found && !g_str_equal(found, expected))
      return run;
  }
  return NULL;
}

static void check_set_ups(TmComparison *comparison)
{
  const TmRun *first = tm_comparison_run(comparison, 0);
  const TmRun *odd = find_odd_run(comparison, offsetof(TmRun, method));
  if (odd) {
    comparison->mismatch = g_strdup_printf(_("“%s” was %s, but “%s” was %s."), first->name,
                                           first->method, odd->name, odd->method);
    warn(comparison,
         _("%s Times and memory are therefore not compared, and counts may differ for "
           "that reason alone."),
         comparison->mismatch);
  }
  if ((odd = find_odd_run(comparison, offsetof(TmRun, ruby))))
    warn(comparison, _("“%s” ran on Ruby %s, but “%s” on Ruby %s."), first->name, first->ruby,
         odd->name, odd->ruby);
}

static void check_collection(TmComparison *comparison)
{
  const TmRun *odd = find_odd_run(comparison, offsetof(TmRun, collectors));
  if (odd)
    warn(comparison,
         _("The collectors differ between “%s” and “%s”, so the figures may cover different code."),
         tm_comparison_run(comparison, 0)->name, odd->name);
  guint left_out = 0;
  const TmRun *run;
  for (guint i = 0; (run = tm_comparison_run(comparison, i)); i++) {
    if (run->was_paused)
      warn(comparison, _("“%s” was paused for part of its time."), run->name);
    left_out += run->left_out;
    comparison->collected_differently |= run->left_out > 0 && (odd || run->was_paused);
  }
  g_autofree char *count = tm_format_value(left_out, TM_UNIT_COUNT);
  if (left_out > 0)
    warn(comparison,
         ngettext("The figures leave out %s uncollected GC.",
                  "The figures leave out %s uncollected GCs.", left_out),
         count);
}

/* A server ends by being interrupted or terminated, which is no failure. */
static gboolean has_failed(const TmRun *run)
{
  return run->exit_status > 0 && run->exit_status != 128 + SIGINT &&
         run->exit_status != 128 + SIGTERM;
}

static void check_runs(TmComparison *comparison)
{
  const TmRun *first = tm_comparison_run(comparison, 0);
  const TmRun *run;
  for (guint i = 0; (run = tm_comparison_run(comparison, i)); i++) {
    if (run->flaw)
      warn(comparison, _("The figures of “%s” are too low: %s."), run->name, run->flaw);
    comparison->is_cut_by_range |= run->is_cut_by_range;
    comparison->is_sequential &= run->is_sequential;
    if (first->exit_status < 0)
      first = run;
    if (run->exit_status == first->exit_status || run->exit_status < 0)
      continue;
    warn(comparison, _("“%s” ended with status %d, but “%s” with status %d."), first->name,
         first->exit_status, run->name, run->exit_status);
    comparison->ended_differently |= has_failed(first) || has_failed(run);
  }
}

static TmSpread spread_of_served(const GPtrArray *runs)
{
  g_autofree double *counts = g_new(double, runs->len);
  for (guint i = 0; i < runs->len; i++)
    counts[i] = ((const TmRun *)runs->pdata[i])->n_served;
  return tm_spread_of(counts, runs->len);
}

/* A side with none may only not have looked for requests. */
static void check_served(TmComparison *comparison)
{
  double base = spread_of_served(comparison->runs[TM_SIDE_BASE]).median;
  double new = spread_of_served(comparison->runs[TM_SIDE_NEW]).median;
  comparison->served_differently =
      !comparison->label && MIN(base, new) > 0 && fabs(new / base - 1) > MAX_SERVED_CHANGE;
  g_autoptr(TmWords) words = tm_words_new();
  if (comparison->served_differently)
    warn(comparison,
         _("The number of requests went from %s to %s, so the totals of a run do not count towards "
           "the verdict."),
         tm_words_count(words, base), tm_words_count(words, new));
}

/* Whether a count of the whole run moved by more than it does between identical runs. A heap at the
 * point of growing tips either way, and threads interleave differently each time. */
static gboolean is_beyond_chance(const TmComparison *comparison, TmMetric metric, double base,
                                 double new)
{
  if (tm_metric_unit(metric) != TM_UNIT_COUNT || comparison->is_cut_by_range ||
      comparison->served_differently)
    return FALSE;
  const Chance *chance = comparison->is_sequential ? &SEQUENTIAL : &CONCURRENT;
  double size = fabs(new - base), lesser = MIN(base, new);
  if (metric == TM_METRIC_ALLOCATIONS)
    return size >= lesser * chance->objects;
  /* A heap that has hardly grown yet tips by less. */
  double n_gcs = comparison->is_sequential && lesser < FEW_GCS ? 1 : chance->n_gcs;
  return size >= lesser * chance->gcs && size > n_gcs;
}

static gboolean clocks_differ(const TmComparison *comparison)
{
  const TmRun *run;
  for (guint i = 1; (run = tm_comparison_run(comparison, i)); i++)
    if (run->clock != tm_comparison_run(comparison, 0)->clock)
      return TRUE;
  return FALSE;
}

static void compare_metric(TmComparison *comparison, TmMetric metric, const char *collector,
                           gboolean counts_compare)
{
  gboolean is_count = tm_metric_unit(metric) == TM_UNIT_COUNT;
  TmSpread base = tm_spread_of_metric(comparison->runs[TM_SIDE_BASE], metric, collector);
  TmSpread new = tm_spread_of_metric(comparison->runs[TM_SIDE_NEW], metric, collector);
  TmMetricChange row = {
      metric, collector,
      tm_change_of(base, new, is_beyond_chance(comparison, metric, base.median, new.median))};
  if (comparison->mismatch && !(is_count && counts_compare))
    tm_change_set_incomparable(&row.change);
  g_array_append_val(comparison->metrics, row);
}

static void compare_metrics(TmComparison *comparison, gboolean counts_compare)
{
  for (TmMetric metric = 0; metric <= TM_METRIC_PEAK_RSS; metric++)
    compare_metric(comparison, metric, NULL, counts_compare);
  tm_comparison_compare_memory(comparison);

  g_autoptr(GPtrArray) seen = g_ptr_array_new();
  const TmRun *run;
  for (guint i = 0; (run = tm_comparison_run(comparison, i)); i++) {
    for (guint c = 0; c < run->latencies->len; c++) {
      char *collector = g_array_index(run->latencies, TmRunLatency, c).collector;
      if (g_ptr_array_find_with_equal_func(seen, collector, (GEqualFunc)tm_collector_names_equal,
                                           NULL))
        continue;
      g_ptr_array_add(seen, collector);
      compare_metric(comparison, TM_METRIC_LATENCY_P50, collector, counts_compare);
      compare_metric(comparison, TM_METRIC_LATENCY_P99, collector, counts_compare);
    }
  }
}

TmComparison *tm_comparison_new(GPtrArray *base, GPtrArray *new, const TmScope *scope)
{
  TmComparison *comparison = g_new(TmComparison, 1);
  *comparison = (TmComparison){.runs = {g_ptr_array_ref(base), g_ptr_array_ref(new)},
                               .metrics = g_array_new(FALSE, FALSE, sizeof(TmMetricChange)),
                               .warnings = g_ptr_array_new_with_free_func(g_free),
                               .label = ((const TmRun *)base->pdata[0])->only_label,
                               .is_sequential = TRUE,
                               .names = {_("Base"), _("New")},
                               .text = g_string_new(NULL)};
  check_set_ups(comparison);
  check_collection(comparison);
  check_runs(comparison);
  check_served(comparison);
  gboolean range_differs = tm_scope_has_range(scope) && clocks_differ(comparison);
  if (range_differs) {
    g_free(comparison->mismatch);
    comparison->mismatch =
        g_strdup(_("The runs have different clocks, so the range means something else in each."));
    warn(comparison, "%s", comparison->mismatch);
  }
  if (!comparison->label)
    compare_metrics(comparison, !range_differs);
  comparison->labels = tm_labels_compare(comparison->runs, !comparison->mismatch, !range_differs);
  tm_comparison_compare_methods(comparison);
  tm_comparison_conclude(comparison);
  return comparison;
}

void tm_comparison_name_sides(TmComparison *comparison)
{
  const TmRun *base = comparison->runs[TM_SIDE_BASE]->pdata[0];
  const TmRun *new = comparison->runs[TM_SIDE_NEW]->pdata[0];
  if (!tm_comparison_run(comparison, TM_N_SIDES) && !g_str_equal(base->name, new->name)) {
    comparison->names[TM_SIDE_BASE] = base->name;
    comparison->names[TM_SIDE_NEW] = new->name;
  }
}

void tm_comparison_free(TmComparison *comparison)
{
  for (int side = 0; side < TM_N_SIDES; side++)
    g_ptr_array_unref(comparison->runs[side]);
  g_array_unref(comparison->metrics);
  g_array_unref(comparison->labels);
  g_clear_pointer(&comparison->methods, g_array_unref);
  g_ptr_array_unref(comparison->warnings);
  g_string_free(comparison->text, TRUE);
  g_free(comparison->mismatch);
  g_free(comparison);
}

char *tm_metric_change_label(const TmMetricChange *row)
{
  if (!row->collector)
    return g_strdup(tm_metric_label(row->metric));
  /* Translators: a figure such as "Latency p99", then a method. */
  return g_strdup_printf(_("%s of %s"), tm_metric_label(row->metric), row->collector);
}
