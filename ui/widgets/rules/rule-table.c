#include "ui/widgets/rules/rule-table.h"

#include "core/units.h"
#include "ui/widgets/job.h"
#include "ui/widgets/rules/rule-actions.h"
#include "ui/widgets/rules/rule-drag.h"

#include <glib/gi18n.h>

struct _TmRuleTable {
  GtkBox parent_instance;
  TmRuleContext context;
  char *source_folder; /* of the context's names; NULL for the current one */

  TmRuleList *list;
  TmJob *job;
  GtkEditable *search;
  GtkWidget *add_button, *up_button, *down_button, *order_note;
  GtkButton *remove_all_button, *enable_all_button, *disable_all_button;
  GtkLabel *count, *name_title, *choice_title, *result_title;
  GtkSizeGroup *enabled_column, *choice_column, *result_column;
};

G_DEFINE_FINAL_TYPE(TmRuleTable, tm_rule_table, GTK_TYPE_BOX)

static const struct {
  const char *action;
  guint key; /* with Alt */
} MOVES[] = {
    [TM_MOVE_TO_TOP] = {"rules.move-to-top", GDK_KEY_Home},
    [TM_MOVE_UP] = {"rules.move-up", GDK_KEY_Up},
    [TM_MOVE_DOWN] = {"rules.move-down", GDK_KEY_Down},
    [TM_MOVE_TO_BOTTOM] = {"rules.move-to-bottom", GDK_KEY_End},
};

static void set_label(GtkButton *button, const char *label)
{
  if (g_strcmp0(gtk_button_get_label(button), label) == 0)
    return;
  gtk_button_set_label(button, label);
  gtk_label_set_ellipsize(GTK_LABEL(gtk_button_get_child(button)), PANGO_ELLIPSIZE_END);
}

/* During a search these buttons leave the hidden rows alone, and say so. */
static void update_labels(TmRuleTable *self, guint shown)
{
  gboolean all = !tm_rule_list_is_searching(self->list);
  set_label(self->remove_all_button, all ? _("Re_move All") : _("Re_move Shown"));
  set_label(self->enable_all_button, all ? _("_Enable All") : _("_Enable Shown"));
  set_label(self->disable_all_button, all ? _("_Disable All") : _("_Disable Shown"));

  guint total = tm_rule_count(tm_rule_context_settings(&self->context), self->context.page);
  g_autofree char *part = tm_format_value(shown, TM_UNIT_COUNT);
  g_autofree char *whole = tm_format_value(total, TM_UNIT_COUNT);
  g_autofree char *count = all ? g_strdup_printf(ngettext("%s row", "%s rows", total), whole)
                               : g_strdup_printf(C_("rows shown", "%s of %s"), part, whole);
  gtk_label_set_text(self->count, count);
  gtk_widget_set_visible(GTK_WIDGET(self->result_title),
                         tm_rule_context_results(&self->context) && !self->context.is_narrow);
}

static void on_list_changed(TmRuleTable *self)
{
  GtkWidget *widget = GTK_WIDGET(self);
  g_autoptr(GArray) shown = tm_rule_list_get_shown(self->list);
  g_autoptr(GArray) selected = tm_rule_list_get_selected(self->list);
  GtkRoot *root = gtk_widget_get_root(widget);
  GtkWidget *focus = root ? gtk_root_get_focus(root) : NULL;
  gtk_widget_action_set_enabled(widget, "rules.remove", selected->len > 0);
  gtk_widget_action_set_enabled(widget, "rules.remove-all", shown->len > 0);
  gtk_widget_action_set_enabled(widget, "rules.enable-all", shown->len > 0);
  gtk_widget_action_set_enabled(widget, "rules.disable-all", shown->len > 0);
  for (guint i = 0; i < G_N_ELEMENTS(MOVES); i++)
    gtk_widget_action_set_enabled(widget, MOVES[i].action,
                                  selected->len > 0 && self->context.page == TM_SETUP_COLLECTORS);
  if (focus && !gtk_widget_is_sensitive(focus))
    gtk_widget_grab_focus(self->add_button);
  update_labels(self, shown->len);
  (self->context.is_narrow ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(widget,
                                                                                     "narrow");
}

static void on_search_changed(TmRuleTable *self)
{
  tm_rule_list_search(self->list, gtk_editable_get_text(self->search));
}

static void clear_search(TmRuleTable *self)
{
  gtk_editable_set_text(self->search, "");
  on_search_changed(self);
}

static void on_search_activated(TmRuleTable *self)
{
  on_search_changed(self);
  TmRuleRow *row = tm_rule_list_focus_near(self->list, 0);
  if (row)
    tm_rule_row_select_alone(row);
  else
    gtk_widget_grab_focus(GTK_WIDGET(self->search));
}

static void start_search(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TmRuleTable *self = TM_RULE_TABLE(widget);
  gtk_widget_grab_focus(GTK_WIDGET(self->search));
  gtk_editable_select_region(self->search, 0, -1);
}

static void add(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TmRuleTable *self = TM_RULE_TABLE(widget);
  clear_search(self);
  tm_rules_add(self->list, &self->context);
}

/* GTK shows a button pressed for 250 ms before it acts, and the first keys of the name would be
 * lost. */
static gboolean add_at_once(GtkWidget *button, gboolean is_shared)
{
  return !is_shared && gtk_widget_activate_action(button, "rules.add", NULL);
}

static void remove_rows(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TmRuleTable *self = TM_RULE_TABLE(widget);
  g_autoptr(GArray) indexes = g_str_equal(action, "rules.remove")
                                  ? tm_rule_list_get_selected(self->list)
                                  : tm_rule_list_get_shown(self->list);
  tm_rules_remove(self->list, &self->context, indexes);
}

static void enable_all(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TmRuleTable *self = TM_RULE_TABLE(widget);
  tm_rules_enable_shown(self->list, &self->context, g_str_equal(action, "rules.enable-all"));
}

static void move(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TmRuleTable *self = TM_RULE_TABLE(widget);
  for (guint i = 0; i < G_N_ELEMENTS(MOVES); i++)
    if (g_str_equal(action, MOVES[i].action))
      tm_rules_move_selected(self->list, &self->context, i);
}

static void copy(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TmRuleTable *self = TM_RULE_TABLE(widget);
  tm_rules_copy_selected(self->list, &self->context);
}

static gpointer scan_folder(gpointer folder, TmProgress *progress, GError **error)
{
  return tm_source_names_scan(folder, progress, error);
}

/* A folder that cannot be read gives no names. The Record page says what is wrong with it. */
static void on_folder_scanned(gpointer owner, gpointer names, const GError *error)
{
  TmRuleTable *self = owner;
  tm_source_names_free(self->context.source);
  self->context.source = names;
  tm_rule_list_suggest_again(self->list);
}

void tm_rule_table_suggest_labels(TmRuleTable *self, GStrv names)
{
  g_strfreev(self->context.labels);
  self->context.labels = g_strdupv(names);
}

/* The source is read each time that the page is shown, since it may have been edited. */
static void tm_rule_table_map(GtkWidget *widget)
{
  static const TmJobSteps steps = {scan_folder, on_folder_scanned, g_free,
                                   (GDestroyNotify)tm_source_names_free};
  TmRuleTable *self = TM_RULE_TABLE(widget);
  GTK_WIDGET_CLASS(tm_rule_table_parent_class)->map(widget);
  const char *folder =
      tm_runner_get_program(tm_workspace_get_runner(self->context.workspace))->working_folder;
  if (g_strcmp0(folder, self->source_folder) != 0)
    g_clear_pointer(&self->context.source, tm_source_names_free);
  g_free(self->source_folder);
  self->source_folder = g_strdup(folder);
  tm_job_run(self->job, _("Reading names from the working folder"), &steps, g_strdup(folder), self);
}

static void tm_rule_table_unmap(GtkWidget *widget)
{
  tm_job_abandon(TM_RULE_TABLE(widget)->job);
  GTK_WIDGET_CLASS(tm_rule_table_parent_class)->unmap(widget);
}

void tm_rule_table_bind(TmRuleTable *self, TmWorkspace *workspace, TmSetupPages page)
{
  gboolean filters = page == TM_SETUP_FILTERS;
  self->context = (TmRuleContext){g_object_ref(workspace), page, self->enabled_column,
                                  self->choice_column, self->result_column};
  gtk_label_set_text(self->name_title, filters ? _("Name or Path") : _("Class::Method"));
  gtk_label_set_text(self->choice_title, filters ? _("Kind") : _("Status"));
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->search), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 filters ? _("Search the filters") : _("Search the collectors"),
                                 -1);
  /* The order of filters makes no difference. */
  gtk_widget_set_visible(self->order_note, !filters);
  gtk_widget_set_visible(self->up_button, !filters);
  gtk_widget_set_visible(self->down_button, !filters);
  if (!filters)
    tm_rule_drag_attach(self->list, &self->context);
  g_signal_connect_object(self->list, "changed", G_CALLBACK(on_list_changed), self,
                          G_CONNECT_SWAPPED);
  tm_rule_list_bind(self->list, &self->context, self->add_button);
}

static void tm_rule_table_finalize(GObject *object)
{
  TmRuleTable *self = TM_RULE_TABLE(object);
  g_object_unref(self->context.workspace);
  tm_source_names_free(self->context.source);
  g_hash_table_unref(self->context.collectors);
  g_hash_table_unref(self->context.session_collectors);
  g_free(self->source_folder);
  g_strfreev(self->context.labels);
  G_OBJECT_CLASS(tm_rule_table_parent_class)->finalize(object);
}

static void bind_template(GtkWidgetClass *class)
{
  g_type_ensure(TM_TYPE_JOB);
  g_type_ensure(TM_TYPE_RULE_LIST);
  gtk_widget_class_set_template_from_resource(class, "/org/tidemark/Tidemark/rule-table.ui");
  gtk_widget_class_bind_template_child(class, TmRuleTable, list);
  gtk_widget_class_bind_template_child(class, TmRuleTable, job);
  gtk_widget_class_bind_template_child(class, TmRuleTable, search);
  gtk_widget_class_bind_template_child(class, TmRuleTable, add_button);
  gtk_widget_class_bind_template_child(class, TmRuleTable, up_button);
  gtk_widget_class_bind_template_child(class, TmRuleTable, down_button);
  gtk_widget_class_bind_template_child(class, TmRuleTable, order_note);
  gtk_widget_class_bind_template_child(class, TmRuleTable, remove_all_button);
  gtk_widget_class_bind_template_child(class, TmRuleTable, enable_all_button);
  gtk_widget_class_bind_template_child(class, TmRuleTable, disable_all_button);
  gtk_widget_class_bind_template_child(class, TmRuleTable, count);
  gtk_widget_class_bind_template_child(class, TmRuleTable, name_title);
  gtk_widget_class_bind_template_child(class, TmRuleTable, choice_title);
  gtk_widget_class_bind_template_child(class, TmRuleTable, result_title);
  gtk_widget_class_bind_template_child(class, TmRuleTable, enabled_column);
  gtk_widget_class_bind_template_child(class, TmRuleTable, choice_column);
  gtk_widget_class_bind_template_child(class, TmRuleTable, result_column);
  gtk_widget_class_bind_template_callback(class, on_search_changed);
  gtk_widget_class_bind_template_callback(class, on_search_activated);
  gtk_widget_class_bind_template_callback(class, add_at_once);
  gtk_widget_class_bind_template_callback(class, clear_search);
}

static void tm_rule_table_class_init(TmRuleTableClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tm_rule_table_finalize;
  widget_class->map = tm_rule_table_map;
  widget_class->unmap = tm_rule_table_unmap;
  bind_template(widget_class);
  gtk_widget_class_install_action(widget_class, "rules.add", NULL, add);
  gtk_widget_class_install_action(widget_class, "rules.remove", NULL, remove_rows);
  gtk_widget_class_install_action(widget_class, "rules.remove-all", NULL, remove_rows);
  gtk_widget_class_install_action(widget_class, "rules.enable-all", NULL, enable_all);
  gtk_widget_class_install_action(widget_class, "rules.disable-all", NULL, enable_all);
  gtk_widget_class_install_action(widget_class, "rules.copy", NULL, copy);
  gtk_widget_class_install_action(widget_class, "rules.search", NULL, start_search);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Delete, 0, "rules.remove", NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "rules.copy",
                                      NULL);
  for (guint i = 0; i < G_N_ELEMENTS(MOVES); i++) {
    gtk_widget_class_install_action(widget_class, MOVES[i].action, NULL, move);
    gtk_widget_class_add_binding_action(widget_class, MOVES[i].key, GDK_ALT_MASK, MOVES[i].action,
                                        NULL);
  }
}

static void tm_rule_table_init(TmRuleTable *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
