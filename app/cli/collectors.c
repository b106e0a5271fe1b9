#include "cli/commands.h"
#include "cli/setup-edit.h"

#include <glib/gi18n.h>

static const char *const OFF_ON[] = {"off", "on", NULL};

static gboolean list(TmSetupEdit *edit, GError **error)
{
  if (edit->json) {
    g_autoptr(TmJson) json = tm_json_new(stdout, TRUE);
    tm_json_begin_object(json, NULL);
    tm_json_string(json, "initial", OFF_ON[edit->settings->initially_on]);
    tm_cli_write_rules(edit, json);
    tm_json_end_object(json);
    return TRUE;
  }
  puts(edit->settings->initially_on
           ? _("Collection is normally ON, until a collector switches it off.")
           : _("Collection is normally OFF, until a collector switches it on."));
  tm_cli_print_rules(edit);
  return TRUE;
}

static gboolean set_status(TmSetupEdit *edit, GError **error)
{
  int status = tm_cli_choose("status", edit->operands[1], TM_STATUS_IDS, error);
  g_autoptr(GArray) found = status < 0 ? NULL : tm_cli_find_rules(edit, edit->operands[0], error);
  for (guint i = 0; found && i < found->len; i++)
    tm_settings_collector(edit->settings, g_array_index(found, guint, i))->status = status;
  return found != NULL;
}

static gboolean set_initial(TmSetupEdit *edit, GError **error)
{
  int state = tm_cli_choose("initial", edit->operands[0], OFF_ON, error);
  edit->settings->initially_on = state > 0;
  return state >= 0;
}

static gboolean on_dont_collect(const char *option, const char *value, gpointer edit,
                                GError **error)
{
  ((TmSetupEdit *)edit)->choice = TM_STATUS_DONT_COLLECT;
  return TRUE;
}

int tm_command_collectors(char ***arguments, GError **error)
{
  static const TmSetupVerb verbs[] = {
      {"list", 0, list},
      {"add", -1, tm_cli_add_rules},
      {"status", 2, set_status},
      {"initial", 1, set_initial},
      {NULL},
  };
  const GOptionEntry options[] = {
      {"dont-collect", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, on_dont_collect,
       _("Add the row as Don't Collect"), NULL},
      {NULL},
  };
  const char *summary =
      _("List or edit the collectors that the next session will use. Actions:\n\n"
        "  list\n"
        "  add NAME…                  as the last row, in place of any with that name\n"
        "  remove NAME…, remove-all\n"
        "  enable NAME…, enable-all\n"
        "  disable NAME…, disable-all\n"
        "  rename OLD NEW\n"
        "  status NAME collect|dont-collect\n"
        "  initial on|off             the state outside all collectors\n"
        "  reset                      the collectors and the initial state\n"
        "  reset-all                  the filters and collection flags too\n"
        "  undo                       the last removal or reset");
  TmSetupEdit edit = {TM_SETUP_COLLECTORS, .choice = -1};
  return tm_cli_edit_setup(&edit, arguments, summary, options, verbs, error);
}
