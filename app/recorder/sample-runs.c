#include "recorder/sample-runs.h"

#include "recorder/spool-writer.h"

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

void tm_runs_flush(TmRubyThread *thread)
{
  TmSampleRun *run = &thread->sampling.run;
  if (run->node) {
    tm_tree_flush_nodes();
    TM_WRITE(TM_RECORD_SAMPLE, run->node, run->start, run->end - run->start);
  }
  *run = (TmSampleRun){0};
}

static void extend(TmRubyThread *thread, TmNodeId node, uint64_t start, uint64_t end)
{
  TmSampleRun *run = &thread->sampling.run;
  if (end <= start)
    return;
  if (node != run->node || start != run->end) {
    tm_runs_flush(thread);
    *run = (TmSampleRun){.node = node, .start = start};
  }
  run->end = end;
}

void tm_runs_charge(TmRubyThread *thread, TmNodeId node, uint64_t start, uint64_t end)
{
  start = thread->sampling.until > start ? thread->sampling.until : start;
  if (end <= start)
    return;
  thread->sampling.until = end;
  for (const Stall *stall = stalls; stall < stalls + n_stalls && stall->start < end; stall++) {
    if (stall->thread_number == thread->number && stall->end > start) {
      extend(thread, node, start, stall->start);
      start = stall->end;
    }
  }
  extend(thread, node, start, end);
}

void tm_runs_add_stall(TmRubyThread *thread, TmNodeId node, uint64_t start, uint64_t end)
{
  if (n_stalls < MAX_STALLS) {
    stalls[n_stalls++] = (Stall){thread->number, start, end};
  } else if (stalls[n_stalls - 1].thread_number == thread->number) {
    uint64_t duration = end - start;
    start = stalls[n_stalls - 1].end;
    end = stalls[n_stalls - 1].end += duration;
  }
  extend(thread, node, start, end);
}

void tm_runs_forget_stalls_before(uint64_t time)
{
  uint32_t past = 0;
  while (past < n_stalls && stalls[past].end <= time)
    past++;
  n_stalls -= past;
  memmove(stalls, stalls + past, n_stalls * sizeof *stalls);
}
