/* Seconds and counts added up under keys of a few numbers, for slowest and for median requests. */
#pragma once

#include "core/gc-table.h"

enum {
  TM_TALLY_KEYS = 4
};

typedef enum {
  TM_SIDE_SLOWEST,
  TM_SIDE_MEDIAN,
  TM_N_SIDES,
} TmSide;

typedef struct {
  guint32 at[TM_TALLY_KEYS];
} TmTallyKey;

typedef struct {
  TmTallyKey key;
  double seconds[TM_N_SIDES], counts[TM_N_SIDES];
} TmTallyRow;

typedef struct {
  GPtrArray *rows; /* TmTallyRow, in the order in which they were first added to */
  GHashTable *index;
} TmTally;

TmTally *tm_tally_new(void);
void tm_tally_free(TmTally *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmTally, tm_tally_free)

void tm_tally_add(TmTally *tally, TmTallyKey key, TmSide side, double seconds);

/* The same figures under only the first `depth` numbers of each key. */
TmTally *tm_tally_roll_up(const TmTally *tally, guint depth);

/* Among the rows under `whole`, a row of a roll-up to `depth`: the number at `slot` of the key that
 * has most of that side's seconds, or TM_NONE if it has less than `min_share` of them. */
guint32 tm_tally_dominant(const TmTally *tally, const TmTallyRow *whole, guint depth, guint slot,
                          TmSide side, double min_share);

static inline const TmTallyRow *tm_tally_row(const TmTally *tally, guint index)
{
  return tally->rows->pdata[index];
}
