#include "import/heap/address-index.h"

void tm_address_index_init(TmAddressIndex *index, const guint64 *addresses, guint32 n_rows)
{
  gsize n_chains = (gsize)1 << g_bit_storage(n_rows);
  *index = (TmAddressIndex){.addresses = addresses,
                            .first = g_new0(guint32, n_chains),
                            .next = g_new(guint32, n_rows),
                            .mask = n_chains - 1,
                            .seed = (guint64)g_random_int() << 32 | g_random_int()};
}

void tm_address_index_clear(TmAddressIndex *index)
{
  g_clear_pointer(&index->first, g_free);
  g_clear_pointer(&index->next, g_free);
}
