/* No two meanings share a colour, and those of one chart differ for the colour-blind too. */
#include "chart/theme.h"

#include <math.h>

#define LEAST_DIFFERENCE 13 /* in CIELAB, where about 2 can just be seen */

typedef double Matrix[3][3];

/* On linear RGB: normal vision, then Machado, Oliveira and Fernandes's protanopia, deuteranopia and
 * tritanopia. */
static const Matrix VISIONS[] = {
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    {{0.152, 1.053, -0.205}, {0.115, 0.786, 0.099}, {-0.004, -0.048, 1.052}},
    {{0.367, 0.861, -0.228}, {0.280, 0.673, 0.047}, {-0.012, 0.043, 0.969}},
    {{1.256, -0.077, -0.179}, {-0.078, 0.931, 0.148}, {0.005, 0.691, 0.304}},
};

/* To XYZ, relative to white. */
static const Matrix XYZ = {
    {0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0177, 0.1095, 0.8728}};

#define ROLE(name) ((guint64)1 << TM_COLOR_##name)
#define ROLES(first, last) (2 * ROLE(last) - ROLE(first))

static const guint64 CHARTS[] = {ROLES(WALL, CPU),
                                 ROLES(HEAP, UNRECORDED),
                                 ROLES(OWN_CODE, MATCH) | ROLE(GVL),
                                 ROLES(BASE, NEW),
                                 ROLES(RUNNING, QUERY) | ROLE(GC_FRAME),
                                 ROLES(LESS, MORE) | ROLE(MATCH),
                                 ROLES(FREE_SLOTS, OTHER_MEMORY) | ROLE(HEAP) | ROLE(UNRECORDED),
                                 ROLE(RSS) | ROLE(SHARED)};

typedef struct {
  double v[3];
} Triple;

static Triple transform(const Matrix matrix, Triple from)
{
  Triple to;
  for (int i = 0; i < 3; i++) {
    double sum = matrix[i][0] * from.v[0] + matrix[i][1] * from.v[1] + matrix[i][2] * from.v[2];
    to.v[i] = CLAMP(sum, 0, 1);
  }
  return to;
}

static Triple xyz_of(TmColor color, guint vision)
{
  Triple rgb = {{color.red, color.green, color.blue}};
  for (int i = 0; i < 3; i++)
    rgb.v[i] = rgb.v[i] <= 0.04045 ? rgb.v[i] / 12.92 : pow((rgb.v[i] + 0.055) / 1.055, 2.4);
  return transform(XYZ, transform(VISIONS[vision], rgb));
}

static double difference(TmColor a, TmColor b, guint vision)
{
  Triple both[] = {xyz_of(a, vision), xyz_of(b, vision)};
  double d[3] = {0};
  for (int side = 0; side < 2; side++)
    for (int i = 0; i < 3; i++) {
      double v = both[side].v[i];
      d[i] = (v > 0.008856 ? cbrt(v) : 7.787 * v + 16.0 / 116) - d[i];
    }
  return hypot(116 * d[1], hypot(500 * (d[0] - d[1]), 200 * (d[1] - d[2])));
}

static void assert_distinct(const TmTheme *theme, guint64 roles, guint vision)
{
  for (int a = 0; a < TM_N_COLORS; a++)
    for (int b = 0; b < a; b++)
      if ((roles >> a & roles >> b & 1) &&
          difference(theme->roles[a], theme->roles[b], vision) < LEAST_DIFFERENCE)
        g_test_fail_printf("Roles %d and %d look alike in vision %u", a, b, vision);
}

static void test_theme(gconstpointer data)
{
  const TmTheme *theme = data;
  for (int role = 0; role < TM_N_COLORS; role++) {
    g_assert_cmpfloat(theme->roles[role].alpha, ==, 1);
    g_assert_cmpfloat(difference(theme->roles[role], theme->background, 0), >, LEAST_DIFFERENCE);
  }
  assert_distinct(theme, G_MAXUINT64, 0);
  for (guint chart = 0; chart < G_N_ELEMENTS(CHARTS); chart++)
    for (guint vision = 1; vision < G_N_ELEMENTS(VISIONS); vision++)
      assert_distinct(theme, CHARTS[chart], vision);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/theme/light", tm_theme_get(FALSE, FALSE), test_theme);
  g_test_add_data_func("/theme/dark", tm_theme_get(TRUE, FALSE), test_theme);
  g_test_add_data_func("/theme/light-contrast", tm_theme_get(FALSE, TRUE), test_theme);
  g_test_add_data_func("/theme/dark-contrast", tm_theme_get(TRUE, TRUE), test_theme);
  return g_test_run();
}
