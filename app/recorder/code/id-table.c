#include "recorder/code/id-table.h"

#include "recorder/base/readable.h"

enum {
  LAST_OPERATOR_ID = 0xff,
  ID_SCOPE_BITS = 4,
  MAX_CAPACITY = 1 << 26,
};

bool tm_is_id_table(const void *address)
{
  const TmIdTable *table = address;
  return tm_is_readable(table, sizeof *table) && table->size > 0 && table->size <= table->used &&
         table->used <= table->capacity && table->capacity <= MAX_CAPACITY &&
         (table->capacity & (table->capacity - 1)) == 0 &&
         tm_is_readable(table->items, (size_t)table->capacity * sizeof(TmIdItem));
}

const void *tm_id_table_find(const TmIdTable *table, ID name)
{
  if (!table || table->capacity == 0)
    return NULL;
  uint32_t key = (uint32_t)(name > LAST_OPERATOR_ID ? name >> ID_SCOPE_BITS : name);
  uint32_t mask = (uint32_t)table->capacity - 1;
  for (uint32_t at = key & mask, step = 1; step <= mask + 1; at = (at + step++) & mask) {
    if (table->items[at].key == key)
      return table->items[at].value;
    if (!table->items[at].has_collided)
      break;
  }
  return NULL;
}

/* The key lacks the scope. Without one, Ruby looks the symbol up by the rest. */
VALUE tm_id_item_symbol(const TmIdItem *item)
{
  return rb_id2sym((ID)item->key << ID_SCOPE_BITS);
}
