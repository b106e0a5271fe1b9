/* A memory report as a sheet. */
#include "analysis/common.h"
#include "analysis/memory/imported.h"
#include "analysis/memory/parts.h"
#include "analysis/memory/report-private.h"
#include "core/heap-snapshot.h"
#include "core/memory-import.h"

#include <glib/gi18n.h>

static void add_bytes(TmBlock *table, double bytes)
{
  tm_table_add_value(table, bytes, TM_UNIT_BYTES);
}

static char *word_change(double change, TmUnit unit)
{
  g_autofree char *size = tm_format_value(fabs(change), unit);
  return g_strconcat(change > 0 ? "+" : change < 0 ? "−" : "", size, NULL);
}

static void add_estimate(TmBlock *table, double bytes, double error, gboolean is_change)
{
  g_autofree char *size =
      is_change ? word_change(bytes, TM_UNIT_BYTES) : tm_format_value(bytes, TM_UNIT_BYTES);
  g_autofree char *spread = tm_format_value(error, TM_UNIT_BYTES);
  tm_table_take_text(table,
                     error > 0 ? g_strdup_printf("%s ± %s", size, spread) : g_steal_pointer(&size));
}

static void add_part(TmBlock *table, const char *title, double before, double after)
{
  if (isnan(before) && isnan(after))
    return;
  tm_table_add_text(table, title);
  add_bytes(table, before);
  add_bytes(table, after);
  tm_table_take_text(table, word_change(after - before, TM_UNIT_BYTES));
}

static void describe_parts(const TmMemoryReport *report, TmSheet *sheet)
{
  const TmSession *session = report->session;
  TmMemoryParts before = tm_memory_parts_at(session, report->process, report->times.start);
  TmMemoryParts after = tm_memory_parts_at(session, report->process, report->times.end);
  if (isnan(after.resident))
    return;
  g_autoptr(TmWords) words = tm_words_new();
  const char *titles[] = {_("Part"), tm_words_value(words, report->times.start, TM_UNIT_INSTANT),
                          tm_words_value(words, report->times.end, TM_UNIT_INSTANT), _("Change")};
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", _("Where Resident Memory Is"));
  TmBlock *table = tm_sheet_add_table(sheet, "lrrr", titles);
  for (TmMemoryPart part = 0; part < TM_N_MEMORY_PARTS; part++)
    add_part(table, tm_memory_part_title(part), before.parts[part], after.parts[part]);
  add_part(table, _("Resident memory"), before.resident, after.resident);
  if (session->processes->len > 1)
    add_part(table, _("Of that, shared with other processes"), before.shared, after.shared);
}

static void describe_counters(const TmMemoryReport *report, TmSheet *sheet)
{
  const char *trends[] = {_("unavailable"), C_("trend", "does not keep rising"),
                          C_("trend", "rose lately"), C_("trend", "keeps rising")};
  const GArray *counters = tm_session_process(report->session, report->process)->counters;
  const char *titles[] = {_("Counter"), C_("reading", "First"), C_("reading", "Last"), _("Change"),
                          _("Trend")};
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", _("Logged Counters"));
  TmBlock *table = tm_sheet_add_table(sheet, "lrrrl", titles);
  for (guint i = 0; counters && i < counters->len; i++) {
    TmLoggedTrend trend = tm_logged_trend(report->session, &g_array_index(counters, TmCounter, i),
                                          tm_scope_times(&report->scope));
    tm_table_add_text(table, trend.name);
    tm_table_add_value(table, trend.first, trend.unit);
    tm_table_add_value(table, trend.last, trend.unit);
    tm_table_take_text(table, word_change(trend.last - trend.first, trend.unit));
    tm_table_add_text(table, trend.is_total ? C_("trend", "a running total") : trends[trend.shape]);
  }
}

static void describe_dumps(const TmSession *session, TmSheet *sheet)
{
  const char *titles[] = {_("Heap Dump"), _("Objects"), _("Bytes")};
  TmBlock *table = tm_sheet_add_table(sheet, "lrr", titles);
  for (guint32 row = 0; row < session->heap_snapshots->len; row++) {
    const TmHeapSnapshot *dump = tm_session_heap_snapshot(session, row);
    tm_table_add_text(table, dump->name ? dump->name : "-");
    tm_table_add_value(table, dump->objects, TM_UNIT_COUNT);
    add_bytes(table, dump->bytes);
  }
}

static void describe_processes(const TmMemoryReport *report, TmSheet *sheet)
{
  const char *answers[] = {C_("memory", "seen too briefly"),
                           C_("memory", "steady"),
                           C_("memory", "grows"),
                           C_("memory", "fragmented"),
                           C_("memory", "grows outside Ruby’s objects"),
                           C_("memory", "grows as objects are kept"),
                           C_("memory", "grows without GC")};
  const char *titles[] = {_("Process"), _("Peak RSS"), _("Memory")};
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", _("Processes"));
  TmBlock *table = tm_sheet_add_table(sheet, "lrl", titles);
  for (guint32 i = 0; i < report->diagnoses->len; i++) {
    tm_table_take_text(table, tm_name_process(report->session, i));
    add_bytes(table, tm_session_process(report->session, i)->peak_rss);
    tm_table_add_text(table, answers[g_array_index(report->diagnoses, TmDiagnosis, i).answer]);
  }
}

static void describe_figures(const TmMemoryReport *report, TmSheet *sheet)
{
  if (tm_session_is_heap_dump(report->session))
    describe_dumps(report->session, sheet);
  else if (tm_session_is_stat_log(report->session))
    describe_counters(report, sheet);
  else if (!isnan(report->times.start))
    describe_parts(report, sheet);
  if (report->diagnoses->len > 1 && report->scope.process == TM_NONE)
    describe_processes(report, sheet);
}

static const char *title_for(TmObjectMeasure measure)
{
  return measure == TM_OBJECTS_GROWING ? _("Objects That Grow")
         : measure == TM_OBJECTS_ALIVE ? _("Objects That Are Alive")
                                       : _("Objects That Were Allocated");
}

/* The name comes last, since a path may be long. */
static TmBlock *add_amounts_table(TmSheet *sheet, gboolean has_growth, const char *kind,
                                  const char *name)
{
  const char *titles[] = {_("Growth"), _("Bytes"), _("Objects"), kind ? kind : name, name};
  const char *columns = has_growth ? (kind ? "rrrlw" : "rrrw") : (kind ? "rrlw" : "rrw");
  return tm_sheet_add_table(sheet, columns, titles + !has_growth);
}

static void add_amounts(TmBlock *table, const TmObjectAmount *amount, const TmObjectAmount *growth)
{
  if (growth)
    add_estimate(table, growth->bytes, growth->bytes_error, TRUE);
  add_estimate(table, amount->bytes, amount->bytes_error, FALSE);
  tm_table_add_value(table, round(amount->objects), TM_UNIT_COUNT);
}

static void add_line(TmBlock *table, const TmSession *session, const char *line, guint32 own_line)
{
  g_autofree char *own = tm_name_location(session, own_line);
  tm_table_take_text(table,
                     own ? g_strdup_printf(_("%s, called from %s"), line, own) : g_strdup(line));
}

static void describe_classes(const TmMemoryReport *report, TmSheet *sheet)
{
  const TmHeapRanking *ranking = report->heaps->ranking;
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s",
               title_for(ranking->is_comparison ? TM_OBJECTS_GROWING : TM_OBJECTS_ALIVE));
  TmBlock *table = add_amounts_table(sheet, ranking->is_comparison, NULL, _("Class"));
  for (guint i = 0; i < MIN(ranking->classes->len, report->rows_shown); i++) {
    const TmHeapPart *part = tm_heap_part_at(ranking->classes, i);
    add_amounts(table, &(TmObjectAmount){part->amount.objects, part->amount.bytes},
                ranking->is_comparison ? &(TmObjectAmount){0, part->growth.bytes} : NULL);
    tm_table_add_text(table, part->class_name);
  }
}

static void describe_sites(const TmMemoryReport *report, TmSheet *sheet)
{
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", title_for(report->site_measure));
  TmBlock *table = add_amounts_table(sheet, report->sites_show_growth, _("Class"), _("Line"));
  for (guint i = 0; i < MIN(report->sites->len, report->rows_shown); i++) {
    const TmMemorySite *site = tm_memory_report_site(report, i);
    g_autofree char *line = tm_name_file_line(site->file, site->line);
    add_amounts(table, &site->amount, report->sites_show_growth ? &site->growth : NULL);
    tm_table_add_text(table, site->class_name ? site->class_name : _("unavailable"));
    add_line(table, report->session, line ? line : _("(no Ruby code)"), site->own_line);
    tm_table_link_location(table, site->own_line != TM_NONE ? site->own_line : site->location);
  }
}

static char *word_holder(const TmMemoryHolder *holder)
{
  const TmHolderOrigin *origin = holder->origin;
  g_autoptr(TmWords) words = tm_words_new();
  g_autofree char *made = tm_name_file_line(origin->itself.file, origin->itself.line);
  g_autofree char *entries = tm_name_file_line(origin->entries.file, origin->entries.line);
  const char *text = holder->path;
  if (made)
    text = tm_words_take(words, g_strdup_printf(_("%s from %s"), text, made));
  if (entries)
    /* Translators: a holder, and the line that made its elements or values. */
    text = tm_words_take(words, g_strdup_printf(_("%s, with entries from %s"), text, entries));
  return holder->shared_with ? g_strdup_printf(_("%s, shared with %s"), text, holder->shared_with)
                             : g_strdup(text);
}

static void describe_holders(const TmMemoryReport *report, TmSheet *sheet)
{
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", _("Holders"));
  TmBlock *table = add_amounts_table(sheet, report->holders_show_growth, NULL, _("Path"));
  for (guint i = 0; i < MIN(report->holders->len, report->rows_shown); i++) {
    const TmMemoryHolder *holder = tm_memory_report_holder(report, i);
    add_amounts(table, &(TmObjectAmount){holder->amount.objects, holder->amount.bytes},
                report->holders_show_growth ? &(TmObjectAmount){0, holder->growth.bytes} : NULL);
    tm_table_take_text(table, word_holder(holder));
  }
  if (!report->session->recorded)
    return;
  g_autoptr(TmWords) words = tm_words_new();
  const char *newer = tm_words_value(words, report->heaps->newer_time, TM_UNIT_INSTANT);
  if (report->holders_show_growth)
    tm_sheet_add(sheet, TM_BLOCK_NOTE, _("By the heap snapshots at %s and %s."),
                 tm_words_value(words, report->heaps->older_time, TM_UNIT_INSTANT), newer);
  else
    tm_sheet_add(sheet, TM_BLOCK_NOTE, _("By the heap snapshot at %s. Growth takes two."), newer);
}

void tm_memory_report_describe(const TmMemoryReport *report, TmMemoryPieces pieces, TmSheet *sheet)
{
  if (pieces & TM_MEMORY_SHOW_VERDICT) {
    tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", report->title);
    tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s", report->text);
  }
  if (pieces & TM_MEMORY_SHOW_FIGURES && report->process != TM_NONE)
    describe_figures(report, sheet);
  if (pieces & TM_MEMORY_SHOW_SITES && report->sites->len > 0)
    describe_sites(report, sheet);
  else if (pieces & TM_MEMORY_SHOW_SITES && report->heaps && !report->session->follows_objects)
    describe_classes(report, sheet);
  if (pieces & TM_MEMORY_SHOW_HOLDERS && report->holders->len > 0)
    describe_holders(report, sheet);
  if (pieces & TM_MEMORY_SHOW_NOTES)
    tm_sheet_add_notes(sheet, report->notes);
}

void tm_memory_describe_tally(const TmSession *session, const TmObjectTally *tally,
                              TmObjectGrouping grouping, TmObjectMeasure measure, guint limit,
                              TmSheet *sheet)
{
  gboolean has_growth = measure == TM_OBJECTS_GROWING;
  gboolean has_class = grouping != TM_OBJECTS_BY_CLASS;
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", title_for(measure));
  TmBlock *table = add_amounts_table(
      sheet, has_growth,
      !has_class                       ? NULL
      : grouping == TM_OBJECTS_BY_SITE ? _("Class")
                                       : _("Main Class"),
      grouping == TM_OBJECTS_BY_SITE ? _("Line") : tm_object_grouping_title(grouping));
  for (guint i = 0; i < MIN(tally->rows->len, limit); i++) {
    const TmObjectRow *row = tm_object_tally_row(tally, i);
    if (!(row->amounts[measure].bytes > 0))
      break;
    add_amounts(table, &row->amounts[MIN(measure, TM_OBJECTS_ALIVE)],
                has_growth ? &row->amounts[measure] : NULL);
    if (has_class)
      tm_table_add_text(table, tm_string_table_text(&session->strings, row->class_name));
    g_autofree char *line = tm_name_location(session, row->location);
    add_line(table, session, line ? line : row->name, row->own_line);
  }
  tm_sheet_add_notes(sheet, tally->notes);
}
