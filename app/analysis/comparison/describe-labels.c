#include "analysis/comparison/describe-labels.h"

#include "analysis/common.h"
#include "analysis/comparison/change-cells.h"

#include <glib/gi18n.h>

#define MAX_SHOWN 15

static const TmLabelChange *label_at(const TmComparison *comparison, guint index)
{
  return &g_array_index(comparison->labels, TmLabelChange, index);
}

static void explain_means(TmSheet *sheet)
{
  tm_sheet_add(sheet, TM_BLOCK_NOTE, "%s",
               _("Queries, allocations and running time are means per request, without the first "
                 "tenth of a label’s requests, which warm it up."));
}

/* A narrow cell wraps, but not between a figure and its unit. */
static char *format_unbroken(double value, TmUnit unit)
{
  g_autofree char *plain =
      unit == TM_UNIT_COUNT ? tm_format_mean_count(value) : tm_format_value(value, unit);
  GString *text = g_string_new(plain);
  if (!isnan(value))
    g_string_replace(text, " ", "\u00a0", 0);
  return g_string_free(text, FALSE);
}

/* "6 → 31", or one figure if both read the same. */
static char *format_pair(double base, double new, TmUnit unit)
{
  g_autofree char *from = format_unbroken(base, unit);
  g_autofree char *to = format_unbroken(new, unit);
  return g_str_equal(from, to) ? g_steal_pointer(&to) : g_strdup_printf("%s → %s", from, to);
}

static void add_figure(const TmComparison *comparison, TmBlock *table, const TmLabelChange *label,
                       TmLabelFigure figure)
{
  const TmChange *change = &label->figures[figure];
  g_autofree char *pair =
      format_pair(change->base.median, change->new.median, tm_label_figure_unit(figure));
  if (!tm_label_figure_is_notable(label, figure)) {
    tm_table_add_text(table, pair);
    return;
  }
  tm_table_take_text(
      table, g_strdup_printf("%s (%s)", pair, tm_comparison_word_outcome(comparison, change)));
  tm_comparison_mark_cell(comparison, table, change);
}

/* "Blocked +30 ms", for the state whose time per request changed most. */
static char *describe_shift(const TmLabelChange *label)
{
  TmThreadState most = TM_THREAD_UNKNOWN;
  double shift = 0;
  if (label->figures[TM_LABEL_RUNNING_TIME].outcome < TM_OUTCOME_SAME)
    return g_strdup(tm_outcome_label(label->figures[TM_LABEL_RUNNING_TIME].outcome));
  for (TmThreadState state = TM_THREAD_RUNNING; state < TM_N_THREAD_STATES; state++) {
    double rise =
        label->means[TM_SIDE_NEW].seconds[state] - label->means[TM_SIDE_BASE].seconds[state];
    if (fabs(rise) > fabs(shift))
      most = state, shift = rise;
  }
  g_autofree char *size = format_unbroken(fabs(shift), TM_UNIT_DURATION);
  return shift == 0
             ? g_strdup("")
             : g_strdup_printf("%s %s%s", tm_thread_state_title(most), shift > 0 ? "+" : "−", size);
}

static gboolean is_known(const TmLabelChange *label, TmLabelFigure figure)
{
  return !isnan(label->figures[figure].base.median) || !isnan(label->figures[figure].new.median);
}

static gboolean is_known_for_any(const GPtrArray *shown, TmLabelFigure figure)
{
  for (guint i = 0; i < MIN(shown->len, MAX_SHOWN); i++)
    if (is_known(shown->pdata[i], figure))
      return TRUE;
  return FALSE;
}

/* Of the costs, or else of the latencies. A column that no label has a figure for is left out. */
static void add_table(const TmComparison *comparison, const GPtrArray *shown, gboolean of_costs,
                      TmSheet *sheet)
{
  const char *names[TM_N_LABEL_FIGURES] = {_("Queries"),     _("Allocations"), _("Running Time"),
                                           _("Latency p50"), _("Latency p95"), _("Latency p99")};
  const char *titles[TM_N_LABEL_FIGURES] = {_("Label"), _("Requests")};
  guint n_titles = of_costs ? 2 : 1, n_figures = 0;
  TmLabelFigure figures[TM_N_LABEL_FIGURES];
  for (TmLabelFigure figure = 0; figure < TM_N_LABEL_FIGURES; figure++)
    if ((figure < TM_LABEL_LATENCY_P50) == of_costs && is_known_for_any(shown, figure)) {
      figures[n_figures++] = figure;
      titles[n_titles++] = names[figure];
    }
  gboolean has_shift = !of_costs && is_known_for_any(shown, TM_LABEL_RUNNING_TIME);
  if (has_shift)
    titles[n_titles++] = _("Largest Shift");
  if (n_titles == 1)
    return;
  static const char *const columns[] = {"lr", "lrr", "lrrr", "lrrrr"};
  TmBlock *table = tm_sheet_add_table(sheet, columns[n_titles - 2], titles);
  for (guint i = 0; i < MIN(shown->len, MAX_SHOWN); i++) {
    const TmLabelChange *label = shown->pdata[i];
    tm_table_add_text(table, label->label);
    if (of_costs)
      tm_table_take_text(table, format_pair(label->counts[TM_SIDE_BASE].median,
                                            label->counts[TM_SIDE_NEW].median, TM_UNIT_COUNT));
    for (guint f = 0; f < n_figures; f++)
      add_figure(comparison, table, label, figures[f]);
    if (has_shift)
      tm_table_take_text(table, describe_shift(label));
  }
}

static void add_tables(const TmComparison *comparison, const GPtrArray *shown, TmSheet *sheet)
{
  add_table(comparison, shown, TRUE, sheet);
  add_table(comparison, shown, FALSE, sheet);
  g_autoptr(TmWords) words = tm_words_new();
  if (shown->len > MAX_SHOWN)
    tm_sheet_add(sheet, TM_BLOCK_NOTE,
                 ngettext("%s more label is not shown.", "%s more labels are not shown.",
                          shown->len - MAX_SHOWN),
                 tm_words_count(words, shown->len - MAX_SHOWN));
  tm_sheet_add(sheet, TM_BLOCK_NOTE, "%s",
               _("A change is confirmed only where a word follows it. The largest shift is the "
                 "state whose time per request changed most."));
  explain_means(sheet);
}

static void list_one_sided(const TmComparison *comparison, TmSide side, TmSheet *sheet)
{
  g_autoptr(GString) list = g_string_new(NULL);
  g_autoptr(TmWords) words = tm_words_new();
  guint count = 0;
  for (guint i = 0; i < comparison->labels->len; i++) {
    const TmLabelChange *label = label_at(comparison, i);
    if (tm_label_is_on(label, side) && !tm_label_is_on_both_sides(label) && count++ < MAX_SHOWN)
      g_string_append_printf(list, "%s%s (%s)", list->len ? "; " : "", label->label,
                             tm_words_count(words, label->counts[side].max));
  }
  if (count > 0)
    /* Translators: "Base", "New" or a run's name, then a list of labels with their counts. */
    tm_sheet_add(sheet, TM_BLOCK_TEXT, _("Only in %s: %s."), comparison->names[side], list->str);
  if (count > MAX_SHOWN)
    tm_sheet_add(
        sheet, TM_BLOCK_NOTE,
        ngettext("%s more label is not shown.", "%s more labels are not shown.", count - MAX_SHOWN),
        tm_words_count(words, count - MAX_SHOWN));
}

void tm_labels_describe(const TmComparison *comparison, TmSheet *sheet)
{
  if (comparison->labels->len == 0)
    return;
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", _("Requests by Label"));
  g_autoptr(GPtrArray) shown = g_ptr_array_new();
  for (guint i = 0; i < comparison->labels->len; i++)
    if (tm_label_is_on_both_sides(label_at(comparison, i)))
      g_ptr_array_add(shown, (gpointer)label_at(comparison, i));
  if (shown->len > 0)
    add_tables(comparison, shown, sheet);
  for (TmSide side = 0; side < TM_N_SIDES; side++)
    list_one_sided(comparison, side, sheet);
}

static void add_states(const TmComparison *comparison, const TmLabelChange *label, TmSheet *sheet)
{
  const char *titles[] = {_("Time per Request"), comparison->names[TM_SIDE_BASE],
                          comparison->names[TM_SIDE_NEW]};
  TmBlock *table = NULL;
  for (gsize i = 0; i < TM_N_THREAD_STATES; i++) {
    double base = label->means[TM_SIDE_BASE].seconds[TM_STATE_ORDER[i]];
    double new = label->means[TM_SIDE_NEW].seconds[TM_STATE_ORDER[i]];
    if (isnan(base) && isnan(new))
      continue;
    table = table ? table : tm_sheet_add_table(sheet, "lrr", titles);
    tm_table_add_text(table, tm_thread_state_title(TM_STATE_ORDER[i]));
    tm_table_add_value(table, base, TM_UNIT_DURATION);
    tm_table_add_value(table, new, TM_UNIT_DURATION);
  }
}

void tm_label_describe_alone(const TmComparison *comparison, TmBlock *table, TmSheet *sheet)
{
  if (comparison->labels->len == 0)
    return;
  const TmLabelChange *label = label_at(comparison, 0);
  tm_table_take_text(table, g_strdup_printf(_("Requests of %s"), label->label));
  for (TmSide side = 0; side < TM_N_SIDES; side++)
    tm_table_take_text(table, tm_spread_format(&label->counts[side], TM_UNIT_COUNT));
  tm_table_add_text(table, "");
  tm_table_add_text(table, "");
  for (TmLabelFigure figure = 0; figure < TM_N_LABEL_FIGURES; figure++) {
    if (!is_known(label, figure))
      continue;
    tm_table_add_text(table, tm_label_figure_title(figure));
    tm_comparison_add_change(comparison, table, &label->figures[figure],
                             tm_label_figure_unit(figure));
  }
  explain_means(sheet);
  add_states(comparison, label, sheet);
}

static void write_label(const TmLabelChange *label, TmJson *json)
{
  static const char *const sides[TM_N_SIDES] = {"base", "new"};
  tm_json_string(json, "label", label->label);
  tm_json_string(json, "kind", TM_REQUEST_KIND_IDS[label->kind]);
  tm_json_string(json, "only_in",
                 tm_label_is_on_both_sides(label) ? NULL
                                                  : sides[tm_label_is_on(label, TM_SIDE_NEW)]);
  tm_json_begin_object(json, "count");
  for (TmSide side = 0; side < TM_N_SIDES; side++)
    tm_spread_write_json(&label->counts[side], TM_UNIT_COUNT, sides[side], json);
  tm_json_end_object(json);
  for (TmLabelFigure figure = 0; figure < TM_N_LABEL_FIGURES; figure++) {
    tm_json_begin_object(json, TM_LABEL_FIGURE_IDS[figure]);
    tm_change_write_json(&label->figures[figure], tm_label_figure_unit(figure), json);
    tm_json_end_object(json);
  }
  tm_json_begin_object(json, "shares");
  for (TmSide side = 0; side < TM_N_SIDES; side++)
    tm_json_shares(json, sides[side], &label->means[side]);
  tm_json_end_object(json);
}

void tm_labels_write_json(const TmComparison *comparison, const char *key, TmJson *json)
{
  tm_json_begin_array(json, key);
  for (guint i = 0; i < comparison->labels->len; i++) {
    tm_json_begin_object(json, NULL);
    write_label(label_at(comparison, i), json);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
}
