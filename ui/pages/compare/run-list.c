#include "ui/pages/compare/run-list.h"

#include "analysis/comparison/run.h"
#include "import/load.h"
#include "launch/history/history.h"
#include "ui/widgets/file-chooser.h"
#include "ui/widgets/message-dialog.h"

#include <glib/gi18n.h>

enum {
  MAX_OFFERED_RUNS = 20
};

struct _TmRunList {
  GtkBox parent_instance;
  GtkLabel *title;
  GtkFlowBox *chips;
  GtkMenuButton *add;
  GMenu *history;
  TmJob *job;

  TmWorkspace *workspace; /* the page keeps it alive */
  GPtrArray *runs;
  GPtrArray *awaited; /* the paths that the job is opening; NULL-ended */
};

G_DEFINE_FINAL_TYPE(TmRunList, tm_run_list, GTK_TYPE_BOX)

static guint edited_signal, changed_signal;

static void clear_run(gpointer data)
{
  TmListedRun *run = data;
  g_free(run->name);
  g_free(run->path);
  tm_session_unref(run->session);
}

static void release_run(gpointer run)
{
  g_atomic_rc_box_release_full(run, clear_run);
}

static gpointer acquire_run(gconstpointer run, gpointer unused)
{
  return g_atomic_rc_box_acquire((gpointer)run);
}

static TmListedRun *new_run(const char *name, const char *path, TmSession *session)
{
  TmListedRun *run = g_atomic_rc_box_new(TmListedRun);
  *run = (TmListedRun){g_strdup(name), g_strdup(path), tm_session_ref(session)};
  return run;
}

GPtrArray *tm_run_list_copy(TmRunList *self)
{
  return g_ptr_array_copy(self->runs, acquire_run, NULL);
}

static void remove_run(TmRunList *self, GtkWidget *button)
{
  GtkWidget *chip = gtk_widget_get_ancestor(button, GTK_TYPE_FLOW_BOX_CHILD);
  g_ptr_array_remove_index(self->runs, gtk_flow_box_child_get_index(GTK_FLOW_BOX_CHILD(chip)));
  gtk_widget_grab_focus(GTK_WIDGET(self->add));
  gtk_flow_box_remove(self->chips, chip);
  g_signal_emit(self, edited_signal, 0);
  g_signal_emit(self, changed_signal, 0);
}

static void add_chip(TmRunList *self, const TmListedRun *run)
{
  g_autofree char *removal = g_strdup_printf(_("Remove %s"), run->name);
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic",
                                   "has-frame", FALSE, "tooltip-text", removal, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, removal,
                                 -1);
  g_signal_connect_swapped(button, "clicked", G_CALLBACK(remove_run), self);

  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
  gtk_widget_add_css_class(box, "run-chip");
  gtk_box_append(GTK_BOX(box), g_object_new(GTK_TYPE_LABEL, "label", run->name, "ellipsize",
                                            PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 22,
                                            "hexpand", TRUE, "xalign", 0.0, NULL));
  gtk_box_append(GTK_BOX(box), button);
  gtk_flow_box_append(
      self->chips, g_object_new(GTK_TYPE_FLOW_BOX_CHILD, "child", box, "focusable", FALSE, NULL));
}

/* One run counted twice would make the spread look narrower than it is. */
static void add_run(TmRunList *self, TmListedRun *run)
{
  for (guint i = 0; i < self->runs->len; i++) {
    const TmListedRun *listed = self->runs->pdata[i];
    if (listed->session == run->session ||
        (run->session->recorded ? listed->session->started_at == run->session->started_at
                                : run->path && g_strcmp0(listed->path, run->path) == 0)) {
      tm_workspace_toast(self->workspace, _("“%s” is already in the list"), run->name);
      return;
    }
  }
  g_ptr_array_add(self->runs, acquire_run(run, NULL));
  add_chip(self, run);
}

void tm_run_list_replace(TmRunList *self, GPtrArray *runs)
{
  for (GtkFlowBoxChild *chip; (chip = gtk_flow_box_get_child_at_index(self->chips, 0));)
    gtk_flow_box_remove(self->chips, GTK_WIDGET(chip));
  g_ptr_array_unref(self->runs);
  self->runs = runs;
  for (guint i = 0; i < runs->len; i++)
    add_chip(self, runs->pdata[i]);
  g_signal_emit(self, changed_signal, 0);
}

typedef struct {
  GPtrArray *runs;
  GError *failure; /* of the first file that failed; the others are opened all the same */
} Loaded;

static void free_loaded(gpointer data)
{
  Loaded *loaded = data;
  g_ptr_array_unref(loaded->runs);
  g_clear_error(&loaded->failure);
  g_free(loaded);
}

static gpointer load_files(gpointer paths, TmProgress *progress, GError **error)
{
  Loaded *loaded = g_new0(Loaded, 1);
  loaded->runs = g_ptr_array_new_with_free_func(release_run);
  for (char **path = paths; *path && !g_cancellable_is_cancelled(progress->cancellable); path++) {
    g_autoptr(TmKeptRun) kept = tm_history_find(*path);
    g_autofree char *name = kept ? tm_kept_run_name(kept) : g_filename_display_basename(*path);
    g_autoptr(GError) failure = NULL;
    g_autoptr(TmSession) session = tm_load_file(*path, progress, &failure);
    if (session && tm_run_check_session(session, &failure)) {
      g_ptr_array_add(loaded->runs, new_run(name, *path, session));
    } else if (!loaded->failure) {
      g_prefix_error(&failure, "%s: ", name);
      loaded->failure = g_steal_pointer(&failure);
    }
  }
  return loaded;
}

static void on_loaded(gpointer owner, gpointer result, const GError *error)
{
  TmRunList *self = owner;
  Loaded *loaded = result;
  g_ptr_array_set_size(self->awaited, 0);
  if (!loaded) {
    g_signal_emit(self, changed_signal, 0);
    return;
  }
  for (guint i = 0; i < loaded->runs->len; i++)
    add_run(self, loaded->runs->pdata[i]);
  if (loaded->failure)
    tm_show_error(GTK_WIDGET(self), _("Cannot Add the File"), loaded->failure);
  free_loaded(loaded);
  g_signal_emit(self, changed_signal, 0);
}

/* New work supersedes the job's, so it takes in the files that were still to come. */
static void load(TmRunList *self, const char *const *paths)
{
  static const TmJobSteps steps = {load_files, on_loaded, (GDestroyNotify)g_strfreev, free_loaded};
  for (; *paths; paths++)
    g_ptr_array_add(self->awaited, g_strdup(*paths));
  tm_job_run(self->job, _("Opening…"), &steps, g_strdupv((char **)self->awaited->pdata), self);
}

gboolean tm_run_list_is_loading(TmRunList *self)
{
  return self->awaited->len > 0;
}

static void on_files_chosen(gpointer self, const char *const *paths)
{
  if (!paths)
    return;
  g_signal_emit(self, edited_signal, 0);
  load(self, paths);
}

static void add_files(GtkWidget *self, const char *action, GVariant *unused)
{
  tm_choose_files(self, TM_CHOOSE_FILES, _("Add Runs"), NULL, on_files_chosen);
}

static void add_path(GtkWidget *self, const char *action, GVariant *path)
{
  on_files_chosen(self, (const char *[]){g_variant_get_bytestring(path), NULL});
}

static void take_open_session(TmRunList *self)
{
  TmListedRun *run =
      new_run(tm_workspace_get_name(self->workspace), tm_workspace_get_path(self->workspace),
              tm_workspace_get_session(self->workspace));
  add_run(self, run);
  release_run(run);
  g_signal_emit(self, changed_signal, 0);
}

static void add_session(GtkWidget *widget, const char *action, GVariant *unused)
{
  TmRunList *self = TM_RUN_LIST(widget);
  g_autoptr(GError) error = NULL;
  if (!tm_run_check_session(tm_workspace_get_session(self->workspace), &error)) {
    tm_show_error(widget, _("Cannot Add the Session"), error);
    return;
  }
  g_signal_emit(self, edited_signal, 0);
  take_open_session(self);
}

void tm_run_list_show_file(TmRunList *self, const char *path)
{
  const TmSession *open = tm_workspace_get_session(self->workspace);
  gboolean is_open =
      open && !open->growing && g_strcmp0(path, tm_workspace_get_path(self->workspace)) == 0;
  tm_job_abandon(self->job);
  g_ptr_array_set_size(self->awaited, 0);
  if (!is_open)
    load(self, (const char *[]){path, NULL});
  tm_run_list_replace(self, g_ptr_array_new_with_free_func(release_run));
  if (is_open)
    take_open_session(self);
}

static void offer_history(GtkMenuButton *button, gpointer data)
{
  TmRunList *self = data;
  g_autoptr(GPtrArray) runs = tm_history_list();
  g_menu_remove_all(self->history);
  for (guint i = 0; i < runs->len; i++) {
    const TmKeptRun *run = runs->pdata[i];
    if (i >= MAX_OFFERED_RUNS && !run->given_name)
      continue;
    g_autofree char *name = tm_kept_run_name(run);
    g_autoptr(GString) label = g_string_new(name);
    g_string_replace(label, "_", "__", 0); /* or it would mark a mnemonic */
    g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
    g_menu_item_set_action_and_target(item, "side.add-path", "^ay", run->path);
    g_menu_append_item(self->history, item);
  }
}

static void follow_names(TmRunList *self)
{
  g_autoptr(GPtrArray) runs = tm_run_list_copy(self);
  gboolean renamed = FALSE;
  for (guint i = 0; i < runs->len; i++) {
    TmListedRun *listed = runs->pdata[i];
    g_autoptr(TmKeptRun) kept = tm_history_find(listed->path);
    g_autofree char *name = kept ? tm_kept_run_name(kept) : NULL;
    if (name && !g_str_equal(name, listed->name)) {
      runs->pdata[i] = new_run(name, listed->path, listed->session);
      release_run(listed);
      renamed = TRUE;
    }
  }
  if (renamed)
    tm_run_list_replace(self, g_steal_pointer(&runs));
}

static void on_session_changed(TmRunList *self)
{
  const TmSession *session = tm_workspace_get_session(self->workspace);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "side.add-session", session && !session->growing);
}

void tm_run_list_set_up(TmRunList *self, TmWorkspace *workspace, const char *title,
                        const char *add_name)
{
  self->workspace = workspace;
  gtk_label_set_text(self->title, title);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->add), add_name);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->add), GTK_ACCESSIBLE_PROPERTY_LABEL, add_name,
                                 -1);
  g_signal_connect_object(workspace, "session-changed", G_CALLBACK(on_session_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(workspace, "history-changed", G_CALLBACK(follow_names), self,
                          G_CONNECT_SWAPPED);
  on_session_changed(self);
}

static void tm_run_list_finalize(GObject *object)
{
  g_ptr_array_unref(TM_RUN_LIST(object)->runs);
  g_ptr_array_unref(TM_RUN_LIST(object)->awaited);
  G_OBJECT_CLASS(tm_run_list_parent_class)->finalize(object);
}

static void tm_run_list_class_init(TmRunListClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tm_run_list_finalize;
  changed_signal = g_signal_new("changed", TM_TYPE_RUN_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
  edited_signal = g_signal_new("edited", TM_TYPE_RUN_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 0);
  g_type_ensure(TM_TYPE_JOB);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tidemark/Tidemark/run-list.ui");
  gtk_widget_class_bind_template_child(widget_class, TmRunList, title);
  gtk_widget_class_bind_template_child(widget_class, TmRunList, chips);
  gtk_widget_class_bind_template_child(widget_class, TmRunList, add);
  gtk_widget_class_bind_template_child(widget_class, TmRunList, history);
  gtk_widget_class_bind_template_child(widget_class, TmRunList, job);
  gtk_widget_class_install_action(widget_class, "side.add-files", NULL, add_files);
  gtk_widget_class_install_action(widget_class, "side.add-session", NULL, add_session);
  gtk_widget_class_install_action(widget_class, "side.add-path", "ay", add_path);
}

static void tm_run_list_init(TmRunList *self)
{
  self->runs = g_ptr_array_new_with_free_func(release_run);
  self->awaited = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_menu_button_set_create_popup_func(self->add, offer_history, self, NULL);
}
