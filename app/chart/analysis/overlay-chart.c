#include "chart/analysis/overlay-chart.h"

#include "analysis/common.h"
#include "chart/analysis/frame.h"

#include <glib/gi18n.h>

#define MARK 7

static const TmColorRole ROLES[TM_N_SIDES] = {TM_COLOR_BASE, TM_COLOR_NEW};

typedef struct {
  double length, highest;
} Extent;

static Extent measure_side(const GPtrArray *runs)
{
  Extent extent = {0};
  for (guint r = 0; r < runs->len; r++) {
    const TmRun *run = runs->pdata[r];
    extent.length = MAX(extent.length, run->length);
    for (guint i = 0; i < run->outline->len; i++)
      extent.highest = MAX(extent.highest, g_array_index(run->outline, TmRunPoint, i).cost);
  }
  return extent;
}

gboolean tm_overlay_chart_is_possible(const TmComparison *comparison)
{
  guint n_points = 0;
  const TmRun *run;
  for (guint i = 0; (run = tm_comparison_run(comparison, i)); i++) {
    if (run->clock != tm_comparison_run(comparison, 0)->clock)
      return FALSE;
    n_points += run->outline->len;
  }
  return n_points > 0 && !comparison->mismatch;
}

/* Only each pixel column's costliest GC is drawn, so that many long runs stay quick. */
static void draw_side(TmPainter *painter, TmRect plot, const TmAxis *x, const TmAxis *y,
                      const GPtrArray *runs, TmSide side)
{
  guint n_columns = (guint)plot.width + 1;
  g_autofree double *highest = g_new0(double, n_columns);
  for (guint r = 0; r < runs->len; r++) {
    const GArray *outline = ((const TmRun *)runs->pdata[r])->outline;
    for (guint i = 0; i < outline->len; i++) {
      const TmRunPoint *point = &g_array_index(outline, TmRunPoint, i);
      guint column = (guint)CLAMP(tm_axis_to_pixel(x, point->time) - plot.x, 0, n_columns - 1);
      highest[column] = MAX(highest[column], point->cost);
    }
  }
  TmColor stem = tm_color_with_alpha(painter->theme->roles[ROLES[side]], 0.35);
  for (int marks = 0; marks < 2; marks++) {
    for (guint column = 0; column < n_columns; column++) {
      double top = round(tm_axis_to_pixel(y, highest[column]));
      if (highest[column] > 0 && marks)
        tm_paint_frame_bar(
            painter, (TmRect){plot.x + column - MARK / 2, top - MARK / 2, MARK, MARK}, ROLES[side]);
      else if (highest[column] > 0)
        tm_paint_rect(painter, (TmRect){plot.x + column, top, 1, y->min_px - top}, stem);
    }
  }
}

void tm_overlay_chart_draw(TmPainter *painter, TmRect area, const TmComparison *comparison)
{
  const TmRun *first = tm_comparison_run(comparison, 0);
  TmRect plot =
      tm_paint_frame(painter, area, _("Time per GC"), comparison->names, ROLES, TM_N_SIDES);
  Extent base = measure_side(comparison->runs[TM_SIDE_BASE]);
  Extent new = measure_side(comparison->runs[TM_SIDE_NEW]);
  TmAxis x = tm_axis_horizontal(plot, 0, MAX(base.length, new.length),
                                first->clock == TM_CLOCK_ORDER ? TM_UNIT_COUNT : TM_UNIT_INSTANT);
  TmAxis y = tm_axis_vertical(plot, NAN, MAX(base.highest, new.highest), TM_UNIT_DURATION, FALSE);
  tm_paint_y_axis(painter, &y, plot);
  for (TmSide side = 0; side < TM_N_SIDES; side++)
    draw_side(painter, plot, &x, &y, comparison->runs[side], side);
  tm_paint_x_axis(painter, &x, plot,
                  first->clock == TM_CLOCK_WALL  ? _("Time from the start")
                  : first->clock == TM_CLOCK_CPU ? _("CPU time from the start")
                                                 : _("GCs from the start"));
}

char *tm_overlay_chart_describe(const TmComparison *comparison)
{
  g_autoptr(TmWords) words = tm_words_new();
  return g_strdup_printf(_("The longest GC took %s in the base runs, and %s in the new runs."),
                         tm_words_time(words, measure_side(comparison->runs[TM_SIDE_BASE]).highest),
                         tm_words_time(words, measure_side(comparison->runs[TM_SIDE_NEW]).highest));
}
