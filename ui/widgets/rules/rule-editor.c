#include "ui/widgets/rules/rule-editor.h"

#include "ui/widgets/rules/completion.h"
#include "ui/widgets/rules/name-field.h"

#include <glib/gi18n.h>

enum {
  MAX_SUGGESTIONS = 8
};

struct _TmRuleEditor {
  GtkGrid parent_instance;
  const TmRuleContext *context;
  guint id, index; /* of its rule */
  gboolean refreshing;
  char *nearest;

  GtkWidget *enabled_cell, *handle;
  GtkCheckButton *enabled;
  TmNameField *entry;
  GtkDropDown *choice;
  GtkLabel *result, *result_beneath;
  GtkWidget *note_line;
  GtkLabel *note;
  GtkWidget *use_nearest;
};

G_DEFINE_FINAL_TYPE(TmRuleEditor, tm_rule_editor, GTK_TYPE_GRID)

static void show_note(TmRuleEditor *self);

static const TmSettings *get_settings(TmRuleEditor *self)
{
  return tm_rule_context_settings(self->context);
}

static TmRule get_rule(TmRuleEditor *self)
{
  return tm_rule_get(get_settings(self), self->context->page, self->index);
}

/* Not so while the list is catching up with the settings. */
static gboolean stands_at_its_rule(TmRuleEditor *self)
{
  return self->index < tm_rule_count(get_settings(self), self->context->page) &&
         get_rule(self).id == self->id;
}

static void focus_row(TmRuleEditor *self)
{
  gtk_widget_grab_focus(gtk_widget_get_parent(GTK_WIDGET(self)));
}

static void on_chosen(TmRuleEditor *self)
{
  if (self->refreshing || !stands_at_its_rule(self))
    return;
  g_autoptr(TmSettings) settings = tm_settings_copy(get_settings(self));
  TmRule rule = {get_rule(self).text, gtk_drop_down_get_selected(self->choice),
                 gtk_check_button_get_active(self->enabled)};
  tm_rule_set(settings, self->context->page, self->index, rule);
  tm_settings_store_set(tm_rule_context_store(self->context), settings);
}

/* This runs for every key, so it looks at no other row. */
static void on_typed(TmRuleEditor *self)
{
  if (self->refreshing || !stands_at_its_rule(self))
    return;
  TmSettingsStore *store = tm_rule_context_store(self->context);
  g_autofree char *name = tm_name_field_dup_name(self->entry);
  tm_settings_store_type(store, self->context->page, self->index, name);
  show_note(self);
  if (!tm_name_field_is_editing(self->entry))
    tm_settings_store_end_typing(store);
}

static void on_entry_activated(TmRuleEditor *self)
{
  focus_row(self);
  tm_settings_store_end_typing(tm_rule_context_store(self->context));
}

static void on_edit_cancelled(TmRuleEditor *self)
{
  focus_row(self);
  g_autoptr(TmSettings) settings = tm_settings_copy(get_settings(self));
  if (stands_at_its_rule(self) && !*get_rule(self).text)
    tm_rule_remove(settings, self->context->page, self->index);
  tm_settings_store_set(tm_rule_context_store(self->context), settings);
}

static void on_use_nearest(TmRuleEditor *self)
{
  g_autofree char *name = g_strdup(self->nearest);
  focus_row(self);
  gtk_editable_set_text(GTK_EDITABLE(self->entry), name);
}

static GStrv suggest(gpointer data)
{
  TmRuleEditor *self = data;
  if (self->refreshing)
    return NULL;
  TmFilterKind kind = self->context->page == TM_SETUP_FILTERS
                          ? gtk_drop_down_get_selected(self->choice)
                          : TM_FILTER_METHOD;
  const char *typed = gtk_editable_get_text(GTK_EDITABLE(self->entry));
  g_auto(GStrv) names = tm_complete_name(tm_workspace_get_session(self->context->workspace),
                                         self->context->source, kind, typed, MAX_SUGGESTIONS);
  return tm_complete_label(names, self->context->labels, typed, MAX_SUGGESTIONS);
}

static void set_accessible_name(gpointer widget, const char *name)
{
  gtk_accessible_update_property(widget, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

static void name_controls(TmRuleEditor *self)
{
  guint number = self->index + 1;
  g_autofree char *enabled = g_strdup_printf(_("Enabled, row %u"), number);
  g_autofree char *name = g_strdup_printf(_("Name, row %u"), number);
  g_autofree char *handle = g_strdup_printf(_("Handle, row %u"), number);
  g_autofree char *choice = self->context->page == TM_SETUP_FILTERS
                                ? g_strdup_printf(_("Kind, row %u"), number)
                                : g_strdup_printf(_("Status, row %u"), number);
  set_accessible_name(self->enabled, enabled);
  set_accessible_name(self->entry, name);
  set_accessible_name(self->handle, handle);
  /* A relation would name the drop-down, and the button in it that has the focus, by its value. */
  GtkWidget *parts[] = {GTK_WIDGET(self->choice),
                        gtk_widget_get_first_child(GTK_WIDGET(self->choice))};
  for (guint i = 0; i < G_N_ELEMENTS(parts); i++) {
    gtk_accessible_reset_relation(GTK_ACCESSIBLE(parts[i]), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
    set_accessible_name(parts[i], choice);
  }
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

static void show_result(TmRuleEditor *self)
{
  const TmSession *session = tm_rule_context_results(self->context);
  const TmCollectorResult *result =
      session ? tm_find_collector_result(session, self->context->session_collectors,
                                         get_rule(self).text)
              : NULL;
  g_autofree char *text = session ? describe_result(session, result) : NULL;
  GtkLabel *labels[] = {self->result, self->result_beneath};
  for (guint i = 0; i < G_N_ELEMENTS(labels); i++) {
    gtk_label_set_text(labels[i], text ? text : "");
    set_style(labels[i], "warning", result && !result->matched);
    set_style(labels[i], "dim-label", !result);
  }
  gtk_widget_set_visible(GTK_WIDGET(self->result), session && !self->context->is_narrow);
  gtk_widget_set_visible(GTK_WIDGET(self->result_beneath), result && self->context->is_narrow);
  g_free(self->nearest);
  self->nearest = result && !result->matched ? g_strdup(result->nearest) : NULL;
}

static void show_note(TmRuleEditor *self)
{
  TmRule rule = get_rule(self);
  const char *fault = tm_rule_fault(self->context->page, rule);
  g_autofree char *note = NULL;
  if (fault)
    note = g_strdup(fault);
  else if (self->nearest)
    note = g_strdup_printf(_("The nearest real name is %s"), self->nearest);
  else if (rule.enabled &&
           tm_find_last_enabled(self->context->collectors, rule.text) > (int)self->index)
    note = g_strdup(_("A later row has the same name, and wins"));

  gboolean invalid = fault && *rule.text;
  if (!g_str_equal(gtk_label_get_text(self->note), note ? note : ""))
    gtk_label_set_text(self->note, note ? note : "");
  gtk_widget_set_visible(self->note_line,
                         note || gtk_widget_get_visible(GTK_WIDGET(self->result_beneath)));
  gtk_widget_set_visible(self->use_nearest, self->nearest != NULL);
  set_style(self->note, "error", invalid);
  set_style(self->entry, "error", invalid);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->entry), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 note ? note : "", -1);
  gtk_accessible_update_state(GTK_ACCESSIBLE(self->entry), GTK_ACCESSIBLE_STATE_INVALID,
                              invalid ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE,
                              -1);
}

void tm_rule_editor_refresh(TmRuleEditor *self, guint index)
{
  if (self->index != index) {
    self->index = index;
    name_controls(self);
  }
  TmRule rule = get_rule(self);
  self->refreshing = TRUE;
  gtk_check_button_set_active(self->enabled, rule.enabled);
  gtk_drop_down_set_selected(self->choice, rule.choice);
  if (tm_name_field_show(self->entry, rule.text)) /* further keys were meant for the old name */
    focus_row(self);
  self->refreshing = FALSE;
  /* The button is what a screen reader speaks, so it has to tell the value too. */
  gtk_accessible_update_property(
      GTK_ACCESSIBLE(gtk_widget_get_first_child(GTK_WIDGET(self->choice))),
      GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, tm_rule_choice_label(self->context->page, rule.choice),
      -1);
  set_style(self, "disabled-rule", !rule.enabled);
  show_result(self);
  show_note(self);
}

void tm_rule_editor_start_typing(TmRuleEditor *self)
{
  gtk_widget_grab_focus(GTK_WIDGET(self->entry));
}

void tm_rule_editor_suggest_again(TmRuleEditor *self)
{
  tm_completion_update(GTK_ENTRY(self->entry));
}

GtkWidget *tm_rule_editor_get_handle(TmRuleEditor *self)
{
  return self->handle;
}

/* GTK 4.8 toggles a check box when an arrow key finds no other in its group. */
static gboolean on_enabled_key(TmRuleEditor *self, guint key)
{
  switch (key) {
  case GDK_KEY_Right:
  case GDK_KEY_KP_Right:
    gtk_entry_grab_focus_without_selecting(GTK_ENTRY(self->entry));
    return TRUE;
  case GDK_KEY_Left:
  case GDK_KEY_KP_Left:
    focus_row(self);
    return TRUE;
  case GDK_KEY_Up:
  case GDK_KEY_KP_Up:
  case GDK_KEY_Down:
  case GDK_KEY_KP_Down:
    focus_row(self);
    return FALSE; /* the table moves on from this row */
  default:
    return FALSE;
  }
}

TmRuleEditor *tm_rule_editor_new(const TmRuleContext *context, guint id)
{
  TmRuleEditor *self = g_object_new(TM_TYPE_RULE_EDITOR, NULL);
  self->context = context;
  self->id = id;
  g_autoptr(GtkStringList) labels = gtk_string_list_new(NULL);
  for (guint choice = 0; tm_rule_choice_label(context->page, choice); choice++)
    gtk_string_list_append(labels, tm_rule_choice_label(context->page, choice));
  gtk_drop_down_set_model(self->choice, G_LIST_MODEL(labels));
  gtk_widget_set_visible(self->handle, context->page == TM_SETUP_COLLECTORS);
  gtk_widget_set_cursor_from_name(self->handle, "grab");
  gtk_size_group_add_widget(context->enabled_column, self->enabled_cell);
  gtk_size_group_add_widget(context->choice_column, GTK_WIDGET(self->choice));
  gtk_size_group_add_widget(context->result_column, GTK_WIDGET(self->result));
  tm_completion_attach(GTK_ENTRY(self->entry), suggest, self);
  return self;
}

static void tm_rule_editor_finalize(GObject *object)
{
  g_free(TM_RULE_EDITOR(object)->nearest);
  G_OBJECT_CLASS(tm_rule_editor_parent_class)->finalize(object);
}

static void tm_rule_editor_class_init(TmRuleEditorClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tm_rule_editor_finalize;
  g_type_ensure(TM_TYPE_NAME_FIELD);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/rule-editor.ui");
  gtk_widget_class_bind_template_child(widget_class, TmRuleEditor, enabled_cell);
  gtk_widget_class_bind_template_child(widget_class, TmRuleEditor, enabled);
  gtk_widget_class_bind_template_child(widget_class, TmRuleEditor, entry);
  gtk_widget_class_bind_template_child(widget_class, TmRuleEditor, choice);
  gtk_widget_class_bind_template_child(widget_class, TmRuleEditor, result);
  gtk_widget_class_bind_template_child(widget_class, TmRuleEditor, result_beneath);
  gtk_widget_class_bind_template_child(widget_class, TmRuleEditor, handle);
  gtk_widget_class_bind_template_child(widget_class, TmRuleEditor, note_line);
  gtk_widget_class_bind_template_child(widget_class, TmRuleEditor, note);
  gtk_widget_class_bind_template_child(widget_class, TmRuleEditor, use_nearest);
  gtk_widget_class_bind_template_callback(widget_class, on_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_typed);
  gtk_widget_class_bind_template_callback(widget_class, on_edit_cancelled);
  gtk_widget_class_bind_template_callback(widget_class, on_entry_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_enabled_key);
  gtk_widget_class_bind_template_callback(widget_class, on_use_nearest);
}

static void tm_rule_editor_init(TmRuleEditor *self)
{
  self->index = G_MAXUINT;
  self->refreshing = TRUE; /* until it has been filled in */
  gtk_widget_init_template(GTK_WIDGET(self));
}
