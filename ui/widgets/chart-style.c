#include "ui/widgets/chart-style.h"

#include <adwaita.h>

void tm_chart_painter_init(TmPainter *painter, GtkWidget *widget, cairo_t *cr)
{
  AdwStyleManager *style = adw_style_manager_get_default();
  const TmTheme *theme =
      tm_theme_get(adw_style_manager_get_dark(style), adw_style_manager_get_high_contrast(style));
  tm_painter_init(painter, cr, theme, gtk_widget_get_pango_context(widget));
}

void tm_chart_follow_style(GtkWidget *widget)
{
  g_signal_connect_object(adw_style_manager_get_default(), "notify",
                          G_CALLBACK(gtk_widget_queue_draw), widget, G_CONNECT_SWAPPED);
}
