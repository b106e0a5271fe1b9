/* Numbers pairs of numbers from 0, in the order in which they are first met. */
#pragma once

#include "core/gc-table.h"

typedef struct {
  guint32 first, second;
} TmNumberPair;

/* The zero value is empty. */
typedef struct {
  TmNumberPair *pairs;
  guint32 length;
  guint32 *slots; /* open addressing */
  gsize n_slots;
} TmPairIndex;

void tm_pair_index_clear(TmPairIndex *index);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmPairIndex, tm_pair_index_clear)

/* TM_NONE if it is not there. */
guint32 tm_pair_index_find(const TmPairIndex *index, guint32 first, guint32 second);
guint32 tm_pair_index_intern(TmPairIndex *index, guint32 first, guint32 second);
