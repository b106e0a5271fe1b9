#include "cli/filter-options.h"

#include "core/error.h"
#include "settings/settings-faults.h"
#include "settings/settings-file.h"

#include <glib/gi18n.h>

void tm_filter_options_clear(TmFilterOptions *options)
{
  g_free(options->settings);
  for (gsize kind = 0; kind < G_N_ELEMENTS(options->hidden); kind++)
    g_strfreev(options->hidden[kind]);
}

GOptionGroup *tm_cli_filter_options(TmFilterOptions *options)
{
  const GOptionEntry entries[] = {
      {"hide-method", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->hidden[TM_FILTER_METHOD],
       _("Hide a method, named as a collector is"), _("NAME")},
      {"hide-class", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->hidden[TM_FILTER_CLASS],
       _("Hide the methods of a class or module"), _("NAME")},
      {"hide-file", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->hidden[TM_FILTER_FILE],
       _("Hide the methods in a file or folder"), _("PATH")},
      {"hide-gem", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->hidden[TM_FILTER_GEM],
       _("Hide the methods of a gem"), _("NAME")},
      {"hide-libraries", 0, 0, G_OPTION_ARG_NONE, &options->hide_libraries,
       _("Hide the standard library and all gems"), NULL},
      {"settings", 0, 0, G_OPTION_ARG_FILENAME, &options->settings,
       _("Use the filters in this file instead of the saved ones"), _("FILE")},
      {"no-settings", 0, 0, G_OPTION_ARG_NONE, &options->no_settings, _("Ignore the saved filters"),
       NULL},
      {NULL},
  };
  GOptionGroup *group = g_option_group_new("filter", _("Filter options:"), "", NULL, NULL);
  g_option_group_add_entries(group, entries);
  return group;
}

TmSettings *tm_cli_load_filters(const TmFilterOptions *options, GError **error)
{
  if (options->settings && options->no_settings) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE,
                        _("--settings and --no-settings cannot be used together"));
    return NULL;
  }
  g_autoptr(TmSettings) settings =
      options->no_settings ? tm_settings_new() : tm_settings_load(options->settings, error);
  if (!settings)
    return NULL;
  settings->hide_libraries |= options->hide_libraries;
  for (TmFilterKind kind = 0; kind < G_N_ELEMENTS(options->hidden); kind++) {
    for (char **pattern = options->hidden[kind]; pattern && *pattern; pattern++) {
      const char *fault = tm_filter_fault(*pattern, kind);
      if (fault) {
        g_set_error(error, TM_ERROR, TM_ERROR_USAGE, _("Cannot hide “%s”: %s"), *pattern, fault);
        return NULL;
      }
      tm_settings_add_filter(settings, *pattern, kind, TRUE);
    }
  }
  return g_steal_pointer(&settings);
}
