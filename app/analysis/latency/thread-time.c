#include "analysis/latency/thread-time.h"

#include "analysis/common.h"
#include "analysis/latency/mean.h"

#include <glib/gi18n.h>

/* A thread's time on a processor, as a part of its own time, and of the busiest thread's. */
#define IDLE_PART 0.05
#define IDLE_BESIDE_BUSIEST 0.25

typedef struct {
  double seconds[TM_N_THREAD_STATES];
  double total;
} Account;

static void add_slice(Account *account, const TmStateSlice *states, const TmScope *scope)
{
  const TmSlice *slice = &states->slice;
  double part = tm_ratio(MIN(slice->end, scope->to) - MAX(slice->start, scope->from),
                         slice->end - slice->start);
  for (TmThreadState state = TM_THREAD_RUNNING; part > 0 && state < TM_N_THREAD_STATES; state++) {
    account->seconds[state] += part * states->times.seconds[state];
    account->total += part * states->times.seconds[state];
  }
}

/* Not by its waits for the GVL: a timer that wakes beside a busy thread has many. */
static double work_of(const Account *account)
{
  return account->seconds[TM_THREAD_RUNNING] + account->seconds[TM_THREAD_DESCHEDULED];
}

static gboolean is_idle(const Account *account, double most_work)
{
  gboolean is_starved = account->seconds[TM_THREAD_GVL] > 0.75 * account->total;
  return !(account->total > 0) || (!is_starved && work_of(account) < IDLE_PART * account->total &&
                                   work_of(account) < IDLE_BESIDE_BUSIEST * most_work);
}

TmThreadTime tm_thread_time_measure(const TmSession *session, const TmScope *scope)
{
  const GArray *slices = session->slices[TM_SLICE_STATES];
  g_autofree Account *accounts = g_new0(Account, session->threads->len + 1);
  double most_work = 0, longest_wait = 0;
  for (guint i = 0, end = tm_count_until(slices, scope->to); i < end; i++) {
    const TmStateSlice *states = tm_state_slice_at(slices, i);
    guint32 thread = states->slice.thread;
    if (scope->process == TM_NONE || scope->process == tm_session_thread(session, thread)->process)
      add_slice(&accounts[thread], states, scope);
    most_work = fmax(most_work, work_of(&accounts[thread]));
  }
  TmThreadTime time = {.most_delayed = TM_NONE};
  for (guint32 thread = 0; thread < session->threads->len; thread++) {
    const Account *account = &accounts[thread];
    if (is_idle(account, most_work))
      continue;
    time.n_threads++;
    time.total += account->total;
    for (TmThreadState state = 0; state < TM_N_THREAD_STATES; state++)
      time.seconds[state] += account->seconds[state];
    if (account->seconds[TM_THREAD_GVL] > longest_wait) {
      longest_wait = account->seconds[TM_THREAD_GVL];
      time.most_delayed = thread;
    }
  }
  return time;
}

char *tm_thread_time_sum_up(const TmThreadTime *time)
{
  if (time->n_threads == 0)
    return NULL;
  g_autoptr(TmWords) words = tm_words_new();
  return g_strdup_printf(_("Apart from idle ones, its threads took %s of wall time and %s of CPU "
                           "time outside GC: %s."),
                         tm_words_time(words, time->total),
                         tm_words_time(words, time->seconds[TM_THREAD_RUNNING]),
                         tm_words_take(words, tm_word_shares(time->seconds)));
}
