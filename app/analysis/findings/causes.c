/* Findings about why GCs ran. */
#include "analysis/common.h"
#include "analysis/findings/findings.h"

#include <glib/gi18n.h>

/* A cause that has a cheap remedy is worth naming from this share of the time. */
#define MIN_SHARE 0.02
/* Every long-running program has some majors. */
#define MIN_MAJOR_SHARE 0.05

static void name_trigger(const TmAnalysis *analysis, const GArray *rows, TmFinding *finding)
{
  TmTriggerCulprit top = tm_triggers_top_of(analysis->triggers, rows);
  if (top.count == 0 || top.count * 4 < rows->len)
    return;
  g_autofree char *name = tm_name_with_place(tm_session_method(analysis->session, top.method));
  g_autofree char *count = tm_format_value(top.count, TM_UNIT_COUNT);
  tm_say(finding->text, ngettext("%s started %s of them.", "%s started %s of them.", top.count),
         name, count);
  finding->evidence = TM_EVIDENCE_TRIGGERS;
}

static void name_allocator(const TmAnalysis *analysis, const GArray *rows, TmFinding *finding)
{
  const TmTriggers *triggers = analysis->triggers;
  if (triggers->by_allocations->len == 0)
    return;
  const TmTriggerCulprit *top = &g_array_index(triggers->by_allocations, TmTriggerCulprit, 0);
  g_autofree char *name = tm_name_with_place(tm_session_method(analysis->session, top->method));
  g_autofree char *share = tm_format_value(top->allocations / triggers->allocations, TM_UNIT_SHARE);
  gboolean named_trigger = finding->evidence == TM_EVIDENCE_TRIGGERS;
  if (!named_trigger)
    tm_say(finding->text, _("%s allocates most: %s of the objects."), name, share);
  else if (tm_triggers_top_of(triggers, rows).method == top->method)
    tm_say(finding->text, _("It also allocates most: %s of the objects."), share);
  else
    tm_say(finding->text, _("But it is %s that allocates most: %s of the objects."), name, share);
  finding->evidence = TM_EVIDENCE_TRIGGERS;
}

static void find_explicit(TmAnalysis *analysis, const GArray *rows, const TmWeight *weight)
{
  /* A single cheap call is usually deliberate. */
  if (weight->count < 2 && !tm_is_worth_naming(weight, MIN_SHARE))
    return;
  g_autoptr(TmWords) words = tm_words_new();
  TmFinding *finding =
      tm_finding_add(analysis, "explicit-gc", _("The program calls GC.start itself"), weight);
  tm_say(finding->text,
         ngettext("%s GC was asked for, by GC.start, GC.compact or a C extension, and took %s.",
                  "%s GCs were asked for, by GC.start, GC.compact or a C extension, and took %s.",
                  weight->count),
         tm_words_count(words, weight->count), tm_words_time(words, weight->cost));
  name_trigger(analysis, rows, finding);
  tm_say(finding->text, "%s",
         analysis->call_verdicts->len > 0
             ? _("Remove the call unless it is deliberate: no setting prevents these.")
             : _("No setting prevents these. If they are meant to run between requests, keep them, "
                 "and check that they do by adding the method that handles a request as a "
                 "collector; if they serve no purpose, take the call out."));
}

static void find_malloc(TmAnalysis *analysis, const GArray *rows, const TmWeight *weight)
{
  const TmStatistics *statistics = analysis->statistics;
  gboolean is_common = weight->count * 4 >= statistics->rows->len ||
                       weight->cost * 4 >= statistics->kinds[TM_KIND_ALL].costs.total;
  if (weight->count < 5 || !is_common || !tm_is_worth_naming(weight, MIN_SHARE))
    return;
  g_autoptr(TmWords) words = tm_words_new();
  TmFinding *finding =
      tm_finding_add(analysis, "malloc-driven", _("GCs are driven by malloc"), weight);
  tm_say(finding->text,
         ngettext("%s GC ran because large strings, arrays or other buffers passed Ruby’s malloc "
                  "limit, and took %s.",
                  "%s GCs ran because large strings, arrays or other buffers passed Ruby’s malloc "
                  "limit, and took %s.",
                  weight->count),
         tm_words_count(words, weight->count), tm_words_time(words, weight->cost));
  name_trigger(analysis, rows, finding);
  tm_say(finding->text, "%s", _("Reusing or streaming the buffers makes them rarer."));
  finding->remedy = TM_REMEDY_MALLOC_LIMITS;
}

static void find_old_growth(TmAnalysis *analysis, const GArray *rows, const TmWeight *weight)
{
  /* Loading a program's code alone makes one or two. */
  if (weight->count < 3 || !tm_is_worth_naming(weight, MIN_MAJOR_SHARE))
    return;
  g_autoptr(TmWords) words = tm_words_new();
  TmFinding *finding = tm_finding_add(analysis, "old-object-growth",
                                      _("Growth in old objects forces major GCs"), weight);
  tm_say(finding->text,
         ngettext("%s major GC ran because old objects had piled up, and took %s.",
                  "%s major GCs ran because old objects had piled up, and took %s.", weight->count),
         tm_words_count(words, weight->count), tm_words_time(words, weight->cost));
  tm_say(finding->text, "%s",
         _("An object that survives three GCs turns old, and only a major GC can free it. Look for "
           "caches, queues and logs that hold on to objects."));
}

/* This is what GCs are for, so it takes more to make it a finding. */
static void find_full_heap(TmAnalysis *analysis, const GArray *rows, const TmWeight *weight)
{
  gboolean costly = weight->share >= TM_NOTABLE_SHARE && weight->cost >= TM_NOTABLE_TOTAL;
  if (weight->count < 5 || !(costly || weight->spiky))
    return;
  g_autoptr(TmWords) words = tm_words_new();
  TmFinding *finding = tm_finding_add(analysis, "frequent-collections",
                                      _("New objects keep filling the heap"), weight);
  tm_say(finding->text,
         ngettext("%s GC ran because no slot was free for a new object, and took %s.",
                  "%s GCs ran because no slot was free for a new object, and took %s.",
                  weight->count),
         tm_words_count(words, weight->count), tm_words_time(words, weight->cost));
  name_trigger(analysis, rows, finding);
  name_allocator(analysis, rows, finding);
  tm_say(finding->text, "%s",
         _("Allocating less, or a larger heap at a cost in memory, makes them rarer. In a larger "
           "heap each takes longer."));
  /* A sweep's time goes with the garbage, of which a larger heap makes no less. */
  const TmGcTable *gcs = &analysis->session->gcs;
  double swept = tm_gc_distribution(gcs, rows, TM_GC_SWEEP).total;
  finding->weight.avoidable = fmin(weight->avoidable, 1 - tm_ratio(swept, weight->cost));
  finding->remedy = TM_REMEDY_LARGER_HEAP;
}

static void check(TmAnalysis *analysis, const TmSurvey *survey, const GArray *rows,
                  void (*find)(TmAnalysis *, const GArray *, const TmWeight *))
{
  TmWeight weight = tm_weigh(analysis, rows);
  guint n_found = analysis->findings->len;
  if (weight.count > 0)
    find(analysis, rows, &weight);
  if (analysis->findings->len > n_found)
    tm_finding_mention_boot(analysis, survey, rows);
}

/* Old objects pile up through any boot, and unprotected ones have a finding of their own. */
static void keep_own_majors(const TmSession *session, const TmSurvey *survey, GArray *rows)
{
  guint n_kept = 0;
  for (guint i = 0; i < rows->len; i++) {
    guint32 row = tm_row_at(rows, i);
    if (tm_is_after_boot(session, survey, row) && !tm_is_major_by_unprotected(session, row))
      g_array_index(rows, guint32, n_kept++) = row;
  }
  g_array_set_size(rows, n_kept);
}

void tm_find_by_cause(TmAnalysis *analysis, const TmSurvey *survey, const GArray *open)
{
  const TmSession *session = analysis->session;
  g_autoptr(GArray) explicit = tm_select_by_reason(session, open, TM_REASON_EXPLICIT);
  g_autoptr(GArray) by_malloc = tm_select_by_reason(session, open, TM_REASON_MALLOC);
  g_autoptr(GArray) old_growth = tm_select_old_growth(session, analysis->statistics->rows);
  g_autoptr(GArray) full_heap = tm_select_by_reason(session, open, TM_REASON_FULL_HEAP);
  keep_own_majors(session, survey, old_growth);
  check(analysis, survey, explicit, find_explicit);
  check(analysis, survey, by_malloc, find_malloc);
  check(analysis, survey, old_growth, find_old_growth);
  check(analysis, survey, full_heap, find_full_heap);
}
