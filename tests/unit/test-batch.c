/* A batch writes pixels itself where it can. They must be the ones that cairo would paint. */
#include "chart/batch.h"

#define SIZE 96

typedef struct {
  const char *name;
  double scale, shift;
  double fraction; /* added to the heights of the later rectangles */
  double alpha;
  TmRect clip;
} Case;

static const Case CASES[] = {
    {"/batch/plain", 1, 0, 0, 1, {-500, -500, 1000, 1000}},
    {"/batch/clipped", 1, 0, 0, 1, {10, 20, 30, 40}},
    {"/batch/clipped-away", 1, 0, 0, 1, {200, 200, 5, 5}},
    {"/batch/clipped-within-a-pixel", 1, 0, 0, 1, {10.5, 20, 30, 40}},
    {"/batch/double-scale", 2, 3, 0, 1, {5, 5, 30, 400}},
    {"/batch/fractional-scale", 1.5, 0, 0, 1, {-500, -500, 1000, 1000}},
    {"/batch/part-of-a-pixel", 1, -4, 0.5, 1, {-500, -500, 1000, 1000}},
    {"/batch/translucent", 1, 0, 0, 0.5, {-500, -500, 1000, 1000}},
};

/* Rectangles stand apart, so that it does not matter how many share a fill. */
static cairo_surface_t *draw(const Case *test, guint32 seed, gboolean batched)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, SIZE, SIZE);
  cairo_surface_set_device_scale(image, test->scale, test->scale);
  TmPainter painter = {.cr = cairo_create(image)};
  cairo_translate(painter.cr, test->shift, test->shift);
  tm_paint_clip(&painter, test->clip);
  TmColor color = {g_rand_double(random), g_rand_double(random), g_rand_double(random),
                   test->alpha};
  TmBatch batch;
  tm_batch_begin(&batch, &painter, color);
  for (int x = SIZE + 9; x >= -9; x -= 5) {
    TmRect rect = {x, g_rand_int_range(random, -20, SIZE), g_rand_int_range(random, 0, 4),
                   g_rand_int_range(random, 0, SIZE) + (x < SIZE / 2 ? test->fraction : 0)};
    if (batched)
      tm_batch_add(&batch, rect.x, rect.y, rect.width, rect.height);
    else
      tm_paint_rect(&painter, rect, color);
  }
  tm_batch_end(&batch);
  cairo_destroy(painter.cr);
  cairo_surface_flush(image);
  return image;
}

static void test_matches_cairo(gconstpointer test)
{
  for (guint32 seed = 0; seed < 50; seed++) {
    cairo_surface_t *batched = draw(test, seed, TRUE);
    cairo_surface_t *plain = draw(test, seed, FALSE);
    g_assert_cmpmem(cairo_image_surface_get_data(batched), SIZE * SIZE * 4,
                    cairo_image_surface_get_data(plain), SIZE * SIZE * 4);
    cairo_surface_destroy(batched);
    cairo_surface_destroy(plain);
  }
}

static void test_vector_targets_get_the_rectangles(void)
{
  cairo_surface_t *recording = cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA, NULL);
  TmPainter painter = {.cr = cairo_create(recording)};
  TmBatch batch;
  tm_batch_begin(&batch, &painter, (TmColor){1, 0, 0, 1});
  for (int x = 0; x < 50; x++)
    tm_batch_add(&batch, 2 * x, 7, 1, 3);
  tm_batch_end(&batch);
  TmRect ink;
  cairo_recording_surface_ink_extents(recording, &ink.x, &ink.y, &ink.width, &ink.height);
  g_assert_cmpmem(&ink, sizeof ink, (&(TmRect){0, 7, 99, 3}), sizeof ink);
  cairo_destroy(painter.cr);
  cairo_surface_destroy(recording);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++)
    g_test_add_data_func(CASES[i].name, &CASES[i], test_matches_cairo);
  g_test_add_func("/batch/vector-target", test_vector_targets_get_the_rectangles);
  return g_test_run();
}
