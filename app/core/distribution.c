#include "core/distribution.h"

#include <math.h>

/* Quickselect: leaves values[rank] in its sorted place, with nothing smaller after it. */
static double select_rank(double *values, gssize low, gssize high, gssize rank)
{
  while (low < high) {
    double pivot = values[low + g_random_int_range(0, (gint32)MIN(high - low + 1, G_MAXINT32))];
    gssize left = low;
    gssize right = high;
    while (left <= right) {
      while (values[left] < pivot)
        left++;
      while (values[right] > pivot)
        right--;
      if (left <= right) {
        double moved = values[left];
        values[left++] = values[right];
        values[right--] = moved;
      }
    }
    if (rank <= right)
      high = right;
    else if (rank >= left)
      low = left;
    else
      break;
  }
  return values[rank];
}

static gssize rank_of(gsize count, gsize percent)
{
  return (gssize)((count * percent + 99) / 100) - 1;
}

TmDistribution tm_distribution_of(double *values, gsize n_values)
{
  TmDistribution result = {.max = -INFINITY};
  for (gsize i = 0; i < n_values; i++) {
    if (isnan(values[i]))
      continue;
    result.total += values[i];
    result.max = MAX(result.max, values[i]);
    values[result.count++] = values[i];
  }
  if (result.count == 0)
    return (TmDistribution){0, NAN, NAN, NAN, NAN, NAN};

  gssize last = (gssize)result.count - 1;
  result.p50 = select_rank(values, 0, last, rank_of(result.count, 50));
  result.p95 = select_rank(values, rank_of(result.count, 50), last, rank_of(result.count, 95));
  result.p99 = select_rank(values, rank_of(result.count, 95), last, rank_of(result.count, 99));
  return result;
}
