#include "ui/pages/methods/methods-page.h"

#include "analysis/profile/wording.h"
#include "core/method-name.h"
#include "ui/pages/methods/flame-view.h"
#include "ui/pages/methods/method-details.h"
#include "ui/pages/methods/method-menu.h"
#include "ui/pages/methods/method-table.h"
#include "ui/pages/methods/thread-chooser.h"
#include "ui/widgets/query.h"

#include <glib/gi18n.h>

#define TM_TYPE_METHODS_PAGE (tm_methods_page_get_type())
G_DECLARE_FINAL_TYPE(TmMethodsPage, tm_methods_page, TM, METHODS_PAGE, GtkWidget)

struct _TmMethodsPage {
  GtkWidget parent_instance;
  GtkWidget *toolbar, *switcher, *search, *summary_bar, *whole_session, *retry, *results;
  GtkLabel *summary;
  TmJob *job;
  AdwStatusPage *status;
  GtkStack *views;
  TmMethodTable *flat, *top_down, *inverted;
  TmFlameView *flame;
  TmMethodDetails *details;

  TmWorkspace *workspace;
  TmQuery *query;
  TmProfile *profile;
  guint64 selected; /* a tm_method_key(); 0 until the user chooses */
};

G_DEFINE_FINAL_TYPE(TmMethodsPage, tm_methods_page, GTK_TYPE_WIDGET)

static gpointer make_profile(const TmQuestion *question, TmProgress *progress, GError **error)
{
  return tm_profile_new(question->session, &question->scope, question->filters, progress, error);
}

static void show_in_view(GtkWidget *view, TmProfile *profile, const char *search)
{
  if (TM_IS_FLAME_VIEW(view))
    tm_flame_view_show(TM_FLAME_VIEW(view), profile, search);
  else
    tm_method_table_show(TM_METHOD_TABLE(view), profile, 0, search);
}

/* Only the view on show is filled; the others catch up when their turn comes. */
static void fill_view(TmMethodsPage *self)
{
  if (!self->profile)
    return;
  g_autofree char *search = tm_search_prepare(gtk_editable_get_text(GTK_EDITABLE(self->search)));
  show_in_view(gtk_stack_get_visible_child(self->views), self->profile, search);
}

static void empty_views(TmMethodsPage *self, const GtkWidget *except)
{
  for (GtkWidget *view = gtk_widget_get_first_child(GTK_WIDGET(self->views)); view;
       view = gtk_widget_get_next_sibling(view))
    if (view != except)
      show_in_view(view, NULL, NULL);
}

static void forget_profile(TmMethodsPage *self)
{
  g_clear_pointer(&self->profile, tm_profile_unref);
  empty_views(self, NULL);
  tm_method_details_show(self->details, NULL, 0);
  gtk_widget_set_visible(self->results, FALSE);
  gtk_widget_set_visible(self->summary_bar, FALSE);
  gtk_widget_set_visible(GTK_WIDGET(self->status), FALSE);
}

static void show_status(TmMethodsPage *self, const char *title, const char *text,
                        gboolean can_retry)
{
  g_autofree char *markup = g_markup_escape_text(text, -1);
  forget_profile(self);
  adw_status_page_set_title(self->status, title);
  adw_status_page_set_description(self->status, markup);
  gtk_widget_set_visible(self->retry, can_retry);
  gtk_widget_set_visible(GTK_WIDGET(self->status), TRUE);
}

static void show_summary(TmMethodsPage *self, const TmProfile *profile)
{
  g_autofree char *summary = tm_profile_describe(profile);
  gtk_label_set_text(self->summary, summary);
  gtk_widget_set_visible(self->whole_session, tm_scope_has_range(&profile->view->scope));
  gtk_widget_set_visible(self->summary_bar, TRUE);
}

static void show_method(TmMethodsPage *self, guint32 row)
{
  tm_method_table_select(self->flat, tm_profile_method(self->profile, row));
  tm_method_details_show(self->details, self->profile, row);
}

static void select_method(TmMethodsPage *self, guint method)
{
  guint32 row = self->profile ? tm_profile_find_row(self->profile, method) : TM_NONE;
  if (row == TM_NONE)
    return;
  self->selected = tm_method_key(tm_profile_method(self->profile, row));
  show_method(self, row);
}

/* The selected method's row, or else the one with the most time of its own. */
static guint32 choose_row(TmMethodsPage *self)
{
  const TmProfile *profile = self->profile;
  guint32 busiest = 0;
  for (guint32 row = 0; row < profile->rows->len; row++) {
    if (self->selected && tm_method_key(tm_profile_method(profile, row)) == self->selected)
      return row;
    if (tm_profile_row(profile, row)->figures.self > tm_profile_row(profile, busiest)->figures.self)
      busiest = row;
  }
  return busiest;
}

static void show_profile(TmMethodsPage *self, TmProfile *profile)
{
  if (self->profile && self->profile->view->session != profile->view->session)
    empty_views(self, gtk_stack_get_visible_child(self->views));
  g_clear_pointer(&self->profile, tm_profile_unref);
  gtk_widget_set_visible(self->switcher, profile->tree != NULL);
  if (!profile->tree)
    gtk_stack_set_visible_child(self->views, GTK_WIDGET(self->flat));
  self->profile = tm_profile_ref(profile);
  gtk_widget_set_visible(GTK_WIDGET(self->status), FALSE);
  gtk_widget_set_visible(self->results, TRUE);
  fill_view(self);
  show_method(self, choose_row(self));
}

static void on_profile_made(gpointer page, gpointer result, const GError *error)
{
  TmMethodsPage *self = page;
  g_autoptr(TmProfile) profile = result;
  if (!profile) {
    forget_profile(self);
    if (error)
      show_status(self, _("Cancelled"), _("The methods were not added up."), TRUE);
    return;
  }
  if (profile->view->threads->len > 0)
    show_profile(self, profile);
  else
    show_status(self, _("Nothing Collected"),
                _("No method ran here while collection was ON. Try another range or thread, or "
                  "check the collectors."),
                FALSE);
  show_summary(self, profile);
}

static gboolean check_session(gpointer page, TmQuestion *question)
{
  TmMethodsPage *self = page;
  g_autoptr(GError) error = NULL;
  gboolean usable = tm_session_check_profile(question->session, &error);
  gtk_widget_set_visible(self->toolbar, usable);
  if (!usable)
    show_status(self, _("No Method Data"), error->message, FALSE);
  return usable;
}

static const TmQuerySteps PROFILE = {
    .watched = TM_WATCH_SESSION | TM_WATCH_SCOPE | TM_WATCH_FILTERS,
    .on_change = TM_REFRESH_AT_ONCE,
    .title = N_("Adding up methods…"),
    .prepare = check_session,
    .work = make_profile,
    .show = on_profile_made,
    .free_result = (GDestroyNotify)tm_profile_unref,
};

static void refresh(TmMethodsPage *self)
{
  tm_query_refresh(self->query, TM_REFRESH_AT_ONCE);
}

static void on_session_changed(TmMethodsPage *self, gboolean reloaded)
{
  if (reloaded)
    return;
  self->selected = 0;
  tm_method_table_reset(self->flat);
  tm_method_table_reset(self->top_down);
  tm_method_table_reset(self->inverted);
  tm_flame_view_reset(self->flame);
}

static void clear_range(TmMethodsPage *self)
{
  tm_workspace_select_range(self->workspace, -INFINITY, INFINITY);
}

static void clear_search(TmMethodsPage *self)
{
  gtk_editable_set_text(GTK_EDITABLE(self->search), "");
}

static void view_source(TmMethodsPage *self, guint method)
{
  select_method(self, method);
  tm_method_details_view_source(self->details);
}

static gboolean focus_search(GtkWidget *self, GVariant *arguments, gpointer data)
{
  return gtk_widget_grab_focus(TM_METHODS_PAGE(self)->search);
}

GtkWidget *tm_methods_page_new(TmWorkspace *workspace)
{
  TmMethodsPage *self = g_object_new(TM_TYPE_METHODS_PAGE, NULL);
  self->workspace = g_object_ref(workspace);
  tm_method_table_set_up(self->flat, workspace, TM_LIST_FLAT, _("Flat table"));
  tm_method_table_set_up(self->top_down, workspace, TM_LIST_TOP_DOWN, _("Top-down call tree"));
  tm_method_table_set_up(self->inverted, workspace, TM_LIST_INVERTED, _("Inverted call tree"));
  tm_flame_view_set_up(self->flame, workspace);
  tm_method_details_set_up(self->details, workspace);
  gtk_box_append(GTK_BOX(self->toolbar), tm_thread_chooser_new(workspace));
  forget_profile(self);

  g_signal_connect_object(workspace, "session-changed", G_CALLBACK(on_session_changed), self,
                          G_CONNECT_SWAPPED);
  self->query = tm_query_attach(GTK_WIDGET(self), workspace, self->job, &PROFILE);
  return GTK_WIDGET(self);
}

static void tm_methods_page_dispose(GObject *object)
{
  TmMethodsPage *self = TM_METHODS_PAGE(object);
  g_clear_pointer(&self->profile, tm_profile_unref);
  tm_unparent_children(GTK_WIDGET(self));
  g_clear_object(&self->workspace);
  G_OBJECT_CLASS(tm_methods_page_parent_class)->dispose(object);
}

static void tm_methods_page_class_init(TmMethodsPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tm_methods_page_dispose;
  g_type_ensure(TM_TYPE_FLAME_VIEW);
  g_type_ensure(TM_TYPE_JOB);
  g_type_ensure(TM_TYPE_METHOD_DETAILS);
  g_type_ensure(TM_TYPE_METHOD_TABLE);
  gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/methods-page.ui");
  gtk_widget_class_bind_template_child(widget_class, TmMethodsPage, toolbar);
  gtk_widget_class_bind_template_child(widget_class, TmMethodsPage, switcher);
  gtk_widget_class_bind_template_child(widget_class, TmMethodsPage, search);
  gtk_widget_class_bind_template_child(widget_class, TmMethodsPage, summary_bar);
  gtk_widget_class_bind_template_child(widget_class, TmMethodsPage, summary);
  gtk_widget_class_bind_template_child(widget_class, TmMethodsPage, whole_session);
  gtk_widget_class_bind_template_child(widget_class, TmMethodsPage, job);
  gtk_widget_class_bind_template_child(widget_class, TmMethodsPage, status);
  gtk_widget_class_bind_template_child(widget_class, TmMethodsPage, retry);
  gtk_widget_class_bind_template_child(widget_class, TmMethodsPage, results);
  gtk_widget_class_bind_template_child(widget_class, TmMethodsPage, views);
  gtk_widget_class_bind_template_child(widget_class, TmMethodsPage, flat);
  gtk_widget_class_bind_template_child(widget_class, TmMethodsPage, top_down);
  gtk_widget_class_bind_template_child(widget_class, TmMethodsPage, inverted);
  gtk_widget_class_bind_template_child(widget_class, TmMethodsPage, flame);
  gtk_widget_class_bind_template_child(widget_class, TmMethodsPage, details);
  gtk_widget_class_bind_template_callback(widget_class, refresh);
  gtk_widget_class_bind_template_callback(widget_class, fill_view);
  gtk_widget_class_bind_template_callback(widget_class, select_method);
  gtk_widget_class_bind_template_callback(widget_class, view_source);
  gtk_widget_class_bind_template_callback(widget_class, clear_range);
  gtk_widget_class_bind_template_callback(widget_class, clear_search);
}

static void tm_methods_page_init(TmMethodsPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  GtkShortcutController *shortcuts = GTK_SHORTCUT_CONTROLLER(gtk_shortcut_controller_new());
  gtk_shortcut_controller_set_scope(shortcuts, GTK_SHORTCUT_SCOPE_MANAGED);
  gtk_shortcut_controller_add_shortcut(
      shortcuts, gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_f, GDK_CONTROL_MASK),
                                  gtk_callback_action_new(focus_search, NULL, NULL)));
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(shortcuts));
}
