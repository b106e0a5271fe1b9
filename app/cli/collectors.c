#include "cli/collector-sets.h"
#include "cli/commands.h"
#include "core/error.h"
#include "settings/source/source-names.h"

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

/* The row in front of which the one at `index` goes. */
static gboolean choose_place(const char *word, guint index, guint count, guint *before,
                             GError **error)
{
  static const char *const words[] = {"first", "last", "up", "down", NULL};
  const guint places[] = {0, count, MAX(index, 1) - 1, MIN(index + 2, count)};
  int found = tm_find_id(words, word);
  guint64 number = 0;
  if (found < 0 && !g_ascii_string_to_unsigned(word, 10, 1, count, &number, NULL)) {
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
                _("Move a row to first, last, up, down, or a position from 1 to %u"), count);
    return FALSE;
  }
  *before = found >= 0 ? places[found] : number > index ? number : number - 1;
  return TRUE;
}

/* Of several rows with the name, the last moves. */
static gboolean move(TmSetupEdit *edit, GError **error)
{
  g_autoptr(GArray) found = tm_cli_find_rules(edit, edit->operands[0], error);
  guint before = 0;
  if (!found || !choose_place(edit->operands[1], g_array_index(found, guint, 0),
                              edit->settings->collectors->len, &before, error))
    return FALSE;
  tm_rule_move(edit->settings, edit->page, g_array_set_size(found, 1), before);
  return TRUE;
}

static void write_names(const TmSourceNames *names)
{
  g_autoptr(TmJson) json = tm_json_new(stdout, TRUE);
  tm_json_begin_object(json, NULL);
  tm_json_boolean(json, "complete", !names->is_cut);
  tm_json_begin_array(json, "methods");
  for (guint i = 0; i < names->methods->len; i++) {
    const TmSourceMethod *method = &g_array_index(names->methods, TmSourceMethod, i);
    tm_json_begin_object(json, NULL);
    tm_json_string(json, "name", method->name);
    tm_json_string(json, "file", method->file);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
  tm_json_end_object(json);
}

static gboolean list_names(TmSetupEdit *edit, GError **error)
{
  g_autoptr(TmSourceNames) names = tm_source_names_scan(edit->operands[0], NULL, error);
  if (!names)
    return FALSE;
  if (edit->json)
    write_names(names);
  for (guint i = 0; !edit->json && i < names->methods->len; i++)
    puts(g_array_index(names->methods, TmSourceMethod, i).name);
  if (names->is_cut)
    tm_cli_tell("%s", _("Some names are missing: the folder, or a file in it, is past a limit."));
  return TRUE;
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
      {"list", 0, list, .only_reads = TRUE},
      {"add", -1, tm_cli_add_rules},
      {"status", 2, set_status},
      {"initial", 1, set_initial},
      {"move", 2, move, .can_be_undone = TRUE},
      {"names", 1, list_names, .only_reads = TRUE},
      {"sets", 0, tm_cli_list_sets, .spans_sets = TRUE, .only_reads = TRUE},
      {"use", 1, tm_cli_use_set, .spans_sets = TRUE},
      {"new-set", 1, tm_cli_new_set, .spans_sets = TRUE},
      {"duplicate-set", 2, tm_cli_duplicate_set, .spans_sets = TRUE},
      {"rename-set", 2, tm_cli_rename_set, .spans_sets = TRUE},
      {"delete-set", 1, tm_cli_delete_set, .spans_sets = TRUE, .can_be_undone = TRUE},
      {"import", 1, tm_cli_import_sets, .spans_sets = TRUE},
      {"export", 1, tm_cli_export_set, .only_reads = TRUE},
      {NULL},
  };
  TmSetupEdit edit = {TM_SETUP_COLLECTORS, .choice = -1};
  const GOptionEntry options[] = {
      {"set", 0, 0, G_OPTION_ARG_STRING, &edit.set, _("Act on this set, not the one in use"),
       _("SET")},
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
        "  move NAME first|last|up|down|POSITION\n"
        "  initial on|off             the state outside all collectors\n"
        "  names FOLDER               list the methods that its Ruby files define\n"
        "  reset                      the collectors and the initial state\n"
        "  reset-all                  the filters and collection flags too\n"
        "  undo                       the last removal, move, deletion or reset\n\n"
        "Those act on the set of collectors that is in use. Actions on sets:\n\n"
        "  sets                       list them\n"
        "  use SET\n"
        "  new-set SET                start an empty set, and use it\n"
        "  duplicate-set SET NEW      copy a set, and use the copy\n"
        "  rename-set SET NEW\n"
        "  delete-set SET\n"
        "  export FILE                write the set in use; - is standard output\n"
        "  import FILE                add the file’s sets, and use the first");
  int status = tm_cli_edit_setup(&edit, arguments, summary, options, verbs, error);
  g_free(edit.set);
  return status;
}
