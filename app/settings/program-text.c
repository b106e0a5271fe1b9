#include "settings/program-text.h"

#include "core/error.h"

#include <glib/gi18n.h>
#include <string.h>

static gboolean is_blank(const char *text)
{
  return text[strspn(text, " \t\r\n")] == '\0';
}

static gboolean is_assignment(const char *word)
{
  return g_regex_match_simple("^[A-Za-z_][A-Za-z0-9_]*=", word, 0, 0);
}

static GStrv split_words(const char *text, GError **error)
{
  GStrv words = NULL;
  g_autoptr(GError) cause = NULL;
  if (g_shell_parse_argv(text, NULL, &words, &cause))
    return words;
  if (cause->code == G_SHELL_ERROR_EMPTY_STRING)
    return g_new0(char *, 1);
  g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE, _("A quotation mark is not closed"));
  return NULL;
}

static gboolean needs_shell(const char *text)
{
  char quote = '\0';
  for (const char *at = text; *at; at++) {
    if (quote ? *at == quote : *at == '\'' || *at == '"')
      quote = quote ? '\0' : *at;
    else if (*at == '\\' && quote != '\'' && at[1])
      at++;
    else if (quote != '\'' && strchr(quote ? "$`" : "$`|&;<>()*?~\n", *at))
      return TRUE;
  }
  return FALSE;
}

GStrv tm_command_from_text(const char *text, GError **error)
{
  g_auto(GStrv) words = split_words(text, error);
  if (!words)
    return NULL;
  if (!words[0]) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE,
                        _("Type the command that runs your program, such as ruby app.rb"));
    return NULL;
  }
  if (needs_shell(text) || is_assignment(words[0]))
    return g_strdupv((char *[]){"/bin/sh", "-c", (char *)text, NULL});
  return g_steal_pointer(&words);
}

GStrv tm_environment_from_text(const char *text, GError **error)
{
  g_auto(GStrv) words = split_words(text, error);
  for (char **word = words; word && *word; word++) {
    if (!is_assignment(*word)) {
      g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
                  _("“%s” is not NAME=value. Put quotation marks around a value with spaces"),
                  *word);
      return NULL;
    }
  }
  return g_steal_pointer(&words);
}

char *tm_folder_from_text(const char *text)
{
  if (is_blank(text))
    return NULL;
  g_autofree char *path = g_strdup(text);
  if (!g_file_test(path, G_FILE_TEST_IS_DIR))
    g_strstrip(path);
  if (g_str_equal(path, "~") || g_str_has_prefix(path, "~/"))
    return g_build_filename(g_get_home_dir(), path + 1, NULL);
  return g_canonicalize_filename(path, NULL);
}

char *tm_command_to_text(const char *const *command)
{
  GString *text = g_string_new(NULL);
  for (const char *const *word = command; *word; word++) {
    gboolean plain = g_regex_match_simple("^[\\w@%+=:,./-]+\\z", *word, 0, 0);
    g_autofree char *quoted = plain ? g_strdup(*word) : g_shell_quote(*word);
    g_string_append_printf(text, word == command ? "%s" : " %s", quoted);
  }
  return g_string_free(text, FALSE);
}
