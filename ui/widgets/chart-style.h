/* Makes a cairo chart follow the desktop's colours and font. */
#pragma once

#include "chart/painter.h"

#include <gtk/gtk.h>

void tm_chart_painter_init(TmPainter *painter, GtkWidget *widget, cairo_t *cr);

/* Redraws the widget whenever dark mode or high contrast changes. */
void tm_chart_follow_style(GtkWidget *widget);
