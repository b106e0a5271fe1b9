/* Findings about memory that keeps growing. No setting can make up for these, so they come first.
 */
#include "analysis/common.h"
#include "analysis/findings/findings.h"

#include <glib/gi18n.h>

#define GROWTH_IDS "live-heap-growing memory-growing"
/* More than this for each new survivor, and the survivors' number does not tell the story. */
#define BYTES_PER_OBJECT 2000

static TmFinding *add_finding(TmAnalysis *analysis, const char *id, const char *title,
                              const TmRise *rise)
{
  TmFinding *finding =
      tm_finding_add(analysis, id, title, TM_WEIGHTLESS(rise->from.time, rise->to.time));
  finding->rank = INFINITY;
  return finding;
}

/* `format` takes the two sizes and the two times. */
#define WORD_RISE(words, format, rise, unit)                                                      \
  tm_words_take(words, g_strdup_printf(format, tm_words_value(words, (rise)->from.value, unit),   \
                                       tm_words_value(words, (rise)->to.value, unit),             \
                                       tm_words_value(words, (rise)->from.time, TM_UNIT_INSTANT), \
                                       tm_words_value(words, (rise)->to.time, TM_UNIT_INSTANT)))

static const char *word_resident(TmWords *words, const TmRise *rise)
{
  return WORD_RISE(words, _("Resident memory rose from %s to %s between %s and %s."), rise,
                   TM_UNIT_BYTES);
}

static const char *word_survivors(TmWords *words, const TmGrowth *growth)
{
  return WORD_RISE(words, _("The objects that survive GC rose from %s to %s between %s and %s."),
                   &growth->survivors, growth->survivor_unit);
}

static void add_live_heap(TmAnalysis *analysis, const TmGrowth *growth, guint32 process)
{
  g_autoptr(TmWords) words = tm_words_new();
  TmFinding *finding = add_finding(analysis, "live-heap-growing", _("The live heap keeps growing"),
                                   &growth->survivors);
  finding->weight.count = growth->majors;
  tm_say(finding->text, "%s", word_survivors(words, growth));
  tm_say(finding->text,
         ngettext("%s major GC in that time did not free them.",
                  "%s major GCs in that time did not free them.", growth->majors),
         tm_words_count(words, growth->majors));
  if (growth->resident.shape == TM_RISE_SUSTAINED)
    tm_say(finding->text, "%s", word_resident(words, &growth->resident));
  tm_finding_name_process(analysis, finding, process);
  tm_say(finding->text, "%s",
         _("That is a leak, unless the program is meant to be building something up; a "
           "longer recording tells which. Look for arrays, hashes and caches with no bound."));
}

static gboolean survivors_may_explain(const TmGrowth *growth)
{
  return growth->survivor_gain * BYTES_PER_OBJECT >= tm_rise_gain(&growth->resident);
}

static void explain_resident(const TmGrowth *growth, GString *text)
{
  g_autoptr(TmWords) words = tm_words_new();
  if (growth->through_ruby < tm_rise_gain(&growth->resident) / 2)
    tm_say(text,
           _("Ruby’s heap and buffers account for at most %s of that, so the rest is outside "
             "Ruby’s objects: look for a native library or C extension that is not made to free "
             "what it allocates."),
           tm_words_value(words, growth->through_ruby, TM_UNIT_BYTES));
  else if (survivors_may_explain(growth))
    tm_say(text,
           _("The objects that survive GC rose too, by %s, though no major GC has shown whether "
             "they are garbage. Look for arrays, hashes and caches with no bound."),
           tm_words_value(words, round(growth->survivor_gain), TM_UNIT_COUNT));
  else
    tm_say(text, "%s",
           _("The number of surviving objects does not explain it. Look first for large strings "
             "or arrays that are kept; this data cannot tell those from a native library’s leak, "
             "or from fragmentation in malloc."));
}

static void add_resident(TmAnalysis *analysis, const TmGrowth *growth, guint32 process)
{
  g_autoptr(TmWords) words = tm_words_new();
  TmFinding *finding =
      add_finding(analysis, "memory-growing", _("Memory keeps growing"), &growth->resident);
  tm_say(finding->text, "%s", word_resident(words, &growth->resident));
  tm_say(finding->text, "%s",
         _("That was after warming up, and it rose for as long as the program worked."));
  tm_finding_name_process(analysis, finding, process);
  explain_resident(growth, finding->text);
  tm_say(finding->text, "%s", _("No GC setting can cure it."));
}

static void add_disabled(TmAnalysis *analysis, const TmGrowth *growth, guint32 process)
{
  g_autoptr(TmWords) words = tm_words_new();
  TmFinding *finding = add_finding(analysis, "gc-disabled", _("Memory grows while GC is disabled"),
                                   &growth->resident);
  tm_say(finding->text, "%s", word_resident(words, &growth->resident));
  tm_say(finding->text, "%s",
         growth->gc_resumed ? _("GC was disabled, and did not run until the end of that time.")
                            : _("GC was disabled, and never ran again."));
  tm_finding_name_process(analysis, finding, process);
  tm_say(finding->text, "%s",
         _("Look for a GC.disable that no GC.enable follows soon. Until GC runs, garbage cannot "
           "be told from a leak."));
}

static gboolean is_in_range(const TmAnalysis *analysis, const TmRise *rise)
{
  const TmScope *scope = &analysis->statistics->scope;
  return rise->from.time < scope->to && rise->to.time > scope->from;
}

static gboolean shows_live_heap(const TmGrowth *growth)
{
  return growth->survivors.shape == TM_RISE_SUSTAINED;
}

static gboolean shows_resident(const TmGrowth *growth)
{
  return growth->answer == TM_GROWTH_GROWING && growth->resident.shape == TM_RISE_SUSTAINED &&
         !(shows_live_heap(growth) && survivors_may_explain(growth));
}

static gboolean shows_disabled(const TmGrowth *growth)
{
  return growth->answer == TM_GROWTH_UNCOLLECTED;
}

static guint32 process_in_scope(const TmAnalysis *analysis, guint index)
{
  return g_array_index(analysis->statistics->processes, TmProcessStatistics, index).process;
}

/* One finding of a kind, about the process in which it is worst. */
static void find(TmAnalysis *analysis, const TmSurvey *survey, gboolean (*shows)(const TmGrowth *),
                 void (*add)(TmAnalysis *, const TmGrowth *, guint32))
{
  guint32 worst = TM_NONE;
  double largest = 0;
  for (guint i = 0; i < analysis->statistics->processes->len; i++) {
    const TmGrowth *growth = tm_survey_growth(survey, process_in_scope(analysis, i));
    const TmRise *rise = shows == shows_live_heap ? &growth->survivors : &growth->resident;
    if (shows(growth) && is_in_range(analysis, rise) && tm_rise_gain(rise) > largest) {
      worst = process_in_scope(analysis, i);
      largest = tm_rise_gain(rise);
    }
  }
  if (worst != TM_NONE)
    add(analysis, tm_survey_growth(survey, worst), worst);
}

static void note_doubt(TmAnalysis *analysis, const TmGrowth *growth)
{
  g_autoptr(TmWords) words = tm_words_new();
  const char *evidence = tm_growth_evidence(growth) == &growth->resident
                             ? word_resident(words, &growth->resident)
                             : word_survivors(words, growth);
  tm_note_unchecked(analysis, GROWTH_IDS, "%s %s", evidence,
                    growth->answer == TM_GROWTH_UNCLEAR
                        ? _("That may be warming up, garbage or a leak: record for longer under "
                            "a steady load to tell.")
                        : _("That lies outside the selected range."));
}

static void note_what_is_unchecked(TmAnalysis *analysis, const TmSurvey *survey)
{
  const TmSession *session = analysis->session;
  const TmGrowth *worst = NULL;
  gboolean has_readings = FALSE;
  for (guint i = 0; i < analysis->statistics->processes->len; i++) {
    guint32 process = process_in_scope(analysis, i);
    const TmGrowth *growth = tm_survey_growth(survey, process);
    const GArray *counters = tm_session_process(session, process)->counters;
    worst = !worst || growth->answer > worst->answer ? growth : worst;
    has_readings |= tm_counters_find(counters, TM_COUNTER_RESIDENT) != NULL;
  }
  if (!has_readings)
    tm_note_unchecked(analysis, "memory-growing gc-disabled", "%s",
                      _("This data does not follow resident memory between GCs, so it was not "
                        "checked for disabled GC, nor fully for growth outside Ruby’s heap."));
  if (analysis->findings->len > 0)
    return;
  if (worst && worst->answer >= TM_GROWTH_UNCLEAR)
    note_doubt(analysis, worst);
  else if (session->is_part)
    tm_note_unchecked(analysis, GROWTH_IDS, "%s",
                      _("A part of a recording cannot rule out a leak."));
  else if (!session->recorded && worst &&
           tm_statistics_busiest(analysis->statistics)->live_bytes.count == 0)
    tm_note_unchecked(
        analysis, "live-heap-growing", "%s",
        _("This data does not show the heap after a major GC, so it was not checked for a leak."));
  else if (!worst || worst->answer == TM_GROWTH_UNKNOWN)
    tm_note_unchecked(analysis, GROWTH_IDS, "%s",
                      _("Too little of the run after its boot was seen to check it for a leak."));
}

void tm_find_growth(TmAnalysis *analysis, const TmSurvey *survey)
{
  find(analysis, survey, shows_disabled, add_disabled);
  find(analysis, survey, shows_live_heap, add_live_heap);
  find(analysis, survey, shows_resident, add_resident);
  note_what_is_unchecked(analysis, survey);
}
