#include "analysis/findings/gc-plan.h"

#include "analysis/causes.h"
#include "analysis/common.h"
#include "analysis/gc-variables.h"

#define N_POOLS 5
#define SMALLEST_SLOT 40
/* A pool fills a little unevenly, and any that does starts a GC. */
#define POOL_MARGIN 1.05
/* Of its largest size: a heap has reached it. */
#define FULL_SIZE 0.9
#define MALLOC_FACTOR 2
/* Of all the bytes from malloc: the part that ended in a GC at the limit. */
#define MIN_PART_AT_LIMIT 0.8
/* Ruby grows a heap by itself, and by much, when a GC leaves less than a fifth of it free. */
#define FULLEST 0.77
/* Up to Ruby 3.2 small arrays and hashes of young objects live outside both the heap and malloc. */
#define TRANSIENT_BYTES 33.5e6
#define TRANSIENT_BYTES_PER_OBJECT 48
/* Settings may add half to peak RSS. Below that they may double it, and always add a little. */
#define BUDGET_FOR_DOUBLING 100e6
#define LEAST_BUDGET 24e6

/* The heap at its full size, and what the program puts in it between two GCs. */
typedef struct {
  const TmProcess *process;
  double slots, bytes, free_slots;
  double cycle;        /* objects */
  double buffers;      /* bytes from malloc for each new object */
  double old_garbage;  /* more objects that would await a major, if no full heap forced one */
  const TmPool *pools; /* N_POOLS of them, or NULL */
} Heap;

static TmPlan *new_plan(double rarer)
{
  TmPlan *plan = g_new(TmPlan, 1);
  *plan = (TmPlan){g_ptr_array_new_with_free_func(g_free), rarer};
  return plan;
}

void tm_plan_free(TmPlan *plan)
{
  g_ptr_array_unref(plan->lines);
  g_free(plan);
}

double tm_plan_budget(double peak_rss)
{
  return fmax(peak_rss / 2, fmax(fmin(peak_rss, BUDGET_FOR_DOUBLING), LEAST_BUDGET));
}

void tm_plan_copy_lines(const TmPlan *plan, GPtrArray *lines)
{
  for (guint i = 0; i < plan->lines->len; i++)
    g_ptr_array_add(lines, g_strdup(plan->lines->pdata[i]));
}

static TmPlan *unless_empty(TmPlan *plan)
{
  if (plan->lines->len == 0)
    g_clear_pointer(&plan, tm_plan_free);
  return plan;
}

static void raise_to(TmPlan *plan, const TmProcess *process, const char *name, double value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  if (tm_ruby_honours(process->ruby, name) == TM_YES && value > tm_gc_variable(process, name) &&
      value < 1e15)
    g_ptr_array_add(plan->lines, g_strconcat(name, "=", tm_exact_number(digits, value), NULL));
}

/* To two significant digits. */
static double round_up(double value)
{
  double step = pow(10, MAX(floor(log10(value)) - 1, 0));
  return ceil(value / step) * step;
}

static double buffers_per_object(const GArray *counters, double since)
{
  double buffers = tm_counters_value(counters, TM_COUNTER_BUFFERS, INFINITY);
  double objects = tm_counters_value(counters, TM_COUNTER_ALLOCATIONS, INFINITY);
  double objects_before = tm_counters_value(counters, TM_COUNTER_ALLOCATIONS, since);
  if (objects <= objects_before)
    return tm_ratio(buffers, objects);
  return (buffers - tm_counters_value(counters, TM_COUNTER_BUFFERS, since)) /
         (objects - objects_before);
}

/* As many as died old, but only until the old objects have doubled. */
static double room_for_old_garbage(const TmGcTable *gcs, const TmLife *life, const Heap *heap)
{
  double fewest = INFINITY;
  double before = 0;
  double died = 0;
  for (guint i = 0; i < life->rows->len; i++) {
    guint32 row = tm_row_at(life->rows, i);
    double live = tm_gc_table_get(gcs, row, TM_GC_HEAP_LIVE_SLOTS);
    if (!(tm_gc_table_get(gcs, row, TM_GC_HEAP_TOTAL_SLOTS) >= FULL_SIZE * heap->slots))
      continue;
    if (live < before) {
      died += before - live;
      fewest = fmin(fewest, live);
    }
    before = live;
  }
  double limit = tm_gc_variable(heap->process, "RUBY_GC_HEAP_OLDOBJECT_LIMIT_FACTOR") * fewest;
  return fmax(fmin(died, limit - (heap->slots - heap->free_slots)), 0);
}

static Heap measure_heap(const TmSession *session, const TmLife *life)
{
  const TmGcTable *gcs = &session->gcs;
  Heap heap = {tm_session_process(session, life->process),
               tm_gc_distribution(gcs, life->rows, TM_GC_HEAP_TOTAL_SLOTS).max,
               tm_gc_distribution(gcs, life->rows, TM_GC_HEAP_TOTAL_BYTES).max,
               NAN,
               NAN,
               NAN};
  g_autoptr(GArray) late = tm_select_by_reason(session, life->rows, TM_REASON_FULL_HEAP);
  if (late->len == 0)
    return heap;
  /* The earlier ones ran in a smaller heap. */
  guint first = 0;
  while (first + 1 < late->len && tm_gc_table_get(gcs, tm_row_at(late, first),
                                                  TM_GC_HEAP_TOTAL_SLOTS) < FULL_SIZE * heap.slots)
    first++;
  g_array_remove_range(late, 0, first + (late->len - first) / 2);
  heap.cycle = tm_gc_distribution(gcs, late, TM_GC_ALLOCATIONS).p50;
  heap.free_slots = heap.slots - tm_gc_distribution(gcs, late, TM_GC_HEAP_LIVE_SLOTS).p50;
  heap.old_garbage = room_for_old_garbage(gcs, life, &heap);
  heap.buffers = buffers_per_object(heap.process->counters,
                                    tm_gc_table_get(gcs, tm_row_at(late, 0), TM_GC_START));
  if (heap.process->pools && heap.process->pools->len == N_POOLS)
    heap.pools = (const TmPool *)heap.process->pools->data;
  return heap;
}

/* Ruby 3.1 makes every page at once. It crashes if asked for fewer slots than it starts with. */
static void plan_one_pool(TmPlan *plan, const Heap *heap, double more_objects)
{
  double slots = round_up(heap->slots + more_objects);
  raise_to(plan, heap->process, "RUBY_GC_HEAP_INIT_SLOTS", slots);
  plan->least = plan->most = (slots - heap->slots) * SMALLEST_SLOT;
}

static double room_in(const TmPool *pool)
{
  return fmax(pool->slots - pool->old_objects, 0);
}

/* Ruby 3.2 keeps the one number of slots free in every pool, on top of its survivors. It takes each
 * page as it is needed, and does not say which pools are busy, but no pool took more new objects in
 * a cycle than it had room for. Returns the most objects that the largest will gain room for. */
static double plan_equal_pools(TmPlan *plan, const Heap *heap, double more_objects)
{
  const TmPool *largest = heap->pools;
  double room = 0;
  for (const TmPool *pool = heap->pools; pool < heap->pools + N_POOLS; pool++) {
    largest = pool->slots > largest->slots ? pool : largest;
    room += room_in(pool);
  }
  double free_slots = round_up(heap->free_slots + more_objects);
  raise_to(plan, heap->process, "RUBY_GC_HEAP_INIT_SLOTS", free_slots);

  double least_objects = free_slots - heap->free_slots + heap->old_garbage / 2;
  /* A sweep that frees a little less makes it grow until its goal of free slots is met. */
  double goal = tm_gc_variable(heap->process, "RUBY_GC_HEAP_FREE_SLOTS_GOAL_RATIO");
  double most_objects = fmax(least_objects + heap->old_garbage / 2,
                             (heap->slots - heap->free_slots) / (1 - goal) - heap->slots);
  plan->least = least_objects * SMALLEST_SLOT;
  plan->most = most_objects * largest->slot_size;
  /* The next GC comes when the largest is full, at the latest. */
  double longer = free_slots / fmax(heap->cycle - (room - room_in(largest)), 1);
  for (const TmPool *pool = heap->pools; pool < heap->pools + N_POOLS; pool++) {
    double more = fmin(free_slots - room_in(pool), (longer - 1) * fmin(room_in(pool), heap->cycle));
    plan->most += pool == largest ? 0 : fmax(more, 0) * pool->slot_size;
  }
  return most_objects;
}

/* From Ruby 3.3 each pool gets its share of the new objects. */
static void plan_each_pool(TmPlan *plan, const Heap *heap, double more_objects)
{
  double allocations = 0;
  double allocated_bytes = 0;
  double unowned_bytes = heap->bytes;
  for (const TmPool *pool = heap->pools; pool < heap->pools + N_POOLS; pool++) {
    allocations += pool->allocations;
    allocated_bytes += pool->allocations * pool->slot_size;
    unowned_bytes -= pool->slots * pool->slot_size;
  }
  /* Pages that were empty at exit will be wanted again. */
  double unowned_slots = fmax(unowned_bytes, 0) * allocations / allocated_bytes;
  for (int i = 0; i < N_POOLS; i++) {
    const TmPool *pool = &heap->pools[i];
    g_autofree char *name = g_strdup_printf("RUBY_GC_HEAP_%d_INIT_SLOTS", i);
    double share = pool->allocations / allocations;
    raise_to(plan, heap->process, name,
             round_up(pool->slots + share * (unowned_slots + POOL_MARGIN * more_objects)));
  }
  plan->least = more_objects * allocated_bytes / allocations;
  plan->most = POOL_MARGIN * (plan->least + 0.05 * heap->bytes);
}

/* For a process whose exit was not seen. Any pool that fills starts a GC, so each gets as many
 * bytes as the first. */
static void plan_unknown_pools(TmPlan *plan, const Heap *heap, double more_objects, int version)
{
  double slots = round_up(heap->slots + more_objects);
  raise_to(plan, heap->process, "RUBY_GC_HEAP_INIT_SLOTS", slots);
  for (int i = 0; i < N_POOLS; i++) {
    g_autofree char *name = g_strdup_printf("RUBY_GC_HEAP_%d_INIT_SLOTS", i);
    raise_to(plan, heap->process, name, round_up(slots / (1 << i)));
    plan->most += slots * (version == 302 ? SMALLEST_SLOT << i : SMALLEST_SLOT);
  }
  plan->is_guess = TRUE;
}

/* Dead objects hold their buffers until a GC. The malloc limit may bring that forward, but need
 * not, since what a sweep frees is set against it. */
static void add_buffers(TmPlan *plan, const Heap *heap, double more_objects, double most_objects)
{
  double limit = tm_gc_malloc_limit(heap->process);
  double each = fmax(heap->buffers, 0);
  double in_cycle = each * heap->cycle;
  double in_first_cycle = fmin(each * (heap->slots + more_objects), limit);
  double spare_slots = fmax(heap->free_slots - heap->cycle, 0);
  plan->least += fmin(each * more_objects, fmax(limit - in_cycle, 0));
  plan->most += fmax(each * (most_objects + spare_slots), in_first_cycle - in_cycle);
  plan->is_guess |= isnan(heap->buffers);
}

/* Unlike peak RSS it leaves out mapped files, as the other readings do. */
static double highest_resident(const GArray *counters)
{
  const GArray *resident = tm_counters_find(counters, TM_COUNTER_RESIDENT);
  double peak = 0;
  for (guint i = 0; i < resident->len; i++)
    peak = fmax(peak, tm_point_at(resident, i)->value);
  return peak;
}

/* The most that resident memory rose by, apart from the heap's pages. NAN where unknown. */
static double rise_outside_heap(const Heap *heap)
{
  if (!tm_follows_memory(heap->process))
    return NAN;
  const GArray *counters = heap->process->counters;
  double first = tm_counters_value(counters, TM_COUNTER_RESIDENT, -INFINITY);
  double heap_rise = heap->bytes - tm_counters_value(counters, TM_COUNTER_HEAP_BYTES, -INFINITY);
  return fmax(highest_resident(counters) - first - heap_rise, 0);
}

/* For a cycle with this many more objects than the recorded ones. */
static double transient_bytes(const Heap *heap, double more_objects)
{
  double each = fmin(rise_outside_heap(heap) / heap->cycle, TRANSIENT_BYTES_PER_OBJECT);
  return fmin(each * more_objects, TRANSIENT_BYTES);
}

TmPlan *tm_plan_heap(const TmSession *session, const TmLife *life, double rarer)
{
  Heap heap = measure_heap(session, life);
  int version = tm_ruby_version(heap.process->ruby);
  if (!(heap.slots > 0 && heap.cycle > 0) || version == 0)
    return NULL;
  TmPlan *plan = new_plan(rarer);
  double more_objects =
      fmax((rarer - 1) * heap.cycle, (heap.slots - heap.free_slots) / FULLEST - heap.slots);
  double most_objects = more_objects;
  if (version == 301)
    plan_one_pool(plan, &heap, more_objects);
  else if (!heap.pools)
    plan_unknown_pools(plan, &heap, more_objects, version);
  else if (version == 302)
    most_objects = plan_equal_pools(plan, &heap, more_objects);
  else
    plan_each_pool(plan, &heap, more_objects);
  add_buffers(plan, &heap, more_objects, most_objects);
  /* On 3.1 the longest cycle is the first, which fills the whole heap. */
  if (version <= 302)
    plan->most += transient_bytes(&heap, version == 301 ? heap.slots + more_objects - heap.cycle
                                                        : most_objects);
  return unless_empty(plan);
}

/* Resident memory before the buffers came. Some have come by the last reading that is early enough,
 * and no GC has freed those. */
static double size_before_buffers(const GArray *counters, double limit)
{
  const GArray *buffers = tm_counters_find(counters, TM_COUNTER_BUFFERS);
  TmPoint early = {-INFINITY, 0};
  for (guint i = 0; i < buffers->len; i++)
    early = tm_point_at(buffers, i)->value < limit / 2 ? *tm_point_at(buffers, i) : early;
  return fmax(tm_counters_value(counters, TM_COUNTER_RESIDENT, early.time) - early.value,
              tm_counters_value(counters, TM_COUNTER_RESIDENT, -INFINITY));
}

/* A limit's worth of dead buffers waits for each GC, and often another for its lazy sweep. Which it
 * was shows in how far memory rose. If it rose further, some buffers were live or old. */
static void predict_dead_buffers(TmPlan *plan, const TmProcess *process)
{
  double limit = tm_gc_malloc_limit(process);
  const GArray *counters = process->counters;
  double held = (highest_resident(counters) - size_before_buffers(counters, limit)) / limit;
  double more = (MALLOC_FACTOR - 1) * limit;
  plan->least = held < 1.7 ? more : held < 2.5 ? 2 * more : 0;
  plan->most = held < 2.5 ? plan->least : fmin(held, 6) * more;
}

/* With all four raised alike, GCs keep their pattern, and so memory can be predicted. */
TmPlan *tm_plan_malloc_limits(const TmSession *session, const TmLife *life)
{
  static const char *const OLD_LIMITS[] = {"RUBY_GC_OLDMALLOC_LIMIT",
                                           "RUBY_GC_OLDMALLOC_LIMIT_MAX"};
  const TmProcess *process = tm_session_process(session, life->process);
  double limit = tm_gc_malloc_limit(process);
  TmPlan *plan = new_plan(MALLOC_FACTOR);
  raise_to(plan, process, "RUBY_GC_MALLOC_LIMIT", MALLOC_FACTOR * limit);
  raise_to(plan, process, "RUBY_GC_MALLOC_LIMIT_MAX", MALLOC_FACTOR * limit);
  for (gsize i = 0; i < G_N_ELEMENTS(OLD_LIMITS); i++)
    raise_to(plan, process, OLD_LIMITS[i], MALLOC_FACTOR * tm_gc_variable(process, OLD_LIMITS[i]));

  plan->is_guess = !tm_follows_memory(process);
  if (plan->is_guess)
    return unless_empty(plan);
  predict_dead_buffers(plan, process);
  /* Otherwise another limit would soon start the GCs, or single buffers pass any. */
  g_autoptr(GArray) rows = tm_select_by_reason(session, life->rows, TM_REASON_MALLOC);
  plan->is_guess =
      rows->len * limit <
      MIN_PART_AT_LIMIT * tm_counters_value(process->counters, TM_COUNTER_BUFFERS, INFINITY);
  return unless_empty(plan);
}

TmPlan *tm_plan_free_ratios(const TmProcess *process)
{
  if (tm_gc_variable(process, "RUBY_GC_HEAP_FREE_SLOTS_MIN_RATIO") >= 0.5)
    return NULL;
  TmPlan *plan = new_plan(NAN);
  raise_to(plan, process, "RUBY_GC_HEAP_FREE_SLOTS_MIN_RATIO", 0.5);
  raise_to(plan, process, "RUBY_GC_HEAP_FREE_SLOTS_GOAL_RATIO", 0.7);
  raise_to(plan, process, "RUBY_GC_HEAP_FREE_SLOTS_MAX_RATIO", 0.85);
  plan->least = plan->most = NAN;
  plan->is_guess = TRUE;
  return unless_empty(plan);
}

TmPlan *tm_plan_old_object_limit(const TmProcess *process)
{
  const char *name = "RUBY_GC_HEAP_OLDOBJECT_LIMIT_FACTOR";
  TmPlan *plan = new_plan(NAN);
  raise_to(plan, process, name, 2 * fmax(tm_gc_variable(process, name), 1));
  plan->least = plan->most = NAN;
  plan->is_guess = TRUE;
  return unless_empty(plan);
}
