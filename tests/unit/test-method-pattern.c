#include "format/method-pattern.h"

#include <glib.h>

static void test_valid_names(void)
{
  static const struct {
    const char *text, *owner, *method;
    TmPatternKind kind;
  } cases[] = {
      {"A::B#m", "A::B", "m", TM_PATTERN_INSTANCE},
      {"A::B.m?", "A::B", "m?", TM_PATTERN_SINGLETON},
      {"  A::B::m() ", "A::B", "m", TM_PATTERN_EITHER},
      {"::A#[]=", "A", "[]=", TM_PATTERN_INSTANCE},
      {"save!", "", "save!", TM_PATTERN_EITHER},
      {"*Controller#*", "*Controller", "*", TM_PATTERN_INSTANCE},
      {"Vector#\\*", "Vector", "\\*", TM_PATTERN_INSTANCE},
      {"Größe#wert=", "Größe", "wert=", TM_PATTERN_INSTANCE},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    TmPattern pattern;
    g_assert_cmpint(tm_pattern_parse(cases[i].text, &pattern), ==, TM_PATTERN_OK);
    g_assert_cmpstr(pattern.owner, ==, cases[i].owner);
    g_assert_cmpstr(pattern.method, ==, cases[i].method);
    g_assert_cmpint(pattern.kind, ==, cases[i].kind);
  }
}

static void test_faults(void)
{
  g_autofree char *long_name = g_strnfill(TM_PATTERN_MAX, 'a');
  const struct {
    const char *text;
    TmPatternFault fault;
  } cases[] = {
      {" ", TM_PATTERN_EMPTY},          {long_name, TM_PATTERN_TOO_LONG},
      {"A #m", TM_PATTERN_INNER_SPACE}, {"A#m(x, y)", TM_PATTERN_ARGUMENTS},
      {"#m", TM_PATTERN_NO_CLASS},      {"app.run", TM_PATTERN_BAD_CLASS},
      {"A::::m", TM_PATTERN_BAD_CLASS}, {"A#", TM_PATTERN_NO_METHOD},
      {"A#b#c", TM_PATTERN_BAD_METHOD}, {"A#1st", TM_PATTERN_BAD_METHOD},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    TmPattern pattern;
    g_assert_cmpint(tm_pattern_parse(cases[i].text, &pattern), ==, cases[i].fault);
  }
}

static void test_wildcards(void)
{
  g_assert_true(tm_glob_matches("do*1", "doSort1"));
  g_assert_true(tm_glob_matches("*a*a", "banana"));
  g_assert_true(tm_glob_matches("run*", "run"));
  g_assert_false(tm_glob_matches("do*1", "doSort12"));
  g_assert_true(tm_glob_matches("\\*", "*"));
  g_assert_false(tm_glob_matches("\\*", "+"));
  g_assert_false(tm_glob_has_wildcard("\\*\\*"));
  g_assert_true(tm_glob_has_wildcard("a*"));
}

static void test_labels(void)
{
  TmPattern pattern;
  g_assert_cmpint(tm_collector_parse(" request: GET /a/:id (x) ", &pattern), ==, TM_PATTERN_OK);
  g_assert_cmpint(pattern.kind, ==, TM_PATTERN_LABEL);
  g_assert_cmpstr(pattern.method, ==, "GET /a/:id (x)");
  g_assert_cmpint(tm_collector_parse("request: ", &pattern), ==, TM_PATTERN_NO_LABEL);
  g_assert_cmpint(tm_pattern_parse("request:Job", &pattern), !=, TM_PATTERN_OK);

  char name[TM_PATTERN_MAX];
  g_assert_true(tm_label_to_pattern("GET /files/*", name));
  g_assert_cmpstr(name, ==, "request:GET /files/\\*");
  g_assert_cmpint(tm_collector_parse(name, &pattern), ==, TM_PATTERN_OK);
  g_assert_false(tm_glob_matches(pattern.method, "GET /files/a"));
  g_assert_false(tm_label_to_pattern("ends in a space ", name));

  g_autofree char *label = g_strnfill(TM_PATTERN_MAX - strlen(TM_LABEL_PREFIX), 'x');
  g_assert_false(tm_label_to_pattern(label, name));
  g_assert_true(tm_label_to_pattern(label + 1, name));
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/method-pattern/valid-names", test_valid_names);
  g_test_add_func("/method-pattern/faults", test_faults);
  g_test_add_func("/method-pattern/wildcards", test_wildcards);
  g_test_add_func("/method-pattern/labels", test_labels);
  return g_test_run();
}
