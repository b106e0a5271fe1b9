#include "ui/pages/memory/objects-view.h"

#include "analysis/memory/report.h"
#include "core/method-name.h"
#include "ui/pages/memory/object-list.h"
#include "ui/pages/memory/pane.h"
#include "ui/pages/memory/view-source.h"
#include "ui/widgets/choice-list.h"
#include "ui/widgets/flame/flame-view.h"
#include "ui/widgets/gc/tool-bar.h"
#include "ui/widgets/popup-menu.h"
#include "ui/widgets/source-window.h"

#include <glib/gi18n.h>

typedef struct {
  TmObjectMeasure measure;
  TmObjectGrouping grouping;
  gboolean as_flame, folds;
} Wish;

typedef struct {
  TmObjectTable *table;
  TmProfile *profile; /* only for a flame graph */
} Answer;

struct _TmObjectsView {
  GtkBox parent_instance;
  GtkWidget *tools;
  GtkBox *measure_box;
  GtkToggleButton *measures[TM_N_OBJECT_MEASURES];
  AdwBin *grouping_place;
  GtkDropDown *groupings;
  GtkEditable *search;
  GtkMenuButton *sort;
  GtkToggleButton *fold;
  TmPane *pane;
  TmObjectList *list;
  TmFlameView *flame;
  GMenuModel *flame_menu;
  GtkLabel *caption;

  TmWorkspace *workspace;
  TmQuery *query;
  Wish wish;
  Answer *answer;
  guint32 frame; /* the method that is selected in the flame graph, or TM_NONE */
};

G_DEFINE_FINAL_TYPE(TmObjectsView, tm_objects_view, GTK_TYPE_BOX)

static void free_answer(Answer *answer)
{
  g_clear_pointer(&answer->table, tm_object_table_free);
  g_clear_pointer(&answer->profile, tm_profile_unref);
  g_free(answer);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Answer, free_answer)

static gboolean make_wish(gpointer view, TmQuestion *question)
{
  const TmObjectsView *self = view;
  question->details = g_memdup2(&self->wish, sizeof self->wish);
  if (self->answer && question->session->growing) /* the bar would cover rows at each refresh */
    question->title = NULL;
  return TRUE;
}

static gpointer work(const TmQuestion *question, TmProgress *progress, GError **error)
{
  const Wish *wish = question->details;
  g_autoptr(Answer) answer = g_new0(Answer, 1);
  TmScope scope = tm_memory_scope_for(question->session, &question->scope, wish->measure);
  answer->table = tm_object_table_new(question->session, &scope, wish->grouping, wish->measure,
                                      progress, error);
  if (!answer->table || !wish->as_flame)
    return answer->table ? g_steal_pointer(&answer) : NULL;
  g_autoptr(TmSession) stacks =
      tm_object_stacks_new(question->session, &scope, wish->measure, progress, error);
  g_autoptr(TmStackView) view =
      stacks ? tm_stack_view_new_shaped(
                   stacks, &TM_SCOPE_WHOLE, question->filters,
                   &(TmStackShape){.fold_libraries = wish->folds, .keeps_leaves = TRUE}, progress,
                   error)
             : NULL;
  if (view)
    answer->profile = tm_profile_new_from_view(view, NULL, progress, error);
  return answer->profile ? g_steal_pointer(&answer) : NULL;
}

static void offer_source(TmObjectsView *self)
{
  const TmObjectRow *row = tm_object_list_get_selected(self->list);
  const TmProfile *profile = self->answer ? self->answer->profile : NULL;
  gboolean has_frame = profile && self->frame != TM_NONE &&
                       tm_session_method(profile->view->session, self->frame)->file;
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "objects.source",
                                has_frame || (row && row->location != TM_NONE));
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "objects.own-source",
                                row && row->own_line != TM_NONE);
}

static void fill(TmObjectsView *self)
{
  const char *typed = gtk_editable_get_text(self->search);
  g_autofree char *search = tm_search_prepare(typed);
  const Answer *answer = self->answer;
  TmProfile *profile = answer ? answer->profile : NULL;
  guint n_rows = tm_object_list_show(self->list, answer && !profile ? answer->table : NULL, typed);
  tm_flame_view_show(self->flame, profile, search);
  if (!answer)
    return;
  if (profile ? profile->total > 0 : n_rows > 0)
    tm_pane_say(self->pane, NULL);
  else
    tm_pane_say(self->pane, search && !profile ? _("No row matches.")
                                               : _("No sampled object counts here. Try another "
                                                   "measure, range or process."));
}

static void show_answer(gpointer view, gpointer result, const GError *error)
{
  TmObjectsView *self = view;
  g_autoptr(Answer) old = self->answer;
  self->answer = result;
  self->frame = TM_NONE;
  fill(self);
  if (!result)
    tm_pane_show_error(self->pane, error);
  tm_set_caption(self->caption, result ? self->answer->table->caption : "");
  gtk_widget_set_visible(GTK_WIDGET(self->caption), result != NULL);
}

static const TmQuerySteps OBJECTS = {
    .watched = TM_WATCH_SESSION | TM_WATCH_SCOPE | TM_WATCH_FILTERS,
    .on_change = TM_REFRESH_AFTERWARDS,
    .title = N_("Analysing…"),
    .prepare = make_wish,
    .work = work,
    .show = show_answer,
    .free_details = g_free,
    .free_result = (GDestroyNotify)free_answer,
};

static void on_choice_made(TmObjectsView *self)
{
  Wish before = self->wish;
  for (TmObjectMeasure measure = 0; measure < TM_N_OBJECT_MEASURES; measure++)
    if (gtk_toggle_button_get_active(self->measures[measure]))
      self->wish.measure = measure;
  self->wish.grouping = gtk_drop_down_get_selected(self->groupings);
  self->wish.folds = gtk_toggle_button_get_active(self->fold);
  if (self->query && memcmp(&before, &self->wish, sizeof before) != 0)
    tm_query_refresh(self->query, TM_REFRESH_AT_ONCE);
}

void tm_objects_view_set_flame(TmObjectsView *self, gboolean as_flame)
{
  if (self->wish.as_flame == as_flame)
    return;
  self->wish.as_flame = as_flame;
  gtk_widget_set_visible(GTK_WIDGET(self->list), !as_flame);
  gtk_widget_set_visible(GTK_WIDGET(self->grouping_place), !as_flame);
  gtk_widget_set_visible(GTK_WIDGET(self->sort), !as_flame);
  gtk_widget_set_visible(GTK_WIDGET(self->fold), as_flame);
  gtk_widget_set_visible(GTK_WIDGET(self->flame), as_flame);
  tm_query_refresh(self->query, TM_REFRESH_FROM_EMPTY);
}

static void view_source(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TmObjectsView *self = TM_OBJECTS_VIEW(widget);
  const TmObjectRow *row = tm_object_list_get_selected(self->list);
  if (row)
    tm_view_location(widget, self->workspace, self->answer->table->session,
                     g_str_equal(action, "objects.source") ? row->location : row->own_line);
  else
    tm_source_window_present(
        widget, self->workspace,
        &(TmSourceTarget){self->answer->profile->view->session, self->frame, 0, &TM_SCOPE_WHOLE});
}

static void on_line_activated(TmObjectsView *self)
{
  gtk_widget_activate_action(GTK_WIDGET(self), "objects.source", NULL);
}

static void on_frame_selected(TmObjectsView *self, guint method)
{
  self->frame = method;
  offer_source(self);
}

static void on_menu_wanted(TmObjectsView *self, TmSession *session, guint method, double x,
                           double y)
{
  on_frame_selected(self, method);
  tm_popup_menu(GTK_WIDGET(self->flame), self->flame_menu, x, y);
}

static void start_search(GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_widget_grab_focus(GTK_WIDGET(TM_OBJECTS_VIEW(widget)->search));
}

static void end_search(TmObjectsView *self)
{
  gtk_editable_set_text(self->search, "");
}

static void go_to_match(TmObjectsView *self)
{
  if (self->wish.as_flame)
    tm_flame_view_step(self->flame, 1);
  else
    gtk_widget_child_focus(GTK_WIDGET(self->list), GTK_DIR_TAB_FORWARD);
}

/* A recording tells at its start whether it follows objects. */
static void on_session_changed(TmObjectsView *self, gboolean reloaded)
{
  const TmSession *session = tm_workspace_get_session(self->workspace);
  gtk_widget_set_visible(self->tools, session && session->has_objects);
  if (reloaded || !session)
    return;
  end_search(self);
  tm_flame_view_reset(self->flame);
  gtk_toggle_button_set_active(
      self->measures[session->has_objects && !session->follows_objects ? TM_OBJECTS_ALLOCATED
                                                                       : TM_OBJECTS_GROWING],
      TRUE);
}

void tm_objects_view_follow(TmObjectsView *self, TmWorkspace *workspace)
{
  self->workspace = workspace;
  g_signal_connect_object(workspace, "session-changed", G_CALLBACK(on_session_changed), self,
                          G_CONNECT_SWAPPED);
  self->query = tm_pane_attach_query(self->pane, GTK_WIDGET(self), workspace, &OBJECTS);
}

static void tm_objects_view_finalize(GObject *object)
{
  g_clear_pointer(&TM_OBJECTS_VIEW(object)->answer, free_answer);
  G_OBJECT_CLASS(tm_objects_view_parent_class)->finalize(object);
}

static void tm_objects_view_class_init(TmObjectsViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tm_objects_view_finalize;
  g_type_ensure(TM_TYPE_FLAME_VIEW);
  g_type_ensure(TM_TYPE_OBJECT_LIST);
  g_type_ensure(TM_TYPE_PANE);
  g_type_ensure(TM_TYPE_TOOL_BAR);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/objects-view.ui");
  gtk_widget_class_bind_template_child(widget_class, TmObjectsView, tools);
  gtk_widget_class_bind_template_child(widget_class, TmObjectsView, measure_box);
  gtk_widget_class_bind_template_child(widget_class, TmObjectsView, grouping_place);
  gtk_widget_class_bind_template_child(widget_class, TmObjectsView, search);
  gtk_widget_class_bind_template_child(widget_class, TmObjectsView, sort);
  gtk_widget_class_bind_template_child(widget_class, TmObjectsView, fold);
  gtk_widget_class_bind_template_child(widget_class, TmObjectsView, pane);
  gtk_widget_class_bind_template_child(widget_class, TmObjectsView, list);
  gtk_widget_class_bind_template_child(widget_class, TmObjectsView, flame);
  gtk_widget_class_bind_template_child(widget_class, TmObjectsView, flame_menu);
  gtk_widget_class_bind_template_child(widget_class, TmObjectsView, caption);
  gtk_widget_class_bind_template_callback(widget_class, fill);
  gtk_widget_class_bind_template_callback(widget_class, end_search);
  gtk_widget_class_bind_template_callback(widget_class, go_to_match);
  gtk_widget_class_bind_template_callback(widget_class, offer_source);
  gtk_widget_class_bind_template_callback(widget_class, on_line_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_frame_selected);
  gtk_widget_class_bind_template_callback(widget_class, on_menu_wanted);
  gtk_widget_class_install_action(widget_class, "objects.source", NULL, view_source);
  gtk_widget_class_install_action(widget_class, "objects.own-source", NULL, view_source);
  gtk_widget_class_install_action(widget_class, "objects.search", NULL, start_search);
}

static void add_choices(TmObjectsView *self)
{
  static const char *const meanings[] = {N_("Objects Made in the Range"),
                                         N_("Objects Alive at the End of the Range"),
                                         N_("Objects Alive at Its End, Less Those at Its Start")};
  self->groupings = tm_choice_list_new(_("Group By"));
  g_autoptr(GPtrArray) titles = g_ptr_array_new();
  for (TmObjectGrouping grouping = 0; grouping < TM_N_OBJECT_GROUPINGS; grouping++)
    g_ptr_array_add(titles, (gpointer)tm_object_grouping_title(grouping));
  tm_choice_list_fill(self->groupings, titles, TM_OBJECTS_BY_SITE, 0);
  g_signal_connect_swapped(self->groupings, "notify::selected", G_CALLBACK(on_choice_made), self);
  adw_bin_set_child(self->grouping_place, GTK_WIDGET(self->groupings));

  for (TmObjectMeasure measure = 0; measure < TM_N_OBJECT_MEASURES; measure++) {
    self->measures[measure] =
        g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", tm_object_measure_title(measure),
                     "tooltip-text", _(meanings[measure]), "group", self->measures[0], NULL);
    g_signal_connect_swapped(self->measures[measure], "toggled", G_CALLBACK(on_choice_made), self);
    gtk_box_append(self->measure_box, GTK_WIDGET(self->measures[measure]));
  }
}

static void tm_objects_view_init(TmObjectsView *self)
{
  self->frame = TM_NONE;
  gtk_widget_init_template(GTK_WIDGET(self));
  add_choices(self);
  g_signal_connect_swapped(self->fold, "toggled", G_CALLBACK(on_choice_made), self);
  tm_object_list_offer_order(self->list, self->sort);
  offer_source(self);
}
