#include "core/units.h"

#include <math.h>

static void assert_shown(double value, TmUnit unit, const char *expected)
{
  g_autofree char *text = tm_format_value(value, unit);
  g_assert_cmpstr(text, ==, expected);
}

static void test_plain_for_scripts(void)
{
  assert_shown(1234567, TM_UNIT_COUNT, "1234567");
  assert_shown(1234.5678, TM_UNIT_INSTANT, "1234.568 s");
  assert_shown(0.00123, TM_UNIT_DURATION, "1.23 ms");
  assert_shown(0.0000123, TM_UNIT_DURATION, "12.3 µs");
}

static void test_grouped_in_the_c_locale(void)
{
  /* The switch cannot be undone. */
  if (!g_test_subprocess()) {
    g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
    g_test_trap_assert_passed();
    return;
  }
  tm_units_always_group();
  assert_shown(0, TM_UNIT_COUNT, "0");
  assert_shown(999, TM_UNIT_COUNT, "999");
  assert_shown(999.6, TM_UNIT_COUNT, "1,000");
  assert_shown(123456, TM_UNIT_COUNT, "123,456");
  assert_shown(-123456, TM_UNIT_COUNT, "-123,456");
  assert_shown(-1234567, TM_UNIT_COUNT, "-1,234,567");
  assert_shown(1234.5678, TM_UNIT_INSTANT, "1,234.568 s");
  assert_shown(86400, TM_UNIT_DURATION, "86,400 s");
  assert_shown(12.345, TM_UNIT_SHARE, "1,234.5%");
  assert_shown(INFINITY, TM_UNIT_COUNT, "inf");
  assert_shown(NAN, TM_UNIT_COUNT, "unavailable");
  g_autofree char *fine = tm_format_number(1000.123456, 6);
  g_assert_cmpstr(fine, ==, "1,000.123456");
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/units/plain-for-scripts", test_plain_for_scripts);
  g_test_add_func("/units/grouped-in-the-c-locale", test_grouped_in_the_c_locale);
  return g_test_run();
}
