#include "ui/shell/details.h"
#include "ui/shell/export-dialog.h"
#include "ui/shell/help.h"
#include "ui/shell/inputs.h"
#include "ui/shell/shortcuts.h"
#include "ui/shell/snapshot-news.h"
#include "ui/shell/window-private.h"
#include "ui/widgets/message-dialog.h"

#include <glib/gi18n.h>

static void save(TmWindow *self)
{
  tm_document_save(self->document, NULL);
}

static void export(TmWindow *self)
{
  tm_export_dialog_present(GTK_WINDOW(self), self->workspace, self->page);
}

static void show_details(TmWindow *self)
{
  tm_details_present(GTK_WIDGET(self), self->workspace);
}

static void dismiss_notes(TmWindow *self)
{
  self->notes_dismissed = TRUE;
  tm_window_update_view(self);
}

static void start_now(gpointer self)
{
  tm_runner_start(TM_WINDOW(self)->runner);
}

static void start(TmWindow *self)
{
  if (tm_runner_can_start(self->runner))
    tm_document_release(self->document, start_now);
}

static void stop(TmWindow *self)
{
  tm_runner_stop(self->runner);
}

static void start_or_stop(TmWindow *self)
{
  (tm_runner_is_running(self->runner) ? stop : start)(self);
}

static void toggle_pause(TmWindow *self)
{
  tm_runner_toggle_pause(self->runner);
}

static void take_heap_snapshot(TmWindow *self)
{
  tm_ask_for_heap_snapshot(self->workspace);
}

/* A field with no typing left to take back lets Ctrl+Z through. */
static void undo(TmWindow *self)
{
  if (GTK_IS_EDITABLE(gtk_window_get_focus(GTK_WINDOW(self))) ||
      !tm_workspace_undo(self->workspace))
    gtk_widget_error_bell(GTK_WIDGET(self));
  else
    tm_workspace_toast(self->workspace, _("The last change to the set-up was undone"));
}

static void reset_pages(TmWindow *self, TmSetupPages pages, const char *done)
{
  const TmSettings *current = tm_settings_store_get(tm_workspace_get_store(self->workspace));
  g_autoptr(TmSettings) settings = tm_settings_copy(current);
  tm_settings_reset(settings, pages);
  if (tm_settings_difference(current, settings))
    tm_workspace_change_settings(self->workspace, settings, done);
  else
    tm_workspace_toast(self->workspace, _("These settings are already the defaults"));
}

static void reset(TmWindow *self)
{
  if (self->page->edits)
    reset_pages(self, self->page->edits, _(self->page->reset_text));
}

static void on_reset_all_answered(gpointer self, const char *reply)
{
  if (g_str_equal(reply, "reset"))
    reset_pages(self, TM_SETUP_ALL, _("All settings reset"));
}

static void reset_all(TmWindow *self)
{
  const TmReply replies[] = {{"cancel", _("_Cancel")},
                             {"reset", _("_Reset Everything"), ADW_RESPONSE_DESTRUCTIVE},
                             {NULL}};
  tm_ask(
      GTK_WIDGET(self), _("Reset All Settings?"),
      _("The collectors of the set in use and all filters will be removed, and the initial state "
        "and collection flags will go back to their defaults. Other sets of collectors are kept."),
      replies, on_reset_all_answered);
}

static void replace_settings(TmWindow *self)
{
  g_autoptr(GError) error = NULL;
  g_autofree char *kept =
      tm_settings_store_replace_file(tm_workspace_get_store(self->workspace), &error);
  g_autofree char *name = kept ? g_filename_display_basename(kept) : NULL;
  if (kept)
    tm_workspace_toast(self->workspace, _("The old file is kept as “%s”"), name);
  else
    tm_show_error(GTK_WIDGET(self), _("Cannot Set the File Aside"), error);
}

static const struct {
  const char *name;
  GCallback run; /* takes the window */
} ACTIONS[] = {
    {"open", G_CALLBACK(tm_inputs_choose_files)},
    {"open-separately", G_CALLBACK(tm_inputs_choose_separate_files)},
    {"open-example", G_CALLBACK(tm_inputs_open_example)},
    {"paste", G_CALLBACK(tm_inputs_paste)},
    {"save", G_CALLBACK(save)},
    {"export", G_CALLBACK(export)},
    {"details", G_CALLBACK(show_details)},
    {"dismiss-notes", G_CALLBACK(dismiss_notes)},
    {"start", G_CALLBACK(start)},
    {"stop", G_CALLBACK(stop)},
    {"start-or-stop", G_CALLBACK(start_or_stop)},
    {"pause", G_CALLBACK(toggle_pause)},
    {"heap-snapshot", G_CALLBACK(take_heap_snapshot)},
    {"undo", G_CALLBACK(undo)},
    {"reset", G_CALLBACK(reset)},
    {"reset-all", G_CALLBACK(reset_all)},
    {"replace-settings", G_CALLBACK(replace_settings)},
    {"help", G_CALLBACK(tm_help_present)},
    {"shortcuts", G_CALLBACK(tm_shortcuts_present)},
    {"about", G_CALLBACK(tm_about_present)},
};

static void on_page(GSimpleAction *action, GVariant *name, gpointer self)
{
  tm_workspace_show_page(TM_WINDOW(self)->workspace, g_variant_get_string(name, NULL));
}

static void on_open_path(GSimpleAction *action, GVariant *path, gpointer self)
{
  tm_window_open(self, g_variant_get_bytestring(path));
}

static void on_compare(GSimpleAction *action, GVariant *paths, gpointer self)
{
  const char *base, *new;
  g_variant_get(paths, "(^&ay^&ay)", &base, &new);
  tm_workspace_compare(TM_WINDOW(self)->workspace, base, new);
}

void tm_window_add_actions(TmWindow *self)
{
  static const GActionEntry with_arguments[] = {
      {"page", on_page, "s"}, {"open-path", on_open_path, "ay"}, {"compare", on_compare, "(ayay)"}};
  GActionMap *map = G_ACTION_MAP(self);
  g_action_map_add_action_entries(map, with_arguments, G_N_ELEMENTS(with_arguments), self);
  for (guint i = 0; i < G_N_ELEMENTS(ACTIONS); i++) {
    g_autoptr(GSimpleAction) action = g_simple_action_new(ACTIONS[i].name, NULL);
    g_signal_connect_swapped(action, "activate", ACTIONS[i].run, self);
    g_action_map_add_action(map, G_ACTION(action));
  }
  g_autoptr(GPropertyAction) sidebar = g_property_action_new("sidebar", self->flap, "reveal-flap");
  g_action_map_add_action(map, G_ACTION(sidebar));
}

static void enable(TmWindow *self, const char *name, gboolean enabled)
{
  GAction *action = g_action_map_lookup_action(G_ACTION_MAP(self), name);
  g_simple_action_set_enabled(G_SIMPLE_ACTION(action), enabled);
}

void tm_window_update_actions(TmWindow *self)
{
  gboolean has_session = tm_workspace_get_session(self->workspace) != NULL;
  gboolean running = tm_runner_is_running(self->runner);
  enable(self, "save", !running && tm_document_can_save(self->document));
  enable(self, "export", has_session);
  enable(self, "details", has_session);
  enable(self, "start", !running);
  enable(self, "stop", running);
  enable(self, "pause", running && tm_runner_get_recording(self->runner));
  enable(self, "heap-snapshot", running && tm_runner_get_recording(self->runner));
}
