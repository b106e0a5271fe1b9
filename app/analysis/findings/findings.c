#include "analysis/findings/findings.h"

#include "analysis/common.h"

#include <glib/gi18n.h>

/* Seconds; a request that GC stalls for less is not a spike that anyone will notice. */
#define MIN_SPIKE 0.001
#define MIN_TOTAL 0.005

static gboolean makes_spikes(const TmSession *session, const TmVerdict *verdict,
                             const TmStops *stops)
{
  if (!verdict->about_tail || verdict->blame < TM_BLAME_PARTLY_GC)
    return FALSE;
  double by_these = 0;
  double by_all = 0;
  double longest = 0;
  for (guint i = 0; i < verdict->requests->slowest->len; i++) {
    const TmRequest *call = &g_array_index(verdict->requests->slowest, TmRequest, i);
    double stalled = tm_stops_overlap(stops, tm_session_thread(session, call->thread)->process,
                                      call->start, call->start + call->duration);
    by_these += stalled;
    by_all += call->stalled;
    longest = MAX(longest, stalled);
  }
  return longest >= MIN_SPIKE && by_these >= by_all / 3;
}

/* GC's share of the time that the user cares about. Collectors that leave GCs out also
 * leave time out, so a share of the whole run alone would be too low. */
static double share_at_stake(const TmAnalysis *analysis)
{
  const TmVerdict *verdict = tm_analysis_verdict(analysis);
  double of_run = tm_process_run_share(tm_statistics_busiest(analysis->statistics));
  gboolean of_calls = verdict->requests && verdict->blame != TM_BLAME_UNKNOWN;
  return fmax(of_run, of_calls ? verdict->requests->gc_share : NAN);
}

/* Dead objects take as long to sweep in few GCs as in many. */
static double avoidable_part(const TmGcTable *gcs, const GArray *rows)
{
  double all = 0;
  double for_garbage = 0;
  for (guint i = 0; i < rows->len; i++) {
    guint32 row = tm_row_at(rows, i);
    double dead = tm_ratio(tm_gc_table_get(gcs, row, TM_GC_ALLOCATIONS),
                           tm_gc_table_get(gcs, row, TM_GC_HEAP_TOTAL_SLOTS));
    all += fmax(tm_gc_table_get(gcs, row, TM_GC_PAUSE), 0);
    for_garbage += fmax(tm_gc_table_get(gcs, row, TM_GC_SWEEP) * fmin(dead, 1), 0);
  }
  return 1 - tm_ratio(for_garbage, all);
}

TmWeight tm_weigh(const TmAnalysis *analysis, const GArray *rows)
{
  TmWeight weight = {.count = rows->len, .range = {NAN, NAN}};
  if (rows->len == 0)
    return weight;
  const TmSession *session = analysis->session;
  const TmGcTable *gcs = &session->gcs;
  const TmStatistics *statistics = analysis->statistics;
  TmDistribution costs = tm_gc_distribution(gcs, rows, statistics->cost);
  weight.cost = costs.total;
  weight.share =
      share_at_stake(analysis) * tm_ratio(costs.total, statistics->kinds[TM_KIND_ALL].costs.total);

  guint32 last = tm_row_at(rows, rows->len - 1);
  weight.range.start = tm_gc_table_get(gcs, tm_row_at(rows, 0), TM_GC_START);
  weight.range.end =
      tm_gc_table_get(gcs, last, TM_GC_START) + fmax(tm_gc_table_get(gcs, last, TM_GC_SPAN), 0);

  double longest = gcs->columns[TM_GC_LONGEST_STALL]
                       ? tm_gc_distribution(gcs, rows, TM_GC_LONGEST_STALL).max
                       : costs.max;
  g_autoptr(TmStops) stops = analysis->call_verdicts->len ? tm_stops_new(session, rows) : NULL;
  for (guint i = 0; i < analysis->call_verdicts->len; i++)
    weight.delays_calls |=
        makes_spikes(session, &g_array_index(analysis->call_verdicts, TmVerdict, i), stops);
  weight.spiky = weight.delays_calls || longest >= TM_NOTABLE_STALL;
  weight.avoidable = avoidable_part(gcs, rows);
  return weight;
}

/* Where the source gives no share, the total alone decides. */
gboolean tm_is_worth_naming(const TmWeight *weight, double min_share)
{
  return weight->spiky || (weight->cost >= MIN_TOTAL && !(weight->share < min_share));
}

TmFinding *tm_finding_add(TmAnalysis *analysis, const char *id, const char *title,
                          const TmWeight *weight)
{
  TmFinding finding = {.id = id,
                       .title = title,
                       .text = g_string_new(NULL),
                       .settings = g_ptr_array_new_with_free_func(g_free),
                       .memory_cost = NAN,
                       .weight = *weight,
                       .rank = weight->cost};
  g_array_append_val(analysis->findings, finding);
  return tm_finding_at(analysis, analysis->findings->len - 1);
}

void tm_finding_place(const TmAnalysis *analysis, TmFinding *finding,
                      const TmRequestGroup *explained)
{
  const TmVerdict *verdict = tm_analysis_verdict(analysis);
  if (verdict->blame == TM_BLAME_GC)
    finding->precedence = -1;
  else if (explained && g_strcmp0(explained->name, verdict->label) == 0)
    finding->precedence = 1;
}

gboolean tm_has_finding(const TmAnalysis *analysis, const char *id)
{
  for (guint i = 0; i < analysis->findings->len; i++)
    if (g_str_equal(tm_finding_at(analysis, i)->id, id))
      return TRUE;
  return FALSE;
}

void tm_finding_name_process(const TmAnalysis *analysis, TmFinding *finding, guint32 process)
{
  g_autofree char *name = tm_name_process(analysis->session, process);
  if (analysis->session->processes->len > 1)
    tm_say(finding->text, _("This is in process %s."), name);
}

void tm_finding_mention_boot(const TmAnalysis *analysis, const TmSurvey *survey, const GArray *rows)
{
  const TmSession *session = analysis->session;
  TmFinding *finding = tm_finding_at(analysis, analysis->findings->len - 1);
  double in_boot = 0;
  for (guint i = 0; i < rows->len; i++) {
    guint32 row = tm_row_at(rows, i);
    const TmLife *life = tm_survey_life(survey, session->gcs.rows[row].process);
    if (tm_gc_table_get(&session->gcs, row, TM_GC_START) < life->booted)
      in_boot += fmax(tm_gc_table_get(&session->gcs, row, analysis->statistics->cost), 0);
  }
  if (!(in_boot > finding->weight.cost / 2))
    return;
  g_autofree char *share = tm_format_value(in_boot / finding->weight.cost, TM_UNIT_SHARE);
  tm_say(finding->text,
         _("Boot had %s of these GCs’ time, so the main gain would be a faster start."), share);
}

void tm_note_unchecked(TmAnalysis *analysis, const char *ids, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_ptr_array_add(analysis->notes, g_strdup_vprintf(format, arguments));
  va_end(arguments);
  g_auto(GStrv) each = g_strsplit(ids, " ", -1);
  for (char **id = each; *id; id++)
    if (!g_ptr_array_find_with_equal_func(analysis->unchecked, *id, g_str_equal, NULL))
      g_ptr_array_add(analysis->unchecked, g_strdup(*id));
}

void tm_remove_rows(GArray *rows, const GArray *unwanted)
{
  guint n_kept = 0;
  for (guint i = 0, next = 0; i < rows->len; i++) {
    while (next < unwanted->len && tm_row_at(unwanted, next) < tm_row_at(rows, i))
      next++;
    if (next == unwanted->len || tm_row_at(unwanted, next) != tm_row_at(rows, i))
      g_array_index(rows, guint32, n_kept++) = tm_row_at(rows, i);
  }
  g_array_set_size(rows, n_kept);
}

/* A verdict that blames GC must not stand beside "nothing to fix". */
static void find_unexplained_cost(TmAnalysis *analysis, const GArray *open)
{
  TmWeight weight = tm_weigh(analysis, open);
  double longest =
      tm_gc_distribution(&analysis->session->gcs, open, analysis->statistics->cost).max;
  if (!weight.spiky && !(weight.share >= TM_NOTABLE_SHARE && weight.cost >= TM_NOTABLE_TOTAL))
    return;
  g_autoptr(TmWords) words = tm_words_new();
  TmFinding *finding =
      tm_finding_add(analysis, "gc-cost", _("GC is costly, for no single reason"), &weight);
  tm_say(
      finding->text,
      ngettext("%s GC took %s, at most %s each.", "%s GCs took %s, at most %s each.", weight.count),
      tm_words_count(words, weight.count), tm_words_time(words, weight.cost),
      tm_words_time(words, longest));
  tm_say(finding->text, "%s",
         _("Fewer new objects make GCs rarer, and fewer live ones make them shorter."));
}

/* Beside an acquittal, a finding could be taken for the cure of the slow requests. */
static void qualify_findings(TmAnalysis *analysis)
{
  const TmVerdict *verdict = tm_analysis_verdict(analysis);
  if (!verdict->about_tail || verdict->blame != TM_BLAME_NOT_GC)
    return;
  for (guint i = 0; i < analysis->findings->len; i++) {
    TmFinding *finding = tm_finding_at(analysis, i);
    if (finding->weight.cost > 0)
      tm_say(finding->text,
             _("That would save time overall, but not cure the slow requests in %s."),
             verdict->requests->name);
  }
}

static gboolean has_memory_readings(const TmSession *session)
{
  for (guint i = 0; i < session->processes->len; i++)
    if (tm_session_process(session, i)->counters)
      return TRUE;
  return FALSE;
}

static void note_what_is_unchecked(TmAnalysis *analysis)
{
  const TmSession *session = analysis->session;
  const TmStatistics *statistics = analysis->statistics;
  if (statistics->rows->len > 0 && session->gcs.causes->len == 1)
    tm_note_unchecked(analysis, "explicit-gc malloc-driven old-object-growth frequent-collections",
                      "%s",
                      _("This data does not say why GCs ran, so it was not checked for GC.start, "
                        "malloc or old-object growth."));
  if (!has_memory_readings(session))
    tm_note_unchecked(analysis, "finalizers unprotected-objects", "%s",
                      _("This data has no figures on finalizers or on objects without write "
                        "barriers, so it was not checked for those."));
  if (!session->recorded)
    tm_note_unchecked(analysis, "ignored-setting", "%s",
                      _("This data does not say which Ruby ran, or with which GC settings, so "
                        "none are checked or suggested. Record the program for every check."));
}

static void note_nothing_is_checked(TmAnalysis *analysis)
{
  tm_note_unchecked(analysis,
                    "live-heap-growing memory-growing gc-disabled heap-warming-up explicit-gc "
                    "malloc-driven old-object-growth frequent-collections unprotected-objects "
                    "finalizers gc-cost",
                    "%s", _("Without GC data, neither GC nor memory was checked."));
}

static gint compare_findings(gconstpointer a, gconstpointer b)
{
  const TmFinding *left = a, *right = b;
  if (left->precedence != right->precedence)
    return right->precedence - left->precedence;
  return tm_compare_falling(left->rank, right->rank);
}

static void clear_finding(gpointer data)
{
  TmFinding *finding = data;
  g_string_free(finding->text, TRUE);
  g_ptr_array_unref(finding->settings);
}

static gboolean run_checks(TmAnalysis *analysis, TmProgress *progress, GError **error)
{
  const TmStatistics *statistics = analysis->statistics;
  g_autoptr(TmSurvey) survey =
      tm_survey_new(analysis->session, (TmInterval){statistics->scope.from, statistics->scope.to});
  if (!tm_find_growth(analysis, survey, progress, error))
    return FALSE;
  tm_find_finalizers(analysis);
  if (statistics->rows->len > 0) {
    g_autoptr(GArray) open = g_array_copy(statistics->rows);
    tm_excuse_deliberate_gcs(analysis, survey, open);
    tm_find_warm_up(analysis, survey, open);
    tm_find_unprotected(analysis, survey, open);
    tm_find_by_cause(analysis, survey, open);
    if (analysis->findings->len == 0)
      find_unexplained_cost(analysis, open);
  }
  qualify_findings(analysis);
  tm_choose_settings(analysis, survey);
  note_what_is_unchecked(analysis);
  return TRUE;
}

gboolean tm_find_all(TmAnalysis *analysis, TmProgress *progress, GError **error)
{
  analysis->findings = g_array_new(FALSE, FALSE, sizeof(TmFinding));
  g_array_set_clear_func(analysis->findings, clear_finding);
  analysis->advice = (TmAdvice){g_ptr_array_new_with_free_func(g_free), NAN, NAN};
  analysis->unchecked = g_ptr_array_new_with_free_func(g_free);
  if (analysis->statistics->left_out > 0)
    g_ptr_array_add(analysis->notes, tm_explain_left_out(analysis->statistics->left_out));
  if (analysis->session->has_gc_data && !run_checks(analysis, progress, error))
    return FALSE;
  if (!analysis->session->has_gc_data)
    note_nothing_is_checked(analysis);
  tm_find_ignored_settings(analysis);
  if (!tm_find_gvl_contention(analysis, progress, error) ||
      !tm_find_repeated_queries(analysis, progress, error))
    return FALSE;
  g_array_sort(analysis->findings, compare_findings);
  return TRUE;
}

void tm_clear_findings(TmAnalysis *analysis)
{
  g_clear_pointer(&analysis->findings, g_array_unref);
  g_clear_pointer(&analysis->advice.settings, g_ptr_array_unref);
  g_clear_pointer(&analysis->unchecked, g_ptr_array_unref);
}
