/* Findings about memory that keeps growing. No setting can make up for these, so they come first.
 */
#include "analysis/common.h"
#include "analysis/findings/findings.h"
#include "analysis/memory/report.h"
#include "analysis/memory/wording.h"

#include <glib/gi18n.h>

#define GROWTH_IDS "live-heap-growing memory-growing"

static TmFinding *add_finding(TmAnalysis *analysis, const char *id, const char *title,
                              TmInterval times)
{
  TmFinding *finding = tm_finding_add(analysis, id, title, TM_WEIGHTLESS(times.start, times.end));
  finding->is_about_memory = TRUE;
  finding->rank = INFINITY;
  return finding;
}

/* The report is about one process, and says most of that one. */
static void say_what_to_do(TmAnalysis *analysis, TmFinding *finding, const TmMemoryReport *report,
                           guint32 process)
{
  tm_finding_name_process(analysis, finding, process);
  if (report->process != process)
    return;
  if (report->answer == TM_MEMORY_RETAINED && report->sites_show_growth)
    tm_say(finding->text, _("In short: %s."), report->title);
  if (*report->advice)
    tm_say(finding->text, "%s", report->advice);
}

static TmFinding *add_live_heap(TmAnalysis *analysis, const TmDiagnosis *diagnosis)
{
  const TmGrowth *growth = &diagnosis->growth;
  g_autoptr(TmWords) words = tm_words_new();
  TmFinding *finding =
      add_finding(analysis, "live-heap-growing", _("The live heap keeps growing"),
                  (TmInterval){growth->survivors.from.time, growth->survivors.to.time});
  finding->weight.count = growth->majors;
  tm_say_rise(finding->text, analysis->session, diagnosis, TM_BASIS_SURVIVORS);
  if (growth->majors > 0)
    tm_say(finding->text,
           ngettext("%s major GC in that time did not free them.",
                    "%s major GCs in that time did not free them.", growth->majors),
           tm_words_count(words, growth->majors));
  if (growth->resident.shape == TM_RISE_SUSTAINED)
    tm_say_rise(finding->text, analysis->session, diagnosis, TM_BASIS_RESIDENT);
  tm_say(finding->text, "%s",
         _("That is a leak, unless the program is meant to be building something up; a "
           "longer recording tells which. Look for arrays, hashes and caches with no bound."));
  return finding;
}

static TmFinding *add_memory(TmAnalysis *analysis, const TmDiagnosis *diagnosis)
{
  TmFinding *finding =
      add_finding(analysis, "memory-growing",
                  diagnosis->basis == TM_BASIS_IDLE ? _("Freed memory is not given back")
                                                    : _("Memory keeps growing"),
                  diagnosis->times);
  tm_say_evidence(finding->text, analysis->session, diagnosis);
  tm_say(finding->text, "%s", _("No GC setting can cure it."));
  return finding;
}

static TmFinding *add_disabled(TmAnalysis *analysis, const TmDiagnosis *diagnosis)
{
  TmFinding *finding = add_finding(analysis, "gc-disabled", _("Memory grows while GC is disabled"),
                                   diagnosis->times);
  tm_say_evidence(finding->text, analysis->session, diagnosis);
  return finding;
}

static gboolean is_in_range(const TmAnalysis *analysis, TmInterval times)
{
  const TmScope *scope = &analysis->statistics->scope;
  return times.start <= scope->to && times.end >= scope->from;
}

static gboolean shows_live_heap(const TmDiagnosis *diagnosis)
{
  return diagnosis->growth.survivors.shape == TM_RISE_SUSTAINED &&
         diagnosis->answer != TM_MEMORY_UNCOLLECTED;
}

static gboolean shows_disabled(const TmDiagnosis *diagnosis)
{
  return diagnosis->answer == TM_MEMORY_UNCOLLECTED;
}

/* Unless the survivors' number tells all. */
static gboolean shows_memory(const TmDiagnosis *diagnosis)
{
  const TmGrowth *growth = &diagnosis->growth;
  return tm_memory_grows(diagnosis->answer) && !shows_disabled(diagnosis) &&
         !(diagnosis->answer == TM_MEMORY_RETAINED && shows_live_heap(diagnosis) &&
           (growth->resident.shape != TM_RISE_SUSTAINED || tm_survivors_may_explain(growth)));
}

static guint32 process_in_scope(const TmAnalysis *analysis, guint index)
{
  return g_array_index(analysis->statistics->processes, TmProcessStatistics, index).process;
}

/* One finding of a kind, about the process in which it is worst. */
static void find(TmAnalysis *analysis, const TmMemoryReport *report,
                 gboolean (*shows)(const TmDiagnosis *),
                 TmFinding *(*add)(TmAnalysis *, const TmDiagnosis *))
{
  guint32 worst = TM_NONE;
  double largest = -1;
  const TmDiagnosis *diagnoses = (const TmDiagnosis *)report->diagnoses->data;
  for (guint i = 0; i < analysis->statistics->processes->len; i++) {
    guint32 process = process_in_scope(analysis, i);
    const TmDiagnosis *diagnosis = &diagnoses[process];
    if (shows(diagnosis) && is_in_range(analysis, diagnosis->times) &&
        tm_diagnosis_weight(diagnosis) > largest) {
      worst = process;
      largest = tm_diagnosis_weight(diagnosis);
    }
  }
  if (worst != TM_NONE)
    say_what_to_do(analysis, add(analysis, &diagnoses[worst]), report, worst);
}

static void note_what_is_unchecked(TmAnalysis *analysis, const TmMemoryReport *report)
{
  const TmSession *session = analysis->session;
  gboolean has_readings = FALSE;
  for (guint i = 0; i < analysis->statistics->processes->len; i++) {
    const GArray *counters = tm_session_process(session, process_in_scope(analysis, i))->counters;
    has_readings |= tm_counters_find(counters, TM_COUNTER_RESIDENT) != NULL;
  }
  if (!has_readings)
    tm_note_unchecked(analysis, "memory-growing gc-disabled", "%s",
                      _("This data does not follow resident memory between GCs, so it was not "
                        "checked for disabled GC, nor fully for growth outside Ruby’s heap."));
  if (analysis->findings->len > 0)
    return;
  gboolean is_open = report->answer != TM_MEMORY_STEADY;
  if (is_open && report->process != TM_NONE &&
      (tm_memory_report_diagnosis(report)->basis != TM_BASIS_NONE ||
       tm_memory_report_diagnosis(report)->is_glimpse))
    tm_note_unchecked(analysis, GROWTH_IDS, "%s", report->text);
  else if (session->is_part)
    tm_note_unchecked(analysis, GROWTH_IDS, "%s",
                      _("A part of a recording cannot rule out a leak."));
  else if (!session->recorded && analysis->statistics->processes->len > 0 &&
           tm_statistics_busiest(analysis->statistics)->live_bytes.count == 0)
    tm_note_unchecked(
        analysis, "live-heap-growing", "%s",
        _("This data does not show the heap after a major GC, so it was not checked for a leak."));
  else if (is_open)
    tm_note_unchecked(analysis, GROWTH_IDS, "%s",
                      _("Too little of the run after its boot was seen to check it for a leak."));
}

gboolean tm_find_growth(TmAnalysis *analysis, const TmSurvey *survey, TmProgress *progress,
                        GError **error)
{
  g_autoptr(TmMemoryReport) report = tm_memory_report_from(
      analysis->session, &analysis->statistics->scope, survey, progress, error);
  if (!report)
    return FALSE;
  find(analysis, report, shows_disabled, add_disabled);
  find(analysis, report, shows_live_heap, add_live_heap);
  find(analysis, report, shows_memory, add_memory);
  note_what_is_unchecked(analysis, report);
  return TRUE;
}
