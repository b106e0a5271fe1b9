#include "chart/latency/state-bar.h"

#include <math.h>

void tm_paint_state_bar(TmPainter *painter, TmRect bar, const TmRequestMean *mean)
{
  const TmTheme *theme = painter->theme;
  double total = mean->latency, before = 0;

  cairo_save(painter->cr);
  tm_path_rounded_rect(painter->cr, bar, 3);
  cairo_clip(painter->cr);
  tm_paint_rect(painter, bar, theme->grid);
  for (int place = 0; total > 0 && place < TM_N_THREAD_STATES; place++) {
    TmThreadState state = TM_STATE_ORDER[place];
    if (!(mean->seconds[state] > 0))
      continue;
    double left = round(bar.width * before / total);
    before += mean->seconds[state];
    tm_paint_rect(
        painter,
        (TmRect){bar.x + left, bar.y, round(bar.width * before / total) - left, bar.height},
        theme->roles[tm_thread_state_role(state)]);
  }
  cairo_restore(painter->cr);
  tm_path_rounded_rect(painter->cr,
                       (TmRect){bar.x + 0.5, bar.y + 0.5, bar.width - 1, bar.height - 1}, 3);
  tm_paint_stroke(painter, tm_color_with_alpha(theme->text, theme->high_contrast ? 1 : 0.18), 1);
}
