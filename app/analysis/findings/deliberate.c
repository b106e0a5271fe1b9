/* GCs that a program asks for at a well chosen moment are no fault. */
#include "analysis/common.h"
#include "analysis/findings/findings.h"

#include <glib/gi18n.h>

/* Promoting everything takes four GCs, and compacting up to three more. */
#define MAX_BEFORE_FORK 8

/* The child's count of GCs tells which of its parent's came last. */
static void mark_before_forks(const TmSession *session, const TmLife *life, const GArray *asked,
                              gboolean *marks)
{
  g_autoptr(GHashTable) counts = g_hash_table_new(g_int64_hash, g_int64_equal);
  for (guint i = 0; i < life->forks->len; i++)
    g_hash_table_add(counts, &tm_session_process(session, tm_row_at(life->forks, i))->earlier_gcs);
  double next = NAN;
  guint in_a_row = 0;
  for (guint i = asked->len; i-- > 0;) {
    guint32 row = tm_row_at(asked, i);
    if (session->gcs.rows[row].process != life->process)
      continue;
    double number = tm_gc_table_get(&session->gcs, row, TM_GC_NUMBER);
    guint64 count = number >= 0 && number < 1e15 ? (guint64)number : 0;
    gboolean continues = in_a_row > 0 && in_a_row < MAX_BEFORE_FORK && number + 1 == next;
    in_a_row = g_hash_table_contains(counts, &count) ? 1 : continues ? in_a_row + 1 : 0;
    marks[i] = in_a_row > 0;
    next = number;
  }
}

static GArray *select_before_forks(const TmSession *session, const TmSurvey *survey,
                                   const GArray *asked)
{
  g_autofree gboolean *marks = g_new0(gboolean, asked->len + 1);
  for (guint32 i = 0; i < survey->lives->len; i++)
    if (tm_survey_life(survey, i)->forks->len > 0)
      mark_before_forks(session, tm_survey_life(survey, i), asked, marks);
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint i = 0; i < asked->len; i++)
    if (marks[i])
      g_array_append_val(rows, g_array_index(asked, guint32, i));
  return rows;
}

static gboolean calls_were_dropped(const TmAnalysis *analysis)
{
  for (guint i = 0; i < analysis->call_verdicts->len; i++)
    if (g_array_index(analysis->call_verdicts, TmVerdict, i).requests->dropped)
      return TRUE;
  return FALSE;
}

/* Those that start while a server has no request under way. */
static GArray *select_between_requests(const TmAnalysis *analysis, const TmSurvey *survey,
                                       const GArray *asked)
{
  const TmSession *session = analysis->session;
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(guint32));
  if (calls_were_dropped(analysis))
    return rows;
  g_autofree double *busy_until = g_new0(double, session->processes->len + 1);
  TmRequestWalk walk = {session};
  for (guint i = 0; i < asked->len; i++) {
    guint32 row = tm_row_at(asked, i);
    double start = tm_gc_table_get(&session->gcs, row, TM_GC_START);
    for (const TmSlice *call; (call = tm_request_walk_next(&walk, start));) {
      double *until = &busy_until[tm_session_thread(session, call->thread)->process];
      *until = fmax(*until, call->end);
    }
    guint32 process = session->gcs.rows[row].process;
    if (tm_survey_life(survey, process)->requests >= TM_MANY_REQUESTS &&
        busy_until[process] <= start)
      g_array_append_val(rows, row);
  }
  return rows;
}

static char *word_cost(const TmAnalysis *analysis, const GArray *rows)
{
  return tm_format_value(
      tm_gc_distribution(&analysis->session->gcs, rows, analysis->statistics->cost).total,
      TM_UNIT_DURATION);
}

void tm_excuse_deliberate_gcs(TmAnalysis *analysis, const TmSurvey *survey, GArray *open)
{
  g_autoptr(GArray) asked = tm_select_by_reason(analysis->session, open, TM_REASON_EXPLICIT);
  g_autoptr(GArray) before_forks = select_before_forks(analysis->session, survey, asked);
  tm_remove_rows(asked, before_forks);
  g_autoptr(GArray) between = select_between_requests(analysis, survey, asked);
  tm_remove_rows(open, before_forks);
  tm_remove_rows(open, between);

  g_autoptr(TmWords) words = tm_words_new();
  if (before_forks->len > 0)
    g_ptr_array_add(
        analysis->notes,
        g_strdup_printf(ngettext("%s GC was asked for before a fork, and took %s. That is good "
                                 "practice: it keeps memory shared with the child.",
                                 "%s GCs were asked for before a fork, and took %s. That is good "
                                 "practice: it keeps memory shared with the child.",
                                 before_forks->len),
                        tm_words_count(words, before_forks->len),
                        tm_words_take(words, word_cost(analysis, before_forks))));
  if (between->len > 0)
    g_ptr_array_add(
        analysis->notes,
        g_strdup_printf(ngettext("%s GC was asked for between requests, and took %s. That is taken "
                                 "as deliberate: it keeps GC out of them.",
                                 "%s GCs were asked for between requests, and took %s. That is "
                                 "taken as deliberate: it keeps GC out of them.",
                                 between->len),
                        tm_words_count(words, between->len),
                        tm_words_take(words, word_cost(analysis, between))));
}
