#include "analysis/latency/describe.h"

#include "analysis/common.h"

#include <glib/gi18n.h>

char *tm_request_groups_sum_up(const TmRequestGroups *groups)
{
  const TmRequestMean *mean = &groups->outermost;
  if (mean->count == 0 || isnan(mean->seconds[TM_THREAD_RUNNING]))
    return NULL;
  g_autoptr(TmWords) words = tm_words_new();
  return g_strdup_printf(
      _("In all, requests took %s of wall time and %s of CPU time outside GC: %s."),
      tm_words_time(words, mean->latency * mean->count),
      tm_words_time(words, mean->seconds[TM_THREAD_RUNNING] * mean->count),
      tm_words_take(words, tm_word_shares(mean->seconds)));
}

/* A column that would say "unavailable" in every row is left out. */
static const char *choose_columns(const TmRequestGroups *groups, gboolean *has_queries)
{
  *has_queries = FALSE;
  for (guint i = 0; i < groups->groups->len; i++)
    *has_queries |= tm_request_group_at(groups, i)->all.queries > 0;
  return *has_queries ? "lrrrrrrrrl" : "lrrrrrrrl";
}

void tm_request_groups_describe(const TmRequestGroups *groups, TmSheet *sheet)
{
  gboolean has_queries;
  const char *columns = choose_columns(groups, &has_queries);
  const char *titles[] = {_("Request"),
                          _("Count"),
                          _("Total"),
                          "p50",
                          "p95",
                          "p99",
                          _("Max"),
                          _("Allocations"),
                          has_queries ? _("Queries") : _("Cause"),
                          _("Cause")};
  TmBlock *table = tm_sheet_add_table(sheet, columns, titles);
  for (guint i = 0; i < groups->groups->len; i++) {
    const TmRequestGroup *group = tm_request_group_at(groups, i);
    const TmDistribution *latency = &group->latency;
    const double times[] = {latency->total, latency->p50, latency->p95, latency->p99, latency->max};
    if (tm_request_groups_find(groups, TM_N_REQUEST_KINDS, group->name) == group)
      tm_table_add_text(table, group->name);
    else
      tm_table_take_text(
          table, g_strdup_printf("%s (%s)", group->name, tm_request_kind_title(group->kind)));
    tm_table_add_value(table, tm_request_group_count(group), TM_UNIT_COUNT);
    for (gsize t = 0; t < G_N_ELEMENTS(times); t++)
      tm_table_add_value(table, times[t], TM_UNIT_DURATION);
    tm_table_add_value(table, round(group->all.allocations), TM_UNIT_COUNT);
    if (has_queries)
      tm_table_take_text(table, tm_format_mean_count(group->all.queries));
    tm_table_add_text(table, tm_thread_state_title(group->cause));
  }
}

void tm_request_group_write_json(const TmRequestGroup *group, TmJson *json)
{
  tm_json_string(json, "label", group->name);
  tm_json_string(json, "kind", TM_REQUEST_KIND_IDS[group->kind]);
  tm_json_number(json, "count", tm_request_group_count(group));
  tm_json_times(json, "latency_ms", &group->latency);
  tm_json_shares(json, "shares", &group->all);
  tm_json_shares(json, "slowest_shares", &group->slowest);
  tm_json_string(json, "cause",
                 group->cause == TM_THREAD_UNKNOWN ? NULL : TM_THREAD_STATE_IDS[group->cause]);
  tm_json_shares(json, "median_shares", &group->median);
  tm_json_boolean(json, "has_tail", group->has_tail);
  tm_json_integer(json, "slowest_count", group->slowest.count);
  tm_json_integer(json, "warm_up_count", group->warm_up.count);
  tm_json_share(json, "allocations", group->all.allocations);
  tm_json_share(json, "queries", group->all.queries);
  tm_json_milliseconds(json, "query_time_ms", group->all.query_time);
}
