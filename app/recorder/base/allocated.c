#include "recorder/base/allocated.h"

#include "recorder/base/gc-state.h"
#include "recorder/base/gvl-watch.h"
#include "recorder/base/states.h"

static bool has_begun;
static TmRubyThread *holder;
static uint64_t shared_out, doubts;

static void share_out(TmRubyThread *taker)
{
  uint64_t total = tm_gc_allocations();
  if (holder)
    holder->allocated += total - shared_out;
  shared_out = total;
  if (taker != holder && !tm_states_are_announced())
    tm_gvl_watch_follow(holder, taker);
  holder = taker;
}

static void hand_over(TmRubyThread *taker)
{
  if (taker != holder && !tm_vm.has_ractors)
    share_out(taker);
}

static void keep_watch(void)
{
  doubts += !tm_states_are_announced() && !tm_gvl_watch_keep(hand_over);
}

void tm_allocated_hand_over(TmRubyThread *thread)
{
  if (!has_begun)
    return;
  hand_over(thread);
  keep_watch();
}

void tm_allocated_update(TmRubyThread *thread)
{
  /* Ractors allocate side by side. */
  if (tm_vm.has_ractors || thread != holder)
    doubts++;
  has_begun = true;
  share_out(thread);
  keep_watch();
}

uint64_t tm_allocated_doubts(void)
{
  return doubts;
}

void tm_allocated_stop(void)
{
  has_begun = false;
  holder = NULL;
  shared_out = 0;
  tm_gvl_watch_stop();
}
