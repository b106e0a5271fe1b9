#include "recorder/sampling/ticks.h"

#include "recorder/base/job-requests.h"
#include "recorder/base/random.h"
#include "recorder/base/recorder.h"
#include "recorder/base/spool-writer.h"

#include <string.h>

enum {
  MAX_PENDING = 4096, /* past it, the last one stands for the rest */
  COPIES_ROOM = 32768,
  USUAL_COPIES = 2,
  FINALIZER_COPIES = TM_MAX_FRAME_COPIES,

  PRECISION = 32,  /* a tick may be early by one such part of the interval, to save a wake-up */
  COST_RATIO = 20, /* sampling may take one part in this many of the run */
  HEAP_COST_RATIO = 100, /* following objects takes the rest of that */
  DEBT_SHARES = 4,       /* so that one dear sample does not set the weight of the next */

  USUAL_WAKE_NS = 100000, /* a wake-up no later than this is on time */
};

/* Only the pages in use cost memory. */
typedef struct {
  uint32_t n_ticks, n_copies;
  TmSamplerTick ticks[MAX_PENDING];
  TmFrameCopy copies[COPIES_ROOM];
} Queue;

static Queue queues[2];
static unsigned filling;
static atomic_bool pending;

static struct Pace {
  TmRandom jitter;
  uint64_t since, until, next;
  uint64_t debt;        /* run time that must pass to pay for the samples so far */
  uint64_t stalled;     /* since the last tick */
  uint64_t stall_start; /* 0 outside a stall */
  uint64_t overslept;   /* since the last tick */
  double weights, squared_weights, overdue;
} pace;

bool tm_ticks_are_pending(void)
{
  return atomic_load_explicit(&pending, memory_order_relaxed);
}

TmTicks tm_ticks_take(void)
{
  const Queue *full = &queues[filling];
  filling = !filling;
  queues[filling].n_ticks = queues[filling].n_copies = 0;
  pending = false;
  return (TmTicks){full->ticks, full->n_ticks};
}

void tm_ticks_reset(void)
{
  tm_ticks_take();
  uint64_t now = tm_now();
  pace = (struct Pace){.jitter = tm_random_new(),
                       .since = now,
                       .until = now,
                       .next = now + tm_recorder.control->interval};
}

bool tm_ticks_is_due(uint64_t now)
{
  return now + tm_recorder.control->interval / PRECISION >= pace.next;
}

/* The longer a stall has lasted, the more rarely the ticker looks for its end. */
uint64_t tm_ticks_wake_time(bool in_stall)
{
  if (!in_stall)
    return pace.next;
  uint64_t now = tm_now(), interval = tm_recorder.control->interval;
  uint64_t lasted = pace.stall_start ? now - pace.stall_start : 0;
  uint64_t soonest = now + interval / PRECISION + (lasted / 2 < interval ? lasted / 2 : interval);
  return pace.next + lasted > soonest ? pace.next + lasted : soonest;
}

/* The gap varies by a quarter each way, so that ticks never fall in step with the program. */
void tm_ticks_schedule(void)
{
  uint64_t gap = tm_recorder.control->interval;
  gap = pace.debt / DEBT_SHARES > gap ? pace.debt / DEBT_SHARES : gap;
  pace.debt -= pace.debt < gap ? pace.debt : gap;
  gap = gap - gap / 4 + tm_random_next(&pace.jitter) % (gap / 2 + 1);

  uint64_t now = tm_now();
  pace.next = (pace.next + gap / 2 > now ? pace.next : now) + gap;
}

static bool saw_the_same(const TmSamplerTick *a, const TmSamplerTick *b)
{
  return a->end == b->start && a->context == b->context && a->holder == b->holder &&
         a->top == b->top && a->epoch == b->epoch && a->n_copies == b->n_copies &&
         memcmp(a->copies, b->copies, a->n_copies * sizeof *a->copies) == 0;
}

static void look(TmSamplerTick *tick, TmFrameCopy *copies)
{
  const volatile TmContext *context = tick->context;
  if (!context) {
    tm_job_request();
    return;
  }
  tm_job_queue();
  tick->top = tm_job_announce(tick->context);
  uint32_t limit = context->masked_interrupts & TM_INTERRUPT_JOB ? FINALIZER_COPIES : USUAL_COPIES;
  if (!tm_vm.has_ractors) /* whose GCs free code unannounced */
    tick->n_copies = tm_frames_copy(tick->context, tick->top, copies, limit);
}

void tm_ticks_add(const TmContext *context, const TmRubyThread *holder)
{
  Queue *queue = &queues[filling];
  TmFrameCopy *copies = &queue->copies[queue->n_copies];
  TmSamplerTick tick = {pace.until,           tm_now(),        context, holder,
                        .epoch = tm_vm.epoch, .copies = copies};
  bool has_room = queue->n_ticks < MAX_PENDING && queue->n_copies + FINALIZER_COPIES <= COPIES_ROOM;
  pending = true;
  if (has_room)
    look(&tick, copies);

  TmSamplerTick *last = queue->n_ticks ? &queue->ticks[queue->n_ticks - 1] : NULL;
  if (last && (!has_room || saw_the_same(last, &tick))) {
    last->end = tick.end;
  } else {
    queue->ticks[queue->n_ticks++] = tick;
    queue->n_copies += tick.n_copies;
  }

  double weight = (double)(tick.end - tick.start) - (double)pace.stalled;
  if (weight > 0) {
    pace.weights += weight;
    pace.squared_weights += weight * weight;
    pace.overdue += (double)pace.overslept < weight ? (double)pace.overslept : weight;
  }
  pace.stalled = pace.overslept = 0;
  pace.until = tick.end;
}

void tm_ticks_skip(void)
{
  pace.since = pace.until = tm_now();
  pace.stalled = pace.overslept = 0;
}

uint64_t tm_ticks_since(void)
{
  return pace.since;
}

uint64_t tm_ticks_until(void)
{
  return pace.until;
}

void tm_ticks_note_cost(uint64_t duration)
{
  pace.debt += duration * (tm_recorder.control->heap ? HEAP_COST_RATIO : COST_RATIO);
}

void tm_ticks_note_wake(uint64_t planned, uint64_t now)
{
  if (now > planned + USUAL_WAKE_NS)
    pace.overslept += now - planned - USUAL_WAKE_NS;
}

void tm_ticks_begin_stall(uint64_t start)
{
  pace.stall_start = start;
}

void tm_ticks_end_stall(uint64_t end)
{
  pace.stalled += end - pace.stall_start;
  pace.next += end - pace.stall_start;
  pace.stall_start = 0;
}

void tm_ticks_flush(void)
{
  if (pace.weights > 0)
    TM_WRITE(TM_RECORD_SAMPLE_PACE, (uint64_t)(pace.squared_weights / pace.weights),
             (uint64_t)pace.weights, (uint64_t)pace.overdue);
}
