#include "core/distribution.h"

#include <math.h>

static void test_nearest_rank(void)
{
  for (int count = 1; count <= 300; count++) {
    g_autofree double *values = g_new(double, count);
    for (int i = 0; i < count; i++) {
      int other = g_test_rand_int_range(0, i + 1);
      values[i] = other == i ? 0 : values[other];
      values[other] = i + 1;
    }
    TmDistribution result = tm_distribution_of(values, count);
    g_assert_cmpfloat(result.total, ==, count * (count + 1) / 2.0);
    g_assert_cmpfloat(result.p50, ==, ceil(count * 50 / 100.0));
    g_assert_cmpfloat(result.p95, ==, ceil(count * 95 / 100.0));
    g_assert_cmpfloat(result.p99, ==, ceil(count * 99 / 100.0));
    g_assert_cmpfloat(result.max, ==, count);
  }
}

static void test_unavailable_values(void)
{
  TmDistribution some = tm_distribution_of((double[]){NAN, 2, 2, NAN}, 4);
  g_assert_cmpuint(some.count, ==, 2);
  g_assert_cmpfloat(some.total, ==, 4);

  TmDistribution none = tm_distribution_of((double[]){NAN}, 1);
  g_assert_cmpuint(none.count, ==, 0);
  g_assert_true(isnan(none.total) && isnan(none.max));
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/distribution/nearest-rank", test_nearest_rank);
  g_test_add_func("/distribution/unavailable-values", test_unavailable_values);
  return g_test_run();
}
