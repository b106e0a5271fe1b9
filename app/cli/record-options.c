#include "cli/record-options.h"

#include "cli/command.h"
#include "core/error.h"
#include "settings/collector-sets.h"
#include "settings/settings-edit.h"
#include "settings/settings-faults.h"
#include "settings/settings-file.h"

#include <glib/gi18n.h>

static gboolean add_collector(const char *option, const char *name, gpointer data, GError **error)
{
  TmRecordOptions *options = data;
  const char *fault = tm_collector_name_fault(name);
  if (fault) {
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE, "%s “%s”: %s", option, name, fault);
    return FALSE;
  }
  tm_settings_add_collector(
      options->named, name,
      g_str_equal(option, "--collect") ? TM_STATUS_COLLECT : TM_STATUS_DONT_COLLECT, TRUE);
  return TRUE;
}

GOptionGroup *tm_record_options_group(TmRecordOptions *options)
{
  options->named = tm_settings_new();
  const GOptionEntry entries[] = {
      {"mode", 0, 0, G_OPTION_ARG_STRING, &options->mode,
       _("Record GC alone, or also sample or trace methods"), "gc|sample|trace"},
      {"collector-set", 0, 0, G_OPTION_ARG_STRING, &options->set,
       _("Use this saved set of collectors, for this run only"), _("SET")},
      {"initial", 0, 0, G_OPTION_ARG_STRING, &options->initial,
       _("Whether collection is on outside all collectors"), "on|off"},
      {"collect", 0, 0, G_OPTION_ARG_CALLBACK, add_collector,
       _("Switch collection on inside this method"), _("NAME")},
      {"dont-collect", 0, 0, G_OPTION_ARG_CALLBACK, add_collector,
       _("Switch collection off inside this method"), _("NAME")},
      {"interval", 0, 0, G_OPTION_ARG_STRING, &options->interval, _("Milliseconds between samples"),
       _("MS")},
      {NULL},
  };
  const GOptionEntry last_entries[] = {
      {"settings", 0, 0, G_OPTION_ARG_FILENAME, &options->settings_file,
       _("Use this settings file instead of the saved one"), _("FILE")},
      {"no-settings", 0, 0, G_OPTION_ARG_NONE, &options->no_settings,
       _("Start from the defaults instead of the saved settings"), NULL},
      {NULL},
  };
  GOptionGroup *group = g_option_group_new("recording", _("What to record:"), "", options, NULL);
  g_option_group_add_entries(group, entries);
  for (int i = 0; i < TM_N_SWITCHES; i++) {
    const TmSwitch *row = &TM_SWITCHES[i];
    if (row->option)
      g_option_group_add_entries(group, (GOptionEntry[]){{row->option, 0, 0, G_OPTION_ARG_NONE,
                                                          &options->reversed[i], _(row->help)},
                                                         {NULL}});
  }
  g_option_group_add_entries(group, last_entries);
  return group;
}

static gboolean apply_interval(const char *text, TmSettings *settings, GError **error)
{
  double ms = 0;
  if (!tm_cli_number("--interval", text, &ms, error))
    return FALSE;
  double us = round(ms * 1000);
  if (us < TM_MIN_INTERVAL_US || us > TM_MAX_INTERVAL_US) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE,
                        _("--interval must be between 0.1 and 1000 milliseconds"));
    return FALSE;
  }
  settings->interval_us = (guint)us;
  return TRUE;
}

static gboolean apply(const TmRecordOptions *options, TmSettings *settings, GError **error)
{
  if (options->set && !tm_sets_use(settings, options->set, error))
    return FALSE;
  if (options->mode) {
    int mode = tm_cli_choose("--mode", options->mode, TM_MODE_IDS, error);
    if (mode < 0)
      return FALSE;
    settings->mode = (TmMode)mode;
  }
  if (options->initial) {
    int on =
        tm_cli_choose("--initial", options->initial, (const char *[]){"off", "on", NULL}, error);
    if (on < 0)
      return FALSE;
    settings->initially_on = on;
  }
  if (options->interval && !apply_interval(options->interval, settings, error))
    return FALSE;
  for (int i = 0; i < TM_N_SWITCHES; i++)
    if (options->reversed[i])
      TM_SWITCH(settings, i) = !TM_SWITCHES[i].by_default;
  for (guint i = 0; i < options->named->collectors->len; i++) {
    const TmCollector *collector = tm_settings_collector(options->named, i);
    tm_settings_put_collector(settings, collector->name, collector->status);
  }
  return TRUE;
}

TmSettings *tm_record_options_resolve(const TmRecordOptions *options, GError **error)
{
  if (options->no_settings && options->settings_file) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE,
                        _("--settings and --no-settings cannot be used together"));
    return NULL;
  }
  g_autoptr(TmSettings) settings =
      options->no_settings ? tm_settings_new() : tm_settings_load(options->settings_file, error);
  if (!settings || !apply(options, settings, error))
    return NULL;

  /* Only the window has a Resume button. */
  settings->starts_paused = FALSE;
  const char *warning = tm_settings_warning(settings);
  if (warning)
    tm_cli_tell("%s", warning);
  if (options->reversed[TM_SWITCH_allocations] && settings->mode == TM_MODE_GC)
    tm_cli_tell("%s", _("--allocations has no effect in gc mode, which records no methods."));
  return g_steal_pointer(&settings);
}

void tm_record_options_clear(TmRecordOptions *options)
{
  g_free(options->mode);
  g_free(options->set);
  g_free(options->initial);
  g_free(options->interval);
  g_free(options->settings_file);
  tm_settings_free(options->named);
}

const char *const *tm_record_options_command(char **arguments, GError **error)
{
  char **command = arguments + 1;
  if (*command && g_str_equal(*command, "--"))
    command++;
  if (*command)
    return (const char *const *)command;
  g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE,
                      _("There is no command to record. Put it after “--”, as in: -- ruby app.rb"));
  return NULL;
}
