#include "ui/pages/requests/plot-view.h"

#include "ui/widgets/chart-canvas.h"
#include "ui/widgets/chart-style.h"

#include <glib/gi18n.h>

struct _TmPlotView {
  GtkWidget parent_instance;
  const TmLatencyPlot *plot;
  guint32 chosen, hovered;
  TmRect inner;                /* as last painted */
  double pointer_x, pointer_y; /* NAN while it is elsewhere */
};

G_DEFINE_FINAL_TYPE(TmPlotView, tm_plot_view, GTK_TYPE_WIDGET)

static guint32 find(TmPlotView *self, double x, double y)
{
  return self->plot ? tm_latency_plot_find(self->plot, self->inner, x, y) : TM_NONE;
}

static void on_motion(TmPlotView *self, double x, double y)
{
  guint32 before = self->hovered;
  self->pointer_x = x;
  self->pointer_y = y;
  self->hovered = find(self, x, y);
  if (self->hovered == before)
    return;
  gtk_widget_set_cursor_from_name(GTK_WIDGET(self), self->hovered == TM_NONE ? NULL : "pointer");
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_leave(TmPlotView *self)
{
  on_motion(self, NAN, NAN);
}

void tm_plot_view_show(TmPlotView *self, const TmLatencyPlot *plot, guint32 chosen)
{
  self->plot = plot;
  self->chosen = chosen;
  on_motion(self, self->pointer_x, self->pointer_y);
  g_autofree char *description = plot ? tm_latency_plot_describe(plot, chosen) : g_strdup("");
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 description, -1);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_pressed(TmPlotView *self, int presses, double x, double y)
{
  gtk_widget_grab_focus(GTK_WIDGET(self));
  guint32 row = find(self, x, y);
  if (row == TM_NONE)
    return;
  g_signal_emit_by_name(self, "request-chosen", row);
  if (presses == 2)
    g_signal_emit_by_name(self, "request-activated");
}

static gboolean take_step(GtkWidget *widget, GVariant *step, gpointer data)
{
  TmPlotView *self = TM_PLOT_VIEW(widget);
  if (!self->plot)
    return FALSE;
  on_leave(self);
  g_signal_emit_by_name(self, "request-chosen",
                        tm_latency_plot_step(self->plot, self->chosen, g_variant_get_int32(step)));
  return TRUE;
}

static gboolean activate_chosen(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  g_signal_emit_by_name(widget, "request-activated");
  return TRUE;
}

static gboolean choose_none(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  g_signal_emit_by_name(widget, "request-chosen", TM_NONE);
  return TRUE;
}

static void tm_plot_view_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  TmPlotView *self = TM_PLOT_VIEW(widget);
  if (!self->plot)
    return;
  cairo_t *cr = tm_chart_canvas_begin(widget, snapshot);
  TmPainter painter = {0};
  tm_chart_painter_init(&painter, widget, cr);
  TmRect area = {0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget)};
  self->inner = tm_latency_plot_paint(self->plot, &painter, area, self->chosen, self->hovered);
  tm_painter_clear(&painter);
  tm_chart_canvas_end(widget, snapshot, cr);
}

static void tm_plot_view_class_init(TmPlotViewClass *class)
{
  static const guint STEP_KEYS[][2] = {
      [TM_STEP_EARLIER] = {GDK_KEY_Left, GDK_KEY_KP_Left},
      [TM_STEP_LATER] = {GDK_KEY_Right, GDK_KEY_KP_Right},
      [TM_STEP_FIRST] = {GDK_KEY_Home, GDK_KEY_KP_Home},
      [TM_STEP_LAST] = {GDK_KEY_End, GDK_KEY_KP_End},
      [TM_STEP_SLOWER] = {GDK_KEY_Up, GDK_KEY_KP_Up},
      [TM_STEP_FASTER] = {GDK_KEY_Down, GDK_KEY_KP_Down},
      [TM_STEP_SLOWEST] = {GDK_KEY_l},
  };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->snapshot = tm_plot_view_snapshot;
  gtk_widget_class_set_css_name(widget_class, "latencyplot");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  for (int step = 0; step < (int)G_N_ELEMENTS(STEP_KEYS); step++)
    for (int i = 0; i < 2 && STEP_KEYS[step][i]; i++)
      gtk_widget_class_add_binding(widget_class, STEP_KEYS[step][i], 0, take_step, "i", step);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_Return, 0, activate_chosen, NULL);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_KP_Enter, 0, activate_chosen, NULL);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_Escape, 0, choose_none, NULL);
  g_signal_new("request-chosen", TM_TYPE_PLOT_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_UINT);
  g_signal_new("request-activated", TM_TYPE_PLOT_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
}

static void tm_plot_view_init(TmPlotView *self)
{
  GtkWidget *widget = GTK_WIDGET(self);
  self->chosen = self->hovered = TM_NONE;
  self->pointer_x = self->pointer_y = NAN;
  gtk_widget_set_focusable(widget, TRUE);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Latency over time"), -1);
  tm_chart_follow_style(widget);

  GtkEventController *motion = gtk_event_controller_motion_new();
  g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
  g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);
  gtk_widget_add_controller(widget, motion);
  GtkGesture *click = gtk_gesture_click_new();
  g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_pressed), self);
  gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(click));
}
