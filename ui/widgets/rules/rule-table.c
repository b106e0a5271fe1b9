#include "ui/widgets/rules/rule-table.h"

#include "ui/widgets/copy-rows.h"
#include "ui/widgets/rules/rule-row.h"

#include <glib/gi18n.h>

struct _TmRuleTable {
  GtkBox parent_instance;
  TmWorkspace *workspace;
  TmSetupPages page;

  GtkListBox *list;
  GtkViewport *viewport;
  GtkWidget *add_button;
  GtkLabel *name_title, *choice_title, *result_title, *placeholder;
  GtkSizeGroup *enabled_column, *choice_column, *result_column;
  gboolean shows_last_row; /* once it has been laid out */
};

G_DEFINE_FINAL_TYPE(TmRuleTable, tm_rule_table, GTK_TYPE_BOX)

static TmSettingsStore *get_store(TmRuleTable *self)
{
  return tm_workspace_get_store(self->workspace);
}

static TmSettings *copy_settings(TmRuleTable *self)
{
  return tm_settings_copy(tm_settings_store_get(get_store(self)));
}

static guint count_rules(TmRuleTable *self)
{
  return tm_rule_count(tm_settings_store_get(get_store(self)), self->page);
}

static gpointer row_at(TmRuleTable *self, guint index)
{
  return gtk_list_box_get_row_at_index(self->list, index);
}

static void update_actions(TmRuleTable *self)
{
  GtkWidget *widget = GTK_WIDGET(self);
  g_autoptr(GList) selected = gtk_list_box_get_selected_rows(self->list);
  gboolean any = count_rules(self) > 0;
  GtkRoot *root = gtk_widget_get_root(widget);
  GtkWidget *focus = root ? gtk_root_get_focus(root) : NULL;
  gtk_widget_action_set_enabled(widget, "rules.remove", selected != NULL);
  gtk_widget_action_set_enabled(widget, "rules.remove-all", any);
  gtk_widget_action_set_enabled(widget, "rules.enable-all", any);
  gtk_widget_action_set_enabled(widget, "rules.disable-all", any);
  if (focus && !gtk_widget_is_sensitive(focus))
    gtk_widget_grab_focus(self->add_button);
}

static guint id_at(TmRuleTable *self, guint index)
{
  return tm_rule_get(tm_settings_store_get(get_store(self)), self->page, index).id;
}

/* The row that is at `index`, or else the last one; or Add, which can do no harm. */
static GtkWidget *nearest_to(TmRuleTable *self, guint index)
{
  guint count = count_rules(self);
  return count > 0 ? row_at(self, MIN(index, count - 1)) : self->add_button;
}

/* A row stays with its rule, and so do the selection and an edit under way. Returns where the row
 * with the focus was, if it has gone, or -1. */
static int remove_stale_rows(TmRuleTable *self)
{
  g_autoptr(GHashTable) ids = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < count_rules(self); i++)
    g_hash_table_add(ids, GUINT_TO_POINTER(id_at(self, i)));
  int lost_focus = -1;
  GtkWidget *row;
  for (guint i = 0; (row = row_at(self, i));) {
    if (g_hash_table_contains(ids, GUINT_TO_POINTER(tm_rule_row_get_id(TM_RULE_ROW(row))))) {
      i++;
      continue;
    }
    GtkWidget *focus = gtk_root_get_focus(gtk_widget_get_root(row));
    if (focus == row || (focus && gtk_widget_is_ancestor(focus, row))) {
      gtk_widget_grab_focus(self->add_button); /* or GTK would choose a place, a frame later */
      lost_focus = i;
    }
    gtk_list_box_remove(self->list, row);
  }
  return lost_focus;
}

static void refresh(TmRuleTable *self)
{
  TmRuleColumns columns = {self->enabled_column, self->choice_column, self->result_column};
  int lost_focus = remove_stale_rows(self);
  for (guint i = 0; i < count_rules(self); i++) {
    guint id = id_at(self, i);
    if (!row_at(self, i) || tm_rule_row_get_id(row_at(self, i)) != id)
      gtk_list_box_insert(self->list, tm_rule_row_new(self->workspace, self->page, id, &columns),
                          i);
    tm_rule_row_refresh(row_at(self, i));
  }
  if (lost_focus >= 0)
    gtk_widget_grab_focus(nearest_to(self, lost_focus));
  TmSession *session = tm_workspace_get_session(self->workspace);
  gtk_widget_set_visible(GTK_WIDGET(self->result_title),
                         self->page == TM_SETUP_COLLECTORS && session && session->recorded);
  update_actions(self);
}

static void on_height_changed(TmRuleTable *self, GtkAdjustment *adjustment)
{
  if (self->shows_last_row)
    gtk_adjustment_set_value(adjustment, gtk_adjustment_get_upper(adjustment));
  self->shows_last_row = FALSE;
}

static void add(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TmRuleTable *self = TM_RULE_TABLE(widget);
  g_autoptr(TmSettings) settings = copy_settings(self);
  guint index = tm_rule_ensure_blank(settings, self->page);
  guint id = tm_rule_get(settings, self->page, index).id;
  self->shows_last_row = index == count_rules(self);
  tm_settings_store_set(get_store(self), settings);
  for (guint i = 0; i < count_rules(self); i++) /* saving may have brought in other edits */
    if (id_at(self, i) == id)
      tm_rule_row_start_typing(row_at(self, i));
}

/* `first` is where the first of the removed rows was. */
static void store_removal(TmRuleTable *self, const TmSettings *settings, guint first)
{
  guint count = count_rules(self) - tm_rule_count(settings, self->page);
  g_autofree char *text =
      self->page == TM_SETUP_FILTERS
          ? g_strdup_printf(ngettext("%u filter removed", "%u filters removed", count), count)
          : g_strdup_printf(ngettext("%u collector removed", "%u collectors removed", count),
                            count);
  tm_workspace_change_settings(self->workspace, settings, text);
  GtkWidget *neighbour = nearest_to(self, first);
  gtk_widget_grab_focus(neighbour);
  if (TM_IS_RULE_ROW(neighbour))
    tm_rule_row_select_alone(TM_RULE_ROW(neighbour));
}

static void remove_selected(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TmRuleTable *self = TM_RULE_TABLE(widget);
  g_autoptr(TmSettings) settings = copy_settings(self);
  guint first = 0;
  for (guint i = count_rules(self); i-- > 0;) {
    if (gtk_list_box_row_is_selected(row_at(self, i))) {
      tm_rule_remove(settings, self->page, i);
      first = i;
    }
  }
  store_removal(self, settings, first);
}

static void remove_all(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TmRuleTable *self = TM_RULE_TABLE(widget);
  g_autoptr(TmSettings) settings = copy_settings(self);
  tm_rule_remove_all(settings, self->page);
  store_removal(self, settings, 0);
}

static void enable_all(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TmRuleTable *self = TM_RULE_TABLE(widget);
  gboolean enabled = g_str_equal(action, "rules.enable-all");
  const char *text = enabled ? _("All collectors enabled") : _("All collectors disabled");
  if (self->page == TM_SETUP_FILTERS)
    text = enabled ? _("All filters enabled") : _("All filters disabled");
  g_autoptr(TmSettings) settings = copy_settings(self);
  tm_rule_enable_all(settings, self->page, enabled);
  tm_workspace_change_settings(self->workspace, settings, text);
}

static void copy(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TmRuleTable *self = TM_RULE_TABLE(widget);
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i < count_rules(self); i++) {
    TmRule rule = tm_rule_get(tm_settings_store_get(get_store(self)), self->page, i);
    if (!gtk_list_box_row_is_selected(row_at(self, i)))
      continue;
    g_string_append_printf(text, "%s\t", rule.enabled ? _("Enabled") : _("Disabled"));
    tm_copy_append_cell(text, rule.text);
    g_string_append_printf(text, "\t%s\n", tm_rule_choice_label(self->page, rule.choice));
  }
  if (text->len > 0)
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text->str);
}

void tm_rule_table_bind(TmRuleTable *self, TmWorkspace *workspace, TmSetupPages page)
{
  gboolean filters = page == TM_SETUP_FILTERS;
  self->workspace = g_object_ref(workspace);
  self->page = page;
  gtk_label_set_text(self->name_title, filters ? _("Name or Path") : _("Class::Method"));
  gtk_label_set_text(self->choice_title, filters ? _("Kind") : _("Status"));
  gtk_label_set_text(self->placeholder,
                     filters ? _("No filters. Add one to hide a class, method, file or gem.")
                             : _("No collectors. Add one to name a method, such as Cart#total."));
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->list), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 filters ? _("Filter table") : _("Collector table"), -1);
  g_signal_connect_object(get_store(self), "changed", G_CALLBACK(refresh), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(workspace, "session-changed", G_CALLBACK(refresh), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->list, "selected-rows-changed", G_CALLBACK(update_actions), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->viewport)), "changed",
                          G_CALLBACK(on_height_changed), self, G_CONNECT_SWAPPED);
  refresh(self);
}

static void tm_rule_table_dispose(GObject *object)
{
  TmRuleTable *self = TM_RULE_TABLE(object);
  if (gtk_widget_get_first_child(GTK_WIDGET(self)))
    g_signal_handlers_disconnect_by_data(self->list, self); /* it deselects as it empties */
  G_OBJECT_CLASS(tm_rule_table_parent_class)->dispose(object);
}

static void tm_rule_table_finalize(GObject *object)
{
  g_object_unref(TM_RULE_TABLE(object)->workspace);
  G_OBJECT_CLASS(tm_rule_table_parent_class)->finalize(object);
}

static void tm_rule_table_class_init(TmRuleTableClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tm_rule_table_dispose;
  G_OBJECT_CLASS(class)->finalize = tm_rule_table_finalize;
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tidemark/Tidemark/rule-table.ui");
  gtk_widget_class_bind_template_child(widget_class, TmRuleTable, list);
  gtk_widget_class_bind_template_child(widget_class, TmRuleTable, viewport);
  gtk_widget_class_bind_template_child(widget_class, TmRuleTable, add_button);
  gtk_widget_class_bind_template_child(widget_class, TmRuleTable, name_title);
  gtk_widget_class_bind_template_child(widget_class, TmRuleTable, choice_title);
  gtk_widget_class_bind_template_child(widget_class, TmRuleTable, result_title);
  gtk_widget_class_bind_template_child(widget_class, TmRuleTable, placeholder);
  gtk_widget_class_bind_template_child(widget_class, TmRuleTable, enabled_column);
  gtk_widget_class_bind_template_child(widget_class, TmRuleTable, choice_column);
  gtk_widget_class_bind_template_child(widget_class, TmRuleTable, result_column);
  gtk_widget_class_install_action(widget_class, "rules.add", NULL, add);
  gtk_widget_class_install_action(widget_class, "rules.remove", NULL, remove_selected);
  gtk_widget_class_install_action(widget_class, "rules.remove-all", NULL, remove_all);
  gtk_widget_class_install_action(widget_class, "rules.enable-all", NULL, enable_all);
  gtk_widget_class_install_action(widget_class, "rules.disable-all", NULL, enable_all);
  gtk_widget_class_install_action(widget_class, "rules.copy", NULL, copy);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Delete, 0, "rules.remove", NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "rules.copy",
                                      NULL);
}

static void tm_rule_table_init(TmRuleTable *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
