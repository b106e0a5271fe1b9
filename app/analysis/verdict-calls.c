#include "analysis/common.h"
#include "analysis/verdict-private.h"

#include <glib/gi18n.h>

/* With fewer requests, the slowest ten are no tail. */
#define MIN_CALLS_FOR_TAIL 20
/* A tail is at least this many times the median. */
#define TAIL_FACTOR 1.5
/* Parts of the delay that GC must account for. */
#define CAUSE_OF_TAIL 0.5
#define PART_OF_TAIL 0.2

static const TmRequest *slow_call(const TmRequests *requests, guint index)
{
  return &g_array_index(requests->slowest, TmRequest, index);
}

/* The part of the slowest requests' time above the median that would go if GC took none. A share of
 * their whole time would miss a 50 ms stall in a request that always waits 100 ms. */
static double explained_delay(const TmRequests *requests, guint first)
{
  double delay = 0;
  double explained = 0;
  for (guint i = first; i < requests->slowest->len; i++) {
    const TmRequest *call = slow_call(requests, i);
    double with_gc = MAX(call->duration - requests->latency.p50, 0);
    double without_gc = MAX(call->duration - call->stalled - requests->without_gc.p50, 0);
    delay += with_gc;
    explained += MAX(with_gc - without_gc, 0);
  }
  return delay > 0 ? explained / delay : 0;
}

static gboolean has_tail(const TmRequests *requests)
{
  if (requests->latency.count < MIN_CALLS_FOR_TAIL)
    return FALSE;
  double total = 0;
  for (guint i = 0; i < requests->slowest->len; i++)
    total += slow_call(requests, i)->duration;
  return total / requests->slowest->len >= TAIL_FACTOR * requests->latency.p50;
}

/* A request that waits for I/O loses nothing when another thread runs a GC meanwhile. If other
 * threads started the GCs, and those fill the slow requests no more than they fill all requests,
 * the overlap proves nothing. */
static gboolean overlap_may_be_chance(const TmSession *session, const TmRequests *requests)
{
  if (requests->slowest_gc_share > 1.5 * requests->gc_share || requests->slowest_gc_share > 0.9)
    return FALSE;
  const TmGcTable *gcs = &session->gcs;
  double by_others = 0;
  double by_all = 0;
  for (guint i = 0; i < requests->slowest->len; i++) {
    const TmRequest *call = slow_call(requests, i);
    guint32 process = tm_session_thread(session, call->thread)->process;
    guint32 end = tm_gc_table_find(gcs, call->start + call->duration);
    for (guint32 row = tm_gc_table_find(gcs, call->start); row < end; row++) {
      if (gcs->rows[row].process != process)
        continue;
      double pause = tm_gc_table_get(gcs, row, TM_GC_PAUSE);
      by_all += pause;
      if (gcs->rows[row].thread != call->thread && gcs->rows[row].thread != TM_NONE)
        by_others += pause;
    }
  }
  return by_others > 0.9 * by_all;
}

static char *title_for_tail(TmBlame blame, const char *name)
{
  if (blame == TM_BLAME_GC)
    return g_strdup_printf(_("GC is the cause of the slow requests in %s"), name);
  if (blame == TM_BLAME_PARTLY_GC)
    return g_strdup_printf(_("GC is one cause of the slow requests in %s"), name);
  return g_strdup_printf(_("GC is not the cause of the slow requests in %s"), name);
}

TmBlame tm_blame_for_delay(double part)
{
  return part >= CAUSE_OF_TAIL  ? TM_BLAME_GC
         : part >= PART_OF_TAIL ? TM_BLAME_PARTLY_GC
                                : TM_BLAME_NOT_GC;
}

static TmVerdict judge_tail(const TmRequests *requests, const char *name)
{
  g_autoptr(TmWords) words = tm_words_new();
  double explained = explained_delay(requests, 0);
  /* One freak request, such as a first one that loads code, can outweigh all the others. */
  gboolean all_but_one = explained < PART_OF_TAIL && explained_delay(requests, 1) >= CAUSE_OF_TAIL;
  TmBlame blame = all_but_one ? TM_BLAME_PARTLY_GC : tm_blame_for_delay(explained);
  guint count = requests->slowest->len;
  TmVerdict verdict = tm_verdict_make(
      blame, title_for_tail(blame, name),
      ngettext(
          "The %s slowest request spent %s of its time stalled by GC, which accounts for %s of its "
          "delay beyond the median of %s. Without the stalls, p99 would be %s in place of %s.",
          "The %s slowest requests spent %s of their time stalled by GC, which accounts for %s of "
          "their delay beyond the median of %s. Without the stalls, p99 would be %s in place of "
          "%s.",
          count),
      tm_words_count(words, count), tm_words_share(words, requests->slowest_gc_share),
      tm_words_share(words, explained), tm_words_time(words, requests->latency.p50),
      tm_words_time(words, requests->without_gc.p99), tm_words_time(words, requests->latency.p99));
  /* Stalls that are rarer than one request in a hundred do not show in p99. */
  if (requests->without_gc.p99 > requests->latency.p99 / 2 &&
      requests->without_gc.max < requests->latency.max / 2) {
    g_autofree char *slowest = g_strdup_printf(_("The slowest would take %s in place of %s."),
                                               tm_words_time(words, requests->without_gc.max),
                                               tm_words_time(words, requests->latency.max));
    tm_verdict_append(&verdict, slowest);
  }
  if (all_but_one)
    tm_verdict_append(&verdict,
                      _("The very slowest request has another cause, but GC explains the next."));
  verdict.about_tail = TRUE;
  return verdict;
}

static TmVerdict judge_all_calls(const TmRequests *requests, const char *name)
{
  g_autoptr(TmWords) words = tm_words_new();
  TmBlame blame = tm_blame_for_share(requests->gc_share);
  char *title = blame == TM_BLAME_GC ? g_strdup_printf(_("GC is a main cost of %s"), name)
                : blame == TM_BLAME_PARTLY_GC
                    ? g_strdup_printf(_("GC is part of the cost of %s"), name)
                    : g_strdup_printf(_("GC is not the cause of the time spent in %s"), name);
  guint count = (guint)requests->latency.count;
  TmVerdict verdict = tm_verdict_make(
      blame, title,
      ngettext("Its %s request took %s, and was stalled by GC for %s of that.",
               "Its %s requests took %s, and were stalled by GC for %s of that.", count),
      tm_words_count(words, count), tm_words_time(words, requests->latency.total),
      tm_words_share(words, requests->gc_share));
  tm_verdict_append(&verdict, count < MIN_CALLS_FOR_TAIL
                                  ? _("That is too few requests to say anything about spikes.")
                                  : _("The slowest requests do not stand far out from the rest."));
  return verdict;
}

static TmVerdict judge_latencies(const TmSession *session, const TmRequests *requests,
                                 const char *name)
{
  TmVerdict verdict =
      has_tail(requests) ? judge_tail(requests, name) : judge_all_calls(requests, name);
  if (verdict.blame != TM_BLAME_NOT_GC && overlap_may_be_chance(session, requests)) {
    g_autofree char *share = tm_format_value(requests->slowest_gc_share, TM_UNIT_SHARE);
    tm_verdict_clear(&verdict);
    verdict = tm_verdict_make(
        TM_BLAME_UNKNOWN, g_strdup_printf(_("It is unclear whether GC delays %s"), name),
        _("GC ran during %s of the slowest requests’ time, but other threads started it, and it "
          "ran about as much during all requests. A request that was waiting for I/O meanwhile "
          "lost nothing. Record in sample mode to see what the requests were doing."),
        share);
  }
  tm_verdict_doubt_acquittal(&verdict, session);
  return verdict;
}

gboolean tm_requests_are_judged(const TmSession *session, const TmRequests *requests)
{
  const TmCollector *collector = tm_settings_collector(session->settings, requests->collector);
  return collector->enabled && collector->status == TM_STATUS_COLLECT;
}

TmVerdict tm_judge_requests(const TmSession *session, const TmRequests *requests)
{
  g_autoptr(TmWords) words = tm_words_new();
  const char *name = requests->name;
  TmVerdict verdict;
  if (requests->dropped)
    verdict = tm_verdict_unknown(tm_words_take(words, tm_requests_explain_drop(session, requests)));
  else if (!(requests->latency.total > 0))
    verdict = tm_verdict_unknown(
        tm_words_take(words, g_strdup_printf(_("No request in %s finished here."), name)));
  else if (!session->has_gc_data)
    verdict = tm_verdict_unknown(_("This session has no GC data."));
  else
    verdict = judge_latencies(session, requests, name);
  verdict.requests = requests;
  return verdict;
}
