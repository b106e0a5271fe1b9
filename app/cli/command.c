#include "config.h"

#include "cli/command.h"

#include "core/error.h"

#include <glib/gi18n.h>
#include <stdio.h>

gboolean tm_cli_parse(char ***arguments, const char *operands, const char *summary,
                      const GOptionEntry *entries, GOptionGroup *const *groups, GError **error)
{
  g_autofree char *usage = g_strconcat("tidemark-cli ", (*arguments)[0], NULL);
  g_set_prgname(usage);
  g_autoptr(GOptionContext) context = g_option_context_new(operands);
  g_option_context_set_summary(context, summary);
  g_option_context_set_help_enabled(context, FALSE);
  if (entries)
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
  for (; groups && *groups; groups++)
    g_option_context_add_group(context, *groups);

  /* Plain --help leaves groups out, and these commands are small enough to show whole. */
  for (char **argument = *arguments + 1; *argument && !g_str_equal(*argument, "--"); argument++) {
    if (g_str_equal(*argument, "--help") || g_str_equal(*argument, "-h")) {
      g_autofree char *help = g_option_context_get_help(context, FALSE, NULL);
      fputs(help, stdout);
      exit(TM_EXIT_OK);
    }
  }
  g_autoptr(GError) failure = NULL;
  if (g_option_context_parse_strv(context, arguments, &failure))
    return TRUE;
  if (g_error_matches(failure, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION) && operands &&
      g_str_has_prefix(operands, "-- "))
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
                _("%s. If it is the program’s, put “--” before the command."), failure->message);
  else
    g_propagate_error(error, g_steal_pointer(&failure));
  return FALSE;
}

gboolean tm_cli_number(const char *option, const char *text, double *number, GError **error)
{
  char *end = NULL;
  *number = g_ascii_strtod(text, &end);
  if (end != text && *end == '\0' && isfinite(*number))
    return TRUE;
  g_set_error(error, TM_ERROR, TM_ERROR_USAGE, _("%s needs a number such as 1.5, not “%s”"), option,
              text);
  return FALSE;
}

static gboolean parse_bound(const char *option, const char *text, gpointer data, GError **error)
{
  TmScope *scope = data;
  if (!tm_cli_number(option, text, g_str_equal(option, "--from") ? &scope->from : &scope->to,
                     error))
    return FALSE;
  if (scope->from <= scope->to)
    return TRUE;
  g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE, _("--from is later than --to"));
  return FALSE;
}

GOptionGroup *tm_cli_scope_options(TmScope *scope)
{
  const GOptionEntry entries[] = {
      {"from", 0, 0, G_OPTION_ARG_CALLBACK, parse_bound, _("Start of the range"), _("SECONDS")},
      {"to", 0, 0, G_OPTION_ARG_CALLBACK, parse_bound, _("End of the range"), _("SECONDS")},
      {"all", 0, 0, G_OPTION_ARG_NONE, &scope->all_collections,
       _("Include uncollected GCs, which started while collection was OFF"), NULL},
      {NULL},
  };
  GOptionGroup *group = g_option_group_new("range", _("Range options:"), "", scope, NULL);
  g_option_group_add_entries(group, entries);
  return group;
}

int tm_cli_choose(const char *option, const char *value, const char *const *ids, GError **error)
{
  int index = value ? tm_find_id(ids, value) : -1;
  if (index >= 0)
    return index;
  g_autofree char *choices = g_strjoinv(", ", (char **)ids);
  if (value)
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE, _("%s cannot be “%s”; choose one of: %s"), option,
                value, choices);
  else
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE, _("%s is required; choose one of: %s"), option,
                choices);
  return -1;
}

void tm_cli_tell(const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  fprintf(stderr, "tidemark-cli: %s\n", text);
}
