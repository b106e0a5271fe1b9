#include "cli/commands.h"
#include "cli/setup-edit.h"

#include <glib/gi18n.h>

static gboolean list(TmSetupEdit *edit, GError **error)
{
  if (edit->json) {
    g_autoptr(TmJson) json = tm_json_new(stdout, TRUE);
    tm_json_begin_object(json, NULL);
    tm_json_boolean(json, "hide_libraries", edit->settings->hide_libraries);
    tm_cli_write_rules(edit, json);
    tm_json_end_object(json);
    return TRUE;
  }
  puts(edit->settings->hide_libraries ? _("The standard library and gems are hidden.")
                                      : _("The standard library and gems are shown."));
  tm_cli_print_rules(edit);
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
  static const TmSetupVerb verbs[] = {{"list", 0, list, .only_reads = TRUE},
                                      {"add", -1, tm_cli_add_rules},
                                      {"libraries", 1, set_libraries},
                                      {NULL}};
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
