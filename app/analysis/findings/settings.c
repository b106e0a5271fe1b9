/* Chooses one set of settings for all the findings, or says why there is none. */
#include "analysis/common.h"
#include "analysis/findings/findings.h"
#include "analysis/findings/gc-plan.h"

#include <glib/gi18n.h>

/* Seconds. */
#define MIN_SAVING 0.005
/* A larger heap grows no further than this buys: a part of the time, for a doubling of memory. */
#define GAIN_PER_DOUBLING 0.15
/* Of the predicted peak. */
#define MAX_DOUBT 0.2

typedef struct {
  TmAnalysis *analysis;
  const TmLife *life;
  double peak;  /* as recorded */
  double spent; /* bytes, on the settings chosen so far */
} Chooser;

typedef enum {
  OBJECTION_NONE,
  OBJECTION_FINALIZERS,
  OBJECTION_TRIVIAL,
  OBJECTION_COSTLY,
  OBJECTION_UNPREDICTABLE,
} Objection;

/* The part of a finding's GCs that the plan spares. */
static double part_spared(const TmFinding *finding, const TmPlan *plan)
{
  return finding->remedy == TM_REMEDY_STARTING_HEAP ? 1 : 1 - 1 / plan->rarer;
}

static Objection object_to(const Chooser *chooser, const TmFinding *finding, const TmPlan *plan)
{
  if (!plan || !(chooser->peak > 0) || !isfinite(plan->most))
    return OBJECTION_UNPREDICTABLE;
  if (finding->remedy != TM_REMEDY_STARTING_HEAP && tm_has_finding(chooser->analysis, "finalizers"))
    return OBJECTION_FINALIZERS;
  const TmWeight *weight = &finding->weight;
  double part = weight->avoidable * part_spared(finding, plan);
  double cost = tm_plan_cost(plan);
  double gain = weight->delays_calls ? INFINITY : part * weight->share;
  if (!(gain >= TM_MIN_GAIN && part * weight->cost >= MIN_SAVING))
    return OBJECTION_TRIVIAL;
  if (plan->is_guess)
    return OBJECTION_UNPREDICTABLE;
  if (chooser->spent + cost > tm_plan_budget(chooser->peak) ||
      (finding->remedy != TM_REMEDY_MALLOC_LIMITS &&
       gain < GAIN_PER_DOUBLING * cost / chooser->peak))
    return OBJECTION_COSTLY;
  if (plan->most - cost > MAX_DOUBT * (chooser->peak + cost))
    return OBJECTION_UNPREDICTABLE;
  return OBJECTION_NONE;
}

/* The boldest to which nothing objects; or NULL, with the objection to the boldest. */
static TmPlan *choose_plan(const Chooser *chooser, const TmFinding *finding, Objection *objection)
{
  static const double RARER[] = {9, 6, 4, 3, 2};
  const TmSession *session = chooser->analysis->session;
  gsize n_tries = finding->remedy == TM_REMEDY_LARGER_HEAP ? G_N_ELEMENTS(RARER) : 1;
  for (gsize i = 0; i < n_tries; i++) {
    g_autoptr(TmPlan) plan =
        finding->remedy == TM_REMEDY_MALLOC_LIMITS
            ? tm_plan_malloc_limits(session, chooser->life)
            : tm_plan_heap(session, chooser->life,
                           finding->remedy == TM_REMEDY_LARGER_HEAP ? RARER[i] : 1);
    Objection to_this = object_to(chooser, finding, plan);
    if (to_this == OBJECTION_NONE)
      return g_steal_pointer(&plan);
    *objection = i == 0 ? to_this : *objection;
  }
  return NULL;
}

static void attach(const Chooser *chooser, TmFinding *finding, const TmPlan *plan)
{
  g_autoptr(TmWords) words = tm_words_new();
  tm_plan_copy_lines(plan, finding->settings);
  finding->memory_cost = tm_plan_cost(plan);
  tm_say(finding->text,
         chooser->analysis->session->processes->len > 1
             ? _("These settings should take the busiest process’s peak RSS from %s to about %s. "
                 "Every Ruby process that inherits them may grow as well.")
             : _("These settings should take peak RSS from %s to about %s."),
         tm_words_value(words, chooser->peak, TM_UNIT_BYTES),
         tm_words_value(words, chooser->peak + finding->memory_cost, TM_UNIT_BYTES));
}

static void explain_objection(TmFinding *finding, Objection objection)
{
  const char *reasons[] = {
      [OBJECTION_FINALIZERS] = _("No setting is suggested, because rarer GCs would make the "
                                 "batches of finalizers longer."),
      [OBJECTION_TRIVIAL] = _("No setting is suggested, because it would gain too little."),
      [OBJECTION_COSTLY] = _("No setting is suggested, because it would cost too much memory for "
                             "its gain."),
      [OBJECTION_UNPREDICTABLE] = _("No setting is suggested, because its cost in memory cannot "
                                    "be predicted here. Tune can measure it."),
  };
  tm_say(finding->text, "%s", reasons[objection]);
}

static gboolean is_for_heap(TmRemedy remedy)
{
  return remedy == TM_REMEDY_LARGER_HEAP || remedy == TM_REMEDY_STARTING_HEAP;
}

/* Findings that share a variable get the same lines. A larger heap also starts at its full size,
 * so that remedy comes first. */
static void choose_all(Chooser *chooser)
{
  static const TmRemedy ORDER[] = {TM_REMEDY_LARGER_HEAP, TM_REMEDY_STARTING_HEAP,
                                   TM_REMEDY_MALLOC_LIMITS};
  TmAnalysis *analysis = chooser->analysis;
  g_autoptr(TmPlan) heap = NULL;
  for (gsize r = 0; r < G_N_ELEMENTS(ORDER); r++) {
    for (guint i = 0; i < analysis->findings->len; i++) {
      TmFinding *finding = tm_finding_at(analysis, i);
      if (finding->remedy != ORDER[r])
        continue;
      if (heap && is_for_heap(finding->remedy)) {
        attach(chooser, finding, heap);
        continue;
      }
      Objection objection = OBJECTION_NONE;
      g_autoptr(TmPlan) plan = choose_plan(chooser, finding, &objection);
      if (!plan) {
        explain_objection(finding, objection);
        continue;
      }
      attach(chooser, finding, plan);
      chooser->spent += finding->memory_cost;
      tm_plan_copy_lines(plan, analysis->advice.settings);
      if (is_for_heap(finding->remedy))
        heap = g_steal_pointer(&plan);
    }
  }
}

static void withhold_all(TmAnalysis *analysis, const char *reason)
{
  for (guint i = 0; i < analysis->findings->len; i++)
    if (tm_finding_at(analysis, i)->remedy != TM_REMEDY_NONE)
      tm_say(tm_finding_at(analysis, i)->text, "%s", reason);
}

void tm_choose_settings(TmAnalysis *analysis, const TmSurvey *survey)
{
  const TmProcessStatistics *busiest = tm_statistics_busiest(analysis->statistics);
  if (!busiest || !analysis->session->recorded)
    return;
  if (survey->is_rising) {
    withhold_all(analysis, _("No setting is suggested while memory is still rising: higher limits "
                             "would only add to it."));
    return;
  }
  Chooser chooser = {analysis, tm_survey_life(survey, busiest->process),
                     tm_session_process(analysis->session, busiest->process)->peak_rss};
  choose_all(&chooser);
  if (analysis->advice.settings->len == 0)
    return;
  analysis->advice.peak_rss = chooser.peak;
  analysis->advice.predicted_peak_rss = chooser.peak + chooser.spent;
}
