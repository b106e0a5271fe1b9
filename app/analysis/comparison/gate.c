#include "analysis/comparison/gate.h"

#include "analysis/common.h"
#include "core/error.h"

#include <glib/gi18n.h>

/* So that a change of exactly the limit is not lost to rounding. */
#define DUST 1e-12

#define EVERY_LABEL "*"

static gboolean refuse_name(const char *name, gboolean has_label, GError **error)
{
  g_autofree char *choices =
      g_strjoinv(", ", (char **)(has_label ? TM_LABEL_FIGURE_IDS : TM_METRIC_IDS));
  if (has_label)
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE, _("A label has no metric “%s”; choose one of: %s"),
                name, choices);
  else if (tm_find_id(TM_LABEL_FIGURE_IDS, name) >= 0)
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
                _("This metric needs a label: write “%s@LABEL”, or “%s@*” for all labels"), name,
                name);
  else
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE, _("There is no metric “%s”; choose one of: %s"),
                name, choices);
  return FALSE;
}

gboolean tm_limit_parse(const char *text, const char *only_label, TmLimit *limit, GError **error)
{
  g_autoptr(GRegex) form = g_regex_new("^(\\w+)(?:@(.+))?:\\+?([0-9]+\\.?[0-9]*|\\.[0-9]+)%\\z",
                                       G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(form, text, 0, &match)) {
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
                _("A limit is written like “allocations:+5%%”, not “%s”"), text);
    return FALSE;
  }
  g_autofree char *name = g_match_info_fetch(match, 1);
  g_autofree char *written = g_match_info_fetch(match, 2);
  g_autofree char *percent = g_match_info_fetch(match, 3);
  const char *label = *written ? written : only_label;
  if (only_label && !g_str_equal(label, only_label) && !g_str_equal(label, EVERY_LABEL)) {
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE, _("Cannot check “%s” while comparing only %s"),
                text, only_label);
    return FALSE;
  }
  int id = tm_find_id(label ? TM_LABEL_FIGURE_IDS : TM_METRIC_IDS, name);
  if (id < 0)
    return refuse_name(name, label != NULL, error);
  *limit = (TmLimit){label ? 0 : id, label ? id : 0, g_strdup(label),
                     g_ascii_strtod(percent, NULL) / 100};
  return TRUE;
}

void tm_limit_clear(TmLimit *limit)
{
  g_free(limit->label);
}

static gboolean refuse_unavailable(const char *id, const TmRun *run, GError **error)
{
  g_set_error(error, TM_ERROR, TM_ERROR_UNAVAILABLE,
              _("Cannot check %s: it is unavailable in “%s”"), id, run->name);
  return FALSE;
}

static gboolean refuse_memory(TmMetric metric, const TmRun *run, GError **error)
{
  const char *reason = _("it has no heap snapshot");
  if (!run->memory.was_recorded)
    reason = _("it was recorded without --heap");
  else if (metric == TM_METRIC_GROWTH_PER_REQUEST)
    reason = _("it has no requests after warming up, or is too short to tell whether memory grows");
  g_set_error(error, TM_ERROR, TM_ERROR_UNAVAILABLE, _("Cannot check %s in “%s”: %s"),
              TM_METRIC_IDS[metric], run->name, reason);
  return FALSE;
}

static gboolean check_whole(const char *id, const TmRun *run, GError **error)
{
  if (run->flaw)
    g_set_error(error, TM_ERROR, TM_ERROR_UNAVAILABLE, _("Cannot check %s in “%s”: %s"), id,
                run->name, run->flaw);
  return !run->flaw;
}

static gboolean add_check(const TmComparison *comparison, TmCheck check, GArray *checks,
                          GError **error)
{
  if (check.change->outcome == TM_OUTCOME_INCOMPARABLE) {
    g_set_error(error, TM_ERROR, TM_ERROR_UNAVAILABLE, _("Cannot check %s: %s"), check.id,
                comparison->mismatch);
    return FALSE;
  }
  if (check.change->relative > check.growth + DUST)
    check.result = check.change->outcome == TM_OUTCOME_NOISE ? TM_CHECK_NOISE : TM_CHECK_FAILED;
  g_array_append_val(checks, check);
  return TRUE;
}

static gboolean can_check(const TmComparison *comparison, TmMetric metric, const char *collector,
                          GError **error)
{
  const char *id = TM_METRIC_IDS[metric];
  const TmRun *run;
  for (guint i = 0; (run = tm_comparison_run(comparison, i)); i++) {
    if (isnan(tm_run_value(run, metric, collector))) {
      if (metric == TM_METRIC_RETAINED_BYTES || metric == TM_METRIC_GROWTH_PER_REQUEST)
        return refuse_memory(metric, run, error);
      if (!collector && metric >= TM_METRIC_LATENCY_P50 && run->n_served > 0)
        return refuse_name(id, FALSE, error);
      if (!collector)
        return refuse_unavailable(id, run, error);
      g_set_error(error, TM_ERROR, TM_ERROR_UNAVAILABLE,
                  _("Cannot check %s: “%s” has no latencies for %s"), id, run->name, collector);
      return FALSE;
    }
    if (!check_whole(id, run, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean check_limit(const TmComparison *comparison, const TmLimit *limit, GArray *checks,
                            GError **error)
{
  guint n_before = checks->len;
  for (guint i = 0; i < comparison->metrics->len; i++) {
    const TmMetricChange *row = &g_array_index(comparison->metrics, TmMetricChange, i);
    if (row->metric != limit->metric)
      continue;
    TmCheck check = {TM_METRIC_IDS[row->metric], row->collector, NULL, &row->change, limit->growth};
    if (!can_check(comparison, row->metric, row->collector, error) ||
        !add_check(comparison, check, checks, error))
      return FALSE;
  }
  /* A latency, or a figure of the heap, has no row if neither side has it. */
  return checks->len > n_before || can_check(comparison, limit->metric, NULL, error);
}

static gboolean can_check_label(const TmComparison *comparison, TmLabelFigure figure,
                                const char *label, GError **error)
{
  g_autofree char *id = g_strconcat(TM_LABEL_FIGURE_IDS[figure], "@", label, NULL);
  const TmRun *run;
  for (guint i = 0; (run = tm_comparison_run(comparison, i)); i++) {
    const TmRunLabel *own = tm_run_find_label(run, label);
    if (!own) {
      g_set_error(error, TM_ERROR, TM_ERROR_UNAVAILABLE,
                  _("Cannot check %s: “%s” has no such requests"), id, run->name);
      return FALSE;
    }
    if (isnan(own->figures[figure].value))
      return refuse_unavailable(id, run, error);
    if (!check_whole(id, run, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean check_label_limit(const TmComparison *comparison, const TmLimit *limit,
                                  GArray *checks, GError **error)
{
  guint n_before = checks->len;
  gboolean is_for_all = g_str_equal(limit->label, EVERY_LABEL);
  for (guint i = 0; i < comparison->labels->len; i++) {
    const TmLabelChange *label = &g_array_index(comparison->labels, TmLabelChange, i);
    if (is_for_all ? label->counts[TM_SIDE_BASE].min == 0
                   : !g_str_equal(label->label, limit->label))
      continue;
    TmCheck check = {TM_LABEL_FIGURE_IDS[limit->figure], NULL, label->label,
                     &label->figures[limit->figure], limit->growth};
    if (!can_check_label(comparison, limit->figure, label->label, error) ||
        !add_check(comparison, check, checks, error))
      return FALSE;
  }
  return checks->len > n_before || can_check_label(comparison, limit->figure, limit->label, error);
}

GArray *tm_gate_check(const TmComparison *comparison, const GArray *limits, GError **error)
{
  g_autoptr(GArray) checks = g_array_new(FALSE, FALSE, sizeof(TmCheck));
  for (guint i = 0; i < limits->len; i++) {
    const TmLimit *limit = &g_array_index(limits, TmLimit, i);
    if (!(limit->label ? check_label_limit : check_limit)(comparison, limit, checks, error))
      return NULL;
  }
  return g_steal_pointer(&checks);
}

gboolean tm_gate_passed(const GArray *checks)
{
  for (guint i = 0; i < checks->len; i++)
    if (g_array_index(checks, TmCheck, i).result == TM_CHECK_FAILED)
      return FALSE;
  return TRUE;
}

void tm_gate_describe(const GArray *checks, TmSheet *sheet)
{
  if (checks->len == 0)
    return;
  const char *titles[] = {_("Metric"), _("Change"), _("Limit"), _("Result")};
  const char *results[] = {_("passed"), _("passed: over the limit, but within the noise"),
                           _("FAILED")};
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s",
               tm_gate_passed(checks) ? _("All limits are met") : _("A limit was exceeded"));
  TmBlock *table = tm_sheet_add_table(sheet, "lrrl", titles);
  for (guint i = 0; i < checks->len; i++) {
    const TmCheck *check = &g_array_index(checks, TmCheck, i);
    const char *subject = check->label ? check->label : check->collector;
    tm_table_take_text(table, g_strconcat(check->id,
                                          check->label ? "@"
                                          : subject    ? " "
                                                       : NULL,
                                          subject, NULL));
    tm_table_take_text(table, tm_change_format(check->change->relative));
    tm_table_take_text(table, tm_change_format(check->growth));
    tm_table_add_text(table, results[check->result]);
  }
}

void tm_gate_write_json(const GArray *checks, const char *key, TmJson *json)
{
  static const char *const results[] = {"passed", "noise", "failed"};
  tm_json_begin_array(json, key);
  for (guint i = 0; i < checks->len; i++) {
    const TmCheck *check = &g_array_index(checks, TmCheck, i);
    tm_json_begin_object(json, NULL);
    tm_json_string(json, "metric", check->id);
    tm_json_string(json, "collector", check->collector);
    tm_json_string(json, "label", check->label);
    tm_json_share(json, "change", check->change->relative);
    tm_json_share(json, "limit", check->growth);
    tm_json_string(json, "result", results[check->result]);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
}
