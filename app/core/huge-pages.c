#include "core/huge-pages.h"

#include <sys/mman.h>

#define HUGE_PAGE ((gsize)2 << 20)

void tm_expect_to_fill(gpointer block, gsize size)
{
  gsize lead = -GPOINTER_TO_SIZE(block) % HUGE_PAGE;
  if (size >= lead + HUGE_PAGE)
    madvise((char *)block + lead, (size - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}
