/* Objects without write barriers. Every minor marks them all, and Ruby runs a major whenever they
 * have doubled. */
#include "analysis/common.h"
#include "analysis/findings/findings.h"

#include <glib/gi18n.h>

#define MIN_UNPROTECTED 20000
#define MIN_UNPROTECTED_PART 0.1
#define MIN_SHARE 0.05
#define MIN_MINORS 5
#define MIN_MAJORS 3

/* The minors in which unprotected objects were a large part of what survived, and their most. */
static GArray *select_unprotected(const TmSession *session, const GArray *rows, double *most)
{
  GArray *selected = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint i = 0; i < rows->len; i++) {
    guint32 row = tm_row_at(rows, i);
    const TmGc *gc = &session->gcs.rows[row];
    double unprotected =
        tm_counters_value(tm_session_process(session, gc->process)->counters,
                          TM_COUNTER_UNPROTECTED, tm_gc_table_get(&session->gcs, row, TM_GC_START));
    double live = tm_gc_table_get(&session->gcs, row, TM_GC_HEAP_LIVE_SLOTS);
    if (isnan(unprotected) || gc->major != TM_NO ||
        unprotected < fmax(MIN_UNPROTECTED, MIN_UNPROTECTED_PART * live))
      continue;
    g_array_append_val(selected, row);
    *most = fmax(*most, unprotected);
  }
  return selected;
}

static GArray *select_majors(const TmSession *session, const TmSurvey *survey, const GArray *rows)
{
  GArray *selected = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint i = 0; i < rows->len; i++) {
    guint32 row = tm_row_at(rows, i);
    if (tm_is_major_by_unprotected(session, row) && tm_is_after_boot(session, survey, row))
      g_array_append_val(selected, row);
  }
  return selected;
}

static TmFinding *add_finding(TmAnalysis *analysis, const TmWeight *weight)
{
  return tm_finding_add(analysis, "unprotected-objects",
                        _("Objects without write barriers make GC costly"), weight);
}

static TmFinding *find_in_minors(TmAnalysis *analysis, GArray *open)
{
  const TmSession *session = analysis->session;
  double most = 0;
  g_autoptr(GArray) rows = select_unprotected(session, open, &most);
  TmWeight weight = tm_weigh(analysis, rows);
  double marking = tm_gc_distribution(&session->gcs, rows, TM_GC_MARK).total;
  if (weight.count < MIN_MINORS ||
      !(weight.share * marking / weight.cost >= MIN_SHARE || weight.delays_calls))
    return NULL;
  g_autoptr(TmWords) words = tm_words_new();
  TmFinding *finding = add_finding(analysis, &weight);
  tm_say(finding->text,
         ngettext("Up to %s long-lived objects have no write barrier, so each minor GC marks them "
                  "all again: %s minor GC spent %s marking.",
                  "Up to %s long-lived objects have no write barrier, so each minor GC marks them "
                  "all again: %s minor GCs spent %s marking.",
                  weight.count),
         tm_words_count(words, most), tm_words_count(words, weight.count),
         tm_words_time(words, marking));
  g_autoptr(GArray) full_heap = tm_select_by_reason(session, rows, TM_REASON_FULL_HEAP);
  if (2 * full_heap->len >= rows->len)
    finding->remedy = TM_REMEDY_LARGER_HEAP;
  tm_remove_rows(open, rows);
  return finding;
}

void tm_find_unprotected(TmAnalysis *analysis, const TmSurvey *survey, GArray *open)
{
  TmFinding *finding = find_in_minors(analysis, open);
  g_autoptr(GArray) majors = select_majors(analysis->session, survey, open);
  TmWeight weight = tm_weigh(analysis, majors);
  if (weight.count >= MIN_MAJORS && tm_is_worth_naming(&weight, MIN_SHARE)) {
    g_autoptr(TmWords) words = tm_words_new();
    finding = finding ? finding : add_finding(analysis, &weight);
    tm_say(finding->text,
           ngettext("%s major GC ran because old objects had come to hold too many objects without "
                    "write barriers, and took %s.",
                    "%s major GCs ran because old objects had come to hold too many objects "
                    "without write barriers, and took %s.",
                    weight.count),
           tm_words_count(words, weight.count), tm_words_time(words, weight.cost));
    tm_remove_rows(open, majors);
  }
  if (finding)
    tm_say(finding->text, "%s",
           _("Many objects of C extensions are like this, and before Ruby 3.3 so are Enumerators "
             "and other built-in ones. Keep fewer of them; ObjectSpace.dump shows “wb_protected” "
             "for the rest."));
}
