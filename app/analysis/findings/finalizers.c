/* Finalizers run after a sweep and outside every stall, so no GC figure counts them. */
#include "analysis/common.h"
#include "analysis/findings/findings.h"
#include "analysis/verdict-private.h"

#include <glib/gi18n.h>

#define MIN_SHARE 0.05
#define MIN_TOTAL 0.01
/* Parts of the slowest requests' delay, as for stalls. */
#define CAUSE_OF_TAIL 0.5
#define PART_OF_TAIL 0.2

/* Of one process. */
typedef struct {
  const TmProcessStatistics *of; /* NULL outside the scope */
  guint batches;
  double objects, cpu, wall, longest;
  TmInterval range;
} Tally;

static void add_batch(Tally *tally, const TmSlice *batch)
{
  const double *figures = tm_slice_figures(batch);
  tally->batches++;
  tally->objects += figures[TM_FINALIZERS_OBJECTS];
  tally->cpu += figures[TM_FINALIZERS_CPU];
  tally->wall += figures[TM_FINALIZERS_WALL];
  tally->longest = fmax(tally->longest, figures[TM_FINALIZERS_WALL]);
  tally->range = (TmInterval){fmin(tally->range.start, batch->start), batch->end};
}

/* By CPU time, since the rest of a batch may be another thread's or another process's. */
static Tally find_worst(const TmSession *session, const GArray *processes)
{
  g_autofree Tally *tallies = g_new0(Tally, session->processes->len + 1);
  for (guint i = 0; i < processes->len; i++) {
    const TmProcessStatistics *process = &g_array_index(processes, TmProcessStatistics, i);
    tallies[process->process] = (Tally){process, .range = {NAN, NAN}};
  }
  const GArray *batches = session->slices[TM_SLICE_FINALIZERS];
  for (guint i = 0; i < batches->len; i++) {
    const TmSlice *batch = tm_slice_at(batches, i);
    Tally *tally = &tallies[tm_session_thread(session, batch->thread)->process];
    if (!tally->of || batch->start < tally->of->run.start || batch->start > tally->of->run.end)
      continue;
    add_batch(tally, batch);
  }
  Tally worst = {0};
  for (guint i = 0; i < session->processes->len; i++)
    worst = tallies[i].cpu > worst.cpu ? tallies[i] : worst;
  return worst;
}

static double time_in_finalizers(const TmSession *session, const TmRequest *call)
{
  const GArray *batches = session->slices[TM_SLICE_FINALIZERS];
  double total = 0;
  guint end = tm_count_until(batches, call->start + call->duration);
  for (guint i = tm_count_until(batches, call->start); i < end; i++) {
    const TmSlice *batch = tm_slice_at(batches, i);
    total += batch->thread == call->thread ? tm_slice_figures(batch)[TM_FINALIZERS_WALL] : 0;
  }
  return total;
}

/* The part of the slowest requests' time above the median that they spent in finalizers. */
static double explained_delay(const TmSession *session, const TmRequests *requests)
{
  double delay = 0;
  double explained = 0;
  for (guint i = 0; i < requests->slowest->len; i++) {
    const TmRequest *call = &g_array_index(requests->slowest, TmRequest, i);
    double late = MAX(call->duration - requests->latency.p50, 0);
    delay += late;
    explained += fmin(time_in_finalizers(session, call), late);
  }
  return tm_ratio(explained, delay);
}

/* Takes over `title`. */
static void blame(TmVerdict *verdict, TmBlame least, char *title, const char *evidence)
{
  if (verdict->blame < least) {
    verdict->blame = least;
    g_free(verdict->title);
    verdict->title = g_steal_pointer(&title);
  }
  g_free(title);
  tm_verdict_append(verdict, evidence);
}

static gboolean blame_slow_calls(const TmSession *session, TmVerdict *verdict)
{
  double explained = verdict->about_tail ? explained_delay(session, verdict->requests) : NAN;
  if (!(explained >= PART_OF_TAIL))
    return FALSE;
  g_autofree char *part = tm_format_value(explained, TM_UNIT_SHARE);
  g_autofree char *evidence = g_strdup_printf(
      _("Finalizers, which run after a GC and outside its stalls, account for %s of that delay."),
      part);
  gboolean is_cause = explained >= CAUSE_OF_TAIL;
  blame(verdict, is_cause ? TM_BLAME_GC : TM_BLAME_PARTLY_GC,
        g_strdup_printf(is_cause
                            ? _("Finalizers after GC are the cause of the slow requests in %s")
                            : _("Finalizers after GC are one cause of the slow requests in %s"),
                        verdict->requests->name),
        evidence);
  return TRUE;
}

static void blame_run(TmVerdict *verdict, double share)
{
  g_autofree char *part = tm_format_value(share, TM_UNIT_SHARE);
  g_autofree char *evidence = g_strdup_printf(
      _("Finalizers, which run after a GC and outside its stalls, took %s of the run time."), part);
  blame(verdict, tm_blame_for_share(share),
        g_strdup(_("Finalizers after GC are a notable cost of this run")), evidence);
}

static void add_finding(TmAnalysis *analysis, const Tally *tally)
{
  g_autoptr(TmWords) words = tm_words_new();
  TmFinding *finding =
      tm_finding_add(analysis, "finalizers", _("Finalizers run in batches after GC"),
                     TM_WEIGHTLESS(tally->range.start, tally->range.end));
  finding->rank = tally->cpu;
  tm_say(finding->text,
         ngettext("Finalizing %s objects took %s of CPU time, in %s batch that held up whichever "
                  "code was running for %s.",
                  "Finalizing %s objects took %s of CPU time, in %s batches that held up whichever "
                  "code was running for up to %s.",
                  tally->batches),
         tm_words_count(words, tally->objects), tm_words_time(words, tally->cpu),
         tm_words_count(words, tally->batches), tm_words_time(words, tally->longest));
  tm_finding_name_process(analysis, finding, tally->of->process);
  tm_say(finding->text, "%s",
         _("Look for ObjectSpace.define_finalizer on short-lived objects, and for files or native "
           "handles that are left for GC to close; release them as soon as they are done with. A "
           "larger heap would only make the batches longer."));
}

void tm_find_finalizers(TmAnalysis *analysis)
{
  const TmSession *session = analysis->session;
  Tally worst = find_worst(session, analysis->statistics->processes);
  if (worst.cpu < MIN_TOTAL)
    return;
  double share = tm_ratio(worst.wall, worst.of->run_time);
  gboolean delays_calls = FALSE;
  for (guint i = 0; i < analysis->call_verdicts->len; i++)
    delays_calls |=
        blame_slow_calls(session, &g_array_index(analysis->call_verdicts, TmVerdict, i));
  if (share >= MIN_SHARE)
    blame_run(&analysis->run_verdict, share);
  if (delays_calls || share >= MIN_SHARE)
    add_finding(analysis, &worst);
}
