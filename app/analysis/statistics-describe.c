#include "analysis/causes.h"
#include "analysis/common.h"
#include "analysis/statistics.h"

#include <glib/gi18n.h>

#define MAX_PROCESSES 16
/* More than Ruby has. */
#define MAX_CAUSES 40

static const char *name_kind(TmKind kind)
{
  return (const char *[]){_("All"), _("Minor"), _("Major")}[kind];
}

static const char *explain_run_time(const TmStatistics *statistics)
{
  if (statistics->has_stalls)
    return statistics->processes->len > 1
               ? _("Run time is added up over all processes, idle ones too. A window is the "
                   "worst stretch of that length in any one process.")
               : _("A window is the stretch of that length in which GC took the largest share.");
  if (statistics->session->clock == TM_CLOCK_CPU)
    return _("Run time and intervals are CPU time here, from the first GC to the last. Stalls and "
             "windows need a recording.");
  if (statistics->session->clock == TM_CLOCK_ORDER)
    return _("This data does not say when GCs ran. Shares, intervals, stalls and windows need a "
             "recording.");
  return _("Run time is from the first GC to the last. Stalls and windows need a recording.");
}

static void describe_cost(const TmStatistics *statistics, TmSheet *sheet)
{
  const char *titles[] = {_("Kind"),        _("Count"),        _("Share of Run Time"),
                          _("Worst 10 ms"), _("Worst 100 ms"), _("Worst 1 s")};
  gboolean has_windows = statistics->has_stalls;
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", _("Cost"));
  TmBlock *table = tm_sheet_add_table(sheet, has_windows ? "lrrrrr" : "lrr", titles);
  for (guint i = 0; i < statistics->n_kinds; i++) {
    const TmKindStatistics *kind = &statistics->kinds[i];
    tm_table_add_text(table, name_kind(i));
    tm_table_add_value(table, kind->count, TM_UNIT_COUNT);
    tm_table_add_value(table, kind->run_share, TM_UNIT_SHARE);
    for (guint w = 0; has_windows && w < TM_N_WINDOWS; w++)
      tm_table_add_value(table, kind->windows[w].share, TM_UNIT_SHARE);
  }
  tm_sheet_add(sheet, TM_BLOCK_NOTE, "%s", explain_run_time(statistics));
  if (statistics->n_kinds == 1)
    tm_sheet_add(sheet, TM_BLOCK_NOTE, "%s", _("This data does not say which GCs were major."));
}

/* `offset` is of a TmDistribution in TmKindStatistics. */
static void describe_times(const TmStatistics *statistics, const char *heading, gsize offset,
                           TmSheet *sheet)
{
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", heading);
  TmBlock *table = tm_sheet_add_times_table(sheet, _("Kind"));
  for (guint i = 0; i < statistics->n_kinds; i++) {
    const TmDistribution *times = G_STRUCT_MEMBER_P(&statistics->kinds[i], offset);
    if (times->count > 0)
      tm_table_add_times(table, name_kind(i), times);
  }
}

static void describe_histogram(const TmStatistics *statistics, const char *title, gsize offset,
                               TmSheet *sheet)
{
  gboolean split = statistics->n_kinds > 1;
  TmHistogramChart chart = {title, split ? 2 : 1};
  for (guint i = 0; i < chart.n_series; i++) {
    TmKind kind = split ? TM_KIND_MINOR + i : TM_KIND_ALL;
    chart.labels[i] = name_kind(kind);
    chart.series[i] = G_STRUCT_MEMBER(TmHistogram, &statistics->kinds[kind], offset);
  }
  tm_sheet_add_histogram(sheet, &chart);
}

static void describe_distributions(const TmStatistics *statistics, TmSheet *sheet)
{
  const TmKindStatistics *all = &statistics->kinds[TM_KIND_ALL];
  if (all->costs.count > 0) {
    const char *heading = statistics->cost == TM_GC_PAUSE  ? _("Pause per GC")
                          : statistics->cost == TM_GC_WALL ? _("Wall Time per GC")
                                                           : _("CPU Time per GC");
    describe_times(statistics, heading, offsetof(TmKindStatistics, costs), sheet);
    describe_histogram(statistics, heading, offsetof(TmKindStatistics, cost_histogram), sheet);
  }
  if (all->stalls.count > 0) {
    describe_times(statistics, _("Single Stalls"), offsetof(TmKindStatistics, stalls), sheet);
    describe_histogram(statistics, _("Length of a Stall"),
                       offsetof(TmKindStatistics, stall_histogram), sheet);
  }
  if (all->intervals.count > 0)
    describe_times(statistics, _("Intervals Between GCs"), offsetof(TmKindStatistics, intervals),
                   sheet);
}

static void add_cause(const TmGcTable *gcs, const TmCause *cause, TmBlock *table)
{
  const char *gc_by = tm_gc_table_cause(gcs, cause->gc_by);
  const char *major_by = tm_gc_table_cause(gcs, cause->major_by);
  gboolean asked_for = g_strcmp0(gc_by, "method") == 0 || g_strcmp0(gc_by, "capi") == 0;
  const char *deciding = major_by && !asked_for ? major_by : gc_by;
  TmKind kind = cause->major == TM_YES ? TM_KIND_MAJOR : TM_KIND_MINOR;
  tm_table_add_text(table, cause->major == TM_UNKNOWN ? _("unavailable") : name_kind(kind));
  tm_table_add_text(table, deciding ? tm_explain_cause(deciding) : _("unavailable"));
  tm_table_take_text(
      table, g_strconcat(gc_by ? gc_by : "", gc_by && major_by ? ", " : "", major_by, NULL));
  tm_table_add_value(table, cause->count, TM_UNIT_COUNT);
  tm_table_add_value(table, cause->cost, TM_UNIT_DURATION);
}

static void describe_causes(const TmStatistics *statistics, TmSheet *sheet)
{
  const char *titles[] = {_("Kind"), _("Cause"), _("Ruby’s Words"), _("Count"), _("Total")};
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", _("Causes"));
  TmBlock *table = tm_sheet_add_table(sheet, "lllrr", titles);
  for (guint i = 0; i < MIN(statistics->causes->len, MAX_CAUSES); i++)
    add_cause(&statistics->session->gcs, &g_array_index(statistics->causes, TmCause, i), table);
}

static void describe_rates(const TmStatistics *statistics, TmSheet *sheet)
{
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", _("Allocation"));
  TmBlock *table = tm_sheet_add_table(sheet, "lr", NULL);
  tm_table_add_text(table, _("Objects allocated per second"));
  tm_table_add_value(table, statistics->allocation_rate, TM_UNIT_COUNT);
  tm_table_add_text(table, _("Objects promoted per second"));
  tm_table_add_value(table, statistics->promotion_rate, TM_UNIT_COUNT);
  tm_table_add_text(table, _("Share of objects promoted"));
  tm_table_add_value(table, statistics->promoted_share, TM_UNIT_SHARE);
  if (statistics->processes->len > 1 && !isnan(statistics->allocation_rate))
    tm_sheet_add(sheet, TM_BLOCK_NOTE, "%s", _("Rates are averages for one process."));
}

static void add_trend(TmBlock *table, const char *label, const TmTrend *trend, TmUnit unit)
{
  tm_table_add_text(table, label);
  tm_table_add_value(table, trend->first, unit);
  tm_table_add_value(table, trend->last, unit);
  tm_table_add_value(table, trend->max, unit);
}

static void describe_memory(const TmStatistics *statistics, TmSheet *sheet)
{
  const TmProcessStatistics *process = tm_statistics_busiest(statistics);
  g_autofree char *name = tm_name_process(statistics->session, process->process);
  if (statistics->processes->len > 1)
    tm_sheet_add(sheet, TM_BLOCK_HEADING, _("Memory of Process %s"), name);
  else
    tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", _("Memory"));
  const char *titles[] = {_("Figure"), _("First"), _("Last"), _("Max")};
  TmBlock *table = tm_sheet_add_table(sheet, "lrrr", titles);
  if (process->live_slots.count > 0)
    add_trend(table, _("Live objects after major GCs"), &process->live_slots, TM_UNIT_COUNT);
  if (process->live_bytes.count > 0 || process->live_slots.count == 0)
    add_trend(table, _("Live heap after major GCs"), &process->live_bytes, TM_UNIT_BYTES);
  add_trend(table, _("RSS at each GC"), &process->rss, TM_UNIT_BYTES);
}

static void describe_processes(const TmStatistics *statistics, TmSheet *sheet)
{
  gboolean in_slots = statistics->session->gcs.columns[TM_GC_HEAP_LIVE_SLOTS] != NULL;
  const char *titles[] = {_("Process"),
                          _("GCs"),
                          _("GC Time"),
                          _("Share of Run Time"),
                          in_slots ? _("Live Objects") : _("Live Heap"),
                          _("Max RSS")};
  tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", _("Processes"));
  TmBlock *table = tm_sheet_add_table(sheet, "lrrrrr", titles);
  guint n_shown = MIN(statistics->processes->len, MAX_PROCESSES);
  for (guint i = 0; i < n_shown; i++) {
    const TmProcessStatistics *process =
        &g_array_index(statistics->processes, TmProcessStatistics, i);
    tm_table_take_text(table, tm_name_process(statistics->session, process->process));
    tm_table_add_value(table, process->rows->len, TM_UNIT_COUNT);
    tm_table_add_value(table, process->cost, TM_UNIT_DURATION);
    tm_table_add_value(table, tm_process_run_share(process), TM_UNIT_SHARE);
    tm_table_add_value(table, in_slots ? process->live_slots.last : process->live_bytes.last,
                       in_slots ? TM_UNIT_COUNT : TM_UNIT_BYTES);
    tm_table_add_value(table, process->rss.max, TM_UNIT_BYTES);
  }
  guint n_more = statistics->processes->len - n_shown;
  g_autofree char *more = tm_format_value(n_more, TM_UNIT_COUNT);
  if (n_more > 0)
    tm_sheet_add(sheet, TM_BLOCK_NOTE,
                 ngettext("%s more process spent less time in GC.",
                          "%s more processes spent less time in GC.", n_more),
                 more);
}

void tm_statistics_describe(const TmStatistics *statistics, TmSheet *sheet)
{
  if (statistics->rows->len == 0) {
    tm_sheet_add(sheet, TM_BLOCK_HEADING, "%s", _("Statistics"));
    tm_sheet_add(sheet, TM_BLOCK_TEXT, "%s",
                 statistics->session->has_gc_data ? _("There is no GC to count here.")
                                                  : _("This session has no GC data."));
  } else {
    describe_cost(statistics, sheet);
    describe_distributions(statistics, sheet);
    if (statistics->session->gcs.causes->len > 1)
      describe_causes(statistics, sheet);
    describe_rates(statistics, sheet);
    describe_memory(statistics, sheet);
    if (statistics->processes->len > 1)
      describe_processes(statistics, sheet);
  }
  if (statistics->left_out > 0) {
    g_autofree char *left_out = tm_explain_left_out(statistics->left_out);
    tm_sheet_add(sheet, TM_BLOCK_NOTE, "%s", left_out);
  }
}
