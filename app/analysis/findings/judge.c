#include "analysis/findings/judge.h"

#include "analysis/common.h"
#include "analysis/latency/describe.h"
#include "analysis/latency/wording.h"
#include "analysis/verdict-private.h"
#include "format/method-pattern.h"

#include <glib/gi18n.h>

/* Seconds that slow requests must lose for a run not to pass as healthy. */
#define NOTABLE_DELAY 0.02

static const TmContrast *contrast_at(const TmAnalysis *analysis, guint index)
{
  return analysis->contrasts->pdata[index];
}

/* That of the collector's method or label with most time, or NULL. */
static const TmContrast *contrast_for_collector(const TmAnalysis *analysis,
                                                const TmRequests *requests)
{
  TmPattern pattern;
  gboolean is_for_labels = tm_collector_parse(requests->name, &pattern) == TM_PATTERN_OK &&
                           pattern.kind == TM_PATTERN_LABEL;
  for (guint i = 0; i < analysis->contrasts->len; i++) {
    const TmRequestGroup *group = contrast_at(analysis, i)->group;
    if (group->kind == TM_REQUEST_COLLECTOR
            ? group->collector == requests->collector
            : is_for_labels && tm_glob_matches(pattern.method, group->name))
      return contrast_at(analysis, i);
  }
  return NULL;
}

/* Returns a TmContrast, or NULL, for each row that `requests` then has. */
static GPtrArray *add_leading_labels(TmAnalysis *analysis)
{
  GPtrArray *contrasts = g_ptr_array_new();
  for (guint i = 0; i < analysis->requests->len; i++) {
    const TmRequests *requests = &g_array_index(analysis->requests, TmRequests, i);
    gboolean is_judged = tm_requests_are_judged(analysis->session, requests);
    g_ptr_array_add(contrasts,
                    is_judged ? (gpointer)contrast_for_collector(analysis, requests) : NULL);
  }
  g_autoptr(GArray) leading = tm_request_groups_choose_leading(analysis->groups);
  for (guint i = 0; i < leading->len; i++) {
    const TmContrast *contrast = contrast_at(analysis, tm_row_at(leading, i));
    const TmRequestGroup *group = contrast->group;
    if (group->kind == TM_REQUEST_COLLECTOR || g_ptr_array_find(contrasts, contrast, NULL))
      continue;
    g_autoptr(GArray) rows = tm_request_group_warm_rows(group);
    TmRequests requests =
        tm_requests_measure_named(analysis->session, analysis->groups->stops, group->name, rows);
    g_array_append_val(analysis->requests, requests);
    g_ptr_array_add(contrasts, (gpointer)contrast);
  }
  return contrasts;
}

static TmBlame blame_by_states(const TmSession *session, const TmRequestGroup *group)
{
  double delay = group->slowest.seconds[TM_THREAD_GC] - group->median.seconds[TM_THREAD_GC];
  TmBlame blame = group->has_tail ? tm_blame_for_delay(delay / tm_request_group_delay(group))
                                  : tm_blame_for_share(tm_request_share(&group->all, TM_THREAD_GC));
  if (group->cause == TM_THREAD_GC)
    return TM_BLAME_GC;
  if (!session->has_gc_data || (blame == TM_BLAME_NOT_GC && tm_many_gcs_unseen(session)))
    return TM_BLAME_UNKNOWN;
  return group->has_tail ? MIN(blame, TM_BLAME_PARTLY_GC) : blame;
}

/* States tell what a stall's overlap with a request cannot: whether it was waiting anyway. */
static void name_cause(TmVerdict *verdict, const TmContrast *contrast)
{
  if (!contrast || contrast->group->cause == TM_THREAD_UNKNOWN ||
      contrast->group->detail == TM_DETAIL_GC)
    return;
  const TmRequestGroup *group = contrast->group;
  /* On Ruby 3.1 a wait for another thread's GC is only waiting, and the stalls know better. */
  gboolean agrees = verdict->blame == TM_BLAME_GC && verdict->about_tail == group->has_tail &&
                    (group->cause == TM_THREAD_GC || group->cause == TM_THREAD_WAITING);
  if (!agrees)
    verdict->blame = blame_by_states(contrast->groups->session, group);
  verdict->about_tail = group->has_tail;
  verdict->cause = group->cause;
  verdict->label = group->name;
  verdict->is_notable = group->has_tail && tm_request_group_delay(group) >= NOTABLE_DELAY;
  if (agrees) {
    g_autofree char *queries = tm_word_extra_queries(group);
    if (queries)
      tm_verdict_append(verdict, queries);
    return;
  }
  tm_verdict_clear(verdict);
  verdict->title = g_strdup(contrast->title);
  verdict->text = g_strdup(contrast->text);
}

/* The methods that the user chose come first, unless they were never called. */
static int rank_of(const TmRequests *requests)
{
  return requests->latency.count == 0 ? 2 : requests->collector == TM_NONE;
}

static gint compare_verdicts(gconstpointer a, gconstpointer b)
{
  const TmRequests *left = ((const TmVerdict *)a)->requests;
  const TmRequests *right = ((const TmVerdict *)b)->requests;
  if (rank_of(left) != rank_of(right) || left->collector == TM_NONE)
    return rank_of(left) - rank_of(right);
  return tm_compare_falling(left->latency.total, right->latency.total);
}

void tm_judge_all(TmAnalysis *analysis)
{
  guint n_collectors = analysis->requests->len;
  g_autoptr(GPtrArray) contrasts = add_leading_labels(analysis);
  for (guint i = 0; i < analysis->requests->len; i++) {
    const TmRequests *requests = &g_array_index(analysis->requests, TmRequests, i);
    if (i < n_collectors && !tm_requests_are_judged(analysis->session, requests))
      continue;
    TmVerdict verdict = tm_judge_requests(analysis->session, requests);
    name_cause(&verdict, contrasts->pdata[i]);
    g_array_append_val(analysis->call_verdicts, verdict);
  }
  g_array_sort(analysis->call_verdicts, compare_verdicts);
  analysis->run_verdict = tm_judge_run(analysis->statistics);
}

void tm_sum_up_time(TmAnalysis *analysis)
{
  TmVerdict *verdict = (TmVerdict *)tm_analysis_verdict(analysis);
  if (verdict->label && verdict->blame == TM_BLAME_NOT_GC) {
    g_autofree char *evidence = verdict->text;
    verdict->text = g_strconcat(_("GC is not the cause."), " ", evidence, NULL);
  }
  g_autofree char *sum = verdict->requests ? tm_request_groups_sum_up(analysis->groups)
                                           : tm_thread_time_sum_up(&analysis->thread_time);
  if (sum)
    tm_verdict_append(verdict, sum);
}
