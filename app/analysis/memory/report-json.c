#include "analysis/common.h"
#include "analysis/memory/imported.h"
#include "analysis/memory/parts.h"
#include "analysis/memory/report.h"
#include "core/hosts.h"
#include "core/memory-import.h"

const char *const TM_MEMORY_GROUPING_IDS[] = {"site", "line", "class", "gem", "label", NULL};
const char *const TM_MEMORY_MEASURE_IDS[] = {"allocated", "alive", "growing", NULL};

static void write_whole(TmJson *json, const char *key, double value)
{
  tm_json_number(json, key, round(value) + 0.0);
}

static void write_pid(TmJson *json, const TmSession *session, guint32 process)
{
  gint64 pid = process == TM_NONE ? 0 : tm_session_process(session, process)->pid;
  tm_json_number(json, "pid", pid ? (double)pid : NAN);
  tm_json_host(json, session, process);
}

static void write_verdict(const TmMemoryReport *report, TmJson *json)
{
  tm_json_begin_object(json, "verdict");
  tm_json_string(json, "answer", TM_MEMORY_ANSWER_IDS[report->answer]);
  tm_json_string(json, "title", report->title);
  tm_json_string(json, "text", report->text);
  write_pid(json, report->session, report->process);
  tm_json_end_object(json);

  tm_json_begin_object(json, "growth");
  tm_json_instant(json, "from_s", report->times.start);
  tm_json_instant(json, "to_s", report->times.end);
  write_whole(json, "requests", report->requests);
  write_whole(json, "bytes", report->growth);
  write_whole(json, "bytes_error", report->growth_error);
  write_whole(json, "bytes_per_second", report->growth_per_second);
  write_whole(json, "bytes_per_request", report->growth_per_request);
  tm_json_end_object(json);
  write_whole(json, "retained_bytes", report->retained_bytes);
}

static void write_amounts(TmJson *json, const TmObjectAmount *amount, const TmObjectAmount *growth)
{
  write_whole(json, "objects", amount->objects);
  write_whole(json, "bytes", amount->bytes);
  write_whole(json, "bytes_error", amount->bytes_error);
  write_whole(json, "growth_objects", growth->objects);
  write_whole(json, "growth_bytes", growth->bytes);
  write_whole(json, "growth_bytes_error", growth->bytes_error);
}

static void write_own_line(TmJson *json, const TmSession *session, guint32 own_line)
{
  const TmLocation *own = own_line == TM_NONE ? NULL : tm_session_location(session, own_line);
  tm_json_string(json, "own_file", own ? tm_session_method(session, own->method)->file : NULL);
  tm_json_number(json, "own_line", own ? own->line : NAN);
}

static void write_sites(const TmMemoryReport *report, TmJson *json)
{
  tm_json_string(json, "sites_measure",
                 report->sites->len ? TM_MEMORY_MEASURE_IDS[report->site_measure] : NULL);
  tm_json_begin_array(json, "sites");
  for (guint i = 0; i < MIN(report->sites->len, report->rows_shown); i++) {
    const TmMemorySite *site = tm_memory_report_site(report, i);
    tm_json_begin_object(json, NULL);
    tm_json_string(json, "file", site->file);
    tm_json_number(json, "line", site->file ? site->line : NAN);
    tm_json_string(json, "class", site->class_name);
    write_amounts(json, &site->amount, &site->growth);
    write_own_line(json, report->session, site->own_line);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
}

static void write_line(TmJson *json, const char *file_key, const char *line_key,
                       const TmOriginLine *place)
{
  tm_json_string(json, file_key, place->file);
  tm_json_number(json, line_key, place->file ? place->line : NAN);
}

static void write_holders(const TmMemoryReport *report, TmJson *json)
{
  tm_json_begin_array(json, "retainers");
  for (guint i = 0; i < MIN(report->holders->len, report->rows_shown); i++) {
    const TmMemoryHolder *holder = tm_memory_report_holder(report, i);
    tm_json_begin_object(json, NULL);
    tm_json_string(json, "path", holder->path);
    write_whole(json, "objects", holder->amount.objects);
    write_whole(json, "bytes", holder->amount.bytes);
    write_whole(json, "growth_objects", holder->growth.objects);
    write_whole(json, "growth_bytes", holder->growth.bytes);
    tm_json_string(json, "shared_with", holder->shared_with);
    write_line(json, "file", "line", &holder->origin->itself);
    write_line(json, "entries_file", "entries_line", &holder->origin->entries);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
}

static void write_counters(const TmMemoryReport *report, const GArray *counters, TmJson *json)
{
  static const char *const TRENDS[] = {NULL, "level", "unclear", "rising"};
  tm_json_begin_array(json, "counters");
  for (guint i = 0; counters && i < counters->len; i++) {
    TmLoggedTrend trend = tm_logged_trend(report->session, &g_array_index(counters, TmCounter, i),
                                          tm_scope_times(&report->scope));
    tm_json_begin_object(json, NULL);
    tm_json_string(json, "name", trend.name);
    tm_json_integer(json, "readings", trend.readings);
    tm_json_number(json, "first", trend.first);
    tm_json_number(json, "last", trend.last);
    tm_json_string(json, "trend", trend.is_total ? "total" : TRENDS[trend.shape]);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
}

static void write_processes(const TmMemoryReport *report, TmJson *json)
{
  const TmSession *session = report->session;
  tm_json_begin_array(json, "processes");
  for (guint32 i = 0; i < report->diagnoses->len; i++) {
    if (report->scope.process != TM_NONE && report->scope.process != i)
      continue;
    TmMemoryParts parts = tm_memory_parts_at(session, i, fmin(report->scope.to, session->end));
    tm_json_begin_object(json, NULL);
    write_pid(json, session, i);
    tm_json_string(json, "answer",
                   TM_MEMORY_ANSWER_IDS[g_array_index(report->diagnoses, TmDiagnosis, i).answer]);
    write_whole(json, "resident_bytes", parts.resident);
    write_whole(json, "shared_bytes", parts.shared);
    write_whole(json, "private_bytes", parts.unshared);
    tm_json_begin_object(json, "parts_bytes");
    for (TmMemoryPart part = 0; part < TM_N_MEMORY_PARTS; part++)
      write_whole(json, tm_memory_part_id(part), parts.parts[part]);
    tm_json_end_object(json);
    if (tm_session_is_stat_log(session))
      write_counters(report, tm_session_process(session, i)->counters, json);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
}

void tm_memory_report_write_json(const TmMemoryReport *report, TmJson *json)
{
  write_verdict(report, json);
  write_sites(report, json);
  write_holders(report, json);
  write_processes(report, json);
  tm_json_strings(json, "notes", report->notes);
}

void tm_memory_write_tally(const TmSession *session, const TmObjectTally *tally,
                           TmObjectGrouping grouping, TmObjectMeasure measure, guint limit,
                           TmJson *json)
{
  tm_json_begin_object(json, "objects");
  tm_json_string(json, "by", TM_MEMORY_GROUPING_IDS[grouping]);
  tm_json_string(json, "measure", TM_MEMORY_MEASURE_IDS[measure]);
  tm_json_begin_array(json, "rows");
  for (guint i = 0; i < MIN(tally->rows->len, limit); i++) {
    const TmObjectRow *row = tm_object_tally_row(tally, i);
    if (!(row->amounts[measure].bytes > 0))
      break;
    tm_json_begin_object(json, NULL);
    tm_json_string(json, "name", row->name);
    tm_json_string(json, "class", tm_string_table_text(&session->strings, row->class_name));
    write_amounts(json, &row->amounts[MIN(measure, TM_OBJECTS_ALIVE)],
                  &row->amounts[TM_OBJECTS_GROWING]);
    write_own_line(json, session, row->own_line);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
  tm_json_strings(json, "notes", tally->notes);
  tm_json_end_object(json);
}
