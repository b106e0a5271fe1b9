#include "analysis/holders/pair-index.h"

void tm_pair_index_clear(TmPairIndex *index)
{
  g_free(index->pairs);
  g_free(index->slots);
  *index = (TmPairIndex){0};
}

/* The slot that has the pair, or the empty one where it belongs. */
static guint32 *find_slot(const TmPairIndex *index, guint32 first, guint32 second)
{
  guint64 hash = (first * 0xff51afd7ed558ccdULL + second) * 0x9e3779b97f4a7c15ULL;
  for (gsize at = hash >> 32;; at++) {
    guint32 *slot = &index->slots[at & (index->n_slots - 1)];
    if (*slot == TM_NONE ||
        (index->pairs[*slot].first == first && index->pairs[*slot].second == second))
      return slot;
  }
}

static void grow(TmPairIndex *index)
{
  index->n_slots = MAX(index->n_slots * 2, 64);
  index->pairs = g_renew(TmNumberPair, index->pairs, index->n_slots / 2);
  index->slots = g_renew(guint32, index->slots, index->n_slots);
  memset(index->slots, 0xff, index->n_slots * sizeof(guint32));
  for (guint32 i = 0; i < index->length; i++)
    *find_slot(index, index->pairs[i].first, index->pairs[i].second) = i;
}

guint32 tm_pair_index_find(const TmPairIndex *index, guint32 first, guint32 second)
{
  return index->length ? *find_slot(index, first, second) : TM_NONE;
}

guint32 tm_pair_index_intern(TmPairIndex *index, guint32 first, guint32 second)
{
  if (index->length == index->n_slots / 2)
    grow(index);
  guint32 *slot = find_slot(index, first, second);
  if (*slot == TM_NONE) {
    index->pairs[index->length] = (TmNumberPair){first, second};
    *slot = index->length++;
  }
  return *slot;
}
