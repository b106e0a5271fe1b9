#include "ui/pages/collectors/collectors-page.h"

#include "settings/collect-only.h"
#include "ui/pages/collectors/label-menu.h"
#include "ui/pages/collectors/set-menu.h"
#include "ui/widgets/rules/rule-table.h"

struct _TmCollectorsPage {
  AdwBin parent_instance;
  TmSettingsStore *store; /* outlives every window */
  GtkCheckButton *normally_on, *normally_off;
  TmSetMenu *sets;
  TmLabelMenu *labels;
  TmRuleTable *table;
  GtkWidget *hint;
};

G_DEFINE_FINAL_TYPE(TmCollectorsPage, tm_collectors_page, ADW_TYPE_BIN)

static void refresh(TmCollectorsPage *self)
{
  gboolean on = tm_settings_store_get(self->store)->initially_on;
  gtk_check_button_set_active(on ? self->normally_on : self->normally_off, TRUE);
  gtk_widget_set_visible(self->hint,
                         tm_collects_narrow_nothing(tm_settings_store_get(self->store)));
}

/* The button that loses its mark is told before the other has gained it, so only a gain counts. */
static void on_initial_state_chosen(TmCollectorsPage *self, GtkCheckButton *button)
{
  if (!gtk_check_button_get_active(button))
    return;
  g_autoptr(TmSettings) settings = tm_settings_copy(tm_settings_store_get(self->store));
  settings->initially_on = button == self->normally_on;
  tm_settings_store_set(self->store, settings);
}

/* GTK's radio buttons are chosen by the arrow keys, which here lead to and from the table. */
static gboolean on_initial_state_key(TmCollectorsPage *self, guint key)
{
  switch (key) {
  case GDK_KEY_Up:
  case GDK_KEY_KP_Up:
  case GDK_KEY_Left:
  case GDK_KEY_KP_Left:
    gtk_widget_grab_focus(GTK_WIDGET(self->normally_on));
    return TRUE;
  case GDK_KEY_Down:
  case GDK_KEY_KP_Down:
  case GDK_KEY_Right:
  case GDK_KEY_KP_Right:
    if (gtk_widget_is_focus(GTK_WIDGET(self->normally_on)))
      gtk_widget_grab_focus(GTK_WIDGET(self->normally_off));
    else
      gtk_widget_child_focus(GTK_WIDGET(self->table), GTK_DIR_TAB_FORWARD);
    return TRUE;
  default:
    return FALSE;
  }
}

GtkWidget *tm_collectors_page_new(TmWorkspace *workspace)
{
  TmCollectorsPage *self = g_object_new(TM_TYPE_COLLECTORS_PAGE, NULL);
  self->store = tm_workspace_get_store(workspace);
  tm_set_menu_bind(self->sets, workspace);
  tm_rule_table_bind(self->table, workspace, TM_SETUP_COLLECTORS);
  tm_label_menu_bind(self->labels, workspace, self->table);
  refresh(self);
  g_signal_connect_object(self->store, "changed", G_CALLBACK(refresh), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET(self);
}

static void tm_collectors_page_class_init(TmCollectorsPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  g_type_ensure(TM_TYPE_LABEL_MENU);
  g_type_ensure(TM_TYPE_RULE_TABLE);
  g_type_ensure(TM_TYPE_SET_MENU);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/collectors-page.ui");
  gtk_widget_class_bind_template_child(widget_class, TmCollectorsPage, normally_on);
  gtk_widget_class_bind_template_child(widget_class, TmCollectorsPage, normally_off);
  gtk_widget_class_bind_template_child(widget_class, TmCollectorsPage, sets);
  gtk_widget_class_bind_template_child(widget_class, TmCollectorsPage, table);
  gtk_widget_class_bind_template_child(widget_class, TmCollectorsPage, labels);
  gtk_widget_class_bind_template_child(widget_class, TmCollectorsPage, hint);
  gtk_widget_class_bind_template_callback(widget_class, on_initial_state_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_initial_state_key);
}

static void tm_collectors_page_init(TmCollectorsPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
