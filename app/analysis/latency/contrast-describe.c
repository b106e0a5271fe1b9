#include "analysis/common.h"
#include "analysis/latency/describe.h"
#include "analysis/latency/holders.h"
#include "analysis/latency/own-lines.h"
#include "analysis/latency/wording.h"
#include "analysis/profile/unlabelled-time.h"

#include <glib/gi18n.h>

#define QUERY_WIDTH 70
#define NOTABLE_SHARE 0.1
#define MAX_HOLDERS 5
#define MIN_HOLDER_SHARE 0.01

static void add_times(TmBlock *table, double slowest, double median)
{
  tm_table_add_value(table, slowest, TM_UNIT_DURATION);
  tm_table_add_value(table, median, TM_UNIT_DURATION);
}

static void add_counts(TmBlock *table, const char *title, double slowest, double median)
{
  if (!(slowest > 0 || median > 0))
    return;
  tm_table_add_text(table, title);
  tm_table_take_text(table, tm_format_mean_count(slowest));
  tm_table_take_text(table, tm_format_mean_count(median));
}

static void describe_states(const TmRequestGroup *group, TmSheet *sheet)
{
  const TmRequestMean *slowest = &group->slowest, *median = &group->median;
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", _("By State"));
  const char *titles[] = {_("Per request"), _("Slowest"), _("Median")};
  TmBlock *table = tm_sheet_add_table(sheet, "lrr", titles);
  tm_table_add_text(table, _("Latency"));
  add_times(table, slowest->latency, median->latency);
  for (guint i = 0; i < TM_N_THREAD_STATES; i++) {
    TmThreadState state = TM_STATE_ORDER[i];
    if (isnan(slowest->seconds[state]))
      continue;
    tm_table_add_text(table, tm_thread_state_title(state));
    if (state == group->cause)
      tm_table_mark_cell(table, TM_TONE_WORSE);
    add_times(table, slowest->seconds[state], median->seconds[state]);
  }
  add_counts(table, _("Allocations"), slowest->allocations, median->allocations);
  add_counts(table, _("Queries"), slowest->queries, median->queries);
  if (slowest->queries > 0 || median->queries > 0) {
    tm_table_add_text(table, _("Time in queries"));
    add_times(table, slowest->query_time, median->query_time);
  }
}

static void describe_places(const TmContrast *contrast, TmSheet *sheet)
{
  const TmSession *session = contrast->groups->session;
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", _("By Line"));
  g_autofree char *unlabelled = tm_describe_unlabelled_share(contrast->unlabelled, TRUE);
  if (unlabelled)
    tm_sheet_add(sheet, TM_BLOCK_NOTE, "%s", unlabelled);
  if (contrast->places->len == 0) {
    tm_sheet_add(sheet, TM_BLOCK_NOTE, "%s",
                 contrast->fibers && session->profile == TM_PROFILE_SAMPLED
                     ? _("No line stands out. A suspended fiber has no samples.")
                 : contrast->has_samples ? _("No line stands out beyond the sampling error.")
                 : session->profile == TM_PROFILE_SAMPLED
                     ? _("No sample is known to lie in these requests.")
                     : _("Record in sample mode to see the lines."));
    return;
  }
  const char *titles[] = {_("Slowest"), _("Median"), _("Error"), _("State"), _("Line")};
  TmBlock *table = tm_sheet_add_table(sheet, "rrrlw", titles);
  for (guint i = 0; i < contrast->places->len; i++) {
    const TmPlace *place = &g_array_index(contrast->places, TmPlace, i);
    g_autofree char *line = tm_name_line(session, place->location);
    g_autofree char *callee = tm_name_callee(session, place);
    g_autofree char *error = tm_format_value(place->error, TM_UNIT_DURATION);
    add_times(table, place->slowest, place->median);
    tm_table_take_text(table, g_strconcat("±", error, NULL));
    tm_table_add_text(table, tm_thread_state_title(place->state));
    tm_table_take_text(table, g_strjoin(" → ", line, callee, NULL));
    tm_table_link_location(table, place->location);
  }
  if (tm_request_share(&contrast->group->slowest, TM_THREAD_DESCHEDULED) >= NOTABLE_SHARE)
    tm_sheet_add(sheet, TM_BLOCK_NOTE, "%s",
                 _("A line’s running time includes the time that it was descheduled."));
}

static void add_query_cost(TmBlock *table, double seconds, double count)
{
  g_autofree char *time = tm_format_value(seconds, TM_UNIT_DURATION);
  g_autofree char *times = tm_format_mean_count(count);
  tm_table_take_text(table, g_strdup_printf("%s (%s×)", time, times));
}

static void describe_queries(const TmContrast *contrast, TmSheet *sheet)
{
  const TmSession *session = contrast->groups->session;
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", _("By Query"));
  const char *titles[] = {_("Slowest"), _("Median"), _("Query"), _("Line")};
  TmBlock *table = tm_sheet_add_table(sheet, "rrww", titles);
  for (guint i = 0; i < contrast->queries->len; i++) {
    const TmQueryCost *query = &g_array_index(contrast->queries, TmQueryCost, i);
    add_query_cost(table, query->slowest, query->slowest_count);
    add_query_cost(table, query->median, query->median_count);
    tm_table_take_text(table, tm_shorten_query(session, query->label, QUERY_WIDTH));
    tm_table_take_text(table, query->location == TM_NONE ? g_strdup("")
                                                         : tm_name_line(session, query->location));
    tm_table_link_location(table, query->location);
  }
}

static const TmGvlHolder *holder_at(const TmGvlHolders *holders, guint index)
{
  return tm_gvl_holder(holders, tm_holders_telling_list(holders), index);
}

static guint count_holders(const TmGvlHolders *holders)
{
  guint most =
      holders ? MIN(holders->lists[tm_holders_telling_list(holders)]->len, MAX_HOLDERS) : 0;
  guint count = 0;
  while (count < most && holder_at(holders, count)->seconds >= MIN_HOLDER_SHARE * holders->waited)
    count++;
  return count;
}

static guint32 find_line(const TmSession *session, const TmGvlHolder *holder)
{
  if (holder->method == TM_NONE)
    return TM_NONE;
  for (guint32 i = 0; i < session->locations->len; i++)
    if (tm_session_location(session, i)->method == holder->method &&
        tm_session_location(session, i)->line == holder->line)
      return i;
  return tm_session_method(session, holder->method)->location;
}

static void describe_holders(const TmSession *session, const TmGvlHolders *holders,
                             const char *heading, TmSheet *sheet)
{
  if (count_holders(holders) == 0)
    return;
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", heading);
  const char *titles[] = {_("Share of the wait"), _("Code")};
  TmBlock *table = tm_sheet_add_table(sheet, "rw", titles);
  for (guint i = 0; i < count_holders(holders); i++) {
    const TmGvlHolder *holder = holder_at(holders, i);
    tm_table_add_value(table, holder->seconds / holders->waited, TM_UNIT_SHARE);
    tm_table_take_text(table, tm_name_holder(session, holder));
    tm_table_link_location(table, find_line(session, holder));
  }
}

void tm_contrast_describe(const TmContrast *contrast, TmSheet *sheet)
{
  const TmRequestGroup *group = contrast->group;
  if (group->rows->len == 0)
    return;
  describe_places(contrast, sheet);
  describe_states(group, sheet);
  if (contrast->queries->len > 0)
    describe_queries(contrast, sheet);
  const TmSession *session = contrast->groups->session;
  describe_holders(session, contrast->fibers, _("What Other Fibers Ran"), sheet);
  describe_holders(
      session, contrast->holders,
      group->detail == TM_DETAIL_ALL ? _("Who Held the GVL") : _("What Other Threads Ran"), sheet);
}

static void write_line(const TmSession *session, guint32 location, TmJson *json)
{
  const TmLocation *line = location == TM_NONE ? NULL : tm_session_location(session, location);
  const TmMethod *method = line ? tm_session_method(session, line->method) : NULL;
  tm_json_string(json, "method", method ? method->name : NULL);
  tm_json_string(json, "file", method ? method->file : NULL);
  tm_json_number(json, "line", line && line->line > 0 ? (double)line->line : NAN);
}

static const char *method_name(const TmSession *session, guint32 method)
{
  return method == TM_NONE ? NULL : tm_session_method(session, method)->name;
}

static void write_place(const TmSession *session, const TmPlace *place, TmJson *json)
{
  tm_json_begin_object(json, NULL);
  write_line(session, place->location, json);
  tm_json_string(json, "calls", method_name(session, place->callee));
  tm_json_string(json, "leaf", method_name(session, place->leaf));
  tm_json_string(json, "state", TM_THREAD_STATE_IDS[place->state]);
  tm_json_milliseconds(json, "slowest_ms", place->slowest);
  tm_json_milliseconds(json, "median_ms", place->median);
  tm_json_milliseconds(json, "error_ms", place->error);
  tm_json_end_object(json);
}

static void write_query(const TmSession *session, const TmQueryCost *query, TmJson *json)
{
  tm_json_begin_object(json, NULL);
  tm_json_string(json, "text", tm_string_table_text(&session->strings, query->label));
  write_line(session, query->location, json);
  tm_json_share(json, "slowest_count", query->slowest_count);
  tm_json_share(json, "median_count", query->median_count);
  tm_json_milliseconds(json, "slowest_ms", query->slowest);
  tm_json_milliseconds(json, "median_ms", query->median);
  tm_json_end_object(json);
}

static void write_holder(const TmSession *session, const TmGvlHolders *holders,
                         const TmGvlHolder *holder, TmJson *json)
{
  tm_json_begin_object(json, NULL);
  write_line(session, find_line(session, holder), json);
  tm_json_string(json, "label",
                 holder->label == TM_NONE ? NULL
                                          : tm_string_table_text(&session->strings, holder->label));
  tm_json_string(json, "thread",
                 holder->thread == TM_NONE ? NULL
                                           : tm_session_thread(session, holder->thread)->name);
  tm_json_share(json, "share", holder->seconds / holders->waited);
  tm_json_end_object(json);
}

static void write_holders(const TmSession *session, const TmGvlHolders *holders, const char *key,
                          TmJson *json)
{
  if (!holders) {
    tm_json_string(json, key, NULL);
    return;
  }
  tm_json_begin_array(json, key);
  for (guint i = 0; i < count_holders(holders); i++)
    write_holder(session, holders, holder_at(holders, i), json);
  tm_json_end_array(json);
}

void tm_contrast_write_json(const TmContrast *contrast, TmJson *json)
{
  const TmSession *session = contrast->groups->session;
  tm_json_begin_object(json, "verdict");
  tm_json_string(json, "title", contrast->title);
  tm_json_string(json, "text", contrast->text);
  tm_json_end_object(json);
  tm_json_begin_array(json, "by_line");
  for (guint i = 0; i < contrast->places->len; i++)
    write_place(session, &g_array_index(contrast->places, TmPlace, i), json);
  tm_json_end_array(json);
  tm_json_begin_array(json, "by_query");
  for (guint i = 0; i < contrast->queries->len; i++)
    write_query(session, &g_array_index(contrast->queries, TmQueryCost, i), json);
  tm_json_end_array(json);
  write_holders(session, contrast->holders, "other_threads", json);
  write_holders(session, contrast->fibers, "other_fibers", json);
}
