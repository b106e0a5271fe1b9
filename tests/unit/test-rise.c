#include "analysis/memory/rise.h"

#include <math.h>

#define LEAST 10

/* Each gives a size for a time from 0 to 1. */
static double line(double t)
{
  return 100 + 100 * t;
}
static double small_line(double t)
{
  return 100 + 5 * t;
}
static double line_on_large_base(double t)
{
  return 10000 + 100 * t;
}
static double stairs(double t)
{
  return 100 + 10 * floor(12 * t);
}
static double line_with_teeth(double t)
{
  return line(t) + 30 * fmod(20 * t, 1);
}
static double line_after_spike(double t)
{
  return t < 0.1 ? 900 : line(t);
}
static double line_then_tidy(double t)
{
  return t < 0.99 ? line(t) : 100;
}
static double late_line(double t)
{
  return 100 + 200 * fmax(t - 0.55, 0);
}
static double very_late_line(double t)
{
  return 100 + 200 * fmax(t - 0.85, 0);
}
static double boot(double t)
{
  return 100 + 500 * fmin(t, 0.2);
}
static double cache(double t)
{
  return 100 + 500 * fmin(t, 0.7);
}
static double logarithm(double t)
{
  return 100 + 40 * log(1 + 100 * t);
}
static double one_step(double t)
{
  return t < 0.6 ? 100 : 300;
}
static double teeth(double t)
{
  return 100 + 100 * fmod(5 * t, 1);
}
static double two_teeth(double t)
{
  return 100 + 100 * fmod(1.99 * t, 1);
}

typedef struct {
  const char *path;
  double (*size)(double time);
  TmRiseShape expected;
} Case;

#define CASE(size, expected)                 \
  {                                          \
    "/rise/" #size, size, TM_RISE_##expected \
  }

static const Case CASES[] = {
    CASE(line, SUSTAINED),
    CASE(small_line, NONE),
    CASE(line_on_large_base, NONE),
    CASE(stairs, SUSTAINED),
    CASE(line_with_teeth, SUSTAINED),
    CASE(line_after_spike, SUSTAINED),
    CASE(line_then_tidy, SUSTAINED),
    CASE(late_line, SUSTAINED),
    CASE(very_late_line, UNCLEAR),
    CASE(boot, NONE),
    CASE(cache, NONE),
    CASE(logarithm, UNCLEAR),
    CASE(one_step, NONE),
    CASE(teeth, NONE),
    CASE(two_teeth, NONE),
};

static TmRise judge(double (*size)(double), int n_points)
{
  g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(TmPoint));
  for (int i = 1; i <= n_points; i++) {
    TmPoint point = {(double)i / n_points, size((double)i / n_points)};
    g_array_append_val(points, point);
  }
  TmRiseGrid grid;
  for (int i = 0; i <= TM_RISE_PARTS; i++)
    grid.times[i] = (double)i / TM_RISE_PARTS;
  return tm_rise_judge(points, &grid, LEAST);
}

static void test_shape(gconstpointer data)
{
  const Case *about = data;
  for (int n_points = 101; n_points < 20000; n_points *= 7) {
    TmRise rise = judge(about->size, n_points);
    g_assert_cmpint(rise.shape, ==, about->expected);
    if (rise.shape == TM_RISE_SUSTAINED)
      g_assert_cmpfloat(tm_rise_gain(&rise), >=, LEAST);
  }
}

static void test_few_points(void)
{
  for (int n_points = 0; n_points < 4; n_points++)
    g_assert_cmpint(judge(line, n_points).shape, ==, TM_RISE_UNSEEN);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++)
    g_test_add_data_func(CASES[i].path, &CASES[i], test_shape);
  g_test_add_func("/rise/few-points", test_few_points);
  return g_test_run();
}
