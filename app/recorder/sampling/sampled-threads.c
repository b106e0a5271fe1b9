#include "recorder/sampling/sampled-threads.h"

#include "recorder/base/job-requests.h"
#include "recorder/base/open-requests.h"
#include "recorder/base/recorder.h"
#include "recorder/base/stack-walk.h"
#include "recorder/sampling/ticks.h"

static size_t part_offset;
static TmRubyThread *active;
static uint32_t n_parked;
static uint64_t long_stall_end;

void tm_sampled_prepare(void)
{
  part_offset = tm_threads_reserve_part(sizeof(TmSampled));
}

TmSampled *tm_sampled(const TmRubyThread *thread)
{
  return (TmSampled *)(thread->parts + part_offset);
}

static void link_active(TmRubyThread *thread)
{
  tm_sampled(thread)->next_active = active;
  tm_sampled(thread)->link = &active;
  if (active)
    tm_sampled(active)->link = &tm_sampled(thread)->next_active;
  active = thread;
}

static void unlink_active(TmRubyThread *thread)
{
  TmRubyThread *next = *tm_sampled(thread)->link = tm_sampled(thread)->next_active;
  if (next)
    tm_sampled(next)->link = tm_sampled(thread)->link;
  tm_sampled(thread)->link = NULL;
}

TmRubyThread *tm_sampled_first_active(void)
{
  return active;
}

uint32_t tm_sampled_count_parked(void)
{
  return n_parked;
}

static uint64_t later(uint64_t a, uint64_t b)
{
  return a > b ? a : b;
}

uint64_t tm_sampled_until(void)
{
  return later(tm_ticks_until(), long_stall_end);
}

void tm_sampled_charge(TmRubyThread *thread, TmNodeId node, bool had_gvl, uint64_t start,
                       uint64_t end)
{
  TmSampled *part = tm_sampled(thread);
  if (had_gvl)
    tm_runs_charge(&part->runs, node, TM_THREAD_RUNNING, start, end);
  else
    tm_waits_charge(&part->waits, thread, &part->runs, node, start, end);
}

void tm_sampled_charge_if_parked(TmRubyThread *thread)
{
  if (!tm_sampled_is_parked(thread))
    return;
  TmSampled *part = tm_sampled(thread);
  const TmPlaces *places = &part->parked_at;
  uint64_t start = later(tm_ticks_since(), part->runs.until);
  uint64_t duration = later(start, tm_sampled_until()) - start;
  part->runs.tag = part->parked_in;
  for (uint32_t i = 0; i < places->count; i++)
    tm_sampled_charge(thread, places->nodes[i], false, start,
                      start + duration * (i + 1) / places->count);
}

void tm_sampled_note_long_stall(uint64_t end)
{
  long_stall_end = end;
  for (TmRubyThread *thread = tm_threads; thread; thread = thread->next)
    if (tm_waits_is_ready(&tm_sampled(thread)->waits))
      tm_sampled_charge_if_parked(thread);
}

void tm_sampled_park(TmRubyThread *thread, const TmPlaces *places)
{
  unlink_active(thread);
  tm_sampled(thread)->parked_at = *places;
  tm_sampled(thread)->parked_in = places->nodes[0] ? tm_requests_tag(thread) : 0;
  n_parked++;
}

void tm_sampled_unpark(TmRubyThread *thread)
{
  if (!tm_sampled_is_parked(thread))
    return;
  tm_sampled_charge_if_parked(thread);
  link_active(thread);
  n_parked--;
}

void tm_sampled_note_found_waits(void)
{
  for (TmRubyThread *thread = tm_threads; thread; thread = thread->next) {
    if (thread->found_as == TM_FOUND_READY)
      tm_waits_note(&tm_sampled(thread)->waits, thread, TM_THREAD_GVL, tm_sampled_until());
    if (thread->found_as != TM_FOUND_BLOCKED)
      continue;
    TmPlaces place = {1, {tm_walk_collected_stack(thread, 0)}};
    tm_job_announce(thread->context); /* before 3.3, its waking shows by this being gone */
    tm_lock();
    tm_sampled_park(thread, &place);
    tm_unlock();
  }
}

void tm_sampled_add(TmRubyThread *thread)
{
  /* Its first tick weighs a whole gap, which makes up for the time after its last. */
  *tm_sampled(thread) = (TmSampled){.runs = {thread->number, .until = tm_ticks_until()}};
  link_active(thread);
}

void tm_sampled_remove(TmRubyThread *thread)
{
  tm_sampled_unpark(thread);
  unlink_active(thread);
  tm_runs_flush(&tm_sampled(thread)->runs);
}

void tm_sampled_forget(void)
{
  active = NULL;
  n_parked = 0;
  long_stall_end = 0;
}

void tm_sampled_renumber(void)
{
  for (TmRubyThread *thread = tm_threads; thread; thread = thread->next) {
    TmPlaces *places = &tm_sampled(thread)->parked_at;
    for (uint32_t i = 0; tm_sampled_is_parked(thread) && i < places->count; i++)
      places->nodes[i] = tm_tree_carry(places->nodes[i]);
  }
}
