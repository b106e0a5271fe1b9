#include "ui/widgets/rules/rule-row.h"

#include "settings/name-hints.h"
#include "ui/widgets/rules/completion.h"
#include "ui/widgets/rules/name-field.h"

#include <glib/gi18n.h>

enum {
  MAX_SUGGESTIONS = 8
};

struct _TmRuleRow {
  GtkListBoxRow parent_instance;
  TmWorkspace *workspace;
  TmSetupPages page;
  guint id; /* of its rule */
  gboolean refreshing;
  char *nearest;

  GtkWidget *enabled_cell;
  GtkCheckButton *enabled;
  TmNameField *entry;
  GtkDropDown *choice;
  GtkLabel *result;
  GtkWidget *note_line;
  GtkLabel *note;
  GtkWidget *use_nearest;
};

G_DEFINE_FINAL_TYPE(TmRuleRow, tm_rule_row, GTK_TYPE_LIST_BOX_ROW)

static guint get_index(TmRuleRow *self)
{
  return gtk_list_box_row_get_index(GTK_LIST_BOX_ROW(self));
}

static const TmSettings *get_settings(TmRuleRow *self)
{
  return tm_settings_store_get(tm_workspace_get_store(self->workspace));
}

guint tm_rule_row_get_id(TmRuleRow *self)
{
  return self->id;
}

/* Not so while the table is catching up with the settings. */
static gboolean stands_at_its_rule(TmRuleRow *self)
{
  return get_index(self) < tm_rule_count(get_settings(self), self->page) &&
         tm_rule_get(get_settings(self), self->page, get_index(self)).id == self->id;
}

static void on_edited(TmRuleRow *self)
{
  if (self->refreshing || !stands_at_its_rule(self))
    return;
  g_autoptr(TmSettings) settings = tm_settings_copy(get_settings(self));
  g_autofree char *name = tm_name_field_dup_name(self->entry);
  TmRule rule = {name, gtk_drop_down_get_selected(self->choice),
                 gtk_check_button_get_active(self->enabled)};
  tm_rule_set(settings, self->page, get_index(self), rule);
  tm_settings_store_set(tm_workspace_get_store(self->workspace), settings);
}

static void on_edit_cancelled(TmRuleRow *self)
{
  gtk_widget_grab_focus(GTK_WIDGET(self));
  if (!stands_at_its_rule(self) ||
      *tm_rule_get(get_settings(self), self->page, get_index(self)).text)
    return;
  g_autoptr(TmSettings) settings = tm_settings_copy(get_settings(self));
  tm_rule_remove(settings, self->page, get_index(self));
  tm_settings_store_set(tm_workspace_get_store(self->workspace), settings);
}

static void on_use_nearest(TmRuleRow *self)
{
  g_autofree char *name = g_strdup(self->nearest);
  gtk_widget_grab_focus(GTK_WIDGET(self));
  gtk_editable_set_text(GTK_EDITABLE(self->entry), name);
}

static GStrv suggest(gpointer data)
{
  TmRuleRow *self = data;
  TmSession *session = tm_workspace_get_session(self->workspace);
  if (!session || self->refreshing)
    return NULL;
  TmFilterKind kind =
      self->page == TM_SETUP_FILTERS ? gtk_drop_down_get_selected(self->choice) : TM_FILTER_METHOD;
  return tm_complete_name(session, kind, gtk_editable_get_text(GTK_EDITABLE(self->entry)),
                          MAX_SUGGESTIONS);
}

static void set_accessible_name(gpointer widget, char *name)
{
  gtk_accessible_update_property(widget, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  if (GTK_IS_DROP_DOWN(widget)) /* newer GTK names it after its value */
    gtk_accessible_update_property(widget, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, name, -1);
  g_free(name);
}

static void name_editors(TmRuleRow *self)
{
  guint number = get_index(self) + 1;
  set_accessible_name(self, g_strdup_printf(_("Row %u"), number));
  set_accessible_name(self->enabled, g_strdup_printf(_("Enabled, row %u"), number));
  set_accessible_name(self->entry, g_strdup_printf(_("Name, row %u"), number));
  set_accessible_name(self->choice, self->page == TM_SETUP_FILTERS
                                        ? g_strdup_printf(_("Kind, row %u"), number)
                                        : g_strdup_printf(_("Status, row %u"), number));
}

static void set_style(gpointer widget, const char *style, gboolean wanted)
{
  (wanted ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(widget, style);
}

static char *describe_result(const TmSession *session, const TmCollectorResult *result)
{
  if (!result)
    return g_strdup(_("Not used"));
  if (!result->matched)
    return g_strdup(session->growing ? _("Not matched yet") : _("Never matched"));
  g_autofree char *calls = tm_format_value(result->calls, TM_UNIT_COUNT);
  return g_strdup_printf(ngettext("Fired %s time", "Fired %s times", result->calls), calls);
}

static void show_result(TmRuleRow *self, TmRule rule)
{
  TmSession *session = tm_workspace_get_session(self->workspace);
  gboolean known = self->page == TM_SETUP_COLLECTORS && session && session->recorded;
  const TmCollectorResult *result = known ? tm_find_collector_result(session, rule.text) : NULL;
  g_autofree char *text = known ? describe_result(session, result) : NULL;
  g_object_set(self->result, "visible", known, "label", text ? text : "", NULL);
  set_style(self->result, "warning", result && !result->matched);
  set_style(self->result, "dim-label", !result);
  g_free(self->nearest);
  self->nearest = result && !result->matched ? g_strdup(result->nearest) : NULL;
}

static void show_note(TmRuleRow *self, TmRule rule)
{
  const char *fault = tm_rule_fault(self->page, rule);
  g_autofree char *note = NULL;
  if (fault)
    note = g_strdup(fault);
  else if (self->nearest)
    note = g_strdup_printf(_("The nearest real name is %s"), self->nearest);
  else if (self->page == TM_SETUP_COLLECTORS && rule.enabled &&
           tm_collector_is_overridden(get_settings(self), get_index(self)))
    note = g_strdup(_("A later row has the same name, and wins"));

  gboolean invalid = fault && *rule.text;
  gtk_label_set_text(self->note, note ? note : "");
  gtk_widget_set_visible(self->note_line, note != NULL);
  gtk_widget_set_visible(self->use_nearest, self->nearest != NULL);
  set_style(self->note, "error", invalid);
  set_style(self->entry, "error", invalid);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->entry), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 note ? note : "", -1);
  gtk_accessible_update_state(GTK_ACCESSIBLE(self->entry), GTK_ACCESSIBLE_STATE_INVALID,
                              invalid ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE,
                              -1);
}

void tm_rule_row_refresh(TmRuleRow *self)
{
  TmRule rule = tm_rule_get(get_settings(self), self->page, get_index(self));
  self->refreshing = TRUE;
  gtk_check_button_set_active(self->enabled, rule.enabled);
  gtk_drop_down_set_selected(self->choice, rule.choice);
  if (tm_name_field_show(self->entry, rule.text)) /* further keys were meant for the old name */
    gtk_widget_grab_focus(GTK_WIDGET(self));
  self->refreshing = FALSE;
  set_style(self, "disabled-rule", !rule.enabled);
  name_editors(self);
  show_result(self, rule);
  show_note(self, rule);
}

void tm_rule_row_select_alone(TmRuleRow *self)
{
  GtkListBox *list = GTK_LIST_BOX(gtk_widget_get_parent(GTK_WIDGET(self)));
  gtk_list_box_unselect_all(list);
  gtk_list_box_select_row(list, GTK_LIST_BOX_ROW(self));
}

void tm_rule_row_start_typing(TmRuleRow *self)
{
  tm_rule_row_select_alone(self);
  gtk_widget_grab_focus(GTK_WIDGET(self->entry));
}

static void on_editor_focused(TmRuleRow *self)
{
  if (!gtk_list_box_row_is_selected(GTK_LIST_BOX_ROW(self)))
    tm_rule_row_select_alone(self);
}

static void on_entry_activated(TmRuleRow *self)
{
  gtk_widget_grab_focus(GTK_WIDGET(self));
}

/* GTK 4.8 toggles a check box when an arrow key finds no other in its group. */
static gboolean on_enabled_key(TmRuleRow *self, guint key)
{
  switch (key) {
  case GDK_KEY_Right:
  case GDK_KEY_KP_Right:
    gtk_entry_grab_focus_without_selecting(GTK_ENTRY(self->entry));
    return TRUE;
  case GDK_KEY_Left:
  case GDK_KEY_KP_Left:
    gtk_widget_grab_focus(GTK_WIDGET(self));
    return TRUE;
  case GDK_KEY_Up:
  case GDK_KEY_KP_Up:
  case GDK_KEY_Down:
  case GDK_KEY_KP_Down:
    gtk_widget_grab_focus(GTK_WIDGET(self));
    return FALSE; /* the table moves on from this row */
  default:
    return FALSE;
  }
}

static void extend_selection(TmRuleRow *self, GtkListBox *list)
{
  g_autoptr(GList) selected = gtk_list_box_get_selected_rows(list);
  guint anchor = get_index(selected ? selected->data : self);
  for (guint i = MIN(anchor, get_index(self)); i <= MAX(anchor, get_index(self)); i++)
    gtk_list_box_select_row(list, gtk_list_box_get_row_at_index(list, i));
}

/* The editors fill the row and would swallow the clicks that select it. */
static void on_pressed(TmRuleRow *self, int presses, double x, double y, GtkGesture *gesture)
{
  GtkListBoxRow *row = GTK_LIST_BOX_ROW(self);
  GtkListBox *list = GTK_LIST_BOX(gtk_widget_get_parent(GTK_WIDGET(self)));
  GdkModifierType keys =
      gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(gesture));
  if (!(keys & (GDK_CONTROL_MASK | GDK_SHIFT_MASK))) {
    tm_rule_row_select_alone(self);
    return;
  }
  gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  if (keys & GDK_SHIFT_MASK)
    extend_selection(self, list);
  else if (gtk_list_box_row_is_selected(row))
    gtk_list_box_unselect_row(list, row);
  else
    gtk_list_box_select_row(list, row);
  gtk_widget_grab_focus(GTK_WIDGET(self));
}

GtkWidget *tm_rule_row_new(TmWorkspace *workspace, TmSetupPages page, guint id,
                           const TmRuleColumns *columns)
{
  TmRuleRow *self = g_object_new(TM_TYPE_RULE_ROW, NULL);
  self->workspace = g_object_ref(workspace);
  self->page = page;
  self->id = id;
  g_autoptr(GtkStringList) labels = gtk_string_list_new(NULL);
  for (guint choice = 0; tm_rule_choice_label(page, choice); choice++)
    gtk_string_list_append(labels, tm_rule_choice_label(page, choice));
  gtk_drop_down_set_model(self->choice, G_LIST_MODEL(labels));
  gtk_size_group_add_widget(columns->enabled, self->enabled_cell);
  gtk_size_group_add_widget(columns->choice, GTK_WIDGET(self->choice));
  gtk_size_group_add_widget(columns->result, GTK_WIDGET(self->result));
  tm_completion_attach(GTK_ENTRY(self->entry), suggest, self);
  return GTK_WIDGET(self);
}

static void tm_rule_row_finalize(GObject *object)
{
  TmRuleRow *self = TM_RULE_ROW(object);
  g_object_unref(self->workspace);
  g_free(self->nearest);
  G_OBJECT_CLASS(tm_rule_row_parent_class)->finalize(object);
}

static void tm_rule_row_class_init(TmRuleRowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tm_rule_row_finalize;
  g_type_ensure(TM_TYPE_NAME_FIELD);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tidemark/Tidemark/rule-row.ui");
  gtk_widget_class_bind_template_child(widget_class, TmRuleRow, enabled_cell);
  gtk_widget_class_bind_template_child(widget_class, TmRuleRow, enabled);
  gtk_widget_class_bind_template_child(widget_class, TmRuleRow, entry);
  gtk_widget_class_bind_template_child(widget_class, TmRuleRow, choice);
  gtk_widget_class_bind_template_child(widget_class, TmRuleRow, result);
  gtk_widget_class_bind_template_child(widget_class, TmRuleRow, note_line);
  gtk_widget_class_bind_template_child(widget_class, TmRuleRow, note);
  gtk_widget_class_bind_template_child(widget_class, TmRuleRow, use_nearest);
  gtk_widget_class_bind_template_callback(widget_class, on_edited);
  gtk_widget_class_bind_template_callback(widget_class, on_edit_cancelled);
  gtk_widget_class_bind_template_callback(widget_class, on_editor_focused);
  gtk_widget_class_bind_template_callback(widget_class, on_entry_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_enabled_key);
  gtk_widget_class_bind_template_callback(widget_class, on_pressed);
  gtk_widget_class_bind_template_callback(widget_class, on_use_nearest);
}

static void tm_rule_row_init(TmRuleRow *self)
{
  self->refreshing = TRUE; /* until it has been filled in */
  gtk_widget_init_template(GTK_WIDGET(self));
}
