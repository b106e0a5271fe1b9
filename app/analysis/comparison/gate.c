#include "analysis/comparison/gate.h"

#include "analysis/common.h"
#include "core/error.h"

#include <glib/gi18n.h>

/* So that a change of exactly the limit is not lost to rounding. */
#define DUST 1e-12

gboolean tm_limit_parse(const char *text, TmLimit *limit, GError **error)
{
  g_autoptr(GRegex) form =
      g_regex_new("^(\\w+):\\+?([0-9]+\\.?[0-9]*|\\.[0-9]+)%\\z", G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(form, text, 0, &match)) {
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
                _("A limit is written like “allocations:+5%%”, not “%s”"), text);
    return FALSE;
  }
  g_autofree char *name = g_match_info_fetch(match, 1);
  g_autofree char *percent = g_match_info_fetch(match, 2);
  int metric = tm_find_id(TM_METRIC_IDS, name);
  if (metric < 0) {
    g_autofree char *choices = g_strjoinv(", ", (char **)TM_METRIC_IDS);
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE, _("There is no metric “%s”; choose one of: %s"),
                name, choices);
    return FALSE;
  }
  *limit = (TmLimit){metric, g_ascii_strtod(percent, NULL) / 100};
  return TRUE;
}

static gboolean can_check(const TmComparison *comparison, TmMetric metric, const char *collector,
                          GError **error)
{
  const char *id = TM_METRIC_IDS[metric];
  const TmRun *run;
  for (guint i = 0; (run = tm_comparison_run(comparison, i)); i++) {
    if (isnan(tm_run_value(run, metric, collector))) {
      if (collector)
        g_set_error(error, TM_ERROR, TM_ERROR_UNAVAILABLE,
                    _("Cannot check %s: “%s” has no latencies for %s"), id, run->name, collector);
      else
        g_set_error(error, TM_ERROR, TM_ERROR_UNAVAILABLE,
                    _("Cannot check %s: it is unavailable in “%s”"), id, run->name);
      return FALSE;
    }
    if (run->flaw) {
      g_set_error(error, TM_ERROR, TM_ERROR_UNAVAILABLE, _("Cannot check %s in “%s”: %s"), id,
                  run->name, run->flaw);
      return FALSE;
    }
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
    if (!can_check(comparison, row->metric, row->collector, error))
      return FALSE;
    if (row->change.outcome == TM_OUTCOME_INCOMPARABLE) {
      g_set_error(error, TM_ERROR, TM_ERROR_UNAVAILABLE, _("Cannot check %s: %s"),
                  TM_METRIC_IDS[row->metric], comparison->mismatch);
      return FALSE;
    }
    TmCheck check = {row, limit->growth, TM_CHECK_PASSED};
    if (row->change.relative > limit->growth + DUST)
      check.result = row->change.outcome == TM_OUTCOME_NOISE ? TM_CHECK_NOISE : TM_CHECK_FAILED;
    g_array_append_val(checks, check);
  }
  /* With no collector on either side, a latency has no row. */
  return checks->len > n_before || can_check(comparison, limit->metric, NULL, error);
}

GArray *tm_gate_check(const TmComparison *comparison, const GArray *limits, GError **error)
{
  g_autoptr(GArray) checks = g_array_new(FALSE, FALSE, sizeof(TmCheck));
  for (guint i = 0; i < limits->len; i++)
    if (!check_limit(comparison, &g_array_index(limits, TmLimit, i), checks, error))
      return NULL;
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
    const char *collector = check->row->collector;
    tm_table_take_text(table, g_strconcat(TM_METRIC_IDS[check->row->metric], collector ? " " : NULL,
                                          collector, NULL));
    tm_table_take_text(table, tm_change_format(check->row->change.relative));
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
    tm_json_string(json, "metric", TM_METRIC_IDS[check->row->metric]);
    tm_json_string(json, "collector", check->row->collector);
    tm_json_share(json, "change", check->row->change.relative);
    tm_json_share(json, "limit", check->growth);
    tm_json_string(json, "result", results[check->result]);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
}
