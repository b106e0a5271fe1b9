#include "cli/session-options.h"

#include "cli/command.h"
#include "core/error.h"
#include "launch/flight/triggers.h"

#include <glib/gi18n.h>

GOptionGroup *tm_session_options_group(TmSessionOptions *options)
{
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output, _("The session file to write"),
       _("FILE")},
      {"duration", 0, 0, G_OPTION_ARG_STRING, &options->duration,
       _("End recording after this long, and let the program run on"), _("SECONDS")},
      {"delay", 0, 0, G_OPTION_ARG_STRING, &options->delay,
       _("Begin recording only after this long"), _("SECONDS")},
      {"keep", 0, 0, G_OPTION_ARG_STRING, &options->keep,
       _("Hold only the latest seconds, however long it runs"), _("SECONDS")},
      {"save-when", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->save_when,
       _("Save the moments around an event, such as latency:500ms, pause:50ms or rss:2GB"),
       _("METRIC:VALUE")},
      {"metrics", 0, 0, G_OPTION_ARG_FILENAME, &options->metrics,
       _("Keep a Prometheus text file current, for node_exporter"), _("FILE")},
      {NULL},
  };
  GOptionGroup *group = g_option_group_new("session", _("When and where:"), "", options, NULL);
  g_option_group_add_entries(group, entries);
  return group;
}

static gboolean refuse(const char *message, GError **error)
{
  g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE, message);
  return FALSE;
}

static gboolean read_seconds(const char *option, const char *text, double *seconds, GError **error)
{
  if (tm_cli_number(option, text, seconds, NULL))
    return TRUE;
  g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
              _("%s needs a number such as 1.5, in seconds, not “%s”"), option, text);
  return FALSE;
}

static gboolean read_duration(const char *text, double *seconds, GError **error)
{
  return read_seconds("--duration", text, seconds, error) &&
         (*seconds > 0 || refuse(_("--duration must be above zero"), error));
}

static gboolean read_delay(const char *text, double *seconds, GError **error)
{
  return read_seconds("--delay", text, seconds, error) &&
         (*seconds >= 0 || refuse(_("--delay cannot be below zero"), error));
}

static gboolean read_keep(const char *text, double *seconds, GError **error)
{
  return read_seconds("--keep", text, seconds, error) &&
         (*seconds > 0 || refuse(_("--keep must be above zero"), error));
}

gboolean tm_session_options_apply(const TmSessionOptions *options, TmLaunch *launch, GError **error)
{
  if (options->duration && !read_duration(options->duration, &launch->duration, error))
    return FALSE;
  if (options->delay && !read_delay(options->delay, &launch->delay, error))
    return FALSE;
  if (options->keep && !read_keep(options->keep, &launch->keep, error))
    return FALSE;
  for (char **text = options->save_when; text && *text; text++)
    if (!tm_trigger_parse(*text, launch->save_when, error))
      return FALSE;
  if (g_strcmp0(options->output, "-") == 0)
    return refuse(_("Standard output is the program’s; name a file for the session"), error);
  launch->output = options->output;
  launch->metrics = options->metrics;
  launch->names_by_time = !options->output;
  return TRUE;
}

void tm_session_options_clear(TmSessionOptions *options)
{
  g_free(options->output);
  g_free(options->metrics);
  g_free(options->duration);
  g_free(options->delay);
  g_free(options->keep);
  g_strfreev(options->save_when);
}
