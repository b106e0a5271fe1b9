#pragma once

#include <glib.h>

/* Says that all of a large block is about to be written. Where Linux can, it then backs the block
 * with 2 MB pages, which spares a fault for every 4 KB. */
void tm_expect_to_fill(gpointer block, gsize size);
