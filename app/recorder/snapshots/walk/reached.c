#include "recorder/snapshots/walk/reached.h"

#include "recorder/snapshots/walk/scratch.h"

/* Numbers are kept by place in the heap, so neighbours there share a cache line here. */
enum {
  REGION_BITS = 16,
  REGION_SIZE = 1 << REGION_BITS,
  SLOTS_PER_REGION = REGION_SIZE / TM_SMALLEST_SLOT + 1,
  MAX_OBJECTS = INT32_MAX / 2,
};

typedef struct {
  uint32_t numbers[SLOTS_PER_REGION];
} Region;

static TM_LIST_OF(TmReached) objects;
static TM_LIST_OF(Region) regions;
static TmMap region_rows; /* each is one more than the row */

uint32_t tm_reached_count(void)
{
  return (uint32_t)objects.count;
}

TmReached *tm_reached(uint32_t number)
{
  return &objects.rows[number - 1];
}

static uint32_t *slot_in(uint32_t region, VALUE address)
{
  return &regions.rows[region - 1].numbers[address % REGION_SIZE / TM_SMALLEST_SLOT];
}

uint32_t tm_reached_number(VALUE address)
{
  uint32_t region =
      address % sizeof address ? 0 : tm_map_get(&region_rows, address >> REGION_BITS, 0);
  return region ? *slot_in(region, address) : 0;
}

void tm_reached_merge(VALUE part, uint32_t number)
{
  uint32_t region = tm_map_get(&region_rows, part >> REGION_BITS, 0);
  if (!region) {
    (void)TM_LIST_RESERVE(regions, 1);
    region = tm_map_add(&region_rows, part >> REGION_BITS, 0, (uint32_t)++regions.count);
  }
  *slot_in(region, part) = number;
}

uint32_t tm_reached_add(VALUE object)
{
  if (objects.count == MAX_OBJECTS)
    longjmp(tm_walk_escape, TM_ESCAPE_NO_MEMORY);
  TM_LIST_ADD(objects, (TmReached){object});
  tm_reached_merge(object, tm_reached_count());
  return tm_reached_count();
}
