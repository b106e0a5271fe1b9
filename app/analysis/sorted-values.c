#include "analysis/sorted-values.h"

#include "core/session.h"

#include <math.h>

/* Each version copies the differences, and now and then one copies the bulk. A limit near the
 * square root of the bulk keeps the sum of the two least. */
#define DIFFERENCES_PER_ROOT 8

static double at(const GArray *sorted, guint index)
{
  return g_array_index(sorted, double, index);
}

static gint compare(gconstpointer a, gconstpointer b)
{
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double sum(const GArray *values)
{
  double total = 0;
  for (guint i = 0; i < values->len; i++)
    total += at(values, i);
  return total;
}

static GArray *merge(const GArray *a, const GArray *b, const GArray *without)
{
  GArray *merged = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(double)), a->len + b->len);
  guint length = 0;
  for (guint in_a = 0, in_b = 0, left_out = 0; in_a < a->len || in_b < b->len;) {
    gboolean from_a = in_b == b->len || (in_a < a->len && at(a, in_a) <= at(b, in_b));
    double value = from_a ? at(a, in_a++) : at(b, in_b++);
    if (left_out < without->len && at(without, left_out) == value)
      left_out++;
    else
      g_array_index(merged, double, length++) = value;
  }
  return g_array_set_size(merged, length);
}

void tm_sorted_values_init(TmSortedValues *values, const TmSortedValues *older, GArray *added,
                           GArray *removed)
{
  g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(double));
  TmSortedValues before = older ? *older : (TmSortedValues){none, none, none};
  g_array_sort(added, compare);
  g_array_sort(removed, compare);
  g_autoptr(GArray) all_added = merge(before.added, added, none);
  g_autoptr(GArray) all_removed = merge(before.removed, removed, none);

  if (all_added->len + all_removed->len <= DIFFERENCES_PER_ROOT * sqrt(before.bulk->len)) {
    *values = (TmSortedValues){g_array_ref(before.bulk), g_array_ref(all_added),
                               g_array_ref(all_removed), before.bulk_total};
  } else {
    GArray *bulk = merge(before.bulk, all_added, all_removed);
    *values = (TmSortedValues){bulk, g_array_ref(none), g_array_ref(none), sum(bulk)};
  }
}

void tm_sorted_values_clear(TmSortedValues *values)
{
  g_clear_pointer(&values->bulk, g_array_unref);
  g_clear_pointer(&values->added, g_array_unref);
  g_clear_pointer(&values->removed, g_array_unref);
}

static gsize count_up_to(const TmSortedValues *values, double limit)
{
  return (gsize)tm_count_until(values->bulk, limit) + tm_count_until(values->added, limit) -
         tm_count_until(values->removed, limit);
}

/* The least of `candidates` with `rank` values at or below it; INFINITY if there is none. */
static double least_of_rank(const TmSortedValues *values, const GArray *candidates, gsize rank)
{
  guint low = 0;
  guint high = candidates->len;
  while (low < high) {
    guint middle = low + (high - low) / 2;
    if (count_up_to(values, at(candidates, middle)) < rank)
      low = middle + 1;
    else
      high = middle;
  }
  return low < candidates->len ? at(candidates, low) : INFINITY;
}

static double percentile(const TmSortedValues *values, gsize count, gsize percent)
{
  gsize rank = (count * percent + 99) / 100;
  return fmin(least_of_rank(values, values->bulk, rank),
              least_of_rank(values, values->added, rank));
}

TmDistribution tm_sorted_values_distribution(const TmSortedValues *values)
{
  gsize count = (gsize)values->bulk->len + values->added->len - values->removed->len;
  if (count == 0)
    return tm_distribution_of(NULL, 0);
  return (TmDistribution){count,
                          values->bulk_total + (sum(values->added) - sum(values->removed)),
                          percentile(values, count, 50),
                          percentile(values, count, 95),
                          percentile(values, count, 99),
                          percentile(values, count, 100)};
}
