/* Finds an object's row by its address. */
#pragma once

#include "core/gc-table.h"

typedef struct {
  const guint64 *addresses; /* by row; borrowed */
  guint32 *first, *next;    /* chains of rows, which row 0 ends */
  guint64 mask, seed;
} TmAddressIndex;

void tm_address_index_init(TmAddressIndex *index, const guint64 *addresses, guint32 n_rows);
void tm_address_index_clear(TmAddressIndex *index);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmAddressIndex, tm_address_index_clear)

/* Objects mostly refer to their neighbours, so those of one page get neighbouring chains. That
 * keeps look-ups within the processor's cache. */
static inline guint32 *tm_address_index_chain(const TmAddressIndex *index, guint64 address)
{
  guint64 page = ((address >> 14) + index->seed) * 0x9e3779b97f4a7c15;
  page = (page ^ page >> 32) * 0xff51afd7ed558ccd;
  return &index->first[((page >> 32) + (address >> 5 & 511)) & index->mask];
}

/* `row` is not 0. */
static inline void tm_address_index_add(TmAddressIndex *index, guint32 row)
{
  guint32 *first = tm_address_index_chain(index, index->addresses[row]);
  index->next[row] = *first;
  *first = row;
}

/* TM_NONE if no row has it. */
static inline guint32 tm_address_index_find(const TmAddressIndex *index, guint64 address)
{
  for (guint32 row = *tm_address_index_chain(index, address); row; row = index->next[row])
    if (index->addresses[row] == address)
      return row;
  return TM_NONE;
}
