#include "ui/shell/record-controls.h"

#include <glib/gi18n.h>

enum {
  TICK_MS = 200 /* so that no second is skipped or shown late */
};

struct _TmRecordControls {
  GtkBox parent_instance;
  GtkWidget *start_or_stop, *pause, *snapshot;
  GtkImage *icon;
  GtkLabel *label, *timer;
  gint64 started; /* monotonic µs */
  guint ticker;
};

G_DEFINE_FINAL_TYPE(TmRecordControls, tm_record_controls, GTK_TYPE_BOX)

static gboolean show_time(gpointer data)
{
  TmRecordControls *self = data;
  int seconds = (int)((g_get_monotonic_time() - self->started) / G_USEC_PER_SEC);
  g_autofree char *text = seconds < 3600 ? g_strdup_printf("%d:%02d", seconds / 60, seconds % 60)
                                         : g_strdup_printf("%d:%02d:%02d", seconds / 3600,
                                                           seconds / 60 % 60, seconds % 60);
  if (!g_str_equal(text, gtk_label_get_text(self->timer)))
    gtk_label_set_text(self->timer, text);
  return G_SOURCE_CONTINUE;
}

static void name_button(GtkWidget *button, const char *name, const char *tooltip)
{
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  gtk_widget_set_tooltip_text(button, tooltip);
}

static const char *explain_start_or_stop(TmRunner *runner)
{
  if (tm_runner_get_choice(runner).pid)
    return tm_runner_is_running(runner) ? _("Stop Recording, and Let the Program Run On (Ctrl+.)")
                                        : _("Record the Chosen Program (Ctrl+R)");
  return tm_runner_is_running(runner) ? _("Stop the Program (Ctrl+.)")
                                      : _("Run and Record the Program (Ctrl+R)");
}

static void update_buttons(TmRecordControls *self, TmRunner *runner)
{
  gboolean running = tm_runner_is_running(runner), paused = tm_runner_is_paused(runner);
  const char *label = running ? _("Stop") : C_("action", "Start");
  gtk_label_set_text(self->label, label);
  gtk_image_set_from_icon_name(self->icon,
                               running ? "media-playback-stop-symbolic" : "media-record-symbolic");
  name_button(self->start_or_stop, label, explain_start_or_stop(runner));
  gtk_widget_remove_css_class(self->start_or_stop,
                              running ? "suggested-action" : "destructive-action");
  gtk_widget_add_css_class(self->start_or_stop,
                           running ? "destructive-action" : "suggested-action");

  const char *pausing = paused ? _("Resume") : C_("action", "Pause");
  gtk_button_set_icon_name(GTK_BUTTON(self->pause), paused ? "media-playback-start-symbolic"
                                                           : "media-playback-pause-symbolic");
  name_button(self->pause, pausing, pausing);
  gtk_widget_set_visible(self->pause, running);
  gtk_widget_set_visible(self->snapshot, running);
}

static void update(TmRecordControls *self, TmRunner *runner)
{
  gboolean running = tm_runner_is_running(runner);
  update_buttons(self, runner);
  gtk_widget_set_visible(GTK_WIDGET(self->timer), running);
  if (!running) {
    g_clear_handle_id(&self->ticker, g_source_remove);
  } else if (!self->ticker) {
    self->started = g_get_monotonic_time();
    self->ticker = g_timeout_add(TICK_MS, show_time, self);
    show_time(self);
  }
}

void tm_record_controls_follow(TmRecordControls *self, TmRunner *runner)
{
  g_signal_connect_object(runner, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(runner, "chosen", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
  update(self, runner);
}

static void tm_record_controls_dispose(GObject *object)
{
  g_clear_handle_id(&TM_RECORD_CONTROLS(object)->ticker, g_source_remove);
  G_OBJECT_CLASS(tm_record_controls_parent_class)->dispose(object);
}

static void tm_record_controls_class_init(TmRecordControlsClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tm_record_controls_dispose;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/record-controls.ui");
  gtk_widget_class_bind_template_child(widget_class, TmRecordControls, start_or_stop);
  gtk_widget_class_bind_template_child(widget_class, TmRecordControls, pause);
  gtk_widget_class_bind_template_child(widget_class, TmRecordControls, snapshot);
  gtk_widget_class_bind_template_child(widget_class, TmRecordControls, icon);
  gtk_widget_class_bind_template_child(widget_class, TmRecordControls, label);
  gtk_widget_class_bind_template_child(widget_class, TmRecordControls, timer);
}

static void tm_record_controls_init(TmRecordControls *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
