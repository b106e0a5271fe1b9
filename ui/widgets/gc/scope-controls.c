#include "ui/widgets/gc/scope-controls.h"

#include "analysis/gc-wording.h"
#include "ui/widgets/check-box.h"

#include <glib/gi18n.h>

#define MAX_NAME_LENGTH 22

struct _TmScopeControls {
  GtkBox parent_instance;
  GtkDropDown *processes;
  GtkCheckButton *all;
  TmWorkspace *workspace;
  guint n_listed;
  gboolean only_processes;
  gboolean following; /* the controls are being set, not used */
};

G_DEFINE_FINAL_TYPE(TmScopeControls, tm_scope_controls, GTK_TYPE_BOX)

static void follow_scope(TmScopeControls *self)
{
  const TmScope *scope = tm_workspace_get_scope(self->workspace);
  self->following = TRUE;
  gtk_drop_down_set_selected(self->processes, scope->process == TM_NONE ? 0 : scope->process + 1);
  gtk_check_button_set_active(self->all, scope->all_collections);
  self->following = FALSE;
}

static void list_processes(TmScopeControls *self, const TmSession *session)
{
  self->n_listed = session ? session->processes->len : 0;
  g_autoptr(GtkStringList) names = gtk_string_list_new((const char *[]){_("All Processes"), NULL});
  for (guint i = 0; i < self->n_listed; i++)
    gtk_string_list_take(names, tm_process_name(session, i));
  self->following = TRUE;
  gtk_drop_down_set_model(self->processes, G_LIST_MODEL(names));
  self->following = FALSE;
  gtk_widget_set_visible(GTK_WIDGET(self->processes), self->n_listed > 1);
}

static gboolean has_uncollected(const TmSession *session)
{
  for (guint32 row = 0; session && row < session->gcs.length; row++)
    if (!session->gcs.rows[row].collected)
      return TRUE;
  return FALSE;
}

static void on_session_changed(TmScopeControls *self, gboolean reloaded)
{
  const TmSession *session = tm_workspace_get_session(self->workspace);
  if (!reloaded || session->processes->len != self->n_listed)
    list_processes(self, session);
  gtk_widget_set_visible(GTK_WIDGET(self->all), !self->only_processes && has_uncollected(session));
  follow_scope(self);
}

/* A chosen GC that the new scope hides would be a puzzle beside the rest. */
static void set_scope(TmScopeControls *self, const TmScope *scope)
{
  const TmSession *session = tm_workspace_get_session(self->workspace);
  guint32 row = tm_focus_id(tm_workspace_get_focus(self->workspace), TM_FOCUS_GC);
  const TmGc *gc = row == TM_NONE ? NULL : &session->gcs.rows[row];
  if (gc && ((scope->process != TM_NONE && scope->process != gc->process) ||
             (!gc->collected && !scope->all_collections)))
    tm_workspace_set_focus(self->workspace, (TmFocus){0});
  tm_workspace_set_scope(self->workspace, scope);
}

static void on_process_chosen(TmScopeControls *self)
{
  if (self->following || !self->workspace)
    return;
  guint selected = gtk_drop_down_get_selected(self->processes);
  TmScope scope = *tm_workspace_get_scope(self->workspace);
  scope.process = selected == 0 || selected > self->n_listed ? TM_NONE : selected - 1;
  scope.thread = TM_NONE;
  set_scope(self, &scope);
}

static void on_all_toggled(TmScopeControls *self)
{
  if (self->following)
    return;
  TmScope scope = *tm_workspace_get_scope(self->workspace);
  scope.all_collections = gtk_check_button_get_active(self->all);
  set_scope(self, &scope);
}

void tm_scope_controls_set_workspace(TmScopeControls *self, TmWorkspace *workspace)
{
  self->workspace = g_object_ref(workspace);
  g_signal_connect_object(workspace, "session-changed", G_CALLBACK(on_session_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(workspace, "scope-changed", G_CALLBACK(follow_scope), self,
                          G_CONNECT_SWAPPED);
}

void tm_scope_controls_offer_only_processes(TmScopeControls *self)
{
  self->only_processes = TRUE;
}

static void tm_scope_controls_dispose(GObject *object)
{
  TmScopeControls *self = TM_SCOPE_CONTROLS(object);
  if (self->workspace)
    g_signal_handlers_disconnect_by_data(self->workspace, self);
  g_clear_object(&self->workspace);
  G_OBJECT_CLASS(tm_scope_controls_parent_class)->dispose(object);
}

static void tm_scope_controls_class_init(TmScopeControlsClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tm_scope_controls_dispose;
  g_type_ensure(TM_TYPE_CHECK_BOX);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/scope-controls.ui");
  gtk_widget_class_bind_template_child(widget_class, TmScopeControls, processes);
  gtk_widget_class_bind_template_child(widget_class, TmScopeControls, all);
  gtk_widget_class_bind_template_callback(widget_class, on_process_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_all_toggled);
}

static void on_setup(GtkListItemFactory *factory, GtkListItem *item)
{
  gtk_list_item_set_child(item, g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize",
                                             PANGO_ELLIPSIZE_END, "width-chars", 6,
                                             "max-width-chars", MAX_NAME_LENGTH, NULL));
}

static void on_bind(GtkListItemFactory *factory, GtkListItem *item)
{
  gtk_label_set_text(GTK_LABEL(gtk_list_item_get_child(item)),
                     gtk_string_object_get_string(gtk_list_item_get_item(item)));
}

static void tm_scope_controls_init(TmScopeControls *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  /* The list keeps whole names; the button's gives way in a narrow window. */
  g_autoptr(GtkListItemFactory) factory = gtk_signal_list_item_factory_new();
  g_signal_connect(factory, "setup", G_CALLBACK(on_setup), NULL);
  g_signal_connect(factory, "bind", G_CALLBACK(on_bind), NULL);
  gtk_drop_down_set_list_factory(self->processes, gtk_drop_down_get_factory(self->processes));
  gtk_drop_down_set_factory(self->processes, factory);
}
