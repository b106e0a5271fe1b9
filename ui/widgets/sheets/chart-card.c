#include "ui/widgets/sheets/chart-card.h"

#include "ui/widgets/chart-style.h"

#define HEIGHT 220

typedef struct {
  TmDrawFunc *draw;
  gpointer data;
} Drawing;

static void draw_chart(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const Drawing *drawing = data;
  g_auto(TmPainter) painter = {0};
  tm_chart_painter_init(&painter, GTK_WIDGET(area), cr);
  drawing->draw(&painter, (TmRect){0, 0, width, height}, drawing->data);
}

GtkWidget *tm_chart_card_new(const char *name, const char *description, TmDrawFunc *draw,
                             gpointer data)
{
  GtkWidget *area = g_object_new(GTK_TYPE_DRAWING_AREA, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG,
                                 "content-height", HEIGHT, "focusable", TRUE, NULL);
  gtk_widget_add_css_class(area, "card");
  gtk_widget_add_css_class(area, "chart-card");
  gtk_accessible_update_property(GTK_ACCESSIBLE(area), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                 GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, description, -1);
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw_chart,
                                 g_memdup2(&(Drawing){draw, data}, sizeof(Drawing)), g_free);
  tm_chart_follow_style(area);
  return area;
}
