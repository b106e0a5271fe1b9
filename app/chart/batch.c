#include "chart/batch.h"

#include <math.h>

/* Each fill has a fixed cost, yet cairo's time for one grows faster than its path. */
#define RECTS_PER_FILL 24
#define PIXEL_LIMIT 1e9

typedef struct {
  int left, top, right, bottom;
} Edges;

static gboolean to_whole(double value, int *whole)
{
  if (!(fabs(value) < PIXEL_LIMIT))
    return FALSE;
  *whole = (int)value;
  return *whole == value;
}

/* Fails for a rectangle that covers part of a pixel, or has a negative size. */
static gboolean find_edges(const cairo_matrix_t *matrix, TmRect rect, Edges *edges)
{
  return to_whole(rect.x * matrix->xx + matrix->x0, &edges->left) &&
         to_whole(rect.y * matrix->yy + matrix->y0, &edges->top) &&
         to_whole((rect.x + rect.width) * matrix->xx + matrix->x0, &edges->right) &&
         to_whole((rect.y + rect.height) * matrix->yy + matrix->y0, &edges->bottom) &&
         edges->left <= edges->right && edges->top <= edges->bottom;
}

static gboolean find_transform(TmBatch *batch, cairo_surface_t *target)
{
  cairo_matrix_t device = {0};
  cairo_surface_get_device_scale(target, &device.xx, &device.yy);
  cairo_surface_get_device_offset(target, &device.x0, &device.y0);
  cairo_get_matrix(batch->cr, &batch->to_pixels);
  cairo_matrix_multiply(&batch->to_pixels, &batch->to_pixels, &device);
  return batch->to_pixels.xy == 0 && batch->to_pixels.yx == 0;
}

static gboolean find_clip(TmBatch *batch, cairo_surface_t *target)
{
  cairo_rectangle_list_t *list = cairo_copy_clip_rectangle_list(batch->cr);
  const cairo_rectangle_t *box = list->rectangles;
  Edges edges;
  gboolean simple =
      list->status == CAIRO_STATUS_SUCCESS && list->num_rectangles == 1 &&
      find_edges(&batch->to_pixels, (TmRect){box->x, box->y, box->width, box->height}, &edges);
  cairo_rectangle_list_destroy(list);
  if (!simple)
    return FALSE;
  batch->clip.x = MAX(edges.left, 0);
  batch->clip.y = MAX(edges.top, 0);
  batch->clip.width = MIN(edges.right, cairo_image_surface_get_width(target)) - batch->clip.x;
  batch->clip.height = MIN(edges.bottom, cairo_image_surface_get_height(target)) - batch->clip.y;
  return TRUE;
}

static gboolean is_true_color_image(cairo_surface_t *target)
{
  return cairo_surface_get_type(target) == CAIRO_SURFACE_TYPE_IMAGE &&
         (cairo_image_surface_get_format(target) == CAIRO_FORMAT_ARGB32 ||
          cairo_image_surface_get_format(target) == CAIRO_FORMAT_RGB24);
}

/* Rounded through 16 bits, so that the shade is the one that cairo would paint. */
static guint32 to_channel(double share)
{
  return (guint32)lround(CLAMP(share, 0, 1) * G_MAXUINT16) >> 8;
}

void tm_batch_begin(TmBatch *batch, TmPainter *painter, TmColor color)
{
  cairo_surface_t *target = cairo_get_group_target(painter->cr);
  *batch = (TmBatch){.cr = painter->cr};
  tm_paint_set_color(painter, color);
  if (color.alpha < 1 || !is_true_color_image(target) || !find_transform(batch, target) ||
      !find_clip(batch, target))
    return;
  cairo_surface_flush(target);
  batch->pixels = cairo_image_surface_get_data(target);
  batch->stride = cairo_image_surface_get_stride(target);
  batch->pixel = 0xffU << 24 | to_channel(color.red) << 16 | to_channel(color.green) << 8 |
                 to_channel(color.blue);
}

static void write_pixels(const TmBatch *batch, Edges edges)
{
  const cairo_rectangle_int_t *clip = &batch->clip;
  int left = MAX(edges.left, clip->x);
  int right = MIN(edges.right, clip->x + clip->width);
  int bottom = MIN(edges.bottom, clip->y + clip->height);
  guchar *pixels = batch->pixels;
  gsize stride = batch->stride;
  guint32 pixel = batch->pixel;
  for (int y = MAX(edges.top, clip->y); y < bottom; y++) {
    guint32 *row = (guint32 *)(pixels + y * stride);
    for (int x = left; x < right; x++)
      row[x] = pixel;
  }
}

static void hand_over_to_cairo(TmBatch *batch)
{
  if (g_steal_pointer(&batch->pixels))
    cairo_surface_mark_dirty(cairo_get_group_target(batch->cr));
}

void tm_batch_add(TmBatch *batch, double x, double y, double width, double height)
{
  Edges edges;
  if (batch->pixels && find_edges(&batch->to_pixels, (TmRect){x, y, width, height}, &edges)) {
    write_pixels(batch, edges);
    return;
  }
  hand_over_to_cairo(batch);
  cairo_rectangle(batch->cr, x, y, width, height);
  if (++batch->n_in_path % RECTS_PER_FILL == 0)
    cairo_fill(batch->cr);
}

void tm_batch_end(TmBatch *batch)
{
  hand_over_to_cairo(batch);
  cairo_fill(batch->cr);
}
