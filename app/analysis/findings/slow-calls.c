#include "analysis/findings/slow-calls.h"

#include "analysis/common.h"
#include "analysis/profile/stack-view.h"
#include "core/hosts.h"

#include <glib/gi18n.h>

#define MAX_SHOWN 20
#define MAX_WRITTEN 100

static void describe_slowest(const TmSession *session, const TmRequests *requests, TmSheet *sheet)
{
  const char *titles[] = {_("Start"), _("Latency"), _("Stalled by GC"), _("Share"), _("Thread")};
  TmBlock *table = tm_sheet_add_table(sheet, "rrrrl", titles);
  for (guint i = 0; i < MIN(requests->slowest->len, MAX_SHOWN); i++) {
    const TmRequest *call = &g_array_index(requests->slowest, TmRequest, i);
    tm_table_add_value(table, call->start, TM_UNIT_INSTANT);
    tm_table_add_value(table, call->duration, TM_UNIT_DURATION);
    tm_table_add_value(table, call->stalled, TM_UNIT_DURATION);
    tm_table_add_value(table, tm_ratio(call->stalled, call->duration), TM_UNIT_SHARE);
    tm_table_take_text(table, tm_session_thread_label(session, call->thread));
    tm_table_link_row(table, call->start, call->start + call->duration);
  }
}

static void describe_collector(const TmAnalysis *analysis, const TmVerdict *verdict, TmSheet *sheet)
{
  const TmRequests *requests = verdict->requests;
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", verdict->title);
  tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s", verdict->text);
  if (requests->latency.count == 0)
    return;
  TmBlock *table = tm_sheet_add_times_table(sheet, requests->name);
  tm_table_add_times(table, _("Latency"), &requests->latency);
  if (requests->without_gc.count > 0)
    tm_table_add_times(table, _("Without GC stalls"), &requests->without_gc);
  tm_sheet_add(sheet, TM_BLOCK_HEADING, _("Slowest Requests in %s"), requests->name);
  describe_slowest(analysis->session, requests, sheet);
  if (requests->collector != TM_NONE)
    tm_sheet_add(sheet, TM_BLOCK_NOTE, _("Each call of %s counts as one request."), requests->name);
}

void tm_slow_calls_describe(const TmAnalysis *analysis, TmSheet *sheet)
{
  for (guint i = 0; i < analysis->call_verdicts->len; i++)
    describe_collector(analysis, &g_array_index(analysis->call_verdicts, TmVerdict, i), sheet);
  if (analysis->call_verdicts->len > 0)
    return;
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", _("Slow Requests"));
  tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s",
               _("Add the method that handles one web request or job as a collector, with the "
                 "status Collect, and record again. Each call of it is then timed as a request, "
                 "with the part of it that GC stalled."));
}

static void write_slowest(const TmSession *session, const TmRequests *requests, TmJson *json)
{
  tm_json_begin_array(json, "slowest");
  for (guint i = 0; i < MIN(requests->slowest->len, MAX_WRITTEN); i++) {
    const TmRequest *call = &g_array_index(requests->slowest, TmRequest, i);
    const TmThread *thread = tm_session_thread(session, call->thread);
    tm_json_begin_object(json, NULL);
    tm_json_instant(json, "start_s", call->start);
    tm_json_milliseconds(json, "latency_ms", call->duration);
    tm_json_milliseconds(json, "stalled_ms", call->stalled);
    tm_json_integer(json, "pid", tm_session_process(session, thread->process)->pid);
    tm_json_host(json, session, thread->process);
    tm_json_string(json, "thread", thread->name);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
}

void tm_slow_calls_write_json(const TmAnalysis *analysis, const char *key, TmJson *json)
{
  tm_json_begin_array(json, key);
  for (guint i = 0; i < analysis->call_verdicts->len; i++) {
    const TmVerdict *verdict = &g_array_index(analysis->call_verdicts, TmVerdict, i);
    const TmRequests *requests = verdict->requests;
    tm_json_begin_object(json, NULL);
    tm_json_string(json, "name", requests->name);
    tm_json_number(json, "requests", requests->dropped ? NAN : (double)requests->latency.count);
    tm_json_times(json, "latency_ms", &requests->latency);
    tm_json_times(json, "latency_without_gc_ms", &requests->without_gc);
    tm_json_share(json, "gc_share", requests->gc_share);
    tm_json_share(json, "slowest_gc_share", requests->slowest_gc_share);
    tm_json_begin_object(json, "verdict");
    tm_verdict_write_json(verdict, json);
    tm_json_end_object(json);
    write_slowest(analysis->session, requests, json);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
}
