/* A report's list of lines, from sampled objects. */
#include "analysis/common.h"
#include "analysis/memory/report-private.h"
#include "core/heap-snapshot.h"

/* The least growth that is worth a row: bytes, and a part of the first row's. */
#define LEAST_BYTES 2e3
#define LEAST_INTERNAL_BYTES 256e3
#define LEAST_PART 0.005

static void add_sampled_site(TmMemoryReport *report, const TmObjectRow *row)
{
  const TmSession *session = report->session;
  gboolean has_line = row->location != TM_NONE;
  TmMemorySite site = {
      has_line ? g_strdup(tm_memory_file_of(session, row->location)) : NULL,
      has_line ? tm_session_location(session, row->location)->line : 0,
      g_strdup(tm_string_table_text(&session->strings, row->class_name)),
      row->location,
      row->own_line,
      row->amounts[MIN(report->site_measure, TM_OBJECTS_ALIVE)],
      row->amounts[TM_OBJECTS_GROWING],
  };
  g_array_append_val(report->sites, site);
}

gboolean tm_memory_is_notable(double bytes, double first, gboolean is_internal)
{
  return bytes >= fmax(is_internal ? LEAST_INTERNAL_BYTES : LEAST_BYTES, LEAST_PART * first);
}

static gboolean is_worth_a_row(const TmMemoryReport *report, const TmObjectTally *tally,
                               guint index)
{
  const TmObjectRow *row = tm_object_tally_row(tally, index);
  const TmObjectAmount *amount = &row->amounts[report->site_measure];
  if (!report->sites_show_growth)
    return amount->bytes > 0;
  /* A leak of a few large objects has a wide error, and is still the best lead, unless another line
   * was seen to leak. */
  guint32 proven = tm_memory_report_diagnosis(report)->kept.line;
  gboolean is_lead = report->answer == TM_MEMORY_RETAINED &&
                     (proven == TM_NONE || proven == row->location) &&
                     amount->bytes >= TM_NOTABLE_PART * report->growth;
  const char *class_name = tm_string_table_text(&report->session->strings, row->class_name);
  return (is_lead || amount->bytes > amount->bytes_error) &&
         tm_memory_is_notable(amount->bytes,
                              tm_object_tally_row(tally, 0)->amounts[TM_OBJECTS_GROWING].bytes,
                              class_name && g_str_has_prefix(class_name, "(imemo"));
}

/* Lines and holders are best read over the same time, unless a batch in either snapshot would hide
 * the line or swell it. */
static gboolean snapshots_show_leak(const TmMemoryReport *report)
{
  if (report->answer != TM_MEMORY_RETAINED || report->older == TM_NONE ||
      tm_scope_has_range(&report->scope))
    return FALSE;
  const TmHeapSnapshot *older = tm_session_heap_snapshot(report->session, report->older);
  const TmHeapSnapshot *newer = tm_session_heap_snapshot(report->session, report->newer);
  double expected = report->growth_per_second * (newer->time - older->time);
  return older->time >= tm_memory_report_diagnosis(report)->booted &&
         fabs(newer->bytes - older->bytes - expected) <= expected / 2;
}

TmScope tm_memory_report_growth_scope(const TmMemoryReport *report)
{
  TmScope scope = report->scope;
  const TmDiagnosis *diagnosis =
      report->process == TM_NONE ? NULL : tm_memory_report_diagnosis(report);
  if (snapshots_show_leak(report)) {
    scope.from = tm_session_heap_snapshot(report->session, report->older)->time;
    scope.to = tm_session_heap_snapshot(report->session, report->newer)->time;
  } else if (diagnosis && diagnosis->kept.let_go_at_end &&
             diagnosis->kept.held_until > scope.from) {
    scope.to = fmin(scope.to, diagnosis->kept.held_until);
    scope.from = isfinite(scope.from) ? scope.from : fmin(diagnosis->times.start, scope.to / 2);
  }
  return scope;
}

/* A batch that was alive at the start cancels out its line's leak, which the verdict has measured.
 */
static void restore_hidden_leak(const TmMemoryReport *report, TmObjectTally *tally)
{
  const TmKept *kept = &tm_memory_report_diagnosis(report)->kept;
  if (!kept->is_of_lasting || report->answer != TM_MEMORY_RETAINED ||
      tm_scope_has_range(&report->scope))
    return;
  TmObjectRow *rows = (TmObjectRow *)tally->rows->data, *row = NULL;
  for (guint i = 0; i < tally->rows->len; i++)
    if (rows[i].location == kept->line &&
        (!row || rows[i].amounts[TM_OBJECTS_ALIVE].bytes > row->amounts[TM_OBJECTS_ALIVE].bytes))
      row = &rows[i];
  double gain = tm_rise_gain(&kept->rise);
  if (!row || row->amounts[TM_OBJECTS_GROWING].bytes >= gain / 2)
    return;
  double size =
      tm_ratio(row->amounts[TM_OBJECTS_ALIVE].bytes, row->amounts[TM_OBJECTS_ALIVE].objects);
  TmObjectRow restored = *row;
  restored.amounts[TM_OBJECTS_GROWING] =
      (TmObjectAmount){gain / size, gain, kept->error / size, kept->error};
  for (; row > rows && row[-1].amounts[TM_OBJECTS_GROWING].bytes < gain; row--)
    *row = row[-1];
  *row = restored;
}

gboolean tm_memory_list_sampled_sites(TmMemoryReport *report, TmProgress *progress, GError **error)
{
  if (report->process == TM_NONE || !report->session->has_objects)
    return TRUE;
  TmScope scope = tm_memory_report_growth_scope(report);
  scope.process = report->process;

  g_autoptr(TmObjectTally) tally = NULL;
  for (int measure = TM_OBJECTS_GROWING; !tally && measure >= TM_OBJECTS_ALLOCATED; measure--) {
    if (!tm_progress_update(progress, 0, error))
      return FALSE;
    report->site_measure = measure;
    tally =
        tm_object_tally_new(report->session, &scope, TM_OBJECTS_BY_SITE, measure, progress, NULL);
  }
  if (!tally)
    return tm_progress_update(progress, 1, error);
  report->sites_show_growth = report->site_measure == TM_OBJECTS_GROWING;
  if (report->sites_show_growth)
    restore_hidden_leak(report, tally);
  for (guint i = 0; i < MIN(tally->rows->len, TM_MEMORY_MAX_ROWS); i++)
    if (is_worth_a_row(report, tally, i))
      add_sampled_site(report, tm_object_tally_row(tally, i));
  for (guint i = 0; i < tally->notes->len; i++)
    g_ptr_array_add(report->notes, g_strdup(tally->notes->pdata[i]));
  return TRUE;
}
