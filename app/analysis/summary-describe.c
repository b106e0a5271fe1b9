#include "analysis/common.h"
#include "analysis/host-figures.h"
#include "analysis/summary.h"
#include "core/heap-snapshot.h"
#include "core/memory-import.h"
#include "settings/program-text.h"

#include <glib/gi18n.h>

static void describe_source(const TmSummary *summary, TmSheet *sheet)
{
  const TmSession *session = summary->session;
  TmBlock *table = tm_sheet_add_table(sheet, "ll", NULL);
  tm_table_add_text(table, _("Recognised as"));
  tm_table_add_text(table, session->format ? session->format : _("unavailable"));
  if (session->command) {
    tm_table_add_text(table, _("Command"));
    tm_table_take_text(table, tm_command_to_text((const char **)session->command));
  }
  if (session->exit_status >= 0) {
    tm_table_add_text(table, _("Exit status"));
    tm_table_add_value(table, session->exit_status, TM_UNIT_COUNT);
  }
  if (!session->complete || session->growing) {
    tm_table_add_text(table, _("Complete"));
    tm_table_add_text(table, session->growing ? _("No: it is still being recorded")
                             : session->is_part && !session->is_kept
                                 ? _("No: it is part of a longer recording")
                                 : _("No: the data was cut short"));
  }
  tm_table_add_text(table, _("GCs"));
  tm_table_add_value(table, session->has_gc_data ? summary->count : summary->logged_count,
                     TM_UNIT_COUNT);
  tm_table_add_text(table, _("Major GCs"));
  tm_table_add_value(table, summary->major_count, TM_UNIT_COUNT);
}

static void describe_times(const TmSummary *summary, TmSheet *sheet)
{
  TmBlock *table = tm_sheet_add_times_table(sheet, _("Per GC"));
  g_autoptr(GString) missing = g_string_new(NULL);
  for (guint i = 0; i < TM_SUMMARY_N_TIMES; i++) {
    const char *label = _(tm_gc_field_info(tm_summary_time_field(i))->label);
    if (summary->times[i].count > 0)
      tm_table_add_times(table, label, &summary->times[i]);
    else
      g_string_append_printf(missing, "%s%s", missing->len ? ", " : "", label);
  }
  if (missing->len)
    tm_sheet_add(sheet, TM_BLOCK_TEXT, _("Times unavailable in this data: %s."), missing->str);
  if (summary->session->phases_are_cpu)
    tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s", _("Mark and sweep are CPU time in this data."));
}

static void describe_processes(const TmSummary *summary, TmSheet *sheet)
{
  const char *titles[] = {_("Process"), "Ruby",           _("All GCs"),
                          _("Missed"),  _("Allocations"), _("Peak RSS")};
  TmBlock *table = tm_sheet_add_table(sheet, "llrrrr", titles);
  for (guint i = 0; i < summary->session->processes->len; i++) {
    const TmProcess *process = tm_session_process(summary->session, i);
    tm_table_take_text(table, tm_name_process(summary->session, i));
    tm_table_add_text(table, process->ruby ? process->ruby : _("unavailable"));
    tm_table_add_value(table, tm_summary_process_gcs(summary, i), TM_UNIT_COUNT);
    tm_table_add_value(table, summary->session->recorded ? (double)process->missed_gcs : NAN,
                       TM_UNIT_COUNT);
    tm_table_add_value(table, process->allocations, TM_UNIT_COUNT);
    tm_table_add_value(table, process->peak_rss, TM_UNIT_BYTES);
  }
}

static void describe_dumps(const TmSession *session, TmSheet *sheet)
{
  const char *titles[] = {_("Heap dump"), _("Objects"), _("Size")};
  TmBlock *table = tm_sheet_add_table(sheet, "lrr", titles);
  for (guint i = 0; i < session->heap_snapshots->len; i++) {
    const TmHeapSnapshot *dump = tm_session_heap_snapshot(session, i);
    tm_table_add_text(table, dump->name);
    tm_table_add_value(table, dump->objects, TM_UNIT_COUNT);
    tm_table_add_value(table, dump->bytes, TM_UNIT_BYTES);
  }
}

static char *describe_state(const TmCollector *collector, const TmCollectorResult *result)
{
  if (!collector->enabled)
    return g_strdup(_("Disabled"));
  if (!result->matched && result->nearest)
    return g_strdup_printf(_("Never matched; the nearest name is %s"), result->nearest);
  if (!result->matched)
    return g_strdup(_("Never matched"));
  return g_strdup(collector->status == TM_STATUS_COLLECT ? _("Collect") : _("Don't Collect"));
}

static void describe_collectors(const TmSummary *summary, TmSheet *sheet)
{
  const TmSession *session = summary->session;
  const char *titles[] = {_("Collector"), _("Calls"),         "p50",      "p99",
                          _("Max"),       _("GC in Slowest"), _("Status")};
  TmBlock *table = tm_sheet_add_table(sheet, "lrrrrrl", titles);
  for (guint i = 0; i < summary->requests->len; i++) {
    const TmRequests *requests = &g_array_index(summary->requests, TmRequests, i);
    const TmCollector *collector = tm_settings_collector(session->settings, i);
    tm_table_add_text(table, collector->name);
    tm_table_add_value(table, requests->calls, TM_UNIT_COUNT);
    tm_table_add_value(table, requests->latency.p50, TM_UNIT_DURATION);
    tm_table_add_value(table, requests->latency.p99, TM_UNIT_DURATION);
    tm_table_add_value(table, requests->latency.max, TM_UNIT_DURATION);
    tm_table_add_value(table, requests->slowest_gc_share, TM_UNIT_SHARE);
    tm_table_take_text(table, describe_state(collector, &g_array_index(session->collector_results,
                                                                       TmCollectorResult, i)));
  }
}

void tm_summary_describe(const TmSummary *summary, TmSheet *sheet)
{
  const TmSession *session = summary->session;
  describe_source(summary, sheet);
  if (summary->count > 0)
    describe_times(summary, sheet);
  if (summary->left_out > 0) {
    g_autofree char *left_out = tm_explain_left_out(summary->left_out);
    tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s %s", left_out, _("Add --all to include them."));
  }
  tm_host_figures_describe(summary->hosts, session, sheet);
  if (session->processes->len > (session->recorded || tm_session_is_stat_log(session) ? 0 : 1))
    describe_processes(summary, sheet);
  if (tm_session_is_heap_dump(session))
    describe_dumps(session, sheet);
  if (summary->requests->len > 0)
    describe_collectors(summary, sheet);
  tm_sheet_add_notes(sheet, summary->warnings);
  if (session->snippet)
    tm_sheet_add(sheet, TM_BLOCK_CODE, "%s", session->snippet);
}
