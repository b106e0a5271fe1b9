#include "ui/pages/filters/filters-page.h"

#include "ui/widgets/rules/rule-table.h"

struct _TmFiltersPage {
  AdwBin parent_instance;
  TmSettingsStore *store; /* outlives every window */
  GtkSwitch *hide_libraries;
  TmRuleTable *table;
};

G_DEFINE_FINAL_TYPE(TmFiltersPage, tm_filters_page, ADW_TYPE_BIN)

static void refresh(TmFiltersPage *self)
{
  gtk_switch_set_active(self->hide_libraries, tm_settings_store_get(self->store)->hide_libraries);
}

static void on_switched(TmFiltersPage *self)
{
  g_autoptr(TmSettings) settings = tm_settings_copy(tm_settings_store_get(self->store));
  settings->hide_libraries = gtk_switch_get_active(self->hide_libraries);
  tm_settings_store_set(self->store, settings);
}

GtkWidget *tm_filters_page_new(TmWorkspace *workspace)
{
  TmFiltersPage *self = g_object_new(TM_TYPE_FILTERS_PAGE, NULL);
  self->store = tm_workspace_get_store(workspace);
  tm_rule_table_bind(self->table, workspace, TM_SETUP_FILTERS);
  g_signal_connect_object(self->store, "changed", G_CALLBACK(refresh), self, G_CONNECT_SWAPPED);
  refresh(self);
  return GTK_WIDGET(self);
}

static void tm_filters_page_class_init(TmFiltersPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  g_type_ensure(TM_TYPE_RULE_TABLE);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/filters-page.ui");
  gtk_widget_class_bind_template_child(widget_class, TmFiltersPage, hide_libraries);
  gtk_widget_class_bind_template_child(widget_class, TmFiltersPage, table);
  gtk_widget_class_bind_template_callback(widget_class, on_switched);
}

static void tm_filters_page_init(TmFiltersPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
