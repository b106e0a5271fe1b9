#include "ui/widgets/text-style.h"

GdkRGBA tm_text_color(GtkWidget *widget)
{
  GdkRGBA color;
#if GTK_CHECK_VERSION(4, 10, 0)
  gtk_widget_get_color(widget, &color);
#else
  gtk_style_context_get_color(gtk_widget_get_style_context(widget), &color);
#endif
  return color;
}

int tm_line_height(GtkWidget *widget)
{
  PangoFontMetrics *metrics =
      pango_context_get_metrics(gtk_widget_get_pango_context(widget), NULL, NULL);
  int height = PANGO_PIXELS(pango_font_metrics_get_height(metrics));
  pango_font_metrics_unref(metrics);
  return height;
}
