#include "chart/timeline/panels.h"

#include "chart/timeline/wording.h"

#define TITLE_INDENT 12
#define TITLE_GAP 20

double tm_panel_title_height(const TmPainter *painter)
{
  return painter->line_height + 16;
}

TmRect tm_paint_panel_title(const TmTimelineFrame *frame, TmPainter *painter, TmRect panel,
                            const char *title, const char *remark)
{
  double left = frame->area.x + TITLE_INDENT;
  double right = panel.x + panel.width;
  double y = panel.y - painter->line_height / 2 - 7;
  left += tm_paint_text(painter, left, y, title,
                        (TmTextStyle){.bold = TRUE, .max_width = MAX(right - left, 1)});
  left += TITLE_GAP;
  if (remark && right - left > 4 * painter->line_height)
    right -= TITLE_GAP + tm_paint_text(painter, right, y, remark,
                                       (TmTextStyle){TM_ALIGN_RIGHT, &painter->theme->dim_text,
                                                     .max_width = right - left});
  return (TmRect){left, y - painter->line_height / 2, right - left, painter->line_height};
}

void tm_timeline_frame_paint(const TmTimelineFrame *frame, TmPainter *painter)
{
  tm_paint_times_panel(frame, painter);
  tm_paint_memory_panels(frame, painter);
  tm_paint_lanes_panel(frame, painter);
  tm_paint_x_axis(painter, &frame->x, frame->panels,
                  tm_timeline_x_title(frame->timeline, frame->view.by_number));
}
