/* The recorder's scrubbers of queries and paths. */
#include "fuzz.h"
#include "recorder/frameworks/paths.h"
#include "recorder/frameworks/sql/scrubber.h"

#include <string.h>

#define SECRET "Zq7Secret"

static void try_as_query(const char *text, gsize length, TmSqlDialect dialect)
{
  gsize size = TM_SQL_MIN_SIZE + length % 200;
  g_autofree char *shape = g_malloc(size);
  tm_sql_scrub(text, length, dialect, shape, size);
  g_assert_cmpuint(strlen(shape), <, size);
}

/* Whatever a properly quoted value holds, none of it may show. */
static void try_as_value(const char *text, gsize length, TmSqlDialect dialect)
{
  g_autoptr(GString) sql = g_string_new("SELECT a FROM b WHERE c = '" SECRET);
  for (gsize i = 0; i < length; i++) {
    if (text[i] == '\'' || (text[i] == '\\' && dialect == TM_SQL_MYSQL))
      g_string_append_c(sql, dialect == TM_SQL_MYSQL ? '\\' : '\'');
    g_string_append_c(sql, text[i]);
  }
  g_string_append(sql, "' AND d = '" SECRET "'");
  char shape[100];
  tm_sql_scrub(sql->str, sql->len, dialect, shape, sizeof shape);
  if (dialect != TM_SQL_UNKNOWN || !g_str_has_suffix(shape, "…"))
    g_assert_cmpstr(shape, ==, "SELECT a FROM b WHERE c = ? AND d = ?");
  g_assert_null(strstr(shape, SECRET));
}

static void try_as_path(const char *text, gsize length)
{
  tm_paths_learn(text, length, length % (TM_PATH_NEARBY + 1));
  TmPathLabel label = {0};
  tm_path_label_add_verb(&label, text, length);
  tm_path_label_add_path(&label, text, length);
  tm_path_label_add_route(&label, text, length);
  g_assert_cmpuint(label.length, <, sizeof label.text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  const char *text = size ? (const char *)data : "";
  for (TmSqlDialect dialect = TM_SQL_UNKNOWN; dialect <= TM_SQL_SQLITE; dialect++) {
    try_as_query(text, size, dialect);
    try_as_value(text, size, dialect);
  }
  try_as_path(text, size);
  return 0;
}
