#include "ui/pages/record/flag-rows.h"

#include "core/units.h"
#include "settings/settings-faults.h"
#include "ui/pages/record/fill-in.h"

#include <glib/gi18n.h>
#include <math.h>

struct _TmFlagRows {
  AdwBin parent_instance;
  GtkListBox *list;
  AdwActionRow *collectors;
  AdwComboRow *mode;
  GtkWidget *interval_row;
  GtkSpinButton *interval;
  GtkSwitch *switches[TM_N_SWITCHES];
  TmSettingsStore *store;
  gboolean refreshing;
};

G_DEFINE_FINAL_TYPE(TmFlagRows, tm_flag_rows, ADW_TYPE_BIN)

static void on_edited(TmFlagRows *self)
{
  if (self->refreshing)
    return;
  g_autoptr(TmSettings) settings = tm_settings_copy(tm_settings_store_get(self->store));
  settings->mode = adw_combo_row_get_selected(self->mode);
  settings->interval_us = lround(gtk_spin_button_get_value(self->interval) * 1000);
  for (int i = 0; i < TM_N_SWITCHES; i++)
    TM_SWITCH(settings, i) = gtk_switch_get_active(self->switches[i]);
  tm_settings_store_set(self->store, settings);
}

static GtkSwitch *add_switch(TmFlagRows *self, const TmSwitch *flag, int position)
{
  GtkWidget *control = g_object_new(GTK_TYPE_SWITCH, "valign", GTK_ALIGN_CENTER, NULL);
  AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", _(flag->title), "subtitle",
                                   _(flag->note), "focusable", FALSE, NULL);
  adw_action_row_add_suffix(row, control);
  adw_action_row_set_activatable_widget(row, control);
  gtk_accessible_update_property(GTK_ACCESSIBLE(control), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _(flag->title), -1);
  g_signal_connect_swapped(control, "notify::active", G_CALLBACK(on_edited), self);
  gtk_list_box_insert(self->list, GTK_WIDGET(row), position);
  return GTK_SWITCH(control);
}

/* Every digit, since leaving the field stores what it shows. */
static gboolean show_interval(TmFlagRows *self)
{
  g_autofree char *text = g_strdup_printf("%g", gtk_spin_button_get_value(self->interval));
  if (!g_str_equal(text, gtk_editable_get_text(GTK_EDITABLE(self->interval))))
    tm_fill_in(GTK_EDITABLE(self->interval), text);
  return TRUE;
}

/* So that the wheel scrolls the page, wherever the pointer happens to rest. */
static void ignore_wheel(GtkWidget *widget)
{
  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(widget);
  for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
    g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
    if (GTK_IS_EVENT_CONTROLLER_SCROLL(controller))
      gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(controller), GTK_PHASE_NONE);
  }
}

static char *describe_collectors(const TmSettings *settings)
{
  guint count = 0;
  for (guint i = 0; i < settings->collectors->len; i++) {
    const TmCollector *collector = tm_settings_collector(settings, i);
    count += collector->enabled && !tm_collector_name_fault(collector->name);
  }
  g_autofree char *shown = tm_format_value(count, TM_UNIT_COUNT);
  if (settings->initially_on)
    return g_strdup_printf(
        ngettext("Normally ON, with %s collector", "Normally ON, with %s collectors", count),
        shown);
  return g_strdup_printf(
      ngettext("Normally OFF, with %s collector", "Normally OFF, with %s collectors", count),
      shown);
}

static void refresh(TmFlagRows *self)
{
  static const char *const mode_notes[] = {
      [TM_MODE_GC] = N_("No method profile. The lightest mode."),
      [TM_MODE_SAMPLE] = N_("Stacks at an interval, at almost full speed."),
      [TM_MODE_TRACE] = N_("Exact calls. Much slower, and inflates small methods."),
  };
  const TmSettings *settings = tm_settings_store_get(self->store);
  self->refreshing = TRUE;
  adw_combo_row_set_selected(self->mode, settings->mode);
  gtk_spin_button_set_value(self->interval, settings->interval_us / 1000.0);
  for (int i = 0; i < TM_N_SWITCHES; i++)
    gtk_switch_set_active(self->switches[i], TM_SWITCH(settings, i));
  self->refreshing = FALSE;

  g_autofree char *collectors = describe_collectors(settings);
  g_autofree char *title =
      tm_settings_count_sets(settings) > 1
          ? g_markup_printf_escaped(_("Collectors: %s"), tm_set_label(settings->set_name))
          : g_strdup(_("Collectors"));
  adw_preferences_row_set_title(ADW_PREFERENCES_ROW(self->collectors), title);
  adw_action_row_set_subtitle(self->collectors, collectors);
  adw_action_row_set_subtitle(ADW_ACTION_ROW(self->mode), _(mode_notes[settings->mode]));
  gtk_widget_set_sensitive(self->interval_row, settings->mode == TM_MODE_SAMPLE);
}

void tm_flag_rows_follow(TmFlagRows *self, TmSettingsStore *store)
{
  self->store = store;
  refresh(self);
  g_signal_connect_object(store, "changed", G_CALLBACK(refresh), self, G_CONNECT_SWAPPED);
}

static void tm_flag_rows_class_init(TmFlagRowsClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tidemark/Tidemark/flag-rows.ui");
  gtk_widget_class_bind_template_child(widget_class, TmFlagRows, list);
  gtk_widget_class_bind_template_child(widget_class, TmFlagRows, collectors);
  gtk_widget_class_bind_template_child(widget_class, TmFlagRows, mode);
  gtk_widget_class_bind_template_child(widget_class, TmFlagRows, interval_row);
  gtk_widget_class_bind_template_child(widget_class, TmFlagRows, interval);
  gtk_widget_class_bind_template_callback(widget_class, on_edited);
  gtk_widget_class_bind_template_callback(widget_class, show_interval);
}

static void tm_flag_rows_init(TmFlagRows *self)
{
  self->refreshing = TRUE; /* until the flags have been filled in */
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_spin_button_set_range(self->interval, TM_MIN_INTERVAL_US / 1e3, TM_MAX_INTERVAL_US / 1e3);
  ignore_wheel(GTK_WIDGET(self->interval));
  /* GC data comes before the method mode, and the others last. */
  int before_mode = gtk_list_box_row_get_index(GTK_LIST_BOX_ROW(self->mode));
  for (int i = 0; i < TM_N_SWITCHES; i++)
    self->switches[i] =
        add_switch(self, &TM_SWITCHES[i], i == TM_SWITCH_gc_data ? before_mode : -1);
}
