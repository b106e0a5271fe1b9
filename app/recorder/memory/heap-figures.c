/* Figures of Ruby's heap that no single GC's record has. They are written at the pace of the
 * readings of resident memory, so they cost a busy program next to nothing. */
#include "recorder/base/gc-state.h"
#include "recorder/base/recorder.h"
#include "recorder/base/source.h"
#include "recorder/base/spool-writer.h"
#include "recorder/memory/resident.h"

enum {
  N_POOLS = 5, /* on Ruby 3.2 */
  SMALLEST_SLOT = 40,
  OLD_FLAGS = 3 << 5, /* of an object, on Ruby 3.2 */
};

static struct {
  VALUE malloc_increase, old_increase, majors, pages, unprotected; /* keys of GC.stat */
  uint64_t page_size;                                              /* in bytes */
  VALUE loaded_features;
  VALUE stat_heap; /* the Method, as it was before the program could replace it; 0 on 3.1 */
} ruby;

static struct Figures {
  uint64_t due;
  uint64_t buffers;         /* bytes that Ruby took from malloc outside GC, less those given back */
  uint64_t malloc_increase; /* Ruby's counter, as far as `buffers` covers it */
  uint64_t swept;           /* of `buffers`, those that minors have freed */
  uint64_t old_increase, majors; /* Ruby's counters, as the present stall began */
  long loaded_files;
} figures;

static VALUE prepare_key(const char *name)
{
  rb_gc_stat(tm_symbol(name));
  return tm_symbol(name);
}

static bool is_at_least(int major, int minor)
{
  return ruby_api_version[0] * 100 + ruby_api_version[1] >= major * 100 + minor;
}

static void prepare(VALUE native)
{
  ruby.page_size = tm_gc_constant("HEAP_PAGE_SIZE");
  ruby.malloc_increase = prepare_key("malloc_increase_bytes");
  ruby.old_increase = prepare_key("oldmalloc_increase_bytes");
  ruby.majors = prepare_key("major_gc_count");
  ruby.pages = prepare_key("heap_allocated_pages");
  ruby.unprotected = prepare_key("remembered_wb_unprotected_objects");
  ruby.loaded_features = rb_gv_get("$LOADED_FEATURES");
  rb_gc_register_mark_object(ruby.loaded_features);
  if (!is_at_least(3, 2))
    return;
  ruby.stat_heap = rb_obj_method(rb_mGC, tm_symbol("stat_heap"));
  rb_gc_register_mark_object(ruby.stat_heap);
}

static void begin(void)
{
  figures = (struct Figures){.malloc_increase = rb_gc_stat(ruby.malloc_increase)};
}

/* Sweeping lowers Ruby's counter, which therefore hides how much garbage waits in buffers. */
static void count_buffers(uint64_t malloc_increase)
{
  if (malloc_increase > figures.malloc_increase)
    figures.buffers += malloc_increase - figures.malloc_increase;
  figures.malloc_increase = malloc_increase;
}

static void begin_stall(const TmLiveStall *stall)
{
  count_buffers(stall->malloc_increase);
  figures.old_increase = rb_gc_stat(ruby.old_increase);
  figures.majors = rb_gc_stat(ruby.majors);
}

static void end_stall(const TmLiveStall *stall)
{
  figures.malloc_increase = rb_gc_stat(ruby.malloc_increase);
  /* This one falls by what is freed, and only the start of a major resets it. */
  uint64_t old_increase = rb_gc_stat(ruby.old_increase);
  if (old_increase < figures.old_increase && rb_gc_stat(ruby.majors) == figures.majors)
    figures.swept += figures.old_increase - old_increase;
}

static void write_figures(uint64_t now, bool gc_disabled)
{
  if (!tm_recorder.control->gc_data)
    return;
  while (rb_ary_entry(ruby.loaded_features, figures.loaded_files) != tm_vm.nil)
    figures.loaded_files++;
  const uint64_t numbers[] = {now,
                              tm_gc_allocations(),
                              figures.buffers,
                              rb_gc_stat(ruby.pages) * ruby.page_size,
                              (uint64_t)figures.loaded_files,
                              rb_gc_stat(ruby.unprotected),
                              gc_disabled,
                              figures.swept + 1};
  tm_lock();
  tm_spool_write(TM_RECORD_HEAP, numbers, sizeof numbers / sizeof *numbers, NULL, NULL);
  tm_unlock();
}

static void begin_gc(void)
{
  uint64_t now = tm_now();
  if (now < figures.due)
    return;
  figures.due = tm_resident_next_reading(now);
  write_figures(now, false);
}

/* Ruby tells only in answer to a change. Nothing runs between the two, unless in another Ractor. */
static bool is_gc_disabled(void)
{
  if (tm_vm.has_ractors || !tm_is_true(rb_gc_enable()))
    return false;
  if (rb_gc_disable_no_rest)
    rb_gc_disable_no_rest();
  else
    rb_gc_disable();
  return true;
}

static void look(void)
{
  count_buffers(rb_gc_stat(ruby.malloc_increase));
  bool gc_disabled = is_gc_disabled();
  write_figures(tm_now(), gc_disabled);
}

static void take_reading(TmRubyThread *thread)
{
  if (thread)
    look();
}

static void job(void)
{
  if (tm_resident_take_rise())
    look();
}

static uint64_t pool_figure(long pool, const char *key)
{
  const VALUE arguments[] = {rb_int2inum(pool), tm_symbol(key)};
  return (uint64_t)rb_num2long(tm_call(ruby.stat_heap, 2, arguments, false));
}

static int count_old_in_page(void *start, void *end, size_t slot_size, void *counts)
{
  uint64_t count = 0;
  for (const char *slot = start; slot < (const char *)end; slot += slot_size)
    count += (*(const VALUE *)slot & OLD_FLAGS) == OLD_FLAGS;
  for (int pool = 0; pool < N_POOLS; pool++)
    ((uint64_t *)counts)[pool] += slot_size == (size_t)SMALLEST_SLOT << pool ? count : 0;
  return 0;
}

/* Ruby 3.2 does not count each pool's allocations, but its old objects show the room for them. */
static VALUE write_pools(VALUE unused)
{
  uint64_t old[N_POOLS] = {0};
  if (!is_at_least(3, 3) && rb_objspace_each_objects_without_setup)
    rb_objspace_each_objects_without_setup(count_old_in_page, old);
  long n_pools = (long)(tm_gc_constant("SIZE_POOL_COUNT") + tm_gc_constant("HEAP_COUNT"));
  for (long pool = 0; pool < n_pools; pool++) {
    /* From 3.4 an empty page belongs to no pool. */
    uint64_t empty = is_at_least(3, 4) ? 0 : pool_figure(pool, "heap_tomb_slots");
    const uint64_t numbers[] = {
        pool_figure(pool, "slot_size"), pool_figure(pool, "heap_eden_slots") + empty,
        is_at_least(3, 3) ? pool_figure(pool, "total_allocated_objects") + 1 : 0,
        pool < N_POOLS ? old[pool] : 0};
    tm_lock();
    tm_spool_write(TM_RECORD_POOL, numbers, sizeof numbers / sizeof *numbers, NULL, NULL);
    tm_unlock();
  }
  return tm_vm.nil;
}

/* Only a Ruby method tells of pools, so this waits until Ruby has dropped the program's
 * TracePoints. Another garbage collector than Ruby's own lacks these keys, and raises. The
 * counts are of the process's whole life. */
static void finish(void)
{
  if (ruby.stat_heap && tm_recorder.control->gc_data && !tm_recorder.is_late)
    rb_rescue(write_pools, tm_vm.nil, NULL, tm_vm.nil);
}

const TmSource tm_heap_source = {
    .prepare = prepare,
    .start = begin,
    .fork = begin,
    .finish = finish,
    .job = job,
    .take_reading = take_reading,
    .begin_stall = begin_stall,
    .begin_gc = begin_gc,
    .end_stall = end_stall,
};
