#include "core/library-path.h"

static char *first_group(GRegex **compiled, const char *expression, const char *text)
{
  if (g_once_init_enter(compiled)) {
    // cppcheck-suppress leakNoVarFunctionCall ; it is stored in `compiled`
    g_once_init_leave(compiled, g_regex_new(expression, G_REGEX_RAW, 0, NULL));
  }
  g_autoptr(GMatchInfo) match = NULL;
  return g_regex_match(*compiled, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

/* Gems lie in gems/NAME-VERSION, or bundler/gems/NAME-COMMIT; Vernier writes gem:NAME:PATH. */
char *tm_path_get_gem(const char *path)
{
  static GRegex *regex;
  return first_group(&regex,
                     "^(?|gem:([^:]+?)(?:-\\d[^:]*)?:|.*/bundler/gems/([^/]+)-[0-9a-f]{7,}/"
                     "|(?:.*/)?gems/([^/]+?)-\\d+(?:[.-][^/]*)?/)",
                     path);
}

char *tm_path_in_usual_library(const char *path)
{
  static GRegex *regex;
  return first_group(&regex,
                     "^(?:rubylib:(?:[\\d.]+:)?|.*/lib(?:64|/[^/]+-linux-[^/]+)?/ruby/"
                     "(?:(?:site|vendor)_ruby/(?:\\d[\\d.+]*/)?|\\d[\\d.+]*/))(.*)",
                     path);
}

gboolean tm_path_is_library(const char *path)
{
  g_autofree char *gem = tm_path_get_gem(path);
  g_autofree char *inner = gem ? NULL : tm_path_in_usual_library(path);
  return gem || inner || g_str_has_prefix(path, "<internal:") || g_str_equal(path, "<cfunc>");
}
