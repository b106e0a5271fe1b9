#include "ui/pages/timeline/legend.h"

#include "ui/widgets/chart-style.h"

struct _TmLegend {
  GtkWidget parent_instance;
  TmTimelineChart *chart;
  TmSeriesMap map; /* that the buttons were made for; its values are not to be read */
};

G_DEFINE_FINAL_TYPE(TmLegend, tm_legend, GTK_TYPE_WIDGET)

static TmSeries series_of(gpointer widget)
{
  return GPOINTER_TO_INT(g_object_get_data(widget, "series"));
}

static void draw_swatch(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const TmLegend *self = data;
  g_auto(TmPainter) painter;
  tm_chart_painter_init(&painter, GTK_WIDGET(area), cr);
  tm_paint_swatch(&painter, &self->map, series_of(area), width / 2.0, height / 2.0);
}

static void on_toggled(GtkToggleButton *button, TmLegend *self)
{
  tm_timeline_chart_toggle_series(self->chart, series_of(button));
}

static void add_button(TmLegend *self, TmSeries series, gboolean shown)
{
  const char *label = tm_series_label(&self->map, series);
  GtkWidget *swatch =
      g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", TM_SWATCH_SIZE, "content-height",
                   TM_SWATCH_SIZE, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  g_object_set_data(G_OBJECT(swatch), "series", GINT_TO_POINTER(series));
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(swatch), draw_swatch, self, NULL);
  tm_chart_follow_style(swatch);
  GtkWidget *content = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 5);
  gtk_box_append(GTK_BOX(content), swatch);
  gtk_box_append(GTK_BOX(content), gtk_label_new(label));

  GtkWidget *button =
      g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", content, "active", shown, "has-frame", FALSE,
                   "tooltip-text", tm_series_explanation(&self->map, series), NULL);
  g_object_set_data(G_OBJECT(button), "series", GINT_TO_POINTER(series));
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  g_signal_connect(button, "toggled", G_CALLBACK(on_toggled), self);
  gtk_widget_set_parent(button, GTK_WIDGET(self));
}

static void remove_buttons(GtkWidget *legend)
{
  for (GtkWidget *button; (button = gtk_widget_get_first_child(legend));)
    gtk_widget_unparent(button);
}

/* Buttons stay while they still fit the session, so that they keep the keyboard. */
static void on_indexed(TmLegend *self)
{
  const TmTimeline *timeline = tm_timeline_chart_get_timeline(self->chart);
  TmSeriesMap map = timeline ? timeline->map : (TmSeriesMap){0};
  if (map.available == self->map.available && map.usual == self->map.usual &&
      map.phases_are_cpu == self->map.phases_are_cpu && map.in_lanes == self->map.in_lanes)
    return;
  self->map = map;
  remove_buttons(GTK_WIDGET(self));
  for (int i = 0; i < TM_N_SERIES; i++)
    if (map.available & TM_SERIES_BIT(TM_SERIES_ORDER[i]))
      add_button(self, TM_SERIES_ORDER[i], tm_timeline_shows(timeline, TM_SERIES_ORDER[i]));
}

void tm_legend_set_chart(TmLegend *self, TmTimelineChart *chart)
{
  self->chart = chart;
  g_signal_connect_object(chart, "indexed", G_CALLBACK(on_indexed), self, G_CONNECT_SWAPPED);
}

/* Returns the size that the buttons take within `width`, and if asked puts them there. */
static GtkRequisition flow(GtkWidget *legend, int width, gboolean allocate)
{
  GtkRequisition taken = {0, 0};
  int x = 0;
  int y = 0;
  for (GtkWidget *button = gtk_widget_get_first_child(legend); button;
       button = gtk_widget_get_next_sibling(button)) {
    GtkRequisition size;
    gtk_widget_get_preferred_size(button, NULL, &size);
    if (x > 0 && x + size.width > width) {
      x = 0;
      y = taken.height;
    }
    GtkAllocation place = {x, y, size.width, size.height};
    if (allocate)
      gtk_widget_size_allocate(button, &place, -1);
    x += size.width;
    taken = (GtkRequisition){MAX(taken.width, x), MAX(taken.height, y + size.height)};
  }
  return taken;
}

static void tm_legend_measure(GtkWidget *widget, GtkOrientation orientation, int for_size,
                              int *minimum, int *natural, int *minimum_baseline,
                              int *natural_baseline)
{
  if (orientation == GTK_ORIENTATION_VERTICAL) {
    *minimum = *natural = flow(widget, for_size < 0 ? G_MAXINT : for_size, FALSE).height;
  } else {
    *minimum = flow(widget, 0, FALSE).width;
    *natural = flow(widget, G_MAXINT, FALSE).width;
  }
}

static void tm_legend_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  flow(widget, width, TRUE);
}

static GtkSizeRequestMode tm_legend_get_request_mode(GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void tm_legend_dispose(GObject *object)
{
  remove_buttons(GTK_WIDGET(object));
  G_OBJECT_CLASS(tm_legend_parent_class)->dispose(object);
}

static void tm_legend_class_init(TmLegendClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tm_legend_dispose;
  widget_class->measure = tm_legend_measure;
  widget_class->size_allocate = tm_legend_size_allocate;
  widget_class->get_request_mode = tm_legend_get_request_mode;
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void tm_legend_init(TmLegend *self)
{
}
