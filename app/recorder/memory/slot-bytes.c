#include "recorder/memory/slot-bytes.h"

#include "recorder/base/gc-state.h"
#include "recorder/base/readable.h"
#include "recorder/base/recorder.h"
#include "recorder/code/bodies.h"
#include "recorder/memory/pace.h"

#include <string.h>
#include <unistd.h>

enum {
  MAX_POOLS = 16,
  MAX_WORDS = 16,       /* of GC.stat_heap's instructions */
  SAMPLED_SLOTS = 16384 /* gives a mean size to about 1% */
};

typedef VALUE StatHeap(const void *context, VALUE self, VALUE pool, VALUE key);

/* rb_builtin_function */
typedef struct {
  StatHeap *function;
  int n_arguments, index;
  const char *name;
} Builtin;

static struct {
  VALUE pages, live;      /* keys of GC.stat */
  VALUE allocated, freed; /* and of GC.stat_heap */
  uint64_t page_size, n_pools, slot_sizes[MAX_POOLS];
  StatHeap *stat_heap;
} ruby;

/* Of a used slot, where Ruby does not count those of each pool; 0 if unknown. */
static double mean_size;
static TmProbePace sampling_pace;

typedef struct {
  uint64_t stride, count, bytes;
} Sample;

static bool is_stat_heap(const Builtin *builtin)
{
  static const char NAME[] = "gc_stat_heap";
  if (!tm_is_readable(builtin, sizeof *builtin) || builtin->n_arguments != 2)
    return false;
  size_t offset = (uintptr_t)builtin->name % sizeof(VALUE);
  return tm_is_readable(builtin->name - offset, offset + sizeof NAME) &&
         memcmp(builtin->name, NAME, sizeof NAME) == 0;
}

/* GC.stat_heap is a Ruby method, whose instructions name the C function that does its work. */
static StatHeap *find_stat_heap(void)
{
  VALUE code = rb_method_iseq ? rb_method_iseq(rb_obj_method(rb_mGC, tm_symbol("stat_heap"))) : 0;
  const VALUE *body = code ? tm_body_of(code) : NULL;
  if (!tm_is_readable(body, 2 * sizeof *body))
    return NULL;
  uint32_t type_and_length[2];
  memcpy(type_and_length, body, sizeof type_and_length);
  const Builtin *const *words = (const Builtin *const *)body[1];
  uint32_t length = type_and_length[1];
  if (length > MAX_WORDS || !tm_is_readable(words, length * sizeof(VALUE)))
    return NULL;
  for (uint32_t i = 0; i < length; i++)
    if (is_stat_heap(words[i]))
      return words[i]->function;
  return NULL;
}

static uint64_t pool_figure(StatHeap *stat_heap, uint64_t pool, VALUE key)
{
  return (uint64_t)rb_num2long(stat_heap(NULL, rb_mGC, rb_int2inum((long)pool), key));
}

/* Another garbage collector than Ruby's own lacks these keys, and raises. */
static VALUE prepare_pools(VALUE unused)
{
  StatHeap *stat_heap = find_stat_heap();
  if (!stat_heap)
    return tm_vm.nil;
  ruby.allocated = tm_symbol("total_allocated_objects");
  ruby.freed = tm_symbol("total_freed_objects");
  pool_figure(stat_heap, 0, ruby.allocated);
  pool_figure(stat_heap, 0, ruby.freed);
  for (uint64_t pool = 0; pool < ruby.n_pools; pool++)
    ruby.slot_sizes[pool] = pool_figure(stat_heap, pool, tm_symbol("slot_size"));
  ruby.stat_heap = stat_heap;
  return tm_vm.nil;
}

void tm_slot_bytes_prepare(void)
{
  ruby.pages = tm_symbol("heap_allocated_pages");
  ruby.live = tm_symbol("heap_live_slots");
  ruby.page_size = tm_gc_constant("HEAP_PAGE_SIZE");
  ruby.n_pools = tm_gc_constant("SIZE_POOL_COUNT") + tm_gc_constant("HEAP_COUNT");
  bool counts_by_pool = ruby_api_version[0] > 3 || ruby_api_version[1] >= 3;
  if (ruby.n_pools == 1)
    mean_size = (double)tm_gc_constant("RVALUE_SIZE");
  else if (counts_by_pool && ruby.n_pools > 0 && ruby.n_pools <= MAX_POOLS)
    rb_rescue(prepare_pools, tm_vm.nil, NULL, tm_vm.nil);
}

void tm_slot_bytes_start(void)
{
  sampling_pace = (TmProbePace){0};
}

bool tm_slots_come_from_malloc(void)
{
  return (uint64_t)getpagesize() > ruby.page_size;
}

static uint64_t add_up_pools(void)
{
  uint64_t bytes = 0;
  for (uint64_t pool = 0; pool < ruby.n_pools; pool++) {
    uint64_t allocated = pool_figure(ruby.stat_heap, pool, ruby.allocated);
    uint64_t freed = pool_figure(ruby.stat_heap, pool, ruby.freed);
    bytes += allocated > freed ? (allocated - freed) * ruby.slot_sizes[pool] : 0;
  }
  return bytes;
}

/* Each page starts elsewhere, or a program that keeps every tenth object could be missed. */
static int sample_page(void *start, void *end, size_t slot_size, void *data)
{
  Sample *sample = data;
  size_t length = (size_t)((char *)end - (char *)start);
  size_t first = tm_hash_words((uintptr_t)start, 0) % sample->stride;
  for (size_t at = first * slot_size; at < length; at += sample->stride * slot_size) {
    bool is_used = *(const VALUE *)((char *)start + at) != 0;
    sample->count += is_used;
    sample->bytes += is_used ? slot_size : 0;
  }
  return 0;
}

/* For Ruby 3.2. Another Ractor could free a page during the walk. */
static void sample_mean_size(void)
{
  if (tm_vm.has_ractors || !rb_objspace_each_objects_without_setup ||
      !tm_pace_is_due(&sampling_pace, tm_now()))
    return;
  uint64_t began = tm_clock_ns(CLOCK_THREAD_CPUTIME_ID);
  Sample sample = {.stride = rb_gc_stat(ruby.live) / SAMPLED_SLOTS + 1};
  rb_objspace_each_objects_without_setup(sample_page, &sample);
  mean_size = sample.count ? (double)sample.bytes / (double)sample.count : mean_size;
  tm_pace_charge(&sampling_pace, tm_now(), tm_clock_ns(CLOCK_THREAD_CPUTIME_ID) - began);
}

bool tm_slot_bytes_read(TmSlotBytes *bytes)
{
  if (!ruby.stat_heap && ruby.n_pools > 1)
    sample_mean_size();
  if (!ruby.stat_heap && mean_size <= 0)
    return false;
  uint64_t used =
      ruby.stat_heap ? add_up_pools() : (uint64_t)(mean_size * (double)rb_gc_stat(ruby.live));
  bytes->heap = rb_gc_stat(ruby.pages) * ruby.page_size;
  bytes->used = used < bytes->heap ? used : bytes->heap;
  return true;
}
