#include "ui/pages/compare/run-list.h"

#include "analysis/comparison/run.h"
#include "import/load.h"
#include "ui/widgets/file-chooser.h"
#include "ui/widgets/message-dialog.h"

#include <glib/gi18n.h>

struct _TmRunList {
  GtkBox parent_instance;
  GtkLabel *title;
  GtkFlowBox *chips;
  GtkWidget *add_files, *add_session;
  TmJob *job;

  TmWorkspace *workspace; /* the page keeps it alive */
  GPtrArray *runs;
};

G_DEFINE_FINAL_TYPE(TmRunList, tm_run_list, GTK_TYPE_BOX)

static guint changed_signal;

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
  gtk_widget_grab_focus(self->add_files);
  gtk_flow_box_remove(self->chips, chip);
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
    g_autofree char *name = g_filename_display_basename(*path);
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
  gtk_widget_set_sensitive(self->add_files, TRUE);
  for (guint i = 0; i < loaded->runs->len; i++)
    add_run(self, loaded->runs->pdata[i]);
  if (loaded->failure)
    tm_show_error(GTK_WIDGET(self), _("Cannot Add the File"), loaded->failure);
  free_loaded(loaded);
  g_signal_emit(self, changed_signal, 0);
}

static void on_files_chosen(gpointer owner, const char *const *paths)
{
  TmRunList *self = owner;
  if (!paths)
    return;
  gtk_widget_set_sensitive(self->add_files, FALSE);
  const TmJobSteps steps = {load_files, on_loaded, (GDestroyNotify)g_strfreev, free_loaded};
  tm_job_run(self->job, _("Opening…"), &steps, g_strdupv((char **)paths), self);
}

static void add_files(TmRunList *self)
{
  tm_choose_files(GTK_WIDGET(self), TM_CHOOSE_FILES, _("Add Runs"), NULL, on_files_chosen);
}

static void add_session(TmRunList *self)
{
  TmSession *session = tm_workspace_get_session(self->workspace);
  g_autoptr(GError) error = NULL;
  if (!tm_run_check_session(session, &error)) {
    tm_show_error(GTK_WIDGET(self), _("Cannot Add the Session"), error);
    return;
  }
  TmListedRun *run = new_run(tm_workspace_get_name(self->workspace),
                             tm_workspace_get_path(self->workspace), session);
  add_run(self, run);
  release_run(run);
  g_signal_emit(self, changed_signal, 0);
}

static void on_session_changed(TmRunList *self)
{
  const TmSession *session = tm_workspace_get_session(self->workspace);
  gtk_widget_set_sensitive(self->add_session, session && !session->growing);
}

static void set_up_button(GtkWidget *button, const char *name)
{
  gtk_label_set_ellipsize(GTK_LABEL(gtk_button_get_child(GTK_BUTTON(button))), PANGO_ELLIPSIZE_END);
  gtk_widget_set_tooltip_text(button, name);
  gtk_accessible_reset_relation(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

void tm_run_list_set_up(TmRunList *self, TmWorkspace *workspace, TmRunListWords words)
{
  self->workspace = workspace;
  gtk_label_set_text(self->title, words.title);
  set_up_button(self->add_files, words.add_files);
  set_up_button(self->add_session, words.add_session);
  g_signal_connect_object(workspace, "session-changed", G_CALLBACK(on_session_changed), self,
                          G_CONNECT_SWAPPED);
  on_session_changed(self);
}

static void tm_run_list_finalize(GObject *object)
{
  g_ptr_array_unref(TM_RUN_LIST(object)->runs);
  G_OBJECT_CLASS(tm_run_list_parent_class)->finalize(object);
}

static void tm_run_list_class_init(TmRunListClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tm_run_list_finalize;
  changed_signal = g_signal_new("changed", TM_TYPE_RUN_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
  g_type_ensure(TM_TYPE_JOB);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tidemark/Tidemark/run-list.ui");
  gtk_widget_class_bind_template_child(widget_class, TmRunList, title);
  gtk_widget_class_bind_template_child(widget_class, TmRunList, chips);
  gtk_widget_class_bind_template_child(widget_class, TmRunList, add_files);
  gtk_widget_class_bind_template_child(widget_class, TmRunList, add_session);
  gtk_widget_class_bind_template_child(widget_class, TmRunList, job);
  gtk_widget_class_bind_template_callback(widget_class, add_files);
  gtk_widget_class_bind_template_callback(widget_class, add_session);
}

static void tm_run_list_init(TmRunList *self)
{
  self->runs = g_ptr_array_new_with_free_func(release_run);
  gtk_widget_init_template(GTK_WIDGET(self));
}
