#include "chart/analysis/frame.h"

#include <math.h>

#define MARGIN 12
#define SWATCH 11

void tm_paint_frame_bar(TmPainter *painter, TmRect bar, TmColorRole role)
{
  TmColor color = painter->theme->roles[role];
  tm_paint_rect(painter, bar, color);
  if ((role == TM_COLOR_BASE || role == TM_COLOR_NEUTRAL) && bar.width > 2 && bar.height > 2)
    tm_paint_rect(painter, (TmRect){bar.x + 1, bar.y + 1, bar.width - 2, bar.height - 2},
                  tm_theme_tint(painter->theme, color, 0.3));
}

TmRect tm_paint_frame(TmPainter *painter, TmRect area, const char *caption,
                      const char *const *labels, const TmColorRole *roles, guint n_series)
{
  double middle = round(area.y + MARGIN + painter->line_height / 2);
  double x = area.x + area.width - MARGIN;
  for (guint i = n_series; n_series > 1 && i-- > 0;) {
    x -= tm_paint_text(painter, x, middle, labels[i],
                       (TmTextStyle){TM_ALIGN_RIGHT, .max_width = area.width / 4}) +
         SWATCH + 6;
    tm_paint_frame_bar(painter, (TmRect){round(x), middle - SWATCH / 2, SWATCH, SWATCH}, roles[i]);
    x -= MARGIN;
  }
  tm_paint_text(
      painter, area.x + MARGIN, middle, caption,
      (TmTextStyle){.color = &painter->theme->dim_text, .max_width = MAX(x - area.x - MARGIN, 1)});

  double left = round(tm_y_axis_width(painter));
  double top = round(2 * MARGIN + painter->line_height);
  double bottom = round(tm_x_axis_height(painter, TRUE) + MARGIN / 2);
  return (TmRect){area.x + left, area.y + top, MAX(area.width - left - 2 * MARGIN, 1),
                  MAX(area.height - top - bottom, 1)};
}
