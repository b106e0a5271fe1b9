#include "analysis/holders/column.h"

#include <sys/mman.h>

#define HUGE_PAGE ((guintptr)2 << 20)

gpointer tm_column_new(gsize length, gsize row_size)
{
  char *column = g_malloc0_n(length, row_size);
  gsize size = length * row_size, skipped = -(guintptr)column % HUGE_PAGE;
  if (size >= skipped + HUGE_PAGE)
    madvise(column + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
  return column;
}
