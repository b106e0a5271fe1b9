#include "recorder/base/gc-state.h"

#include "recorder/base/recorder.h"

static VALUE allocated_key;
static uint64_t allocated_at_start;
static bool is_running;

uint64_t tm_gc_allocations(void)
{
  return rb_gc_stat(allocated_key) - allocated_at_start;
}

void tm_gc_count_allocations_from_now(void)
{
  if (!allocated_key)
    allocated_key = tm_symbol("total_allocated_objects");
  allocated_at_start = rb_gc_stat(allocated_key);
}

bool tm_gc_is_running(void)
{
  return is_running;
}

void tm_gc_set_running(bool running)
{
  tm_lock();
  is_running = running;
  tm_unlock();
}

uint64_t tm_gc_constant(const char *name)
{
  VALUE value =
      rb_hash_lookup(rb_const_get(rb_mGC, rb_intern("INTERNAL_CONSTANTS")), tm_symbol(name));
  return tm_is_true(value) ? (uint64_t)rb_num2long(value) : 0;
}
