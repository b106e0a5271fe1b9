#include "config.h"

#include "cli/setup-edit.h"

#include "core/error.h"
#include "core/method-name.h"
#include "settings/collector-sets.h"
#include "settings/settings-faults.h"
#include "settings/settings-file.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

GArray *tm_cli_find_rules(const TmSetupEdit *edit, const char *text, GError **error)
{
  g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
  gboolean are_filters = edit->page == TM_SETUP_FILTERS;
  for (guint i = tm_rule_count(edit->settings, edit->page); i-- > 0;) {
    TmRule rule = tm_rule_get(edit->settings, edit->page, i);
    if (are_filters && edit->choice >= 0 && rule.choice != (guint)edit->choice)
      continue;
    if (tm_collector_names_equal(rule.text, text))
      g_array_append_val(found, i);
  }
  if (found->len > 0)
    return g_steal_pointer(&found);
  g_autofree char *shown = tm_printable_text(text);
  g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
              are_filters ? _("There is no filter “%s”") : _("There is no collector “%s”"), shown);
  return NULL;
}

static gboolean check_rule(const TmSetupEdit *edit, TmRule rule, GError **error)
{
  const char *fault = tm_rule_fault(edit->page, rule);
  if (!fault)
    return TRUE;
  g_autofree char *shown = tm_printable_text(rule.text);
  g_set_error(error, TM_ERROR, TM_ERROR_USAGE, _("“%s” is not a valid name. %s"), shown, fault);
  return FALSE;
}

gboolean tm_cli_add_rules(TmSetupEdit *edit, GError **error)
{
  for (char **text = edit->operands; *text; text++) {
    g_strstrip(*text);
    int usual = edit->page == TM_SETUP_FILTERS ? tm_filter_kind_of(*text) : TM_STATUS_COLLECT;
    int choice = edit->choice >= 0 ? edit->choice : usual;
    if (choice < 0) {
      g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
                  _("Say what “%s” names, with --kind method, class, file or gem"), *text);
      return FALSE;
    }
    TmRule rule = {*text, choice, !edit->disabled};
    if (!check_rule(edit, rule, error))
      return FALSE;
    tm_rule_put(edit->settings, edit->page, rule);
  }
  return TRUE;
}

static const char *choice_id(const TmSetupEdit *edit, TmRule rule)
{
  return (edit->page == TM_SETUP_FILTERS ? TM_FILTER_KIND_IDS : TM_STATUS_IDS)[rule.choice];
}

void tm_cli_write_rules(const TmSetupEdit *edit, TmJson *json)
{
  gboolean are_filters = edit->page == TM_SETUP_FILTERS;
  tm_json_begin_array(json, are_filters ? "filters" : "collectors");
  for (guint i = 0; i < tm_rule_count(edit->settings, edit->page); i++) {
    TmRule rule = tm_rule_get(edit->settings, edit->page, i);
    tm_json_begin_object(json, NULL);
    tm_json_string(json, are_filters ? "pattern" : "name", rule.text);
    tm_json_string(json, are_filters ? "kind" : "status", choice_id(edit, rule));
    tm_json_boolean(json, "enabled", rule.enabled);
    tm_json_end_object(json);
  }
  tm_json_end_array(json);
}

void tm_cli_print_rules(const TmSetupEdit *edit)
{
  if (tm_rule_count(edit->settings, edit->page) == 0)
    puts(edit->page == TM_SETUP_FILTERS ? _("There are no filters.")
                                        : _("There are no collectors."));
  for (guint i = 0; i < tm_rule_count(edit->settings, edit->page); i++) {
    TmRule rule = tm_rule_get(edit->settings, edit->page, i);
    g_autofree char *shown = tm_printable_text(rule.text);
    const char *fault = tm_rule_fault(edit->page, rule);
    printf("%-10s%-14s%s", rule.enabled ? "enabled" : "disabled", choice_id(edit, rule), shown);
    if (fault)
      printf("  (%s)", fault);
    putchar('\n');
  }
}

static gboolean remove_named(TmSetupEdit *edit, GError **error)
{
  for (char **text = edit->operands; *text; text++) {
    g_autoptr(GArray) found = tm_cli_find_rules(edit, *text, error);
    if (!found)
      return FALSE;
    for (guint i = 0; i < found->len; i++)
      tm_rule_remove(edit->settings, edit->page, g_array_index(found, guint, i));
  }
  return TRUE;
}

static gboolean enable_named(TmSetupEdit *edit, gboolean enabled, GError **error)
{
  for (char **text = edit->operands; *text; text++) {
    g_autoptr(GArray) found = tm_cli_find_rules(edit, *text, error);
    if (!found)
      return FALSE;
    for (guint i = 0; i < found->len; i++) {
      guint index = g_array_index(found, guint, i);
      TmRule rule = tm_rule_get(edit->settings, edit->page, index);
      rule.enabled = enabled;
      tm_rule_set(edit->settings, edit->page, index, rule);
    }
  }
  return TRUE;
}

static gboolean enable(TmSetupEdit *edit, GError **error)
{
  return enable_named(edit, TRUE, error);
}

static gboolean disable(TmSetupEdit *edit, GError **error)
{
  return enable_named(edit, FALSE, error);
}

static gboolean rename_rule(TmSetupEdit *edit, GError **error)
{
  g_autoptr(GArray) found = tm_cli_find_rules(edit, edit->operands[0], error);
  for (guint i = 0; found && i < found->len; i++) {
    guint index = g_array_index(found, guint, i);
    TmRule rule = tm_rule_get(edit->settings, edit->page, index);
    rule.text = g_strstrip(edit->operands[1]);
    if (!check_rule(edit, rule, error))
      return FALSE;
    tm_rule_set(edit->settings, edit->page, index, rule);
  }
  return found != NULL;
}

static gboolean remove_all(TmSetupEdit *edit, GError **error)
{
  tm_rule_remove_all(edit->settings, edit->page);
  return TRUE;
}

static gboolean enable_all(TmSetupEdit *edit, GError **error)
{
  tm_rule_enable_all(edit->settings, edit->page, TRUE);
  return TRUE;
}

static gboolean disable_all(TmSetupEdit *edit, GError **error)
{
  tm_rule_enable_all(edit->settings, edit->page, FALSE);
  return TRUE;
}

static gboolean reset(TmSetupEdit *edit, GError **error)
{
  tm_settings_reset(edit->settings, edit->page);
  return TRUE;
}

static gboolean reset_all(TmSetupEdit *edit, GError **error)
{
  tm_settings_reset(edit->settings, TM_SETUP_ALL);
  return TRUE;
}

static gboolean undo(TmSetupEdit *edit, GError **error)
{
  return tm_settings_undo_remembered(edit->settings, edit->file, error);
}

static const TmSetupVerb COMMON_VERBS[] = {
    {"remove", -1, remove_named, TRUE},
    {"remove-all", 0, remove_all, TRUE},
    {"enable", -1, enable},
    {"disable", -1, disable},
    {"enable-all", 0, enable_all},
    {"disable-all", 0, disable_all},
    {"rename", 2, rename_rule},
    {"reset", 0, reset, TRUE},
    {"reset-all", 0, reset_all, TRUE},
    {"undo", 0, undo, .spans_sets = TRUE},
    {NULL},
};

static const TmSetupVerb *choose_verb(const TmSetupVerb *own, char **words, GError **error)
{
  g_autoptr(GPtrArray) verbs = g_ptr_array_new();
  g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, TRUE);
  const TmSetupVerb *lists[] = {own, COMMON_VERBS};
  for (guint i = 0; i < G_N_ELEMENTS(lists); i++) {
    for (const TmSetupVerb *verb = lists[i]; verb->name; verb++) {
      g_ptr_array_add(verbs, (gpointer)verb);
      g_ptr_array_add(names, (gpointer)verb->name);
    }
  }
  int index = tm_cli_choose(_("ACTION"), words[0], (const char *const *)names->pdata, error);
  if (index < 0)
    return NULL;
  const TmSetupVerb *verb = verbs->pdata[index];
  int given = g_strv_length(words + 1);
  if (verb->n_operands < 0 ? given > 0 : given == verb->n_operands)
    return verb;
  if (verb->n_operands < 0)
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE, _("“%s” needs a name"), verb->name);
  else
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
                ngettext("“%s” takes %d argument", "“%s” takes %d arguments", verb->n_operands),
                verb->name, verb->n_operands);
  return NULL;
}

/* Scripts are not asked: they can undo. */
static gboolean confirm_reset_all(GError **error)
{
  if (!isatty(STDIN_FILENO) || !isatty(STDERR_FILENO))
    return TRUE;
  char reply[64];
  fprintf(stderr, "%s ", _("Reset the collectors, filters and collection flags? [y/N]"));
  if (fgets(reply, sizeof reply, stdin) && rpmatch(reply) == 1)
    return TRUE;
  g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE, _("Nothing was reset"));
  return FALSE;
}

/* Only an edit may start a named file, and only reset-all may set an unusable one aside. */
static TmSettings *load(const TmSetupEdit *edit, const TmSetupVerb *verb, GError **error)
{
  g_autoptr(GError) cause = NULL;
  TmSettings *settings = tm_settings_load(edit->file, &cause);
  if (settings)
    return settings;
  if (g_error_matches(cause, G_FILE_ERROR, G_FILE_ERROR_NOENT) && !verb->only_reads)
    return tm_settings_new();
  if (verb->run != reset_all || edit->file) {
    g_propagate_error(error, g_steal_pointer(&cause));
    return NULL;
  }
  g_autofree char *kept = tm_settings_set_aside(error);
  if (!kept)
    return NULL;
  tm_cli_tell("%s", cause->message);
  tm_cli_tell(_("The old file is kept as “%s”"), kept);
  return tm_settings_new();
}

static gboolean run_verb(TmSetupEdit *edit, const TmSetupVerb *verb, GError **error)
{
  G_GNUC_UNUSED g_autoptr(TmSettingsLock) lock =
      verb->only_reads ? NULL : tm_settings_lock(edit->file);
  g_autoptr(TmSettings) before = load(edit, verb, error);
  if (!before)
    return FALSE;
  g_autoptr(TmSettings) after = edit->settings = tm_settings_copy(before);
  if (edit->set && !tm_sets_use(after, edit->set, error))
    return FALSE;
  if (!verb->run(edit, error))
    return FALSE;
  g_autofree char *report = g_steal_pointer(&edit->report);
  const char *warning = edit->page == TM_SETUP_COLLECTORS ? tm_settings_warning(after) : NULL;
  if (edit->set)
    tm_sets_switch(after, MAX(tm_sets_find_id(after, before->set_id), 0));
  if (tm_settings_difference(before, after)) {
    if (!tm_settings_save(after, edit->file, error))
      return FALSE;
    if (verb->can_be_undone)
      tm_settings_remember_removal(before, after, edit->file);
  }
  if (verb->run == undo)
    tm_settings_forget_removal(edit->file);
  if (report)
    tm_cli_tell("%s", report);
  if (warning)
    tm_cli_tell("%s", warning);
  return TRUE;
}

int tm_cli_edit_setup(TmSetupEdit *edit, char ***arguments, const char *summary,
                      const GOptionEntry *options, const TmSetupVerb *verbs, GError **error)
{
  g_autofree char *file = NULL;
  const GOptionEntry common[] = {
      {"json", 0, 0, G_OPTION_ARG_NONE, &edit->json, _("List as JSON"), NULL},
      {"disabled", 0, 0, G_OPTION_ARG_NONE, &edit->disabled, _("Add the row disabled"), NULL},
      {"settings", 0, 0, G_OPTION_ARG_FILENAME, &file, _("Use this file, not the saved settings"),
       _("FILE")},
      {NULL},
  };
  GOptionGroup *groups[] = {g_option_group_new("row", _("Row options:"), "", edit, NULL), NULL};
  g_option_group_add_entries(groups[0], options);
  if (!tm_cli_parse(arguments, _("ACTION [NAME…]"), summary, common, groups, error))
    return TM_EXIT_UNUSABLE;

  const TmSetupVerb *verb = choose_verb(verbs, *arguments + 1, error);
  if (verb && verb->spans_sets && edit->set) {
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE, _("--set cannot be used with “%s”"), verb->name);
    return TM_EXIT_UNUSABLE;
  }
  if (!verb || (verb->run == reset_all && !confirm_reset_all(error)))
    return TM_EXIT_UNUSABLE;
  edit->file = file;
  edit->operands = *arguments + 2;
  return run_verb(edit, verb, error) ? TM_EXIT_OK : TM_EXIT_UNUSABLE;
}
