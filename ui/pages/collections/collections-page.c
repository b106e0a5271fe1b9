#include "ui/pages/collections/collections-page.h"

#include "chart/timeline/timeline.h"
#include "ui/pages/collections/collection-table.h"
#include "ui/widgets/gc/collection-details.h"
#include "ui/widgets/gc/range-figures.h"
#include "ui/widgets/gc/scope-controls.h"
#include "ui/widgets/gc/tool-bar.h"

#define TM_TYPE_COLLECTIONS_PAGE (tm_collections_page_get_type())
G_DECLARE_FINAL_TYPE(TmCollectionsPage, tm_collections_page, TM, COLLECTIONS_PAGE, AdwBin)

struct _TmCollectionsPage {
  AdwBin parent_instance;
  GtkStack *states;
  GtkMenuButton *sort_button;
  GtkWidget *details_slot;
  TmScopeControls *scope_controls;
  TmCollectionTable *table;
  TmRangeFigures *figures;
  TmCollectionDetails *details;
  TmWorkspace *workspace; /* kept alive by the children */
};

G_DEFINE_FINAL_TYPE(TmCollectionsPage, tm_collections_page, ADW_TYPE_BIN)

static void on_session_changed(TmCollectionsPage *self)
{
  const TmSession *session = tm_workspace_get_session(self->workspace);
  gtk_stack_set_visible_child_name(self->states,
                                   session && !session->has_gc_data ? "no-data" : "table");
}

static void show_on_timeline(TmCollectionsPage *self)
{
  guint32 row = tm_focus_id(tm_workspace_get_focus(self->workspace), TM_FOCUS_GC);
  if (row == TM_NONE)
    return;
  TmInterval times = tm_times_around(tm_workspace_get_session(self->workspace), row);
  tm_workspace_set_visible(self->workspace, times.start, times.end);
  tm_workspace_show_page(self->workspace, "timeline");
}

static void on_copy(TmCollectionsPage *self)
{
  tm_collection_table_copy(self->table);
}

static void on_details_toggled(TmCollectionsPage *self, GtkToggleButton *button)
{
  gtk_widget_set_visible(self->details_slot, gtk_toggle_button_get_active(button));
}

static void on_details_closed(TmCollectionsPage *self)
{
  gtk_widget_child_focus(GTK_WIDGET(self->table), GTK_DIR_TAB_FORWARD);
}

GtkWidget *tm_collections_page_new(TmWorkspace *workspace)
{
  TmCollectionsPage *self = g_object_new(TM_TYPE_COLLECTIONS_PAGE, NULL);
  self->workspace = workspace;
  tm_collection_table_set_workspace(self->table, workspace);
  tm_scope_controls_set_workspace(self->scope_controls, workspace);
  tm_range_figures_set_workspace(self->figures, workspace, TRUE);
  tm_collection_details_set_workspace(self->details, workspace);
  g_signal_connect_object(workspace, "session-changed", G_CALLBACK(on_session_changed), self,
                          G_CONNECT_SWAPPED);
  return GTK_WIDGET(self);
}

static void tm_collections_page_class_init(TmCollectionsPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  g_type_ensure(TM_TYPE_COLLECTION_TABLE);
  g_type_ensure(TM_TYPE_TOOL_BAR);
  g_type_ensure(TM_TYPE_SCOPE_CONTROLS);
  g_type_ensure(TM_TYPE_RANGE_FIGURES);
  g_type_ensure(TM_TYPE_COLLECTION_DETAILS);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/collections-page.ui");
  gtk_widget_class_bind_template_child(widget_class, TmCollectionsPage, states);
  gtk_widget_class_bind_template_child(widget_class, TmCollectionsPage, sort_button);
  gtk_widget_class_bind_template_child(widget_class, TmCollectionsPage, details_slot);
  gtk_widget_class_bind_template_child(widget_class, TmCollectionsPage, scope_controls);
  gtk_widget_class_bind_template_child(widget_class, TmCollectionsPage, table);
  gtk_widget_class_bind_template_child(widget_class, TmCollectionsPage, figures);
  gtk_widget_class_bind_template_child(widget_class, TmCollectionsPage, details);
  gtk_widget_class_bind_template_callback(widget_class, show_on_timeline);
  gtk_widget_class_bind_template_callback(widget_class, on_copy);
  gtk_widget_class_bind_template_callback(widget_class, on_details_toggled);
  gtk_widget_class_bind_template_callback(widget_class, on_details_closed);
}

static void tm_collections_page_init(TmCollectionsPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_menu_button_set_menu_model(self->sort_button,
                                 tm_collection_table_add_sort_menu(self->table, GTK_WIDGET(self)));
}
