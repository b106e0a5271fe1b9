#include "analysis/common.h"
#include "analysis/comparison/change-cells.h"
#include "analysis/comparison/describe-labels.h"
#include "analysis/comparison/set-up.h"
#include "analysis/profile/state-choice.h"
#include "analysis/profile/wording.h"

#include <glib/gi18n.h>

#define MAX_SHOWN 15

static char *title_side(const TmComparison *comparison, TmSide side)
{
  guint count = comparison->runs[side]->len;
  g_autofree char *shown = tm_format_value(count, TM_UNIT_COUNT);
  if (comparison->names[side] == ((const TmRun *)comparison->runs[side]->pdata[0])->name)
    return g_strdup(comparison->names[side]);
  /* Translators: "Base" or "New", then a count. */
  return g_strdup_printf(ngettext("%s, %s Run", "%s, %s Runs", count), comparison->names[side],
                         shown);
}

void tm_comparison_describe_metrics(const TmComparison *comparison, TmSheet *sheet)
{
  g_autofree char *base = title_side(comparison, TM_SIDE_BASE);
  g_autofree char *new = title_side(comparison, TM_SIDE_NEW);
  const char *titles[] = {_("Metric"), base, new, _("Change"), _("Outcome")};
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", comparison->title);
  if (comparison->text->len > 0)
    tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s", comparison->text->str);
  for (guint i = 0; i < comparison->warnings->len; i++)
    tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s", (const char *)comparison->warnings->pdata[i]);
  tm_set_up_describe_differences(comparison->runs[TM_SIDE_BASE], comparison->runs[TM_SIDE_NEW],
                                 comparison->names, sheet);

  if (!comparison->label)
    tm_labels_describe(comparison, sheet);
  if (!comparison->label && comparison->labels->len > 0)
    tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", _("Whole Runs"));
  TmBlock *table = tm_sheet_add_table(sheet, "lrrrl", titles);
  for (guint i = 0; i < comparison->metrics->len; i++) {
    const TmMetricChange *row = &g_array_index(comparison->metrics, TmMetricChange, i);
    if (isnan(row->change.base.median) && isnan(row->change.new.median))
      continue;
    tm_table_take_text(table, tm_metric_change_label(row));
    tm_comparison_add_change(comparison, table, &row->change, tm_metric_unit(row->metric));
  }
  if (comparison->label)
    tm_label_describe_alone(comparison, table, sheet);
  if (tm_comparison_run(comparison, TM_N_SIDES))
    tm_sheet_add(sheet, TM_BLOCK_NOTE, "%s",
                 _("Figures are medians, with the least and greatest run in brackets. A change "
                   "within that spread is noise."));
}

/* Of the GCs if `collector` is NULL. */
static void add_histogram(const TmComparison *comparison, const char *title, const char *collector,
                          TmSheet *sheet)
{
  TmHistogramChart chart = {title,
                            TM_N_SIDES,
                            {comparison->names[TM_SIDE_BASE], comparison->names[TM_SIDE_NEW]},
                            .of_runs = TRUE};
  for (int side = 0; side < TM_N_SIDES; side++) {
    const GPtrArray *runs = comparison->runs[side];
    for (guint i = 0; i < runs->len; i++) {
      const TmRun *run = runs->pdata[i];
      const TmHistogram *own =
          collector ? &tm_run_find_latency(run, collector)->histogram : &run->histogram;
      for (guint bin = 0; bin < TM_HISTOGRAM_N_BINS; bin++)
        chart.series[side].counts[bin] += own->counts[bin] / runs->len;
    }
  }
  tm_sheet_add_histogram(sheet, &chart);
}

void tm_comparison_describe_histograms(const TmComparison *comparison, TmSheet *sheet)
{
  for (guint i = 0; i < comparison->metrics->len; i++) {
    const TmMetricChange *row = &g_array_index(comparison->metrics, TmMetricChange, i);
    if (row->change.outcome < TM_OUTCOME_SAME)
      continue;
    if (row->metric == TM_METRIC_GC_TIME && row->change.base.max + row->change.new.max > 0) {
      tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", _("GCs per Run"));
      add_histogram(comparison, _("Time per GC"), NULL, sheet);
    } else if (row->metric == TM_METRIC_LATENCY_P99) {
      tm_sheet_add(sheet, TM_BLOCK_HEADING, _("Requests to %s per Run"), row->collector);
      add_histogram(comparison, _("Latency"), row->collector, sheet);
    }
  }
}

static TmUnit unit_of(const TmComparison *comparison, TmMethodFigure figure)
{
  TmUnit of_self = tm_weight_display_unit(tm_comparison_run(comparison, 0)->weight_unit);
  return figure == TM_METHOD_FIGURE_SELF ? of_self : TM_UNIT_COUNT;
}

static double size_of_change(const TmMethodChange *method, TmMethodFigure figure)
{
  return fabs(method->figures[figure].new.median - method->figures[figure].base.median);
}

static gint compare_by_figure(gconstpointer a, gconstpointer b, gpointer data)
{
  const TmMethodChange *left = *(TmMethodChange *const *)a, *right = *(TmMethodChange *const *)b;
  TmMethodFigure figure = GPOINTER_TO_UINT(data);
  int order = tm_change_is_within_error(&left->figures[figure]) -
              tm_change_is_within_error(&right->figures[figure]);
  return order ? order
               : tm_compare_falling(size_of_change(left, figure), size_of_change(right, figure));
}

/* The methods in which the figure changed, most first; those within their error last. */
static GPtrArray *rank_methods(const TmComparison *comparison, TmMethodFigure figure)
{
  GPtrArray *changed = g_ptr_array_new();
  for (guint i = 0; i < comparison->methods->len; i++) {
    TmMethodChange *method = &g_array_index(comparison->methods, TmMethodChange, i);
    if (size_of_change(method, figure) > 0)
      g_ptr_array_add(changed, method);
  }
  g_ptr_array_sort_with_data(changed, compare_by_figure, GUINT_TO_POINTER(figure));
  return changed;
}

static void add_method_table(const TmComparison *comparison, const GPtrArray *changed,
                             TmMethodFigure figure, gboolean sampled, TmSheet *sheet)
{
  TmUnit unit = unit_of(comparison, figure);
  const char *titles[] = {_("Method"),
                          comparison->names[TM_SIDE_BASE],
                          comparison->names[TM_SIDE_NEW],
                          _("Change"),
                          _("Outcome"),
                          _("Sampling Error")};
  TmBlock *table = tm_sheet_add_table(sheet, sampled ? "lrrrlr" : "lrrrl", titles);
  for (guint i = 0; i < MIN(changed->len, MAX_SHOWN); i++) {
    const TmMethodChange *method = changed->pdata[i];
    tm_table_add_text(table, method->name);
    tm_comparison_add_change(comparison, table, &method->figures[figure], unit);
    g_autofree char *error = tm_format_value(method->figures[figure].error, unit);
    if (sampled)
      tm_table_take_text(table, g_strconcat("±", error, NULL));
  }
}

static void describe_figure(const TmComparison *comparison, TmMethodFigure figure,
                            const char *heading, TmSheet *sheet)
{
  g_autoptr(GPtrArray) changed = rank_methods(comparison, figure);
  if (!tm_comparison_run(comparison, 0)->has_figure[figure])
    return;
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", heading);
  if (changed->len == 0) {
    tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s", _("No method changed."));
    return;
  }
  const TmMethodChange *first = changed->pdata[0];
  if (tm_change_is_within_error(&first->figures[figure]))
    tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s",
                 _("No method changed by more than its sampling error."));
  gboolean known = tm_comparison_knows_error(comparison, figure);
  gboolean sampled = known && tm_comparison_run(comparison, 0)->sample_sizes[figure] > 0;
  add_method_table(comparison, changed, figure, sampled, sheet);
  g_autoptr(TmWords) words = tm_words_new();
  if (changed->len > MAX_SHOWN)
    tm_sheet_add(sheet, TM_BLOCK_NOTE,
                 ngettext("%s more method changed less.", "%s more methods changed less.",
                          changed->len - MAX_SHOWN),
                 tm_words_count(words, changed->len - MAX_SHOWN));
  if (sampled)
    tm_sheet_add(sheet, TM_BLOCK_NOTE, "%s",
                 _("The sampling error is the largest change that sampling alone could make among "
                   "this many methods. Longer runs, or more of them, resolve smaller changes."));
  if (!known)
    tm_sheet_add(sheet, TM_BLOCK_NOTE, "%s",
                 _("The sampling error is unavailable for these files, so a change may be chance "
                   "even where the runs agree."));
}

void tm_comparison_describe_methods(const TmComparison *comparison, TmSheet *sheet)
{
  if (!comparison->methods) {
    tm_sheet_add(sheet, TM_BLOCK_NOTE, "%s", tm_comparison_explain_no_methods(comparison));
    return;
  }
  TmUnit unit = unit_of(comparison, TM_METHOD_FIGURE_SELF);
  describe_figure(comparison, TM_METHOD_FIGURE_CALLS, _("Methods by Change in Calls"), sheet);
  describe_figure(comparison, TM_METHOD_FIGURE_ALLOCATIONS, _("Methods by Change in Allocations"),
                  sheet);
  describe_figure(comparison, TM_METHOD_FIGURE_SELF,
                  unit == TM_UNIT_DURATION ? _("Methods by Change in Self Time")
                  : unit == TM_UNIT_BYTES  ? _("Methods by Change in Self Bytes")
                                           : _("Methods by Change in Self Samples"),
                  sheet);
  g_autofree char *narrowing = tm_comparison_explain_method_figures(comparison);
  if (*narrowing)
    tm_sheet_add(sheet, TM_BLOCK_NOTE, "%s", narrowing);
}

static void write_methods(const TmComparison *comparison, TmJson *json)
{
  static const char *const keys[TM_N_METHOD_FIGURES] = {"self", "calls", "allocations"};
  if (!comparison->methods) {
    tm_json_string(json, "methods", NULL);
    return;
  }
  tm_json_begin_array(json, "methods");
  for (guint i = 0; i < comparison->methods->len; i++) {
    const TmMethodChange *method = &g_array_index(comparison->methods, TmMethodChange, i);
    tm_json_begin_object(json, NULL);
    tm_json_string(json, "name", method->name);
    for (TmMethodFigure figure = 0; figure < TM_N_METHOD_FIGURES; figure++) {
      tm_json_begin_object(json, keys[figure]);
      tm_change_write_json(&method->figures[figure], unit_of(comparison, figure), json);
      tm_json_end_object(json);
    }
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
}

void tm_comparison_write_json(const TmComparison *comparison, TmJson *json)
{
  tm_json_begin_object(json, "verdict");
  tm_json_string(json, "answer", comparison->answer);
  tm_json_string(json, "title", comparison->title);
  tm_json_string(json, "text", comparison->text->str);
  tm_json_end_object(json);
  for (int side = 0; side < TM_N_SIDES; side++) {
    tm_json_begin_array(json, side == TM_SIDE_BASE ? "base" : "new");
    for (guint i = 0; i < comparison->runs[side]->len; i++)
      tm_json_string(json, NULL, ((const TmRun *)comparison->runs[side]->pdata[i])->name);
    tm_json_end_array(json);
  }
  tm_json_begin_array(json, "metrics");
  for (guint i = 0; i < comparison->metrics->len; i++) {
    const TmMetricChange *row = &g_array_index(comparison->metrics, TmMetricChange, i);
    tm_json_begin_object(json, NULL);
    tm_json_string(json, "metric", TM_METRIC_IDS[row->metric]);
    tm_json_string(json, "collector", row->collector);
    tm_change_write_json(&row->change, tm_metric_unit(row->metric), json);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
  write_methods(comparison, json);
  tm_set_up_write_differences(comparison->runs[TM_SIDE_BASE], comparison->runs[TM_SIDE_NEW],
                              "differences", json);
  tm_json_string(json, "request", comparison->label);
  tm_json_string(json, "state", TM_STATE_CHOICE_IDS[tm_comparison_run(comparison, 0)->state]);
  tm_labels_write_json(comparison, "labels", json);
  tm_json_strings(json, "warnings", comparison->warnings);
}
