#include "ui/shell/details.h"

#include "core/hosts.h"
#include "launch/recovery.h"
#include "settings/program-text.h"
#include "settings/rule.h"
#include "ui/shell/sheet.h"

#include <glib/gi18n.h>

enum {
  MAX_ROWS = 50 /* of one kind; the command line lists them all */
};

static void copy_snippet(TmWorkspace *workspace, GtkWidget *button)
{
  gdk_clipboard_set_text(gtk_widget_get_clipboard(button),
                         g_object_get_data(G_OBJECT(button), "code"));
  tm_workspace_toast(workspace, _("Snippet copied"));
}

GtkWidget *tm_snippet_new(TmWorkspace *workspace, const char *code)
{
  g_autofree char *shown = g_strchomp(g_strdup(code));
  GtkWidget *label =
      g_object_new(GTK_TYPE_LABEL, "label", shown, "selectable", TRUE, "focusable", FALSE, "xalign",
                   0.0, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);
  gtk_widget_set_css_classes(label, (const char *[]){"card", "monospace", "sheet-row", NULL});
  GtkWidget *button = gtk_button_new_with_label(_("Copy Snippet"));
  gtk_widget_set_halign(button, GTK_ALIGN_START);
  g_object_set_data_full(G_OBJECT(button), "code", g_strdup(code), g_free);
  g_signal_connect_object(button, "clicked", G_CALLBACK(copy_snippet), workspace,
                          G_CONNECT_SWAPPED);

  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 12);
  gtk_box_append(GTK_BOX(box), label);
  gtk_box_append(GTK_BOX(box), button);
  return box;
}

/* Takes over `text`, and leaves the row out if that is NULL. */
static void add_fact(AdwPreferencesGroup *group, const char *term, char *text)
{
  if (text)
    tm_sheet_add_row(group, term, text);
  g_free(text);
}

static void add_remainder(AdwPreferencesGroup *group, guint count)
{
  guint more = count - MAX_ROWS;
  g_autofree char *shown = tm_format_value(more, TM_UNIT_COUNT);
  if (count > MAX_ROWS)
    add_fact(group, NULL, g_strdup_printf(ngettext("And %s more.", "And %s more.", more), shown));
}

static void add_source(AdwPreferencesPage *page, const TmSession *session, const char *path)
{
  AdwPreferencesGroup *group = tm_sheet_add_group(page, _("Source"));
  add_fact(group, _("Recognised as"), g_strdup(session->format));
  if (path && !tm_unsaved_contains(path))
    add_fact(group, _("File"), g_filename_display_name(path));
  if (!session->recorded)
    return;
  g_autoptr(GDateTime) start =
      g_date_time_new_from_unix_local(session->started_at / G_USEC_PER_SEC);
  if (session->command)
    add_fact(group, _("Command"), tm_command_to_text((const char *const *)session->command));
  add_fact(group, _("Host"), g_strdup(session->host_name));
  add_fact(group, _("Working folder"), g_strdup(session->working_folder));
  add_fact(group, _("Started"), start ? g_date_time_format(start, "%x %X") : NULL);
  add_fact(group, _("Duration"), tm_format_value(session->end - session->start, TM_UNIT_DURATION));
  if (session->exit_status >= 0)
    add_fact(group, _("Exit status"), g_strdup_printf("%d", session->exit_status));
}

static void add_hosts(AdwPreferencesPage *page, const TmSession *session)
{
  AdwPreferencesGroup *group = tm_sheet_add_group(page, _("Hosts"));
  for (guint i = 0; i < MIN(session->hosts->len, MAX_ROWS); i++)
    add_fact(group, tm_session_host(session, i)->name,
             g_filename_display_name(tm_session_host(session, i)->path));
  add_remainder(group, session->hosts->len);
}

static void add_processes(AdwPreferencesPage *page, const TmSession *session)
{
  AdwPreferencesGroup *group = tm_sheet_add_group(page, _("Processes"));
  for (guint i = 0; i < MIN(session->processes->len, MAX_ROWS); i++) {
    const TmProcess *process = tm_session_process(session, i);
    g_autofree char *id = tm_process_id(session, i);
    g_autofree char *term = g_strdup_printf(_("Process %s"), id);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "Ruby %s", process->ruby ? process->ruby : "?");
    if (process->program)
      g_string_append_printf(text, " · %s", process->program);
    for (char **item = process->tuning; item && *item; item++)
      g_string_append_printf(text, "\n%s", *item);
    add_fact(group, term, g_string_free(text, FALSE));
  }
  add_remainder(group, session->processes->len);
}

static void add_settings(AdwPreferencesPage *page, const TmSettings *settings)
{
  static const char *const modes[] = {N_("GC only"), N_("Sample"), N_("Trace")};
  AdwPreferencesGroup *group = tm_sheet_add_group(page, _("Settings Used"));
  tm_sheet_add_row(group, _("Method mode"), _(modes[settings->mode]));
  tm_sheet_add_row(group, _("Set of collectors"), tm_set_label(settings->set_name));
  tm_sheet_add_row(group, _("Initial state"),
                   settings->initially_on ? _("Normally ON") : _("Normally OFF"));
  for (guint i = 0; i < MIN(settings->collectors->len, MAX_ROWS); i++) {
    TmRule rule = tm_rule_get(settings, TM_SETUP_COLLECTORS, i);
    tm_sheet_add_row(group,
                     rule.enabled ? tm_rule_choice_label(TM_SETUP_COLLECTORS, rule.choice)
                                  : _("Disabled"),
                     rule.text);
  }
  add_remainder(group, settings->collectors->len);
}

void tm_details_present(GtkWidget *owner, TmWorkspace *workspace)
{
  const TmSession *session = tm_workspace_get_session(workspace);
  AdwPreferencesPage *page = tm_sheet_present(owner, _("Session Details"));
  if (session->warnings->len > 0) {
    AdwPreferencesGroup *group = tm_sheet_add_group(page, _("Notes"));
    for (guint i = 0; i < MIN(session->warnings->len, MAX_ROWS); i++)
      tm_sheet_add_row(group, NULL, session->warnings->pdata[i]);
    add_remainder(group, session->warnings->len);
  }
  if (session->snippet)
    adw_preferences_group_add(tm_sheet_add_group(page, _("To Capture What Is Missing")),
                              tm_snippet_new(workspace, session->snippet));
  add_source(page, session, tm_workspace_get_path(workspace));
  if (tm_session_is_merged(session))
    add_hosts(page, session);
  if (session->recorded && session->processes->len > 0)
    add_processes(page, session);
  if (session->settings)
    add_settings(page, session->settings);
}
