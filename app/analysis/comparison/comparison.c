#include "analysis/comparison/comparison.h"

#include "analysis/common.h"
#include "settings/settings-edit.h"

#include <glib/gi18n.h>
#include <signal.h>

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
    if (first->exit_status < 0)
      first = run;
    if (run->exit_status == first->exit_status || run->exit_status < 0)
      continue;
    warn(comparison, _("“%s” ended with status %d, but “%s” with status %d."), first->name,
         first->exit_status, run->name, run->exit_status);
    comparison->ended_differently |= has_failed(first) || has_failed(run);
  }
}

gboolean tm_comparison_is_exact(const TmComparison *comparison, TmMetric metric)
{
  return tm_metric_unit(metric) == TM_UNIT_COUNT && !comparison->is_cut_by_range;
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
  TmMetricChange row = {
      metric, collector,
      tm_change_of(tm_spread_of_metric(comparison->runs[TM_SIDE_BASE], metric, collector),
                   tm_spread_of_metric(comparison->runs[TM_SIDE_NEW], metric, collector),
                   tm_comparison_is_exact(comparison, metric))};
  if (row.change.outcome != TM_OUTCOME_UNAVAILABLE && comparison->mismatch &&
      !(is_count && counts_compare)) {
    row.change.outcome = TM_OUTCOME_INCOMPARABLE;
    row.change.relative = NAN;
  }
  g_array_append_val(comparison->metrics, row);
}

static void compare_metrics(TmComparison *comparison, gboolean counts_compare)
{
  for (TmMetric metric = 0; metric < TM_METRIC_LATENCY_P50; metric++)
    compare_metric(comparison, metric, NULL, counts_compare);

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

static TmSpread spread_of_method(const GPtrArray *runs, const char *name, TmMethodFigure figure)
{
  g_autofree double *values = g_new(double, runs->len);
  for (guint i = 0; i < runs->len; i++)
    values[i] = tm_run_method_value(runs->pdata[i], name, figure);
  return tm_spread_of(values, runs->len);
}

/* That of the side's least certain run. Where a file does not say what a sample weighs, it is still
 * at least one in a count, and in a time is taken to be as in a recording. */
static double error_of_method(const GPtrArray *runs, const char *name, TmMethodFigure figure)
{
  double error = 0;
  for (guint i = 0; i < runs->len; i++) {
    const TmRun *run = runs->pdata[i];
    gboolean timed = figure == TM_METHOD_FIGURE_SELF && run->weight_unit == TM_WEIGHT_SECONDS;
    double size =
        isnan(run->sample_sizes[figure]) ? (timed ? 0.001 : 1) : run->sample_sizes[figure];
    error = fmax(error, tm_run_method_error(run, name, figure, size));
  }
  return error;
}

gboolean tm_comparison_knows_error(const TmComparison *comparison, TmMethodFigure figure)
{
  const TmRun *run;
  for (guint i = 0; (run = tm_comparison_run(comparison, i)); i++)
    if (isnan(run->sample_sizes[figure]))
      return FALSE;
  return TRUE;
}

static TmChange compare_method(const TmComparison *comparison, const char *name,
                               TmMethodFigure figure, guint n_methods)
{
  const GPtrArray *base = comparison->runs[TM_SIDE_BASE], *new = comparison->runs[TM_SIDE_NEW];
  TmChange change =
      tm_change_of(spread_of_method(base, name, figure), spread_of_method(new, name, figure),
                   figure == TM_METHOD_FIGURE_CALLS);
  tm_change_allow_for_sampling(&change, error_of_method(base, name, figure),
                               error_of_method(new, name, figure), n_methods);
  if (!tm_comparison_knows_error(comparison, figure))
    change.error = NAN;
  return change;
}

static gint compare_method_changes(gconstpointer a, gconstpointer b)
{
  const TmMethodChange *left = a;
  const TmMethodChange *right = b;
  const TmChange *one = &left->figures[TM_METHOD_FIGURE_SELF];
  const TmChange *other = &right->figures[TM_METHOD_FIGURE_SELF];
  int order = tm_compare_falling(fabs(one->new.median - one->base.median),
                                 fabs(other->new.median - other->base.median));
  return order ? order : strcmp(left->name, right->name);
}

static gboolean profiles_are_alike(const TmComparison *comparison)
{
  const TmRun *first = tm_comparison_run(comparison, 0);
  const TmRun *run;
  for (guint i = 0; (run = tm_comparison_run(comparison, i)); i++)
    if (!run->methods || run->profile != first->profile || run->weight_unit != first->weight_unit)
      return FALSE;
  return !comparison->mismatch;
}

static void compare_methods(TmComparison *comparison)
{
  comparison->methods = g_array_new(FALSE, FALSE, sizeof(TmMethodChange));
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  const TmRun *run;
  for (guint i = 0; (run = tm_comparison_run(comparison, i)); i++) {
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, run->methods);
    for (gpointer name; g_hash_table_iter_next(&iterator, &name, NULL);) {
      TmMethodChange row = {name};
      if (g_hash_table_add(seen, name))
        g_array_append_val(comparison->methods, row);
    }
  }
  for (guint i = 0; i < comparison->methods->len; i++) {
    TmMethodChange *row = &g_array_index(comparison->methods, TmMethodChange, i);
    for (TmMethodFigure figure = 0; figure < TM_N_METHOD_FIGURES; figure++)
      row->figures[figure] =
          compare_method(comparison, row->name, figure, comparison->methods->len);
  }
  g_array_sort(comparison->methods, compare_method_changes);
}

TmComparison *tm_comparison_new(GPtrArray *base, GPtrArray *new, const TmScope *scope)
{
  TmComparison *comparison = g_new(TmComparison, 1);
  *comparison = (TmComparison){.runs = {g_ptr_array_ref(base), g_ptr_array_ref(new)},
                               .metrics = g_array_new(FALSE, FALSE, sizeof(TmMetricChange)),
                               .warnings = g_ptr_array_new_with_free_func(g_free),
                               .names = {_("Base"), _("New")},
                               .text = g_string_new(NULL)};
  check_set_ups(comparison);
  check_collection(comparison);
  check_runs(comparison);
  gboolean range_differs = tm_scope_has_range(scope) && clocks_differ(comparison);
  if (range_differs) {
    g_free(comparison->mismatch);
    comparison->mismatch =
        g_strdup(_("The runs have different clocks, so the range means something else in each."));
    warn(comparison, "%s", comparison->mismatch);
  }
  compare_metrics(comparison, !range_differs);
  if (profiles_are_alike(comparison))
    compare_methods(comparison);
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
