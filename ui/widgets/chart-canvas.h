/* Gives a widget's snapshot a cairo_t on an image, where batches of rectangles are quickest. */
#pragma once

#include <gtk/gtk.h>

/* Draw in the widget's own coordinates, then end with tm_chart_canvas_end(), which frees `cr`. */
cairo_t *tm_chart_canvas_begin(GtkWidget *widget, GtkSnapshot *snapshot);
void tm_chart_canvas_end(GtkWidget *widget, GtkSnapshot *snapshot, cairo_t *cr);
