#include "cli/commands.h"
#include "cli/setup-edit.h"
#include "core/error.h"
#include "core/json-writer.h"

#include <glib/gi18n.h>

static void print_json(const TmSettings *settings)
{
  g_autoptr(TmJson) json = tm_json_new(stdout, TRUE);
  tm_json_begin_object(json, NULL);
  tm_json_boolean(json, "hide_libraries", settings->hide_libraries);
  tm_json_begin_array(json, "filters");
  for (guint i = 0; i < settings->filters->len; i++) {
    const TmFilter *filter = tm_settings_filter(settings, i);
    tm_json_begin_object(json, NULL);
    tm_json_string(json, "pattern", filter->pattern);
    tm_json_string(json, "kind", TM_FILTER_KIND_IDS[filter->kind]);
    tm_json_boolean(json, "enabled", filter->enabled);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
  tm_json_end_object(json);
}

static gboolean list(TmSetupEdit *edit, GError **error)
{
  if (edit->json) {
    print_json(edit->settings);
    return TRUE;
  }
  puts(edit->settings->hide_libraries ? _("The standard library and gems are hidden.")
                                      : _("The standard library and gems are shown."));
  if (edit->settings->filters->len == 0)
    puts(_("There are no filters."));
  tm_cli_print_rules(edit);
  return TRUE;
}

static gboolean add(TmSetupEdit *edit, GError **error)
{
  TmSettings *settings = edit->settings;
  for (char **pattern = edit->operands; *pattern; pattern++) {
    g_strstrip(*pattern);
    int kind = edit->choice >= 0 ? edit->choice : tm_filter_kind_of(*pattern);
    if (kind < 0) {
      g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
                  _("Say what “%s” names, with --kind method, class, file or gem"), *pattern);
      return FALSE;
    }
    if (!tm_cli_check_rule(edit, (TmRule){*pattern, kind}, error))
      return FALSE;
    tm_settings_put_filter(settings, *pattern, kind);
    tm_settings_filter(settings, settings->filters->len - 1)->enabled = !edit->disabled;
  }
  return TRUE;
}

static gboolean set_libraries(TmSetupEdit *edit, GError **error)
{
  static const char *const words[] = {"show", "hide", NULL};
  int index = tm_cli_choose("libraries", edit->operands[0], words, error);
  edit->settings->hide_libraries = index > 0;
  return index >= 0;
}

static gboolean on_kind(const char *option, const char *value, gpointer data, GError **error)
{
  TmSetupEdit *edit = data;
  edit->choice = tm_cli_choose(option, value, TM_FILTER_KIND_IDS, error);
  return edit->choice >= 0;
}

int tm_command_filters(char ***arguments, GError **error)
{
  static const TmSetupVerb verbs[] = {
      {"list", 0, list}, {"add", -1, add}, {"libraries", 1, set_libraries}, {NULL}};
  const GOptionEntry options[] = {
      {"kind", 0, 0, G_OPTION_ARG_CALLBACK, on_kind, _("What the name stands for"),
       "method|class|file|gem"},
      {NULL},
  };
  const char *summary =
      _("List or edit the filters, which hide code from results and give its time to the caller.\n"
        "Actions:\n\n"
        "  list\n"
        "  add NAME…\n"
        "  remove NAME…, remove-all\n"
        "  enable NAME…, enable-all\n"
        "  disable NAME…, disable-all\n"
        "  rename OLD NEW\n"
        "  libraries hide|show        the standard library and gems\n"
        "  reset                      the filters\n"
        "  reset-all                  the collectors and collection flags too\n"
        "  undo                       the last removal or reset");
  TmSetupEdit edit = {TM_SETUP_FILTERS, .choice = -1};
  return tm_cli_edit_setup(&edit, arguments, summary, options, verbs, error);
}
