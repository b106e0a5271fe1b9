#include "recorder/collectors/ancestors.h"

#include "recorder/base/recorder.h"
#include "recorder/code/method-tables.h"

#include <stdlib.h>

typedef struct {
  uint64_t key; /* 0 in a free slot */
  uint32_t collector;
  TmTie tie;
} Slot;

static Slot *slots;
static size_t capacity, used;

/* Odd, unlike an address. 0 if the module has no name. */
static uint64_t name_key(VALUE holder)
{
  VALUE module = holder;
  uint64_t hash = tm_singleton_object(holder, &module);
  const char *name = tm_module_name(module);
  if (!name)
    return 0;
  for (; *name; name++)
    hash = (hash ^ (uint8_t)*name) * 0x100000001b3U;
  return hash << 1 | 1;
}

static Slot *slot_for(uint64_t key, uint32_t collector)
{
  size_t at = tm_hash_words(key, collector) % capacity;
  while (slots[at].key && (slots[at].key != key || slots[at].collector != collector))
    at = (at + 1) % capacity;
  return &slots[at];
}

static bool grow(void)
{
  Slot *old = slots;
  size_t old_capacity = capacity, new_capacity = capacity ? capacity * 2 : 64;
  Slot *grown = tm_grow(NULL, 0, new_capacity * sizeof *grown);
  if (!grown)
    return false;
  slots = grown;
  capacity = new_capacity;
  for (size_t i = 0; i < old_capacity; i++)
    if (old[i].key)
      *slot_for(old[i].key, old[i].collector) = old[i];
  free(old);
  return true;
}

void tm_ancestors_add(VALUE module, uint32_t collector, TmTie tie)
{
  uint64_t key = name_key(module);
  key = key ? key : (uintptr_t)tm_table_of_module(module);
  if (!key || (used >= capacity / 2 && !grow()))
    return;
  Slot *slot = slot_for(key, collector);
  used += !slot->key;
  if (tie > slot->tie)
    *slot = (Slot){key, collector, tie};
}

TmTie tm_ancestors_find(VALUE module, uint32_t collector)
{
  if (!used)
    return TM_TIE_NONE;
  TmTie by_name = slot_for(name_key(module), collector)->tie;
  TmTie by_table = slot_for((uintptr_t)tm_table_of_module(module), collector)->tie;
  return by_name > by_table ? by_name : by_table;
}

void tm_ancestors_clear(void)
{
  free(slots);
  slots = NULL;
  capacity = used = 0;
}
