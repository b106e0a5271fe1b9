#include "recorder/snapshots/walk/scratch.h"

#include "recorder/base/vm.h"

#include <sys/mman.h>

enum {
  FIRST_ROOM = 1024
};

jmp_buf tm_walk_escape;

void *tm_scratch_grow(void *rows, size_t *room, size_t needed, size_t row_size)
{
  size_t new_room = *room ? *room : FIRST_ROOM;
  while (new_room < needed)
    new_room *= 2;
  size_t size = new_room * row_size;
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  rows = rows ? mremap(rows, *room * row_size, size, MREMAP_MAYMOVE)
              // cppcheck-suppress invalidFunctionArg ; an anonymous mapping takes -1 for its file
              : mmap(NULL, size, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (rows == MAP_FAILED)
    longjmp(tm_walk_escape, TM_ESCAPE_NO_MEMORY);
  *room = new_room;
  return rows;
}

/* The item with that key, or the free one where it belongs. */
static TmMapItem *place_of(const TmMap *map, uintptr_t key, uint32_t tag)
{
  for (size_t at = tm_hash_words(key, tag);; at++) {
    TmMapItem *item = &map->items[at & (map->capacity - 1)];
    if (!item->value || (item->key == key && item->tag == tag))
      return item;
  }
}

uint32_t tm_map_get(const TmMap *map, uintptr_t key, uint32_t tag)
{
  return map->count ? place_of(map, key, tag)->value : 0;
}

static void enlarge(TmMap *map)
{
  TmMap old = *map;
  map->items = tm_scratch_grow(NULL, &map->capacity, old.capacity + 1, sizeof(TmMapItem));
  for (size_t i = 0; i < old.capacity; i++)
    if (old.items[i].value)
      *place_of(map, old.items[i].key, old.items[i].tag) = old.items[i];
  if (old.items)
    munmap(old.items, old.capacity * sizeof(TmMapItem));
}

uint32_t tm_map_add(TmMap *map, uintptr_t key, uint32_t tag, uint32_t value)
{
  if (2 * ++map->count > map->capacity)
    enlarge(map);
  *place_of(map, key, tag) = (TmMapItem){key, tag, value};
  return value;
}
