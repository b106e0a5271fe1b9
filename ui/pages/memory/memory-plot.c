#include "ui/pages/memory/memory-plot.h"

#include "chart/memory/memory-chart.h"
#include "ui/widgets/chart-canvas.h"
#include "ui/widgets/chart-style.h"
#include "ui/widgets/choice-list.h"
#include "ui/widgets/query.h"
#include "ui/widgets/range-input.h"

#include <glib/gi18n.h>

struct _TmMemoryPlot {
  GtkWidget parent_instance;
  TmWorkspace *workspace;
  TmQuery *query;
  GtkDropDown *views;
  TmMemoryView offered[TM_N_MEMORY_VIEWS]; /* by their places in `views` */
  gboolean filling;                        /* that list is being set, not used */
  TmMemoryChart *chart;                    /* or NULL */
  TmMemoryChartState state;
  guint32 process;
  TmRect inner; /* as last painted */
};

G_DEFINE_FINAL_TYPE(TmMemoryPlot, tm_memory_plot, GTK_TYPE_WIDGET)

static void update(TmMemoryPlot *self)
{
  g_autofree char *description =
      self->chart ? tm_memory_chart_describe(self->chart, &self->state) : g_strdup("");
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 description, -1);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static gboolean has_points(const TmMemoryPlot *self)
{
  return self->chart && self->chart->points->len > 0;
}

static gboolean get_axis(gpointer plot, TmAxis *axis)
{
  const TmMemoryPlot *self = plot;
  if (!has_points(self) || self->inner.width <= 0)
    return FALSE;
  *axis = tm_axis_horizontal(self->inner, self->chart->times.start, self->chart->times.end,
                             TM_UNIT_INSTANT);
  return TRUE;
}

static guint32 find_mark(const TmMemoryPlot *self, double x, double y)
{
  return has_points(self) ? tm_memory_chart_find_mark(self->chart, self->inner, x, y) : TM_NONE;
}

static void point_at(TmMemoryPlot *self, double time, guint32 mark)
{
  self->state.cursor = time;
  self->state.hovered = mark;
  update(self);
}

static void on_motion(TmMemoryPlot *self, double x, double y)
{
  if (has_points(self))
    point_at(self, tm_memory_chart_time_at(self->chart, self->inner, x), find_mark(self, x, y));
}

static void on_leave(TmMemoryPlot *self)
{
  point_at(self, NAN, TM_NONE);
}

/* Any other press is the start of a range. */
static void on_pressed(GtkGesture *click, int presses, double x, double y, TmMemoryPlot *self)
{
  guint32 row = find_mark(self, x, y);
  if (row == TM_NONE)
    return;
  gtk_gesture_set_state(click, GTK_EVENT_SEQUENCE_CLAIMED);
  g_signal_emit_by_name(self, "snapshot-chosen", row);
}

static gboolean take_step(GtkWidget *widget, GVariant *steps, gpointer data)
{
  TmMemoryPlot *self = TM_MEMORY_PLOT(widget);
  if (has_points(self))
    point_at(self,
             tm_memory_chart_step(self->chart, self->state.cursor, g_variant_get_int32(steps)),
             TM_NONE);
  return TRUE;
}

static void offer_views(TmMemoryPlot *self)
{
  g_autoptr(GPtrArray) titles = g_ptr_array_new();
  guint selected = 0;
  for (TmMemoryView view = 0; view < TM_N_MEMORY_VIEWS; view++) {
    if (!self->chart || !self->chart->has_view[view])
      continue;
    if (view == self->state.view)
      selected = titles->len;
    self->offered[titles->len] = view;
    g_ptr_array_add(titles, (gpointer)tm_memory_view_title(view));
  }
  self->filling = TRUE;
  tm_choice_list_fill(self->views, titles, selected, 2);
  self->filling = FALSE;
}

static void on_view_chosen(TmMemoryPlot *self)
{
  guint selected = gtk_drop_down_get_selected(self->views);
  if (self->filling || selected >= TM_N_MEMORY_VIEWS)
    return;
  self->state.view = self->offered[selected];
  update(self);
}

static gpointer make_chart(const TmQuestion *question, TmProgress *progress, GError **error)
{
  return tm_memory_chart_new(question->session, question->scope.process, TM_ALL_TIME);
}

static void take_chart(gpointer plot, gpointer chart, const GError *error)
{
  TmMemoryPlot *self = plot;
  g_clear_pointer(&self->chart, tm_memory_chart_unref);
  self->chart = chart;
  if (!chart) {
    self->state.cursor = NAN;
    self->state.hovered = TM_NONE;
  }
  offer_views(self);
  update(self);
}

/* The scope is not watched, since its range only shades the chart. */
static const TmQuerySteps CHART = {
    .watched = TM_WATCH_SESSION,
    .work = make_chart,
    .show = take_chart,
    .free_result = (GDestroyNotify)tm_memory_chart_unref,
};

static void follow_scope(TmMemoryPlot *self)
{
  const TmScope *scope = tm_workspace_get_scope(self->workspace);
  self->state.selection = tm_scope_times(scope);
  if (scope->process != self->process)
    tm_query_refresh(self->query, TM_REFRESH_AT_ONCE);
  self->process = scope->process;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

GtkWidget *tm_memory_plot_follow(TmMemoryPlot *self, TmWorkspace *workspace)
{
  self->workspace = workspace;
  self->views = g_object_ref_sink(tm_choice_list_new(_("What the Chart Shows")));
  g_signal_connect_object(self->views, "notify::selected", G_CALLBACK(on_view_chosen), self,
                          G_CONNECT_SWAPPED);
  offer_views(self);
  tm_range_input_attach(GTK_WIDGET(self), workspace, get_axis, self);
  self->query = tm_query_attach(GTK_WIDGET(self), workspace, NULL, &CHART);
  g_signal_connect_object(workspace, "scope-changed", G_CALLBACK(follow_scope), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(workspace, "session-changed", G_CALLBACK(follow_scope), self,
                          G_CONNECT_SWAPPED);
  return GTK_WIDGET(self->views);
}

void tm_memory_plot_mark(TmMemoryPlot *self, guint32 older, guint32 newer)
{
  self->state.chosen[0] = older;
  self->state.chosen[1] = newer;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void tm_memory_plot_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  TmMemoryPlot *self = TM_MEMORY_PLOT(widget);
  if (!self->chart)
    return;
  cairo_t *cr = tm_chart_canvas_begin(widget, snapshot);
  TmPainter painter = {0};
  tm_chart_painter_init(&painter, widget, cr);
  self->inner = tm_memory_chart_paint(
      self->chart, &painter,
      (TmRect){0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget)}, &self->state);
  tm_painter_clear(&painter);
  tm_chart_canvas_end(widget, snapshot, cr);
}

static void tm_memory_plot_finalize(GObject *object)
{
  TmMemoryPlot *self = TM_MEMORY_PLOT(object);
  g_clear_pointer(&self->chart, tm_memory_chart_unref);
  g_clear_object(&self->views);
  G_OBJECT_CLASS(tm_memory_plot_parent_class)->finalize(object);
}

static void tm_memory_plot_class_init(TmMemoryPlotClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tm_memory_plot_finalize;
  widget_class->snapshot = tm_memory_plot_snapshot;
  gtk_widget_class_set_css_name(widget_class, "memoryplot");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_p, 0, take_step, "i", -1);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_n, 0, take_step, "i", 1);
  g_signal_new("snapshot-chosen", TM_TYPE_MEMORY_PLOT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void tm_memory_plot_init(TmMemoryPlot *self)
{
  GtkWidget *widget = GTK_WIDGET(self);
  self->state = TM_MEMORY_CHART_PLAIN;
  self->process = TM_NONE;
  gtk_widget_set_focusable(widget, TRUE);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Memory over time"), -1);
  tm_chart_follow_style(widget);

  GtkEventController *pointer = gtk_event_controller_motion_new();
  GtkEventController *focus = gtk_event_controller_focus_new();
  GtkEventController *click = GTK_EVENT_CONTROLLER(gtk_gesture_click_new());
  gtk_event_controller_set_propagation_phase(click, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped(pointer, "motion", G_CALLBACK(on_motion), self);
  g_signal_connect_swapped(pointer, "leave", G_CALLBACK(on_leave), self);
  g_signal_connect_swapped(focus, "leave", G_CALLBACK(on_leave), self);
  g_signal_connect(click, "pressed", G_CALLBACK(on_pressed), self);
  gtk_widget_add_controller(widget, pointer);
  gtk_widget_add_controller(widget, focus);
  gtk_widget_add_controller(widget, click);
}
