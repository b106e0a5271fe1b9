/* Words a report's answer: the title, the evidence, and what to do next. */
#include "analysis/common.h"
#include "analysis/memory/imported.h"
#include "analysis/memory/parts.h"
#include "analysis/memory/report-private.h"
#include "analysis/memory/wording.h"
#include "core/heap-snapshot.h"
#include "core/memory-import.h"

#include <glib/gi18n.h>

/* Seconds. Over a longer time, a rate is given by the hour. */
#define LONG_TIME 600
/* Bytes. A holder that grew by less is not worth a word where all is steady. */
#define NOTABLE_HOLDER_GROWTH 256e3

/* Kept bytes gain far more than resident memory from this factor on. */
#define UNRESIDENT_FACTOR 3

/* What resident memory gained, if that is far less than the kept objects did; else NAN. */
static double measure_lagging_resident(const TmMemoryReport *report)
{
  const GArray *points = tm_counters_find(
      tm_session_process(report->session, report->process)->counters, TM_COUNTER_RESIDENT);
  if (!points || report->answer != TM_MEMORY_RETAINED || isnan(report->times.start))
    return NAN;
  double gain = tm_gain_within(points, report->times.start, report->times.end);
  return report->growth >= UNRESIDENT_FACTOR * gain &&
                 report->growth - fmax(gain, 0) >= TM_MIN_GROWTH_BYTES
             ? fmax(gain, 0)
             : NAN;
}

static void say_lagging_resident(GString *text, const TmMemoryReport *report,
                                 const TmCulprit *culprit)
{
  double gain = measure_lagging_resident(report);
  if (isnan(gain))
    return;
  g_autofree char *bytes = tm_format_value(gain, TM_UNIT_BYTES);
  tm_say(text, _("Resident memory gained only %s meanwhile."), bytes);
  tm_say(
      text, "%s",
      tm_culprit_has_stacks(culprit)
          ? _("Ruby counts the whole stack of a thread or fiber, most of which is never resident.")
          : _("The other bytes are reserved and not yet used, or took the place of freed memory."));
}

static char *word_rate(const TmMemoryReport *report, const char *cause)
{
  const TmDiagnosis *diagnosis = tm_memory_report_diagnosis(report);
  gboolean counts = diagnosis->basis == TM_BASIS_SURVIVORS &&
                    diagnosis->growth.survivor_unit != TM_UNIT_BYTES &&
                    diagnosis->growth.resident.shape != TM_RISE_SUSTAINED;
  double seconds = report->times.end - report->times.start;
  double gain = counts ? tm_rise_gain(&diagnosis->growth.survivors) * seconds /
                             (diagnosis->times.end - diagnosis->times.start)
                       : report->growth;
  if (!(gain > 0))
    return g_strdup_printf(_("Keeps growing: %s"), cause);

  gboolean by_request = report->requests >= TM_MANY_REQUESTS / 2;
  gboolean by_time = !by_request && report->session->clock == TM_CLOCK_WALL;
  gain /= by_request            ? report->requests
          : !by_time            ? 1
          : seconds > LONG_TIME ? seconds / 3600
                                : seconds;
  g_autoptr(TmWords) words = tm_words_new();
  const char *amount = tm_words_value(words, ceil(gain), counts ? TM_UNIT_COUNT : TM_UNIT_BYTES);
  if (counts)
    amount = tm_words_take(
        words, g_strdup_printf(ngettext("%s object", "%s objects", (gulong)fmin(ceil(gain), 1e9)),
                               amount));
  double resident = counts ? NAN : ceil(measure_lagging_resident(report) * gain / report->growth);
  if (!isnan(resident))
    /* Translators: the bytes that Ruby counts, and those of them that are in RAM. */
    amount = tm_words_take(words, g_strdup_printf(_("%s (%s resident)"), amount,
                                                  tm_words_value(words, resident, TM_UNIT_BYTES)));
  return g_strdup_printf(by_request            ? _("Grows by %s a request: %s")
                         : !by_time            ? _("Grows by %s: %s")
                         : seconds > LONG_TIME ? _("Grows by %s an hour: %s")
                                               : _("Grows by %s a second: %s"),
                         amount, cause);
}

static char *word_growth_title(const TmMemoryReport *report, const char *culprit)
{
  const TmDiagnosis *diagnosis = tm_memory_report_diagnosis(report);
  if (diagnosis->basis == TM_BASIS_IDLE) {
    g_autofree char *bytes = tm_format_value(tm_diagnosis_weight(diagnosis), TM_UNIT_BYTES);
    return g_strdup_printf(_("Fragmentation: %s is free and not given back"), bytes);
  }
  switch (report->answer) {
  case TM_MEMORY_RETAINED:
    return word_rate(report, culprit ? culprit : _("Ruby objects are kept"));
  case TM_MEMORY_NATIVE:
    return word_rate(report, _("native memory, outside Ruby’s objects"));
  case TM_MEMORY_FRAGMENTATION:
    return word_rate(report, _("fragmentation, as freed memory is not used again"));
  case TM_MEMORY_UNCOLLECTED:
    return word_rate(report, _("GC does not run"));
  default:
    return word_rate(report, _("this data cannot say why"));
  }
}

static void advise_on_retained(GString *text, const TmMemoryReport *report,
                               const TmCulprit *culprit)
{
  const TmSession *session = report->session;
  double share = tm_culprit_line_share(culprit);
  if (share < 0.5) {
    g_autofree char *part = tm_format_value(share, TM_UNIT_SHARE);
    tm_say(text,
           _("That line makes only %s of what the holder gains, so look first at the code that "
             "adds to the holder."),
           part);
  }
  if (tm_culprit_is_indirect(culprit)) {
    const TmOriginLine *made = &tm_heap_pair_origin(report->heaps, culprit->holder)->entries;
    g_autofree char *line = tm_name_file_line(made->file, made->line);
    if (line)
      tm_say(text, _("The holder’s own entries are made at %s."), line);
  }
  if (culprit->holder && culprit->holder->shared_with)
    tm_say(text, _("%s leads to many of the same objects, so both must let go."),
           culprit->holder->shared_with);
  if (tm_culprit_is_live_threads(culprit))
    tm_say(text, "%s",
           _("A thread is kept until it ends: let these end, or use a pool of threads."));
  else if (culprit->holder && !culprit->holder->is_internal)
    tm_say(text, "%s", _("Unless that holder is meant to grow, bound it or stop adding to it."));
  else if (culprit->site || report->newer != TM_NONE)
    tm_say(text, "%s",
           _("Unless they are meant to build up, find what holds them, and bound that."));
  if (session->recorded && !tm_memory_report_diagnosis(report)->kept.sizes &&
      tm_memory_report_diagnosis(report)->gains.may_be_garbage)
    tm_say(text, "%s",
           _("A cache that has only just filled looks the same, until a major GC frees what it "
             "drops."));
  if (tm_session_is_heap_dump(session))
    tm_say(text, "%s",
           _("Dumps cannot tell a leak from a cache that is still filling, and do not name "
             "constants or variables. A recording with the Heap flag (--heap) does both."));
  else if (!session->follows_objects)
    tm_say(text, "%s",
           _("To see the line that makes them and the path that holds them, record with the Heap "
             "flag (--heap)."));
}

static void advise_on_growth(GString *text, const TmMemoryReport *report, const TmCulprit *culprit)
{
  const TmDiagnosis *diagnosis = tm_memory_report_diagnosis(report);
  gboolean is_in_heap = diagnosis->basis == TM_BASIS_IDLE
                            ? diagnosis->idle.in_heap > diagnosis->idle.in_malloc
                            : diagnosis->gains.free_slots > fmax(diagnosis->gains.malloc_free, 0);
  if (report->answer == TM_MEMORY_RETAINED)
    advise_on_retained(text, report, culprit);
  else if (report->answer == TM_MEMORY_NATIVE)
    tm_say(text, "%s",
           _("Look for a native library or C extension that is not made to free what it allocates. "
             "A native heap profiler, such as heaptrack, shows which."));
  else if (report->answer == TM_MEMORY_FRAGMENTATION)
    tm_say(text, "%s",
           is_in_heap ? _("Hold fewer objects at once, as by working in batches, or call "
                          "GC.compact after the peak.")
                      : _("Hold less at once, as by working in batches, or try jemalloc. With "
                          "several threads, try MALLOC_ARENA_MAX=2."));
  else if (report->answer == TM_MEMORY_UNCOLLECTED)
    tm_say(text, "%s",
           _("Look for a GC.disable that no GC.enable follows soon. Until GC runs, garbage cannot "
             "be told from a leak."));
  else if (!report->session->follows_objects)
    tm_say(text, "%s", _("To tell which, record the program with the Heap flag (--heap)."));
  else
    tm_say(text, "%s", _("To tell which, record for longer, with glibc’s own malloc."));
}

static void say_other_processes(GString *text, const TmMemoryReport *report)
{
  const TmSession *session = report->session;
  if (session->processes->len < 2)
    return;
  guint others = 0;
  for (guint32 i = 0; report->scope.process == TM_NONE && i < report->diagnoses->len; i++)
    others += i != report->process &&
              tm_memory_grows(g_array_index(report->diagnoses, TmDiagnosis, i).answer);
  g_autoptr(TmWords) words = tm_words_new();
  tm_say(text, _("This is in process %s."),
         tm_words_take(words, tm_name_process(session, report->process)));
  if (others > 0)
    tm_say(text, ngettext("%s other process grows too.", "%s other processes grow too.", others),
           tm_words_count(words, others));
}

static char *word_one_dump(GString *text, GString *advice, const TmMemoryReport *report,
                           const char *culprit)
{
  g_autoptr(TmWords) words = tm_words_new();
  const TmHeapSnapshot *dump = tm_session_heap_snapshot(report->session, report->newer);
  tm_say(text,
         ngettext("The dump holds %s object, in %s.", "The dump holds %s objects, in %s.",
                  (gulong)dump->objects),
         tm_words_count(words, dump->objects), tm_words_value(words, dump->bytes, TM_UNIT_BYTES));
  tm_say(advice, "%s",
         _("To see what grows, take another from the same process later, and open both."));
  return culprit ? g_strdup_printf(_("One heap dump cannot show growth. Largest: %s"), culprit)
                 : g_strdup(_("One heap dump cannot show growth"));
}

static char *word_partial_dump(GString *text, GString *advice, const char *name)
{
  tm_say(text, _("%s has only part of the heap, so its size cannot be set against another’s."),
         name);
  tm_say(advice, "%s", _("Take two whole dumps from one process, without “since:”."));
  return g_strdup(_("An incomplete dump cannot show whether memory grows"));
}

static gboolean tells_of_memory(const TmSession *session)
{
  return session->recorded ? session->has_gc_data
                           : session->gcs.length > 0 || tm_session_is_stat_log(session);
}

static char *word_unknown(GString *text, GString *advice, const TmMemoryReport *report)
{
  const TmSession *session = report->session;
  const TmDiagnosis *diagnosis =
      report->process == TM_NONE ? NULL : tm_memory_report_diagnosis(report);
  if (isfinite(report->scope.from) && report->scope.from > session->end) {
    g_autofree char *end = tm_format_value(session->end, TM_UNIT_INSTANT);
    if (session->clock == TM_CLOCK_WALL)
      tm_say(text, _("The session ends at %s."), end);
    tm_say(advice, "%s", _("Choose an earlier range."));
    return g_strdup(_("The range is past the end of the session"));
  }
  if (report->lies_outside) {
    tm_say(advice, "%s", _("That lies outside the selected range."));
    return g_strdup(_("Memory grows at another time"));
  }
  if (diagnosis && diagnosis->basis != TM_BASIS_NONE) {
    tm_say(advice, "%s",
           _("That may be warming up, garbage or a leak: record for longer under a steady load to "
             "tell."));
    if (session->recorded && !session->follows_objects)
      tm_say(advice, "%s", _("The Heap flag (--heap) tells sooner."));
    return g_strdup(_("Memory rose, and may yet level off"));
  }
  if (!tells_of_memory(session)) {
    tm_say(advice, "%s",
           _("To see whether memory grows, and why, record the program with GC data and the Heap "
             "flag (--heap)."));
    return g_strdup(_("This data does not show memory"));
  }
  if (tm_session_is_stat_log(session)) {
    tm_say(text, "%s",
           _("A trend takes four readings of resident memory, heap_live_slots or old_objects from "
             "one process."));
    tm_say(advice, "%s",
           _("Log those for longer, or record the program with the Heap flag (--heap)."));
  } else if (diagnosis && diagnosis->is_glimpse) {
    tm_say(text, "%s",
           _("This session saw only a brief or idle stretch of a running program, which cannot "
             "rule out a leak."));
    tm_say(advice, "%s", _("Record a minute or more under load, with the Heap flag (--heap)."));
  } else {
    tm_say(text, "%s", _("Too little of the run after its boot was seen to check it for a leak."));
    tm_say(advice, "%s", _("Record for longer, under a steady load."));
  }
  return g_strdup(_("Too little was seen to tell whether memory grows"));
}

/* Bytes. A leak can hide in the swings of resident memory. */
static double measure_blind_spot(const TmMemoryReport *report)
{
  const GArray *points = tm_counters_find(
      tm_session_process(report->session, report->process)->counters, TM_COUNTER_RESIDENT);
  double highest = 0, deepest_fall = 0;
  for (guint i = points ? tm_count_until(points, report->times.start) : 0;
       points && i < points->len && tm_point_at(points, i)->time <= report->times.end; i++) {
    highest = fmax(highest, tm_point_at(points, i)->value);
    deepest_fall = fmax(deepest_fall, highest - tm_point_at(points, i)->value);
  }
  return fmax(TM_MIN_GROWTH_BYTES, deepest_fall);
}

static void say_levelled_off(GString *text, const TmMemoryReport *report)
{
  const GArray *points = tm_counters_find(
      tm_session_process(report->session, report->process)->counters, TM_COUNTER_RESIDENT);
  if (!points || isnan(report->times.start) ||
      tm_memory_report_diagnosis(report)->basis != TM_BASIS_NONE)
    return;
  double gain = tm_gain_within(points, report->times.start, report->times.end);
  g_autofree char *bytes = tm_format_value(gain, TM_UNIT_BYTES);
  if (gain >= TM_MIN_GROWTH_BYTES)
    tm_say(text, _("Resident memory did gain %s, before it levelled off or between its swings."),
           bytes);
}

static char *word_steady(GString *advice, const TmMemoryReport *report)
{
  const TmMemoryHolder *first = report->holders->len ? tm_memory_report_holder(report, 0) : NULL;
  gboolean is_after_warming_up = first && report->heaps->older_time >= report->times.start;
  if (is_after_warming_up && first->growth.bytes >= NOTABLE_HOLDER_GROWTH) {
    g_autofree char *bytes = tm_format_value(first->growth.bytes, TM_UNIT_BYTES);
    tm_say(advice, _("The holder that gained most is %s, with %s."), first->path, bytes);
  }
  g_autofree char *hidden = tm_format_value(measure_blind_spot(report), TM_UNIT_BYTES);
  if (report->session->is_part)
    tm_say(advice, "%s", _("A part of a recording cannot rule out a leak."));
  else if (!report->session->follows_objects && !tm_session_is_heap_dump(report->session))
    tm_say(advice,
           _("A leak of less than %s in this time might not show; with the Heap flag (--heap) a "
             "far smaller one does."),
           hidden);
  return g_strdup(_("Memory is steady"));
}

void tm_memory_word_verdict(TmMemoryReport *report)
{
  GString *text = g_string_new(NULL);
  g_autoptr(GString) advice = g_string_new(NULL);
  TmCulprit culprit = {0};
  if (report->process != TM_NONE) {
    culprit = tm_memory_find_culprit(report);
    tm_say_evidence(text, report->session, tm_memory_report_diagnosis(report));
    say_lagging_resident(text, report, &culprit);
    if (text->len > 0 && report->answer != TM_MEMORY_STEADY)
      say_other_processes(text, report);
    g_ptr_array_extend_and_steal(report->notes,
                                 tm_memory_parts_notes(report->session, report->process));
  }
  g_autofree char *name = tm_name_culprit(report, &culprit);
  const char *partial = tm_name_partial_dump(report->session, tm_scope_times(&report->scope));
  if (tm_memory_grows(report->answer)) {
    report->title = word_growth_title(report, name);
    advise_on_growth(advice, report, &culprit);
  } else if (report->answer == TM_MEMORY_STEADY) {
    say_levelled_off(text, report);
    report->title = word_steady(advice, report);
  } else if (partial) {
    report->title = word_partial_dump(text, advice, partial);
  } else if (tm_session_is_heap_dump(report->session) && report->newer != TM_NONE) {
    report->title = word_one_dump(text, advice, report, name);
  } else {
    report->title = word_unknown(text, advice, report);
  }
  if (advice->len > 0)
    tm_say(text, "%s", advice->str);
  report->advice = text->str + text->len - advice->len;
  report->text = g_string_free(text, FALSE);
}
