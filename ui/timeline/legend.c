#include "ui/timeline/legend.h"

#include "ui/timeline/chart-style.h"

#include <glib/gi18n.h>

typedef struct {
  GtkFlowBox *box;
  TmTimelineChart *chart;
  TmSeriesMap map; /* that the buttons were made for; its values are not to be read */
} Legend;

static TmSeries series_of(gpointer widget)
{
  return GPOINTER_TO_INT(g_object_get_data(widget, "series"));
}

static void draw_swatch(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const Legend *legend = data;
  g_auto(TmPainter) painter;
  tm_chart_painter_init(&painter, GTK_WIDGET(area), cr);
  tm_paint_swatch(&painter, &legend->map, series_of(area), width / 2.0, height / 2.0);
}

static void on_toggled(GtkToggleButton *button, Legend *legend)
{
  tm_timeline_chart_toggle_series(legend->chart, series_of(button));
}

static void add_button(Legend *legend, TmSeries series, gboolean shown)
{
  const char *label = tm_series_label(&legend->map, series);
  GtkWidget *swatch =
      g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", TM_SWATCH_SIZE, "content-height",
                   TM_SWATCH_SIZE, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  g_object_set_data(G_OBJECT(swatch), "series", GINT_TO_POINTER(series));
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(swatch), draw_swatch, legend, NULL);
  tm_chart_follow_style(swatch);
  GtkWidget *content = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 5);
  gtk_box_append(GTK_BOX(content), swatch);
  gtk_box_append(GTK_BOX(content), gtk_label_new(label));

  GtkWidget *button =
      g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", content, "active", shown, "has-frame", FALSE,
                   "tooltip-text", tm_series_explanation(&legend->map, series), NULL);
  g_object_set_data(G_OBJECT(button), "series", GINT_TO_POINTER(series));
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  g_signal_connect(button, "toggled", G_CALLBACK(on_toggled), legend);
  gtk_flow_box_append(legend->box, button);
  gtk_widget_set_focusable(gtk_widget_get_parent(button), FALSE);
}

/* Buttons stay while they still fit the session, so that they keep the keyboard. */
static void on_indexed(Legend *legend)
{
  const TmTimeline *timeline = tm_timeline_chart_get_timeline(legend->chart);
  TmSeriesMap map = timeline ? timeline->map : (TmSeriesMap){0};
  if (map.available == legend->map.available && map.phases_are_cpu == legend->map.phases_are_cpu)
    return;
  legend->map = map;
  for (GtkFlowBoxChild *child; (child = gtk_flow_box_get_child_at_index(legend->box, 0));)
    gtk_flow_box_remove(legend->box, GTK_WIDGET(child));
  guint count = 0;
  for (int series = 0; series < TM_N_SERIES; series++)
    if (map.available & TM_SERIES_BIT(series)) {
      add_button(legend, series, tm_timeline_shows(timeline, series));
      count++;
    }
  gtk_flow_box_set_max_children_per_line(legend->box, MAX(count, 1));
}

void tm_legend_attach(GtkFlowBox *box, TmTimelineChart *chart)
{
  Legend *legend = g_memdup2(&(Legend){box, chart}, sizeof(Legend));
  g_object_set_data_full(G_OBJECT(box), "legend", legend, g_free);
  g_signal_connect_swapped(chart, "indexed", G_CALLBACK(on_indexed), legend);
}
