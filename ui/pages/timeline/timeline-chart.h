/* The timeline's drawing, kept in step with the workspace's ranges and focus. */
#pragma once

#include "chart/timeline/timeline.h"
#include "ui/widgets/workspace.h"

/* Emits "indexed" () when tm_timeline_chart_get_timeline() has changed. */
#define TM_TYPE_TIMELINE_CHART (tm_timeline_chart_get_type())
G_DECLARE_FINAL_TYPE(TmTimelineChart, tm_timeline_chart, TM, TIMELINE_CHART, GtkWidget)

void tm_timeline_chart_set_workspace(TmTimelineChart *self, TmWorkspace *workspace);

/* What is drawn now, which may lag behind the workspace's session; or NULL. */
TmTimeline *tm_timeline_chart_get_timeline(TmTimelineChart *self);

void tm_timeline_chart_toggle_series(TmTimelineChart *self, TmSeries series);
void tm_timeline_chart_set_layout(TmTimelineChart *self, TmLayout layout);
void tm_timeline_chart_set_by_number(TmTimelineChart *self, gboolean by_number);
void tm_timeline_chart_set_logarithmic(TmTimelineChart *self, gboolean logarithmic);

/* The visible part of the x axis, as shares of the whole, for a scroll bar. */
GtkAdjustment *tm_timeline_chart_get_adjustment(TmTimelineChart *self);

/* The visible part of the list of tracks, in pixels. */
GtkAdjustment *tm_timeline_chart_get_track_adjustment(TmTimelineChart *self);

/* "zoom-in", "zoom-out", "zoom-whole", "zoom-selection", "zoom-chosen", "longest" and more. */
GActionGroup *tm_timeline_chart_get_actions(TmTimelineChart *self);
