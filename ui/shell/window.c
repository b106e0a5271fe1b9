#include "import/load.h"
#include "ui/shell/inputs.h"
#include "ui/shell/session/recent-files.h"
#include "ui/shell/shortcuts.h"
#include "ui/shell/sidebar.h"
#include "ui/shell/window-private.h"
#include "ui/widgets/gc/range-strip.h"
#include "ui/widgets/message-dialog.h"
#include "ui/widgets/window-state.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE(TmWindow, tm_window, ADW_TYPE_APPLICATION_WINDOW)

TmWorkspace *tm_window_get_workspace(TmWindow *self)
{
  return self->workspace;
}

TmJob *tm_window_get_job(TmWindow *self)
{
  return self->job;
}

static void show_page(TmWindow *self, const TmPage *page)
{
  if (!page || self->page == page)
    return;
  self->page = page;
  self->busy_elsewhere = TRUE;
  gtk_list_box_select_row(self->sidebar,
                          gtk_list_box_get_row_at_index(self->sidebar, (int)(page - TM_PAGES)));
  tm_window_update_view(self);
}

static void on_show_page(TmWindow *self, const char *id)
{
  show_page(self, tm_page_find(id));
}

static void forget_brief_toast(TmWindow *self, AdwToast *toast)
{
  if (self->brief_toast == toast)
    g_clear_object(&self->brief_toast);
}

/* The overlay brings a covered toast back later, which suits only one that waits to be read. */
static void show_toast(TmWindow *self, AdwToast *toast)
{
  if (adw_toast_get_timeout(toast) > 0) {
    g_autoptr(AdwToast) outdated = g_steal_pointer(&self->brief_toast);
    if (outdated)
      adw_toast_dismiss(outdated);
    self->brief_toast = g_object_ref(toast);
    g_signal_connect_object(toast, "dismissed", G_CALLBACK(forget_brief_toast), self,
                            G_CONNECT_SWAPPED);
  }
  adw_toast_overlay_add_toast(self->toasts, g_object_ref(toast));
}

static TmDocument *get_free_document(TmWindow *self)
{
  gboolean taken = tm_runner_is_running(self->runner) || tm_document_is_unsaved(self->document);
  return (taken ? tm_window_new_beside(self) : self)->document;
}

void tm_window_open(TmWindow *self, const char *path)
{
  tm_document_open(get_free_document(self), path);
}

static gboolean are_several(const char *const *paths, gboolean (*is_of_kind)(const char *path))
{
  for (guint i = 0; paths[i]; i++)
    if (!paths[1] || !is_of_kind(paths[i]))
      return FALSE;
  return paths[0] != NULL;
}

void tm_window_open_each(TmWindow *self, const char *const *paths)
{
  for (guint i = 0; paths[i]; i++)
    tm_window_open(i == 0 ? self : tm_window_new_beside(self), paths[i]);
}

void tm_window_open_all(TmWindow *self, const char *const *paths)
{
  if (are_several(paths, tm_file_is_heap_dump))
    tm_document_open_dumps(get_free_document(self), paths);
  else if (are_several(paths, tm_file_is_session))
    tm_document_open_sessions(get_free_document(self), paths);
  else
    tm_window_open_each(self, paths);
}

void tm_window_open_bytes(TmWindow *self, GBytes *bytes, const char *name)
{
  tm_document_open_bytes(get_free_document(self), bytes, name);
}

void tm_window_open_new_run(TmWindow *self, const char *unsaved_path)
{
  tm_document_open_new_run(get_free_document(self), unsaved_path);
}

static void on_session_changed(TmWindow *self, gboolean reloaded)
{
  if (!reloaded)
    self->notes_dismissed = FALSE;
  tm_window_update_no_data_page(self);
}

static void on_opened(TmWindow *self, gboolean is_new_run)
{
  if (!is_new_run || !tm_window_stays_after_run(self))
    show_page(self, tm_page_for_session(tm_workspace_get_session(self->workspace)));
  if (self->closing)
    gtk_window_close(GTK_WINDOW(self));
}

static void close_now(gpointer window)
{
  TmWindow *self = window;
  if (self->state) {
    int width, height;
    gtk_window_get_default_size(window, &width, &height);
    g_settings_set(self->state, "window-size", "(ii)", width, height);
    g_settings_set_boolean(self->state, "maximized", gtk_window_is_maximized(window));
  }
  tm_document_close(self->document);
  gtk_window_destroy(window);
}

static void on_stop_answered(gpointer window, const char *reply)
{
  TmWindow *self = window;
  self->closing = g_str_equal(reply, "stop");
  if (self->closing && tm_runner_is_running(self->runner))
    tm_runner_stop(self->runner);
  else if (self->closing)
    gtk_window_close(window);
}

static gboolean tm_window_close_request(GtkWindow *window)
{
  TmWindow *self = TM_WINDOW(window);
  const char *stop =
      tm_runner_get_choice(self->runner).pid ? _("_Stop Recording") : _("_Stop the Program");
  const TmReply replies[] = {
      {"cancel", _("_Cancel")}, {"stop", stop, ADW_RESPONSE_DESTRUCTIVE}, {NULL}};
  self->closing = FALSE;
  if (tm_runner_is_running(self->runner))
    tm_ask(GTK_WIDGET(self), _("Stop Recording?"),
           _("The program is still running. What has been recorded will be kept on the Runs page."),
           replies, on_stop_answered);
  else
    tm_document_release(self->document, close_now);
  return TRUE;
}

static void recall_size(TmWindow *self)
{
  int width, height;
  g_settings_get(self->state, "window-size", "(ii)", &width, &height);
  gtk_window_set_default_size(GTK_WINDOW(self), MAX(width, 1), MAX(height, 1));
  if (g_settings_get_boolean(self->state, "maximized"))
    gtk_window_maximize(GTK_WINDOW(self));
}

static void update_recent_files(TmWindow *self)
{
  tm_recent_files_fill(self->recent_menu);
  gtk_widget_set_sensitive(self->recent_button,
                           g_menu_model_get_n_items(G_MENU_MODEL(self->recent_menu)) > 0);
}

static void update_if_open(gpointer window)
{
  if (gtk_window_get_application(window))
    tm_window_update_view(window);
  g_object_unref(window);
}

/* The sidebar folds while sizes are being given out, when no widget may change its own. */
static void on_folded(TmWindow *self)
{
  g_idle_add_once(update_if_open, g_object_ref(self));
}

static void connect_signals(TmWindow *self)
{
  const struct {
    gpointer source;
    const char *signal;
    GCallback handler;
  } links[] = {
      {self->workspace, "show-page", G_CALLBACK(on_show_page)},
      {self->workspace, "toast", G_CALLBACK(show_toast)},
      {self->workspace, "session-changed", G_CALLBACK(on_session_changed)},
      {self->document, "opened", G_CALLBACK(on_opened)},
      {self->document, "changed", G_CALLBACK(tm_window_update_view)},
      {self->flap, "notify::folded", G_CALLBACK(on_folded)},
      {self->runner, "changed", G_CALLBACK(tm_window_update_view)},
      {tm_workspace_get_store(self->workspace), "changed", G_CALLBACK(tm_window_update_view)},
      {gtk_recent_manager_get_default(), "changed", G_CALLBACK(update_recent_files)},
  };
  for (guint i = 0; i < G_N_ELEMENTS(links); i++)
    g_signal_connect_object(links[i].source, links[i].signal, links[i].handler, self,
                            G_CONNECT_SWAPPED);
}

TmWindow *tm_window_new(GtkApplication *application, TmSettingsStore *store)
{
  TmWindow *self = g_object_new(TM_TYPE_WINDOW, "application", application, NULL);
  self->workspace = tm_workspace_new(store);
  self->document = tm_document_new(self->workspace, self->job);
  self->runner = tm_workspace_get_runner(self->workspace);
  self->state = tm_window_state_new();
  if (self->state)
    recall_size(self);
  /* A dialog then blocks only its own window. */
  g_autoptr(GtkWindowGroup) group = gtk_window_group_new();
  gtk_window_group_add_window(group, GTK_WINDOW(self));

  for (const TmPage *page = TM_PAGES; page->id; page++)
    gtk_stack_add_named(self->pages, page->create(self->workspace), page->id);
  tm_record_controls_follow(self->record_controls, self->runner);
  adw_bin_set_child(self->range, tm_range_strip_new(self->workspace));
  tm_window_follow_runs(self);
  connect_signals(self);
  update_recent_files(self);
  show_page(self, tm_page_for_session(NULL));
  gtk_window_set_focus(GTK_WINDOW(self), GTK_WIDGET(gtk_list_box_get_selected_row(self->sidebar)));
  gtk_window_present(GTK_WINDOW(self));
  return self;
}

TmWindow *tm_window_new_beside(TmWindow *other)
{
  return tm_window_new(gtk_window_get_application(GTK_WINDOW(other)),
                       tm_workspace_get_store(other->workspace));
}

static void tm_window_finalize(GObject *object)
{
  TmWindow *self = TM_WINDOW(object);
  g_object_unref(self->document);
  g_object_unref(self->workspace);
  g_clear_object(&self->state);
  g_clear_object(&self->run_toast);
  g_clear_object(&self->brief_toast);
  G_OBJECT_CLASS(tm_window_parent_class)->finalize(object);
}

static void tm_window_class_init(TmWindowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tm_window_finalize;
  GTK_WINDOW_CLASS(class)->close_request = tm_window_close_request;
  g_type_ensure(TM_TYPE_BANNER);
  g_type_ensure(TM_TYPE_JOB);
  g_type_ensure(TM_TYPE_RECORD_CONTROLS);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tidemark/Tidemark/window.ui");
  gtk_widget_class_bind_template_child(widget_class, TmWindow, header);
  gtk_widget_class_bind_template_child(widget_class, TmWindow, sidebar);
  gtk_widget_class_bind_template_child(widget_class, TmWindow, title);
  gtk_widget_class_bind_template_child(widget_class, TmWindow, recent_button);
  gtk_widget_class_bind_template_child(widget_class, TmWindow, record_controls);
  gtk_widget_class_bind_template_child(widget_class, TmWindow, flap);
  gtk_widget_class_bind_template_child(widget_class, TmWindow, range);
  gtk_widget_class_bind_template_child(widget_class, TmWindow, save_button);
  gtk_widget_class_bind_template_child(widget_class, TmWindow, recent_menu);
  gtk_widget_class_bind_template_child(widget_class, TmWindow, job);
  gtk_widget_class_bind_template_child(widget_class, TmWindow, settings_banner);
  gtk_widget_class_bind_template_child(widget_class, TmWindow, setup_banner);
  gtk_widget_class_bind_template_child(widget_class, TmWindow, notes_banner);
  gtk_widget_class_bind_template_child(widget_class, TmWindow, toasts);
  gtk_widget_class_bind_template_child(widget_class, TmWindow, pages);
  gtk_widget_class_bind_template_child(widget_class, TmWindow, no_data);
}

static void tm_window_init(TmWindow *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  tm_window_add_actions(self);
  tm_shortcuts_install(GTK_WIDGET(self));
  tm_inputs_accept_drops(self);
  tm_sidebar_fill(self->sidebar);
  tm_sidebar_fold_with(self->sidebar, self->flap);
  tm_sidebar_pass_focus(self->sidebar, self->header, adw_flap_get_content(self->flap));
  tm_banner_add_close(self->notes_banner, "win.dismiss-notes");
}
