/* Ruby's tables by name, which hold methods, constants, globals and a fiber's locals. */
#pragma once

#include "recorder/base/ruby-api.h"

typedef struct {
  uint32_t key; /* 0 where the item is free */
  int has_collided;
  const void *value;
} TmIdItem;

/* rb_id_table */
typedef struct {
  int capacity, size, used;
  const TmIdItem *items;
} TmIdTable;

/* Whether any address is that of what looks like a table with something in it. */
bool tm_is_id_table(const void *address);

/* NULL if it is not there. `table` may be NULL. */
const void *tm_id_table_find(const TmIdTable *table, ID name);

VALUE tm_id_item_symbol(const TmIdItem *item);
