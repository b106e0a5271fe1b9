#include "launch/no-ruby.h"

#include <glib/gi18n.h>

#define RUBY "ruby[0-9.]*"

static gboolean matches(const char *pattern, const char *text)
{
  return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

char *tm_explain_no_ruby(const char *const *command, int status)
{
  g_autofree char *line = g_strjoinv(" ", (char **)command);
  gboolean is_ruby = matches("(^|/)" RUBY "$", command[0]);
  gboolean names_ruby = matches("(^|[\\s/;&|('\"])" RUBY "($|[\\s;&|)'\"])", line);

  if (names_ruby && matches("\\s--disable[-= ](\\S*,)?(rubyopt|all)\\b", line))
    return g_strdup(_("Nothing was recorded, because --disable makes Ruby ignore the RUBYOPT that "
                      "loads the recorder."));
  if (status < 0)
    return g_strdup(_("Nothing was recorded, because no Ruby had loaded the recorder when the time "
                      "was up."));
  if (is_ruby && status == 0)
    return g_strdup(_("Nothing was recorded, because Ruby ended without running a program."));
  if (is_ruby && status > 128)
    return g_strdup_printf(_("Nothing was recorded, because Ruby ended with exit status %d before "
                             "it began the program."),
                           status);
  if (is_ruby)
    return g_strdup_printf(_("Nothing was recorded, because Ruby failed with exit status %d before "
                             "it began the program. Its own message says why: look for a mistyped "
                             "script, option or -r library."),
                           status);
  if (names_ruby)
    return g_strdup_printf(_("Nothing was recorded, because the command ended with exit status %d "
                             "before any Ruby had loaded the recorder. Look in its output for a "
                             "mistyped script, option or -r library, and check that it keeps "
                             "RUBYOPT."),
                           status);
  if (status != 0)
    return g_strdup_printf(_("Nothing was recorded, because the command failed with exit status "
                             "%d. It started no Ruby, or one that failed before it began a "
                             "program, or one without the RUBYOPT that loads the recorder."),
                           status);
  return g_strdup(_("Nothing was recorded, because the command started no Ruby, or started it "
                    "without the RUBYOPT that loads the recorder."));
}
