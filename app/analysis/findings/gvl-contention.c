/* Threads that could run, and wait for another to give up the GVL. */
#include "analysis/common.h"
#include "analysis/findings/findings.h"
#include "analysis/latency/holders.h"
#include "analysis/profile/stack-view.h"

#include <glib/gi18n.h>

#define MIN_SHARE 0.2
#define MIN_PREEMPTED 0.1
/* Seconds: in all, and for one slow request. */
#define MIN_TOTAL 0.1
#define MIN_WAIT 0.005
/* Where waiting does not split: the parts of it in which other threads ran. */
#define BUSY 0.4
#define QUIET_BESIDE_BUSY 0.25

static gboolean is_web_label(const TmRequestGroups *groups, guint32 label)
{
  for (guint i = 0; i < groups->groups->len; i++)
    if (tm_request_group_at(groups, i)->label == label)
      return tm_request_group_at(groups, i)->kind == TM_REQUEST_WEB;
  return FALSE;
}

/* Before Ruby 3.3, a turn lasts 100 ms whatever the priority. */
static gboolean priority_shortens_turns(const TmSession *session, const TmRequestGroup *waiter)
{
  guint32 process = tm_request_process(session, tm_request_at(session, tm_row_at(waiter->rows, 0)));
  const char *ruby = tm_session_process(session, process)->ruby;
  return ruby && !g_str_has_prefix(ruby, "3.1.") && !g_str_has_prefix(ruby, "3.2.");
}

/* `waiter` is NULL outside requests. */
static void say_holder(const TmAnalysis *analysis, const TmRequestGroup *waiter,
                       const TmGvlHolders *holders, GString *text)
{
  g_autoptr(TmWords) words = tm_words_new();
  const TmGvlHolder *chief =
      tm_holders_seen_share(holders) > 0.1 ? tm_holders_chief(holders) : NULL;
  if (chief)
    tm_say(text, _("For %s of that wait, the GVL was held by %s."),
           tm_words_share(words, chief->seconds / holders->waited),
           tm_words_take(words, tm_name_holder(analysis->session, chief)));
  gboolean is_rival_alike = !waiter || !chief || chief->label == waiter->label ||
                            is_web_label(analysis->groups, chief->label);
  if (is_rival_alike) {
    tm_say(text, "%s",
           _("A process runs one thread’s Ruby at a time, so more threads only lengthen the queue. "
             "If processors are free, run more processes with fewer threads each; or make that "
             "code faster."));
    return;
  }
  tm_say(text, "%s",
         _("A busy thread keeps the GVL for 100 ms at a time. Move that work to another process."));
  if (priority_shortens_turns(analysis->session, waiter))
    tm_say(text, "%s",
           _("Failing that, Thread.current.priority = -3 in its thread shortens its turns to about "
             "20 ms."));
}

/* `waiter` is NULL outside requests. Returns the finding's text. */
static GString *add_finding(TmAnalysis *analysis, const TmRequestGroup *waiter, double waited)
{
  TmSlice slowest = {NAN, NAN};
  if (waiter)
    slowest = tm_request_at(analysis->session, tm_row_at(waiter->slowest_rows, 0))->slice;
  TmFinding *finding = tm_finding_add(analysis, "gvl-contention", _("Threads wait for the GVL"),
                                      TM_WEIGHTLESS(slowest.start, slowest.end));
  finding->evidence = TM_EVIDENCE_SLOW_CALLS;
  finding->label = waiter ? waiter->name : NULL;
  finding->rank = waited;
  gboolean explains =
      waiter && (waiter->cause == TM_THREAD_GVL || waiter->cause == TM_THREAD_WAITING);
  tm_finding_place(analysis, finding, explains ? waiter : NULL);
  return finding->text;
}

/* In all; 0 unless it matters. */
static double time_lost(const TmRequestGroup *group)
{
  double waited = group->all.seconds[TM_THREAD_GVL] * group->all.count;
  gboolean matters =
      group->cause == TM_THREAD_GVL || tm_request_share(&group->median, TM_THREAD_GVL) >= MIN_SHARE;
  return matters && waited >= MIN_TOTAL && group->slowest.seconds[TM_THREAD_GVL] >= MIN_WAIT
             ? waited
             : 0;
}

static gboolean blame_group(TmAnalysis *analysis, const TmRequestGroup *group, TmProgress *progress,
                            GError **error)
{
  g_autoptr(TmGvlHolders) holders =
      tm_group_find_holders(analysis->groups, group, group->rows, progress, error);
  if (!holders)
    return FALSE;
  g_autoptr(TmWords) words = tm_words_new();
  GString *text = add_finding(analysis, group, time_lost(group));
  tm_say(text,
         _("Requests in %s waited %s for the GVL, which is %s of their time; the slowest waited %s "
           "each."),
         group->name, tm_words_time(words, time_lost(group)),
         tm_words_share(words, tm_request_share(&group->all, TM_THREAD_GVL)),
         tm_words_time(words, group->slowest.seconds[TM_THREAD_GVL]));
  say_holder(analysis, group, holders, text);
  return TRUE;
}

/* Such a call lasts as long as the other thread's work, with or without a GVL. */
static gboolean waits_for_thread(const TmSession *session, const TmPlace *place)
{
  const char *leaf = place->leaf == TM_NONE ? NULL : tm_session_method(session, place->leaf)->name;
  return leaf ? g_str_has_prefix(leaf, "Thread") || g_str_has_prefix(leaf, "Monitor")
              : place->callee != TM_NONE;
}

/* Whether its slow requests wait longer, on a line where median ones wait too, as others run. */
static gboolean is_suspect(const TmContrast *contrast)
{
  const TmRequestGroup *group = contrast->group;
  const TmPlace *place = (TmPlace *)contrast->places->data;
  return group->has_tail && group->cause == TM_THREAD_WAITING && contrast->places->len > 0 &&
         place->state == TM_THREAD_WAITING && place->median > 0 && place->excess >= MIN_WAIT &&
         place->excess * group->slowest.count >= MIN_TOTAL &&
         !waits_for_thread(contrast->groups->session, place) &&
         tm_holders_seen_share(contrast->holders) >= BUSY;
}

/* On Ruby 3.1 the evidence is that one call is quick while other threads rest, and only then. */
static gboolean blame_unsplit(TmAnalysis *analysis, const TmContrast *contrast,
                              TmProgress *progress, GError **error)
{
  const TmRequestGroup *group = contrast->group;
  g_autoptr(TmGvlHolders) usual =
      tm_group_find_holders(analysis->groups, group, group->median_rows, progress, error);
  double busy = tm_holders_seen_share(contrast->holders);
  if (!(tm_holders_seen_share(usual) < QUIET_BESIDE_BUSY * busy))
    return usual != NULL;
  g_autoptr(TmWords) words = tm_words_new();
  GString *text = add_finding(analysis, group, busy * contrast->holders->waited);
  tm_say(text,
         _("Requests in %s wait %s while other threads rest, and %s while one runs. Ruby 3.1 does "
           "not say what they wait for, but that points to the GVL."),
         group->name, tm_words_time(words, group->median.seconds[TM_THREAD_WAITING]),
         tm_words_time(words, group->slowest.seconds[TM_THREAD_WAITING]));
  say_holder(analysis, group, contrast->holders, text);
  return TRUE;
}

/* In all, at least; 0 unless it matters. */
static double time_preempted(const TmContrast *contrast)
{
  double waited = contrast->preempted * contrast->group->latency.total;
  return contrast->preempted >= MIN_PREEMPTED && waited >= MIN_TOTAL &&
                 tm_holders_seen_share(contrast->holders) >= BUSY
             ? waited
             : 0;
}

static void blame_preempted(TmAnalysis *analysis, const TmContrast *contrast)
{
  g_autofree char *share = tm_format_value(contrast->preempted, TM_UNIT_SHARE);
  GString *text = add_finding(analysis, contrast->group, time_preempted(contrast));
  tm_say(text,
         _("Requests in %s spent %s of their time waiting in the middle of Ruby code, which is a "
           "wait for the GVL. Ruby 3.1 does not say how much of their other waiting was too."),
         contrast->group->name, share);
  say_holder(analysis, contrast->group, contrast->holders, text);
}

static gboolean blame_thread(TmAnalysis *analysis, TmProgress *progress, GError **error)
{
  const TmThreadTime *time = &analysis->thread_time;
  double waited = time->seconds[TM_THREAD_GVL];
  if (waited < MIN_TOTAL || waited < MIN_SHARE * time->total)
    return TRUE;
  TmScope scope = analysis->groups->scope;
  scope.thread = time->most_delayed;
  scope.requests = (TmRequestChoice){0};
  g_autoptr(TmGvlHolders) holders =
      tm_gvl_holders_new(analysis->session, &scope, NULL, progress, error);
  if (!holders)
    return FALSE;
  g_autoptr(TmWords) words = tm_words_new();
  GString *text = add_finding(analysis, NULL, waited);
  tm_say(text,
         _("The threads that were not idle waited %s for the GVL, which is %s of their time. "
           "Thread “%s” waited longest."),
         tm_words_time(words, waited), tm_words_share(words, waited / time->total),
         tm_words_take(words, tm_session_thread_label(analysis->session, scope.thread)));
  say_holder(analysis, NULL, holders, text);
  return TRUE;
}

gboolean tm_find_gvl_contention(TmAnalysis *analysis, TmProgress *progress, GError **error)
{
  const TmRequestGroup *worst = NULL;
  const TmContrast *suspect = NULL, *preempted = NULL;
  for (guint i = 0; i < analysis->contrasts->len; i++) {
    const TmContrast *contrast = analysis->contrasts->pdata[i];
    if (time_lost(contrast->group) > (worst ? time_lost(worst) : 0))
      worst = contrast->group;
    if (time_preempted(contrast) > (preempted ? time_preempted(preempted) : 0))
      preempted = contrast;
    if (!suspect && is_suspect(contrast))
      suspect = contrast;
  }
  if (worst)
    return blame_group(analysis, worst, progress, error);
  if (preempted)
    blame_preempted(analysis, preempted);
  else if (suspect)
    return blame_unsplit(analysis, suspect, progress, error);
  return analysis->contrasts->len > 0 || blame_thread(analysis, progress, error);
}
