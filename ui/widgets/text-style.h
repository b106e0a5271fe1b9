/* For widgets that draw their own text. */
#pragma once

#include <gtk/gtk.h>

GdkRGBA tm_text_color(GtkWidget *widget);

/* In pixels. Slow the first time for each widget, so many that share a font should ask one. */
int tm_line_height(GtkWidget *widget);
