#include "recorder/sampling/sample-runs.h"

#include "recorder/base/spool-writer.h"

#include <string.h>

enum {
  MAX_STALLS = 4096 /* between two ticks; past it, they are put end to end */
};

typedef struct {
  uint32_t thread_number;
  uint64_t start, end;
} Stall;

/* Those that the sampled time around has not yet been charged for, in order. */
static Stall stalls[MAX_STALLS];
static uint32_t n_stalls;

void tm_runs_flush(TmRuns *runs)
{
  if (runs->node) {
    tm_tree_flush_nodes();
    TM_WRITE(TM_RECORD_SAMPLE, runs->node, runs->start, runs->end - runs->start, runs->state,
             runs->request);
  }
  runs->node = 0;
}

static void extend(TmRuns *runs, TmNodeId node, TmThreadState state, uint64_t start, uint64_t end)
{
  if (end <= start)
    return;
  if (node != runs->node || state != runs->state || runs->tag != runs->request ||
      start != runs->end) {
    tm_runs_flush(runs);
    runs->node = node;
    runs->state = state;
    runs->request = runs->tag;
    runs->start = start;
  }
  runs->end = end;
}

void tm_runs_charge(TmRuns *runs, TmNodeId node, TmThreadState state, uint64_t start, uint64_t end)
{
  start = runs->until > start ? runs->until : start;
  if (end <= start)
    return;
  runs->until = end;
  for (const Stall *stall = stalls; stall < stalls + n_stalls && stall->start < end; stall++) {
    if (stall->thread_number == runs->thread_number && stall->end > start) {
      extend(runs, node, state, start, stall->start);
      start = stall->end;
    }
  }
  extend(runs, node, state, start, end);
}

void tm_runs_add_stall(TmRuns *runs, TmNodeId node, uint64_t start, uint64_t end)
{
  if (n_stalls < MAX_STALLS) {
    stalls[n_stalls++] = (Stall){runs->thread_number, start, end};
  } else if (stalls[n_stalls - 1].thread_number == runs->thread_number) {
    uint64_t duration = end - start;
    start = stalls[n_stalls - 1].end;
    end = stalls[n_stalls - 1].end += duration;
  }
  extend(runs, node, TM_THREAD_GC, start, end);
}

void tm_runs_forget_stalls_before(uint64_t time)
{
  uint32_t past = 0;
  while (past < n_stalls && stalls[past].end <= time)
    past++;
  n_stalls -= past;
  memmove(stalls, stalls + past, n_stalls * sizeof *stalls);
}
