/* Shared by the chart's drawing, pointer and keyboard code. Ranges here are on the x axis. */
#pragma once

#include "chart/timeline/frame.h"
#include "ui/pages/timeline/timeline-chart.h"
#include "ui/widgets/query.h"

typedef enum {
  TM_DRAG_NONE,
  TM_DRAG_UNDECIDED, /* may yet be a click */
  TM_DRAG_SELECT,
  TM_DRAG_PAN,
} TmDrag;

struct _TmTimelineChart {
  GtkWidget parent_instance;
  TmWorkspace *workspace;
  TmQuery *query;
  GtkAdjustment *adjustment, *track_adjustment;
  guint track_update; /* an idle source */
  GSimpleActionGroup *actions;

  TmTimeline *timeline;
  TmScope scope; /* as last signalled */
  TmLayout layout;
  TmSeriesSet flipped;
  gboolean wants_numbers;
  gboolean publishing; /* the change of range being signalled is our own */
  TmTimelineView view;
  TmTimelineFrame *frame; /* as last drawn, or NULL */

  gboolean hovering;
  double pointer_x, pointer_y;
  double scroll_rest; /* the part of a step that scrolling has not yet moved */
  TmDrag drag;
  TmInterval drag_range; /* the visible range when a pan or pinch began */
  double anchor;         /* the end of the selection that stays put, or NAN */
};

void tm_timeline_chart_show_range(TmTimelineChart *self, TmInterval range);

/* A `factor` above 1 zooms in; `pivot` stays where it is. */
void tm_timeline_chart_zoom(TmTimelineChart *self, TmInterval range, double factor, double pivot);
void tm_timeline_chart_pan(TmTimelineChart *self, double widths);
void tm_timeline_chart_select(TmTimelineChart *self, double from, double to);

/* FALSE if no range is selected. */
gboolean tm_timeline_chart_get_selection(TmTimelineChart *self, TmInterval *range);

/* `focus` is in the timeline's session. */
void tm_timeline_chart_choose(TmTimelineChart *self, TmFocus focus);

/* The range that shows the chosen request well; FALSE if none is chosen. */
gboolean tm_timeline_chart_locate_request(TmTimelineChart *self, TmInterval *range);
void tm_timeline_chart_reveal_request(TmTimelineChart *self);
void tm_timeline_chart_step_request(TmTimelineChart *self, int direction);
void tm_timeline_chart_choose_slowest(TmTimelineChart *self, int unused);

void tm_timeline_chart_init_pointer(TmTimelineChart *self);
void tm_timeline_chart_init_commands(TmTimelineChart *self);
void tm_timeline_chart_update_commands(TmTimelineChart *self);
