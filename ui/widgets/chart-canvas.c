#include "ui/widgets/chart-canvas.h"

static graphene_rect_t bounds_of(GtkWidget *widget)
{
  return GRAPHENE_RECT_INIT(0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget));
}

/* At a fractional scale GTK would resample an image and blur it, so there it draws for itself. */
static gboolean has_whole_scale(GtkWidget *widget)
{
  GdkSurface *surface = gtk_native_get_surface(gtk_widget_get_native(widget));
  double scale = gtk_widget_get_scale_factor(widget);
  /* By name, since the property is newer than the oldest GTK that we build on. */
  if (surface && g_object_class_find_property(G_OBJECT_GET_CLASS(surface), "scale"))
    g_object_get(surface, "scale", &scale, NULL);
  return scale == gtk_widget_get_scale_factor(widget);
}

cairo_t *tm_chart_canvas_begin(GtkWidget *widget, GtkSnapshot *snapshot)
{
  graphene_rect_t bounds = bounds_of(widget);
  if (!has_whole_scale(widget))
    return gtk_snapshot_append_cairo(snapshot, &bounds);
  int scale = gtk_widget_get_scale_factor(widget);
  cairo_surface_t *image = cairo_image_surface_create(
      CAIRO_FORMAT_ARGB32, (int)bounds.size.width * scale, (int)bounds.size.height * scale);
  cairo_surface_set_device_scale(image, scale, scale);
  cairo_t *cr = cairo_create(image);
  cairo_surface_destroy(image);
  return cr;
}

static GdkTexture *texture_of(cairo_surface_t *image)
{
  int height = cairo_image_surface_get_height(image);
  gsize stride = cairo_image_surface_get_stride(image);
  cairo_surface_flush(image);
  g_autoptr(GBytes) pixels = g_bytes_new_with_free_func(
      cairo_image_surface_get_data(image), stride * height, (GDestroyNotify)cairo_surface_destroy,
      cairo_surface_reference(image));
  return gdk_memory_texture_new(cairo_image_surface_get_width(image), height, GDK_MEMORY_DEFAULT,
                                pixels, stride);
}

void tm_chart_canvas_end(GtkWidget *widget, GtkSnapshot *snapshot, cairo_t *cr)
{
  cairo_surface_t *target = cairo_get_target(cr);
  if (has_whole_scale(widget) && cairo_surface_status(target) == CAIRO_STATUS_SUCCESS) {
    g_autoptr(GdkTexture) texture = texture_of(target);
    graphene_rect_t bounds = bounds_of(widget);
    gtk_snapshot_append_texture(snapshot, texture, &bounds);
  }
  cairo_destroy(cr);
}
