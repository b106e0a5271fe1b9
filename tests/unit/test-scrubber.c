/* What the recorder keeps of queries and paths. */
#include "recorder/frameworks/paths.h"
#include "recorder/frameworks/sql/scrubber.h"

#include <glib.h>
#include <string.h>

enum {
  UNKNOWN = 1 << TM_SQL_UNKNOWN,
  POSTGRES = 1 << TM_SQL_POSTGRES,
  MYSQL = 1 << TM_SQL_MYSQL,
  SQLITE = 1 << TM_SQL_SQLITE,
  ALL = UNKNOWN | POSTGRES | MYSQL | SQLITE,
};

static const struct {
  int dialects;
  const char *sql, *shape; /* NULL: unchanged */
} QUERIES[] = {
    {ALL, "", ""},
    {ALL, "  select t1.a_2\n\tFROM t1  ", "select t1.a_2 FROM t1"},
    {ALL, "a = 'secret' AND b='it''s secret'", "a = ? AND b=?"},
    {ALL, "f(77, -77.7, .77, 7e-77, 0x77, 7_7, - 77) - 77", "f(?, ?, ?, ?, ?, ?, ?) - ?"},
    {ALL, "f(TRUE, false, NULL) AND a IS NOT NULL", "f(?, ?, ?) AND a IS NOT NULL"},
    {ALL, "f(x'77', N'secret', _utf8'secret', DATE '77', LIKE'secret')",
     "f(?, ?, ?, DATE ?, LIKE?)"},
    {ALL, "f($1, ?, ?2, :name)::text", "f(?, ?, ?, :name)::text"},
    {ALL, "f($$it's secret$$, $a$ $$secret $b$ $a$)", "f(?, ?)"},
    {ALL, "a /* it's secret */ b -- it's secret\nc/*secret", "a b c"},
    {ALL, "a = '-- /* secret' AND `b``c` = 'é\n'", "a = ? AND `b``c` = ?"},
    {POSTGRES | UNKNOWN, "a /* /* secret */ secret */ b", "a b"},
    {MYSQL | SQLITE, "a /* /* secret */ b", "a b"},
    {MYSQL | UNKNOWN, "a # it's secret\nb", "a b"},
    {POSTGRES, "a #> '{secret}'", "a #> ?"},
    {MYSQL, "a--77 + 'x\nsecret'", "a-? + ?"},

    {MYSQL, "f('it\\'s secret', \"a \\\" secret\", '\\\\', b)", "f(?, ?, ?, b)"},
    {POSTGRES | SQLITE, "f('C:\\', 'secret', b)", "f(?, ?, b)"},
    {POSTGRES, "f(E'it\\'s secret', b)", "f(?, b)"},
    {UNKNOWN, "f('C:\\', ' secret \\', b)", "f( …"},
    {MYSQL, "f('C:\\', 'secret \\', ' secret')", "f( …"},
    {ALL, "a = 77 AND b = 'it' s secret' AND c", "a = ? AND b = ? …"},
    {ALL, "a IN (77, 'it') secret '", "a IN (? …"},
    {ALL, "a = q'[it' secret ']'", "a = …"},
    {ALL, "a = $x$ secret", "a = …"},

    {POSTGRES, "SELECT \"a\" FROM \"b\" WHERE \"c\" = \"d\""},
    {SQLITE | UNKNOWN, "SELECT \"a\".\"b\" AS \"c\" FROM \"a\" INNER JOIN \"d\""},
    {SQLITE | UNKNOWN, "\"a\".b = \"secret\" OR \"secret\" = c OR d IS DISTINCT FROM \"secret\"",
     "\"a\".b = ? OR ? = c OR d IS DISTINCT FROM ?"},
    {SQLITE | UNKNOWN, "UPDATE \"a\" SET \"b\" = \"secret\", \"c\" = f(d, \"secret\" = e)",
     "UPDATE \"a\" SET \"b\" = ?, \"c\" = f(d, ? = e)"},
    {SQLITE | UNKNOWN, "INSERT INTO \"a\" (\"b\", \"c\") VALUES (\"secret\", 77)",
     "INSERT INTO \"a\" (\"b\", \"c\") VALUES (?, ?)"},
    {SQLITE | UNKNOWN, "INSERT INTO \"a\" SELECT \"secret\"", "INSERT INTO \"a\" SELECT ?"},
    {SQLITE | UNKNOWN, "INSERT INTO \"a\" VALUES (\"secret\")", "INSERT INTO \"a\" VALUES (?)"},
    {SQLITE | UNKNOWN, "INSERT INTO a (b, \"c\") SELECT \"secret\"",
     "INSERT INTO a (b, \"c\") SELECT ?"},

    {ALL, "a IN (77, -77, 'secret', NULL) AND b in($1,$2)", "a IN (?) AND b in(?)"},
    {SQLITE, "a IN (\"secret\", \"secret\")", "a IN (?)"},
    {ALL, "a = ANY(ARRAY[77, 77]) AND b IN (77, c)", "a = ANY(ARRAY[?]) AND b IN (?, c)"},
    {ALL, "(a, b) IN ((77, 77), (77, 77))", "(a, b) IN ((?, ?))"},
    {ALL, "a IN (SELECT f(b), (c), 77, 77 FROM d)", "a IN (SELECT f(b), (c), ?, ? FROM d)"},
    {ALL, "INSERT INTO a (b, c) VALUES (77, now()), (DEFAULT, ')secret') RETURNING f(b), (c)",
     "INSERT INTO a (b, c) VALUES (?, now()) RETURNING f(b), (c)"},
};

static char *scrub(const char *sql, gsize length, TmSqlDialect dialect, gsize size)
{
  g_autofree char *unterminated = g_memdup2(sql, MAX(length, 1));
  char *shape = g_malloc(size);
  tm_sql_scrub(unterminated, length, dialect, shape, size);
  return shape;
}

static void check_query(const char *sql, const char *expected, TmSqlDialect dialect)
{
  g_autofree char *shape = scrub(sql, strlen(sql), dialect, 200);
  g_assert_cmpstr(shape, ==, expected);
  bool is_well_formed = !g_str_has_suffix(expected, "…");
  for (gsize length = 0; is_well_formed && length < strlen(sql); length++) {
    g_autofree char *of_start = scrub(sql, length, dialect, 200);
    if (strstr(of_start, "secret") || strstr(of_start, "77"))
      g_error("a value shows in \"%s\"", of_start);
  }
}

static void test_queries(void)
{
  for (gsize i = 0; i < G_N_ELEMENTS(QUERIES); i++)
    for (TmSqlDialect dialect = TM_SQL_UNKNOWN; dialect <= TM_SQL_SQLITE; dialect++)
      if (QUERIES[i].dialects >> dialect & 1)
        check_query(QUERIES[i].sql, QUERIES[i].shape ? QUERIES[i].shape : QUERIES[i].sql, dialect);
}

static char *scrub_long(const char *start, const char *repeated, const char *end)
{
  g_autoptr(GString) sql = g_string_new(start);
  for (int i = 0; i < 100000; i++)
    g_string_append(sql, repeated);
  g_string_append(sql, end);
  return scrub(sql->str, sql->len, TM_SQL_POSTGRES, 64);
}

static void test_long_queries(void)
{
  g_autofree char *first = scrub_long("SELECT ", "é, ", "a FROM b WHERE c = 1");
  g_autofree char *same = scrub_long("SELECT ", "é, ", "a FROM b WHERE c = 2");
  g_autofree char *other = scrub_long("SELECT ", "é, ", "a FROM d WHERE c = 1");
  g_assert_true(g_regex_match_simple("^SELECT (é,? )+… #[0-9a-f]{8}$", first, 0, 0));
  g_assert_cmpstr(first, ==, same);
  g_assert_cmpstr(first, !=, other);

  g_autofree char *list = scrub_long("a IN (", "'x', ", "1) AND b");
  g_assert_cmpstr(list, ==, "a IN (?) AND b");
  g_autofree char *deep = scrub_long("", "(", ")");
  g_assert_true(g_str_has_prefix(deep, "(((("));
}

static void test_other_encodings(void)
{
  g_autofree char *shape = scrub("a\0=\0'\0s\0'\0", 10, TM_SQL_SQLITE, 64);
  g_assert_cmpstr(shape, ==, "a …");
}

static void learn(const char *text, TmPathOrigin origin)
{
  tm_paths_learn(text, strlen(text), origin);
}

static void check_label(void (*add)(TmPathLabel *, const char *, size_t), const char *text,
                        const char *expected)
{
  TmPathLabel label = {0};
  add(&label, text, strlen(text));
  g_assert_cmpstr(label.text, ==, expected);
}

static void test_paths(void)
{
  learn("/users/", TM_PATH_IN_APP);
  learn("POST /login?next=query", TM_PATH_IN_APP);
  learn("bare", TM_PATH_IN_APP);
  learn("Password1", TM_PATH_IN_APP);
  learn("text/plain", TM_PATH_IN_APP);
  learn("/hook/9f86d081884c7d659a2f", TM_PATH_IN_APP);
  learn("\\A/(posts|feed\\.xml)/(?<id>\\d+)/[abc]{2}\\z", TM_PATH_IN_REGEXP);
  learn("/reset/token", TM_PATH_NEARBY);
  learn("nearby", TM_PATH_NEARBY);
  static const char *const PATHS[][2] = {
      {"/users/12/posts", "/users/*/posts"},
      {"//users//a/b/c/", "/users/*"},
      {"/login/query", "/login/*"},
      {"/bare/bare", "/bare/*"},
      {"/Password1/plain", "/*"},
      {"/hook/9f86d081884c7d659a2f", "/hook/*"},
      {"/feed.xml/id/d/abc/2", "/feed.xml/*"},
      {"/reset/token", "/reset/*"},
      {"/nearby", "/*"},
      {"/users?x", "/*"},
      {"/users/users/users/users/users/users/users", "/users/users/users/users/users/*"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(PATHS); i++)
    check_label(tm_path_label_add_path, PATHS[i][0], PATHS[i][1]);
}

static void test_verbs_and_routes(void)
{
  check_label(tm_path_label_add_verb, "PATCH", "PATCH");
  check_label(tm_path_label_add_verb, "GETSECRET", "OTHER");
  check_label(tm_path_label_add_route, "/users/:id/", "/users/:id/");
  check_label(tm_path_label_add_route, "/at/(\\d{4})-(\\d{2})-(\\d{2})",
              "/at/(\\d{4})-(\\d{2})-(\\d{2})");
  check_label(tm_path_label_add_route, "/bot123456:AAHdqTcvCH1vGW/:kind", "/*/:kind");
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/scrubber/queries", test_queries);
  g_test_add_func("/scrubber/long-queries", test_long_queries);
  g_test_add_func("/scrubber/other-encodings", test_other_encodings);
  g_test_add_func("/scrubber/paths", test_paths);
  g_test_add_func("/scrubber/verbs-and-routes", test_verbs_and_routes);
  return g_test_run();
}
