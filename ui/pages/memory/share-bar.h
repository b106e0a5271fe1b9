/* A bar for a table's cell. */
#pragma once

#include "chart/painter.h"

/* `share` is kept from 0 to 1. */
static inline void tm_paint_share_bar(TmPainter *painter, TmRect area, double share)
{
  tm_paint_rect(painter, area, tm_color_with_alpha(painter->theme->text, 0.07));
  area.width *= CLAMP(share, 0, 1);
  tm_paint_rect(painter, area, painter->theme->roles[TM_COLOR_HEAP]);
}
