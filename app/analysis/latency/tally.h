/* Seconds and counts added up under keys of a few numbers, for slowest and for median requests. */
#pragma once

#include "core/gc-table.h"

enum {
  TM_TALLY_KEYS = 4
};

typedef enum {
  TM_SIDE_SLOWEST,
  TM_SIDE_MEDIAN,
  TM_N_REQUEST_SIDES,
} TmRequestSide;

typedef struct {
  guint32 at[TM_TALLY_KEYS];
} TmTallyKey;

typedef struct {
  TmTallyKey key;
  double seconds[TM_N_REQUEST_SIDES], counts[TM_N_REQUEST_SIDES];
} TmTallyRow;

typedef struct {
  GPtrArray *rows; /* TmTallyRow, in the order in which they were first added to */
  GHashTable *index;
} TmTimeTally;

TmTimeTally *tm_tally_new(void);
void tm_tally_free(TmTimeTally *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmTimeTally, tm_tally_free)

void tm_tally_add(TmTimeTally *tally, TmTallyKey key, TmRequestSide side, double seconds);

/* The same figures under only the first `depth` numbers of each key. */
TmTimeTally *tm_tally_roll_up(const TmTimeTally *tally, guint depth);

/* Among the rows under `whole`, a row of a roll-up to `depth`: the number at `slot` of the key that
 * has most of that side's seconds, or TM_NONE if it has less than `min_share` of them. */
guint32 tm_tally_dominant(const TmTimeTally *tally, const TmTallyRow *whole, guint depth,
                          guint slot, TmRequestSide side, double min_share);

static inline const TmTallyRow *tm_tally_row(const TmTimeTally *tally, guint index)
{
  return tally->rows->pdata[index];
}
