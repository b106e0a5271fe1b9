#include "recorder/tracing/traced-waits.h"

#include "recorder/base/recorder.h"
#include "recorder/base/spool-writer.h"
#include "recorder/base/states.h"

enum {
  N_HINTS = 1 << 10,
  FIRST_CAPACITY = 64,
};

/* The end of a wait comes first, since that is the part which a span after a pause holds. */
static const TmThreadState WAITS[] = {TM_THREAD_GVL, TM_THREAD_GC, TM_THREAD_BLOCKED,
                                      TM_THREAD_WAITING};
#define N_WAITS (sizeof WAITS / sizeof *WAITS)

typedef struct {
  uint64_t ns[N_WAITS];
} Waits;

typedef struct {
  TmNodeId node;
  Waits waits;
} Entry;

static size_t part_offset; /* of the Waits that a thread has been charged for */

/* Since the last flush. A node may have several entries. */
static Entry *entries;
static uint32_t n_entries, capacity;
static uint32_t hints[N_HINTS];

void tm_traced_waits_prepare(void)
{
  part_offset = tm_threads_reserve_part(sizeof(Waits));
}

static Waits *charged(TmRubyThread *thread)
{
  return (Waits *)(thread->parts + part_offset);
}

/* A thread's own GC is no wait: it stays in the time of the method that started it. */
static Waits waits_in(const TmRubyThread *thread, const TmStateTotals *totals)
{
  Waits waits;
  for (size_t i = 0; i < N_WAITS; i++)
    waits.ns[i] = WAITS[i] == TM_THREAD_GC ? tm_states_gc_waited(thread) : totals->ns[WAITS[i]];
  return waits;
}

/* Takes what it returns out of `*span`. */
static Waits fit(const Waits *now, const Waits *before, uint64_t *span)
{
  Waits gained;
  for (size_t i = 0; i < N_WAITS; i++) {
    uint64_t gain = now->ns[i] > before->ns[i] ? now->ns[i] - before->ns[i] : 0;
    gained.ns[i] = gain < *span ? gain : *span;
    *span -= gained.ns[i];
  }
  return gained;
}

static Entry *entry_of(TmNodeId node)
{
  uint32_t *hint = &hints[node % N_HINTS];
  if (*hint < n_entries && entries[*hint].node == node)
    return &entries[*hint];
  if (n_entries == capacity) {
    uint32_t more = capacity ? capacity * 2 : FIRST_CAPACITY;
    Entry *grown = tm_grow(entries, capacity * sizeof *entries, more * sizeof *entries);
    if (!grown)
      return NULL;
    entries = grown;
    capacity = more;
  }
  *hint = n_entries++;
  entries[*hint] = (Entry){node};
  return &entries[*hint];
}

uint64_t tm_traced_waits_charge(TmRubyThread *thread, uint64_t span)
{
  TmStateTotals totals;
  tm_states_read(thread, tm_now(), &totals);
  Waits now = waits_in(thread, &totals);
  uint64_t running = span;
  Waits gained = fit(&now, charged(thread), &running);
  *charged(thread) = now;
  Entry *entry = thread->traced_node && running < span ? entry_of(thread->traced_node) : NULL;
  for (size_t i = 0; entry && i < N_WAITS; i++)
    entry->waits.ns[i] += gained.ns[i];
  return span - running;
}

void tm_traced_waits_flush(void)
{
  for (uint32_t row = 0; row < n_entries; row++)
    for (size_t i = 0; i < N_WAITS; i++)
      if (entries[row].waits.ns[i])
        TM_WRITE(TM_RECORD_COUNTS, entries[row].node, 0, entries[row].waits.ns[i], 0, WAITS[i]);
  n_entries = 0;
}

void tm_traced_waits_write_open(TmRubyThread *thread, TmNodeId node, uint64_t span)
{
  TmStateTotals totals;
  tm_states_look(thread, tm_now(), &totals);
  Waits now = waits_in(thread, &totals);
  Waits gained = fit(&now, charged(thread), &span);
  for (size_t i = 0; i < N_WAITS; i++)
    if (gained.ns[i])
      TM_WRITE(TM_RECORD_RUNNING, node, gained.ns[i], WAITS[i]);
  if (span)
    TM_WRITE(TM_RECORD_RUNNING, node, span, TM_THREAD_RUNNING);
}

void tm_traced_waits_forget(void)
{
  n_entries = 0;
}
