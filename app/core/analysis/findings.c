#include "core/analysis/findings.h"

#include "core/analysis/common.h"
#include "core/analysis/gc-variables.h"

#include <glib/gi18n.h>

/* Seconds; a call that GC stalls for less is not a spike that anyone will notice. */
#define MIN_SPIKE 0.001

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

/* GC's share of the time that the user cares about. Collectors that leave collections out also
 * leave time out, so a share of the whole run alone would be too low. */
static double share_at_stake(const TmAnalysis *analysis)
{
  const TmVerdict *verdict = tm_analysis_verdict(analysis);
  double of_run = tm_process_run_share(tm_statistics_busiest(analysis->statistics));
  gboolean of_calls = verdict->requests && verdict->blame != TM_BLAME_UNKNOWN;
  return fmax(of_run, of_calls ? verdict->requests->gc_share : NAN);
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
  weight.share = share_at_stake(analysis) *
                 tm_ratio(costs.total, statistics->kinds[TM_KIND_ALL].collections.total);

  guint32 last = tm_row_at(rows, rows->len - 1);
  weight.range.start = tm_gc_table_get(gcs, tm_row_at(rows, 0), TM_GC_START);
  weight.range.end =
      tm_gc_table_get(gcs, last, TM_GC_START) + fmax(tm_gc_table_get(gcs, last, TM_GC_SPAN), 0);

  double longest = gcs->columns[TM_GC_LONGEST_STALL]
                       ? tm_gc_distribution(gcs, rows, TM_GC_LONGEST_STALL).max
                       : costs.max;
  weight.spiky = longest >= TM_NOTABLE_STALL;
  g_autoptr(TmStops) stops = analysis->call_verdicts->len ? tm_stops_new(session, rows) : NULL;
  for (guint i = 0; i < analysis->call_verdicts->len; i++)
    weight.spiky |=
        makes_spikes(session, &g_array_index(analysis->call_verdicts, TmVerdict, i), stops);
  return weight;
}

TmFinding *tm_finding_add(TmAnalysis *analysis, const char *id, const char *title,
                          const TmWeight *weight)
{
  TmFinding finding = {.id = id,
                       .title = title,
                       .text = g_string_new(NULL),
                       .settings = g_ptr_array_new_with_free_func(g_free),
                       .range = weight->range,
                       .count = weight->count,
                       .cost = weight->cost,
                       .rank = weight->cost};
  g_array_append_val(analysis->findings, finding);
  return &g_array_index(analysis->findings, TmFinding, analysis->findings->len - 1);
}

static void find_ignored_settings(TmAnalysis *analysis)
{
  const TmProcessStatistics *busiest = tm_statistics_busiest(analysis->statistics);
  const TmProcess *process = tm_session_process(analysis->session, busiest->process);
  TmFinding *finding = NULL;
  for (char **item = process->tuning; item && *item; item++) {
    g_autofree char *name = g_strndup(*item, strcspn(*item, "="));
    if (!g_str_has_prefix(name, "RUBY_GC_") || tm_ruby_honours(process->ruby, name) != TM_NO)
      continue;
    if (!finding)
      finding = tm_finding_add(analysis, "ignored-setting", _("A GC setting has no effect"),
                               &(TmWeight){.cost = NAN, .range = {NAN, NAN}});
    tm_say(finding->text, _("Ruby %s ignores %s."), process->ruby, name);
    if (g_str_has_suffix(name, "_INIT_SLOTS") && finding->settings->len == 0)
      tm_suggest_initial_heap(analysis->statistics, busiest, 0, finding->settings);
  }
}

/* A verdict that blames GC must not stand beside "nothing to fix". */
static void find_unexplained_cost(TmAnalysis *analysis)
{
  TmWeight weight = tm_weigh(analysis, analysis->statistics->rows);
  if (!weight.spiky && !(weight.share >= TM_NOTABLE_SHARE && weight.cost >= TM_NOTABLE_TOTAL))
    return;
  g_autoptr(TmWords) words = tm_words_new();
  TmFinding *finding =
      tm_finding_add(analysis, "gc-cost", _("GC is costly, for no single reason"), &weight);
  tm_say(finding->text,
         ngettext("%'u collection took %s, at most %s each.",
                  "%'u collections took %s, at most %s each.", weight.count),
         weight.count, tm_words_time(words, weight.cost),
         tm_words_time(words, analysis->statistics->kinds[TM_KIND_ALL].collections.max));
  tm_say(finding->text, "%s",
         _("Fewer new objects make collections rarer, and fewer live ones make them shorter."));
}

/* Beside an acquittal, a finding could be taken for the cure of the slow calls. */
static void qualify_findings(TmAnalysis *analysis)
{
  const TmVerdict *verdict = tm_analysis_verdict(analysis);
  if (!verdict->about_tail || verdict->blame != TM_BLAME_NOT_GC)
    return;
  const char *name =
      tm_settings_collector(analysis->session->settings, verdict->requests->collector)->name;
  for (guint i = 0; i < analysis->findings->len; i++) {
    TmFinding *finding = &g_array_index(analysis->findings, TmFinding, i);
    if (finding->cost > 0)
      tm_say(finding->text, _("That would save time overall, but not cure the slow calls of %s."),
             name);
  }
}

static void note_what_is_unchecked(TmAnalysis *analysis)
{
  const TmSession *session = analysis->session;
  const TmStatistics *statistics = analysis->statistics;
  if (statistics->left_out > 0)
    g_ptr_array_add(analysis->notes, tm_explain_left_out(statistics->left_out));
  if (statistics->rows->len == 0)
    return;
  if (session->gcs.causes->len == 1)
    g_ptr_array_add(analysis->notes,
                    g_strdup(_("This data does not say why collections ran, so it was not checked "
                               "for GC.start, malloc or old-object growth.")));
  if (!session->recorded && tm_statistics_busiest(statistics)->live_bytes.count == 0)
    g_ptr_array_add(
        analysis->notes,
        g_strdup(_("This data does not show the heap after a major collection, so it was "
                   "not checked for a leak.")));
  if (analysis->findings->len > 0 && !session->recorded)
    g_ptr_array_add(analysis->notes,
                    g_strdup(_("No settings are suggested, because they differ between Ruby "
                               "versions. Record the program to get some.")));
}

static gint compare_findings(gconstpointer a, gconstpointer b)
{
  return tm_compare_falling(((const TmFinding *)a)->rank, ((const TmFinding *)b)->rank);
}

static void clear_finding(gpointer data)
{
  TmFinding *finding = data;
  g_string_free(finding->text, TRUE);
  g_ptr_array_unref(finding->settings);
}

void tm_find_all(TmAnalysis *analysis)
{
  analysis->findings = g_array_new(FALSE, FALSE, sizeof(TmFinding));
  g_array_set_clear_func(analysis->findings, clear_finding);
  if (analysis->statistics->rows->len > 0) {
    g_autoptr(GArray) warm_up = tm_find_in_heap(analysis);
    tm_find_by_cause(analysis, warm_up);
    if (analysis->findings->len == 0)
      find_unexplained_cost(analysis);
  }
  if (tm_statistics_busiest(analysis->statistics))
    find_ignored_settings(analysis);
  qualify_findings(analysis);
  g_array_sort(analysis->findings, compare_findings);
  note_what_is_unchecked(analysis);
}
