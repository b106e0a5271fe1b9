/* With W the sum of a process's waiting shares, a thread that holds for h and waits for w is due
 * h·(W − w)·k of each moment. The factor k is the same for all threads, so two running integrals
 * for each process, of W·k and of k, tell any thread's due over any stretch. */
#include "analysis/profile/gvl-overlap.h"

/* Sums that rise and fall keep rounding errors, which must not pass for a share. */
#define NOTHING 1e-7

typedef struct {
  double of_waiting, of_factor;
} Integrals;

typedef struct {
  double held;            /* Σ h */
  double held_by_waiters; /* Σ h, where w > 0 */
  double own_overlap;     /* Σ h·w */
  Integrals integrals;
} Holders;

typedef struct {
  double time, waiting;
  int n_waiters;
  Holders holders[TM_N_SIGHTINGS];
} Process;

typedef struct {
  double waiting;
  struct {
    double share, due;
    Integrals since;
  } holding[TM_N_SIGHTINGS];
} Thread;

struct TmGvlOverlap {
  const TmSession *session;
  Process *processes;
  Thread *threads;
  double waited;
};

TmGvlOverlap *tm_gvl_overlap_new(const TmSession *session)
{
  TmGvlOverlap *overlap = g_new(TmGvlOverlap, 1);
  *overlap = (TmGvlOverlap){session, g_new0(Process, session->processes->len),
                            g_new0(Thread, session->threads->len)};
  return overlap;
}

void tm_gvl_overlap_free(TmGvlOverlap *overlap)
{
  g_free(overlap->processes);
  g_free(overlap->threads);
  g_free(overlap);
}

static void advance(TmGvlOverlap *overlap, Process *process, double time)
{
  double passed = time - process->time;
  process->time = time;
  if (process->n_waiters == 0)
    return;
  overlap->waited += process->waiting * passed;
  for (Holders *holders = process->holders; holders < process->holders + TM_N_SIGHTINGS;
       holders++) {
    double pairs = process->waiting * holders->held - holders->own_overlap;
    if (pairs < NOTHING)
      continue;
    double most = process->n_waiters * holders->held - holders->held_by_waiters;
    double factor = MIN(process->waiting, most) / pairs;
    holders->integrals.of_waiting += process->waiting * factor * passed;
    holders->integrals.of_factor += factor * passed;
    return;
  }
}

/* Adds the thread to its process's sums, or with a `sign` of -1 takes it out. */
static void count_thread(Process *process, const Thread *thread, int sign)
{
  process->waiting += sign * thread->waiting;
  process->n_waiters += thread->waiting > 0 ? sign : 0;
  for (TmSighting i = 0; i < TM_N_SIGHTINGS; i++) {
    double share = sign * thread->holding[i].share;
    process->holders[i].held += share;
    process->holders[i].held_by_waiters += thread->waiting > 0 ? share : 0;
    process->holders[i].own_overlap += share * thread->waiting;
  }
}

static void change_share(TmGvlOverlap *overlap, guint32 index, double time, double *share,
                         double value)
{
  Process *process = &overlap->processes[tm_session_thread(overlap->session, index)->process];
  Thread *thread = &overlap->threads[index];
  advance(overlap, process, time);
  for (TmSighting i = 0; i < TM_N_SIGHTINGS; i++) {
    Integrals now = process->holders[i].integrals, since = thread->holding[i].since;
    thread->holding[i].due +=
        thread->holding[i].share *
        (now.of_waiting - since.of_waiting - thread->waiting * (now.of_factor - since.of_factor));
    thread->holding[i].since = now;
  }
  count_thread(process, thread, -1);
  *share = value;
  count_thread(process, thread, 1);
}

void tm_gvl_overlap_wait(TmGvlOverlap *overlap, guint32 thread, double time, double share)
{
  change_share(overlap, thread, time, &overlap->threads[thread].waiting, share);
}

double tm_gvl_overlap_hold(TmGvlOverlap *overlap, guint32 thread, TmSighting sighting, double time,
                           double share)
{
  Thread *holder = &overlap->threads[thread];
  change_share(overlap, thread, time, &holder->holding[sighting].share, share);
  double due = holder->holding[sighting].due;
  holder->holding[sighting].due = 0;
  return due;
}

double tm_gvl_overlap_waited(const TmGvlOverlap *overlap)
{
  return overlap->waited;
}
