#include "ui/pages/methods/thread-chooser.h"

#include "analysis/gc-wording.h"
#include "analysis/profile/stack-view.h"
#include "core/method-name.h"
#include "ui/pages/methods/method-menu.h"
#include "ui/widgets/choice-list.h"
#include "ui/widgets/query.h"

#include <glib/gi18n.h>

#define LEAST_ITEMS 3 /* with only one, all is the same as that one */

#define TM_TYPE_THREAD_CHOOSER (tm_thread_chooser_get_type())
G_DECLARE_FINAL_TYPE(TmThreadChooser, tm_thread_chooser, TM, THREAD_CHOOSER, GtkWidget)

struct _TmThreadChooser {
  GtkWidget parent_instance;
  TmWorkspace *workspace;
  GtkDropDown *processes, *threads;
  GArray *thread_ids; /* guint32, for each item of `threads` */
  gboolean filling;
};

G_DEFINE_FINAL_TYPE(TmThreadChooser, tm_thread_chooser, GTK_TYPE_WIDGET)

static void fill_processes(TmThreadChooser *self, const TmSession *session, const TmScope *scope)
{
  g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(labels, g_strdup(_("All Processes")));
  for (guint32 i = 0; i < session->processes->len; i++)
    g_ptr_array_add(labels, tm_process_name(session, i));
  tm_choice_list_fill(self->processes, labels, scope->process == TM_NONE ? 0 : scope->process + 1,
                      LEAST_ITEMS);
}

static void fill_threads(TmThreadChooser *self, const TmSession *session, const TmScope *scope)
{
  g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(labels, g_strdup(_("All Threads")));
  g_array_set_size(self->thread_ids, 1);
  guint selected = 0;
  for (guint32 i = 0; i < session->threads->len; i++) {
    const TmThread *thread = tm_session_thread(session, i);
    if (scope->process != TM_NONE && scope->process != thread->process)
      continue;
    g_autofree char *label =
        scope->process == TM_NONE ? tm_session_thread_label(session, i) : g_strdup(thread->name);
    selected = i == scope->thread ? labels->len : selected;
    g_ptr_array_add(labels, tm_printable_text(label));
    g_array_append_val(self->thread_ids, i);
  }
  tm_choice_list_fill(self->threads, labels, selected, LEAST_ITEMS);
}

static gboolean fill(gpointer chooser, TmQuestion *question)
{
  TmThreadChooser *self = chooser;
  self->filling = TRUE;
  fill_processes(self, question->session, &question->scope);
  fill_threads(self, question->session, &question->scope);
  self->filling = FALSE;
  return FALSE;
}

static void on_chosen(GtkDropDown *drop_down, GParamSpec *property, TmThreadChooser *self)
{
  guint item = gtk_drop_down_get_selected(drop_down);
  if (self->filling || item == GTK_INVALID_LIST_POSITION)
    return;
  TmScope scope = *tm_workspace_get_scope(self->workspace);
  if (drop_down == self->processes)
    scope.process = item == 0 ? TM_NONE : item - 1;
  scope.thread = g_array_index(self->thread_ids, guint32, drop_down == self->threads ? item : 0);
  tm_workspace_set_scope(self->workspace, &scope);
}

static GtkDropDown *add_drop_down(TmThreadChooser *self, const char *name)
{
  GtkDropDown *drop_down = tm_choice_list_new(name);
  g_signal_connect(drop_down, "notify::selected", G_CALLBACK(on_chosen), self);
  gtk_widget_set_parent(GTK_WIDGET(drop_down), GTK_WIDGET(self));
  return drop_down;
}

GtkWidget *tm_thread_chooser_new(TmWorkspace *workspace)
{
  static const TmQuerySteps steps = {TM_WATCH_SESSION | TM_WATCH_SCOPE, .prepare = fill};
  TmThreadChooser *self = g_object_new(TM_TYPE_THREAD_CHOOSER, NULL);
  self->workspace = g_object_ref(workspace);
  tm_query_attach(GTK_WIDGET(self), workspace, NULL, &steps);
  return GTK_WIDGET(self);
}

static void tm_thread_chooser_dispose(GObject *object)
{
  TmThreadChooser *self = TM_THREAD_CHOOSER(object);
  self->filling = TRUE;
  tm_unparent_children(GTK_WIDGET(self));
  g_clear_object(&self->workspace);
  g_clear_pointer(&self->thread_ids, g_array_unref);
  G_OBJECT_CLASS(tm_thread_chooser_parent_class)->dispose(object);
}

static void tm_thread_chooser_class_init(TmThreadChooserClass *class)
{
  G_OBJECT_CLASS(class)->dispose = tm_thread_chooser_dispose;
  gtk_widget_class_set_layout_manager_type(GTK_WIDGET_CLASS(class), GTK_TYPE_BOX_LAYOUT);
}

static void tm_thread_chooser_init(TmThreadChooser *self)
{
  gtk_box_layout_set_spacing(GTK_BOX_LAYOUT(gtk_widget_get_layout_manager(GTK_WIDGET(self))), 6);
  self->thread_ids = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_array_append_vals(self->thread_ids, &(guint32){TM_NONE}, 1);
  self->processes = add_drop_down(self, _("Process"));
  self->threads = add_drop_down(self, _("Thread"));
}
