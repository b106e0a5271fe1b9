#include "analysis/latency/tally.h"

#include <string.h>

static guint hash_key(gconstpointer data)
{
  const TmTallyKey *key = data;
  guint hash = 0;
  for (guint i = 0; i < TM_TALLY_KEYS; i++)
    hash = (hash ^ key->at[i]) * 0x9e3779b1u;
  return hash;
}

static gboolean keys_equal(gconstpointer a, gconstpointer b)
{
  return memcmp(a, b, sizeof(TmTallyKey)) == 0;
}

TmTimeTally *tm_tally_new(void)
{
  TmTimeTally *tally = g_new(TmTimeTally, 1);
  *tally =
      (TmTimeTally){g_ptr_array_new_with_free_func(g_free), g_hash_table_new(hash_key, keys_equal)};
  return tally;
}

void tm_tally_free(TmTimeTally *tally)
{
  g_hash_table_unref(tally->index);
  g_ptr_array_unref(tally->rows);
  g_free(tally);
}

static TmTallyRow *row_for(TmTimeTally *tally, TmTallyKey key)
{
  TmTallyRow *row = g_hash_table_lookup(tally->index, &key);
  if (!row) {
    row = g_new0(TmTallyRow, 1);
    row->key = key;
    g_ptr_array_add(tally->rows, row);
    g_hash_table_add(tally->index, row);
  }
  return row;
}

void tm_tally_add(TmTimeTally *tally, TmTallyKey key, TmRequestSide side, double seconds)
{
  TmTallyRow *row = row_for(tally, key);
  row->seconds[side] += seconds;
  row->counts[side]++;
}

TmTimeTally *tm_tally_roll_up(const TmTimeTally *tally, guint depth)
{
  TmTimeTally *rolled = tm_tally_new();
  for (guint i = 0; i < tally->rows->len; i++) {
    const TmTallyRow *part = tm_tally_row(tally, i);
    TmTallyKey key = {0};
    memcpy(key.at, part->key.at, depth * sizeof *key.at);
    TmTallyRow *whole = row_for(rolled, key);
    for (TmRequestSide side = 0; side < TM_N_REQUEST_SIDES; side++) {
      whole->seconds[side] += part->seconds[side];
      whole->counts[side] += part->counts[side];
    }
  }
  return rolled;
}

guint32 tm_tally_dominant(const TmTimeTally *tally, const TmTallyRow *whole, guint depth,
                          guint slot, TmRequestSide side, double min_share)
{
  g_autoptr(TmTimeTally) parts = tm_tally_new();
  const TmTallyRow *most = NULL;
  for (guint i = 0; i < tally->rows->len; i++) {
    const TmTallyRow *row = tm_tally_row(tally, i);
    if (memcmp(row->key.at, whole->key.at, depth * sizeof *row->key.at) != 0)
      continue;
    TmTallyRow *part = row_for(parts, (TmTallyKey){{row->key.at[slot]}});
    part->seconds[side] += row->seconds[side];
    if (!most || part->seconds[side] > most->seconds[side])
      most = part;
  }
  return most && most->seconds[side] >= min_share * whole->seconds[side] ? most->key.at[0]
                                                                         : TM_NONE;
}
