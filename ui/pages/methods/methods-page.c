#include "ui/pages/methods/methods-page.h"

#include "analysis/profile/wording.h"
#include "core/error.h"
#include "core/method-name.h"
#include "ui/pages/methods/divider.h"
#include "ui/pages/methods/flame-menu.h"
#include "ui/pages/methods/method-details.h"
#include "ui/pages/methods/method-menu.h"
#include "ui/pages/methods/method-table.h"
#include "ui/pages/methods/methods-answer.h"
#include "ui/pages/methods/methods-keys.h"
#include "ui/pages/methods/shape-bar.h"
#include "ui/pages/methods/thread-chooser.h"
#include "ui/pages/methods/time-choices.h"
#include "ui/widgets/query.h"

#include <glib/gi18n.h>

#define TM_TYPE_METHODS_PAGE (tm_methods_page_get_type())
G_DECLARE_FINAL_TYPE(TmMethodsPage, tm_methods_page, TM, METHODS_PAGE, GtkWidget)

struct _TmMethodsPage {
  GtkWidget parent_instance;
  GtkWidget *toolbar, *switcher, *choices, *summary_bar, *retry, *results;
  TmSearchBar *search;
  TmShapeBar *shape;
  TmTimeChoices *time;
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
  guint64 selected;     /* a tm_method_key(); 0 until the user chooses */
  gboolean is_reshaped; /* since the profile on show */
};

G_DEFINE_FINAL_TYPE(TmMethodsPage, tm_methods_page, GTK_TYPE_WIDGET)

static TmStackShape get_shape(TmMethodsPage *self)
{
  TmStackShape shape = *tm_shape_bar_get_shape(self->shape);
  shape.state = tm_time_choices_get_state(self->time);
  return shape;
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
  g_autofree char *search = tm_search_bar_get_search(self->search);
  show_in_view(gtk_stack_get_visible_child(self->views), self->profile, search);
}

/* Like publish(), this is also signalled while the views are built and destroyed. */
static void count_matches(TmMethodsPage *self)
{
  if (!self->workspace)
    return;
  GtkWidget *view = gtk_stack_get_visible_child(self->views);
  tm_search_bar_show_matches(
      self->search, TM_IS_FLAME_VIEW(view) ? tm_flame_view_get_matches(self->flame)
                                           : tm_method_table_get_matches(TM_METHOD_TABLE(view)));
}

static void step(TmMethodsPage *self, int direction)
{
  GtkWidget *view = gtk_stack_get_visible_child(self->views);
  fill_view(self); /* the entry tells of typing only after a pause */
  if (TM_IS_FLAME_VIEW(view))
    tm_flame_view_step(self->flame, direction);
  else
    tm_method_table_step(TM_METHOD_TABLE(view), direction);
}

/* Tells the workspace what is on show, for an export. */
static void publish(TmMethodsPage *self)
{
  if (!self->workspace)
    return;
  GtkWidget *view = gtk_stack_get_visible_child(self->views);
  TmMeasure order =
      TM_IS_FLAME_VIEW(view) ? TM_BY_TOTAL : tm_method_table_get_order(TM_METHOD_TABLE(view));
  gboolean is_inverted = view == GTK_WIDGET(self->inverted);
  TmMethodView shown = {
      .kind = TM_IS_FLAME_VIEW(view)           ? TM_VIEW_FLAME
              : is_inverted                    ? TM_VIEW_INVERTED
              : view == GTK_WIDGET(self->flat) ? TM_VIEW_FLAT
                                               : TM_VIEW_CALL_TREE,
      .order = order == TM_BY_SELF || is_inverted ? TM_REPORT_BY_SELF : TM_REPORT_BY_TOTAL,
      .shape = get_shape(self),
  };
  if (order == TM_BY_ALLOCATIONS && self->profile && self->profile->view->has_allocations)
    shown.order = TM_REPORT_BY_ALLOCATIONS;
  tm_workspace_set_method_view(self->workspace, &shown);
}

static void switch_view(TmMethodsPage *self)
{
  fill_view(self);
  count_matches(self);
  publish(self);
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
  guint32 first = profile->tree ? profile->tree->first_depth : 0, busiest = first;
  for (guint32 row = first; row < profile->rows->len; row++) {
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
  if (self->is_reshaped) {
    tm_flame_view_reset(self->flame);
    tm_method_table_scroll_to_top(self->flat);
    tm_method_table_scroll_to_top(self->top_down);
    tm_method_table_scroll_to_top(self->inverted);
  }
  self->is_reshaped = FALSE;
  g_clear_pointer(&self->profile, tm_profile_unref);
  gtk_widget_set_visible(self->switcher, profile->tree != NULL);
  if (!profile->tree)
    gtk_stack_set_visible_child(self->views, GTK_WIDGET(self->flat));
  self->profile = tm_profile_ref(profile);
  gtk_widget_set_visible(GTK_WIDGET(self->status), FALSE);
  gtk_widget_set_visible(self->results, TRUE);
  fill_view(self);
  show_method(self, choose_row(self));
  publish(self);
}

static void on_profile_made(gpointer page, gpointer result, const GError *error)
{
  TmMethodsPage *self = page;
  g_autoptr(TmMethodsAnswer) answer = result;
  TmProfile *profile = answer ? answer->profile : NULL;
  if (profile && tm_time_choices_widen(self->time, profile->view)) {
    tm_query_refresh(self->query, TM_REFRESH_AT_ONCE);
    return;
  }
  tm_time_choices_show(self->time, profile ? profile->view : NULL, answer ? answer->holders : NULL);
  tm_shape_bar_show_shares(self->shape, profile ? profile->view : NULL);
  if (!profile) {
    forget_profile(self);
    if (g_error_matches(error, TM_ERROR, TM_ERROR_UNAVAILABLE))
      show_status(self, _("No Method Data"), error->message, FALSE);
    else if (error)
      show_status(self, _("Cancelled"), _("The methods were not added up."), TRUE);
    return;
  }
  if (profile->view->threads->len > 0)
    show_profile(self, profile);
  else
    show_status(self, tm_methods_empty_title(profile->view), tm_methods_empty_text(profile->view),
                FALSE);
  show_summary(self, profile);
}

static gboolean check_session(gpointer page, TmQuestion *question)
{
  TmMethodsPage *self = page;
  g_autoptr(GError) error = NULL;
  gboolean usable = tm_session_check_profile(question->session, &error);
  gtk_widget_set_visible(self->toolbar, usable);
  if (!usable) {
    show_status(self, _("No Method Data"), error->message, FALSE);
    return FALSE;
  }
  tm_time_choices_follow(self->time);
  publish(self);
  TmStackShape shape = get_shape(self);
  question->details = g_memdup2(&shape, sizeof shape);
  return TRUE;
}

static const TmQuerySteps PROFILE = {
    .watched = TM_WATCH_SESSION | TM_WATCH_SCOPE | TM_WATCH_FILTERS,
    .on_change = TM_REFRESH_AT_ONCE,
    .title = N_("Adding up methods…"),
    .prepare = check_session,
    .work = tm_methods_answer_new,
    .show = on_profile_made,
    .free_details = g_free,
    .free_result = (GDestroyNotify)tm_methods_answer_free,
};

static void refresh(TmMethodsPage *self)
{
  tm_query_refresh(self->query, TM_REFRESH_AT_ONCE);
}

static void reshape(TmMethodsPage *self)
{
  self->is_reshaped = TRUE;
  publish(self);
  refresh(self);
}

static void on_session_changed(TmMethodsPage *self, gboolean reloaded)
{
  if (reloaded)
    return;
  tm_shape_bar_reset(self->shape, tm_workspace_get_session(self->workspace));
  publish(self);
  self->selected = 0;
  tm_method_table_reset(self->flat);
  tm_method_table_reset(self->top_down);
  tm_method_table_reset(self->inverted);
  tm_flame_view_reset(self->flame);
}

static void view_source(TmMethodsPage *self, guint method)
{
  select_method(self, method);
  tm_method_details_view_source(self->details);
}

static void on_search(GtkWidget *page, const char *action, GVariant *parameter)
{
  gtk_widget_grab_focus(GTK_WIDGET(TM_METHODS_PAGE(page)->search));
}

static void on_step(GtkWidget *page, const char *action, GVariant *direction)
{
  step(TM_METHODS_PAGE(page), g_variant_get_int32(direction));
}

static void on_focus(GtkWidget *page, const char *action, GVariant *method)
{
  TmMethodsPage *self = TM_METHODS_PAGE(page);
  const char *name = NULL;
  g_variant_get(method, "(t&s)", &self->selected, &name);
  /* The search has done its job, and would hide what the method calls. */
  if (tm_shape_bar_focus(self->shape, self->selected, name))
    tm_search_bar_clear(self->search);
  else
    tm_workspace_toast(self->workspace, "%s", _("The focus cannot go deeper. Undo one first."));
}

static void on_focus_selected(GtkWidget *page, const char *action, GVariant *parameter)
{
  tm_method_details_focus(TM_METHODS_PAGE(page)->details);
}

static void on_undo_focus(GtkWidget *page, const char *action, GVariant *parameter)
{
  tm_shape_bar_undo_focus(TM_METHODS_PAGE(page)->shape);
}

static void on_fold(GtkWidget *page, const char *action, GVariant *parameter)
{
  tm_shape_bar_toggle_folding(TM_METHODS_PAGE(page)->shape);
}

static void on_resize_details(GtkWidget *page, const char *action, GVariant *direction)
{
  tm_divider_step(GTK_PANED(TM_METHODS_PAGE(page)->results), g_variant_get_int32(direction));
}

GtkWidget *tm_methods_page_new(TmWorkspace *workspace)
{
  TmMethodsPage *self = g_object_new(TM_TYPE_METHODS_PAGE, NULL);
  self->workspace = g_object_ref(workspace);
  tm_method_table_set_up(self->flat, workspace, TM_LIST_FLAT, _("Flat table"));
  tm_method_table_set_up(self->top_down, workspace, TM_LIST_TOP_DOWN, _("Top-down call tree"));
  tm_method_table_set_up(self->inverted, workspace, TM_LIST_INVERTED, _("Inverted call tree"));
  tm_flame_menu_attach(self->flame, workspace);
  tm_method_details_set_up(self->details, workspace);
  tm_time_choices_set_up(self->time, workspace);
  gtk_box_append(GTK_BOX(self->choices), tm_thread_chooser_new(workspace));
  forget_profile(self);
  on_session_changed(self, FALSE);

  g_signal_connect_object(workspace, "session-changed", G_CALLBACK(on_session_changed), self,
                          G_CONNECT_SWAPPED);
  self->query = tm_query_attach(GTK_WIDGET(self), workspace, self->job, &PROFILE);
  return GTK_WIDGET(self);
}

static void tm_methods_page_dispose(GObject *object)
{
  TmMethodsPage *self = TM_METHODS_PAGE(object);
  g_clear_pointer(&self->profile, tm_profile_unref);
  g_clear_object(&self->workspace);
  tm_unparent_children(GTK_WIDGET(self));
  G_OBJECT_CLASS(tm_methods_page_parent_class)->dispose(object);
}

static void tm_methods_page_class_init(TmMethodsPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tm_methods_page_dispose;
  g_type_ensure(TM_TYPE_FLAME_VIEW);
  g_type_ensure(TM_TYPE_SHAPE_BAR);
  g_type_ensure(TM_TYPE_SEARCH_BAR);
  g_type_ensure(TM_TYPE_TIME_CHOICES);
  g_type_ensure(TM_TYPE_JOB);
  g_type_ensure(TM_TYPE_METHOD_DETAILS);
  g_type_ensure(TM_TYPE_METHOD_TABLE);
  gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/methods-page.ui");
  gtk_widget_class_bind_template_child(widget_class, TmMethodsPage, toolbar);
  gtk_widget_class_bind_template_child(widget_class, TmMethodsPage, switcher);
  gtk_widget_class_bind_template_child(widget_class, TmMethodsPage, search);
  gtk_widget_class_bind_template_child(widget_class, TmMethodsPage, choices);
  gtk_widget_class_bind_template_child(widget_class, TmMethodsPage, shape);
  gtk_widget_class_bind_template_child(widget_class, TmMethodsPage, time);
  gtk_widget_class_bind_template_child(widget_class, TmMethodsPage, summary_bar);
  gtk_widget_class_bind_template_child(widget_class, TmMethodsPage, summary);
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
  gtk_widget_class_bind_template_callback(widget_class, switch_view);
  gtk_widget_class_bind_template_callback(widget_class, count_matches);
  gtk_widget_class_bind_template_callback(widget_class, step);
  gtk_widget_class_bind_template_callback(widget_class, publish);
  gtk_widget_class_bind_template_callback(widget_class, reshape);
  gtk_widget_class_install_action(widget_class, "methods.search", NULL, on_search);
  gtk_widget_class_install_action(widget_class, "methods.step", "i", on_step);
  gtk_widget_class_install_action(widget_class, "methods.focus", "(ts)", on_focus);
  gtk_widget_class_install_action(widget_class, "methods.focus-selected", NULL, on_focus_selected);
  gtk_widget_class_install_action(widget_class, "methods.undo-focus", NULL, on_undo_focus);
  gtk_widget_class_install_action(widget_class, "methods.fold", NULL, on_fold);
  gtk_widget_class_install_action(widget_class, "methods.resize-details", "i", on_resize_details);
}

static void tm_methods_page_init(TmMethodsPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  tm_divider_keep_placed(GTK_PANED(self->results));
  tm_methods_keys_install(GTK_WIDGET(self));
}
