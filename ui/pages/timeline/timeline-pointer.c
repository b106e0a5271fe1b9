/* The chart under a mouse, touchpad or finger. */
#include "ui/pages/timeline/timeline-chart-private.h"

#define DRAG_THRESHOLD 4
#define EDGE_REACH 5
#define ZOOM_PER_NOTCH 1.35
#define PIXELS_PER_NOTCH 40

static double x_at(TmTimelineChart *self, double pixel)
{
  const TmAxis *axis = &self->frame->x;
  return tm_axis_to_value(axis, CLAMP(pixel, axis->min_px, axis->max_px));
}

/* If the pointer is on an edge of the selection, the other edge; else NAN. */
static double opposite_edge(TmTimelineChart *self, double pixel)
{
  TmInterval range;
  if (!tm_timeline_chart_get_selection(self, &range))
    return NAN;
  if (fabs(tm_axis_to_pixel(&self->frame->x, range.start) - pixel) <= EDGE_REACH)
    return range.end;
  return fabs(tm_axis_to_pixel(&self->frame->x, range.end) - pixel) <= EDGE_REACH ? range.start
                                                                                  : NAN;
}

static gboolean is_on_axis(const TmTimelineFrame *frame, double y)
{
  return y > frame->plots.y + frame->plots.height;
}

static gboolean is_on_lane_name(const TmTimelineFrame *frame, double x, double y)
{
  if (x >= frame->plots.x)
    return FALSE;
  g_auto(TmHit) hit = tm_timeline_frame_hit(frame, x, y);
  return hit.process != TM_NONE || hit.times.end > hit.times.start;
}

static void on_motion(TmTimelineChart *self, double x, double y)
{
  if (x == self->pointer_x && y == self->pointer_y)
    return;
  self->hovering = TRUE;
  self->pointer_x = x;
  self->pointer_y = y;
  if (self->frame && self->drag == TM_DRAG_NONE)
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), is_on_axis(self->frame, y) ? "grab"
                                                      : is_on_lane_name(self->frame, x, y)
                                                          ? "pointer"
                                                      : !isnan(opposite_edge(self, x)) ? "ew-resize"
                                                                                       : NULL);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_leave(TmTimelineChart *self)
{
  self->hovering = FALSE;
  self->pointer_y = -1;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_released(TmTimelineChart *self, int presses, double x, double y)
{
  if (!self->frame || self->drag >= TM_DRAG_SELECT || is_on_axis(self->frame, y))
    return;
  /* The first press may have opened the details, and so have moved every bar. */
  if (presses == 2) {
    g_action_group_activate_action(
        G_ACTION_GROUP(self->actions),
        self->view.focus.kind != TM_FOCUS_NONE ? "zoom-chosen" : "zoom-whole", NULL);
    return;
  }
  g_auto(TmHit) hit = tm_timeline_frame_hit(self->frame, x, y);
  TmScope scope = *tm_workspace_get_scope(self->workspace);
  if (hit.process != TM_NONE) {
    scope.process = hit.process;
    scope.thread = TM_NONE;
    tm_workspace_set_scope(self->workspace, &scope);
  } else if (hit.times.end > hit.times.start) {
    tm_timeline_chart_show_range(
        self, tm_timeline_locate(self->timeline, self->view.by_number, hit.times));
  } else if (hit.focus.kind == TM_FOCUS_NONE) {
    tm_workspace_select_range(self->workspace, -INFINITY, INFINITY);
  }
  self->hovering = FALSE;
  tm_timeline_chart_choose(self, hit.focus);
}

static void on_drag_begin(TmTimelineChart *self, double x, double y, GtkGestureSingle *gesture)
{
  gtk_widget_grab_focus(GTK_WIDGET(self));
  guint button = gtk_gesture_single_get_current_button(gesture);
  if (!self->frame || button > GDK_BUTTON_MIDDLE)
    return;
  GdkModifierType keys =
      gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(gesture));
  gboolean pans = button == GDK_BUTTON_MIDDLE || (keys & (GDK_SHIFT_MASK | GDK_CONTROL_MASK)) ||
                  is_on_axis(self->frame, y);
  double edge = opposite_edge(self, x);
  self->drag = pans ? TM_DRAG_PAN : TM_DRAG_UNDECIDED;
  self->drag_range = self->view.range;
  self->anchor = isnan(edge) ? x_at(self, x) : edge;
}

static void on_drag_update(TmTimelineChart *self, double dx, double dy, GtkGestureDrag *gesture)
{
  double start_x = 0;
  if (!self->frame || !gtk_gesture_drag_get_start_point(gesture, &start_x, NULL))
    return;
  if (self->drag == TM_DRAG_UNDECIDED && fabs(dx) >= DRAG_THRESHOLD)
    self->drag = TM_DRAG_SELECT;
  if (self->drag == TM_DRAG_SELECT && !isnan(self->anchor)) {
    tm_timeline_chart_select(self, self->anchor, x_at(self, start_x + dx));
  } else if (self->drag == TM_DRAG_PAN) {
    TmInterval range = self->drag_range;
    double shift = dx / self->frame->plots.width * (range.end - range.start);
    tm_timeline_chart_show_range(self, (TmInterval){range.start - shift, range.end - shift});
  }
}

static void on_drag_end(TmTimelineChart *self)
{
  self->drag = TM_DRAG_NONE;
  self->anchor = NAN;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* Several notches can come between two frames, so this does not use the frame's axis. */
static double pivot_at(TmTimelineChart *self, TmInterval range, double pixel)
{
  TmRect plot = self->frame->plots;
  return range.start + CLAMP((pixel - plot.x) / plot.width, 0, 1) * (range.end - range.start);
}

static gboolean on_scroll(TmTimelineChart *self, double dx, double dy,
                          GtkEventControllerScroll *controller)
{
  const TmTimelineFrame *frame = self->frame;
  if (!frame)
    return FALSE;
  gtk_widget_grab_focus(GTK_WIDGET(self));
  if (gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_SURFACE) {
    dx /= PIXELS_PER_NOTCH;
    dy /= PIXELS_PER_NOTCH;
  }
  GdkModifierType keys =
      gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(controller));
  const TmTrack *track = tm_timeline_frame_track_at(frame, self->pointer_y);
  gboolean scrolls = (track && track->size.n_rows_shown < track->size.n_rows) ||
                     (frame->overflow > 0 && self->pointer_x < frame->plots.x);
  if (fabs(dx) > fabs(dy) || (keys & GDK_SHIFT_MASK)) {
    tm_timeline_chart_pan(self, (dx + dy) / 10);
  } else if (scrolls && !(keys & GDK_CONTROL_MASK)) {
    double steps = 0;
    self->scroll_rest = modf(self->scroll_rest + dy, &steps);
    tm_timeline_frame_scroll(frame, &self->view, track, (int)steps);
    gtk_widget_queue_draw(GTK_WIDGET(self));
  } else {
    tm_timeline_chart_zoom(self, self->view.range, pow(ZOOM_PER_NOTCH, -dy),
                           pivot_at(self, self->view.range, self->pointer_x));
  }
  return TRUE;
}

static void on_pinch_begin(TmTimelineChart *self)
{
  gtk_widget_grab_focus(GTK_WIDGET(self));
  self->drag = TM_DRAG_NONE;
  self->drag_range = self->view.range;
}

static void on_pinch(TmTimelineChart *self, double scale, GtkGesture *gesture)
{
  double x = 0;
  double y = 0;
  if (self->frame && scale > 0 && gtk_gesture_get_bounding_box_center(gesture, &x, &y))
    tm_timeline_chart_zoom(self, self->drag_range, scale, pivot_at(self, self->drag_range, x));
}

static gpointer attach(TmTimelineChart *self, gpointer controller)
{
  gtk_widget_add_controller(GTK_WIDGET(self), controller);
  return controller;
}

void tm_timeline_chart_init_pointer(TmTimelineChart *self)
{
  GtkEventController *motion = attach(self, gtk_event_controller_motion_new());
  g_signal_connect_swapped(motion, "enter", G_CALLBACK(on_motion), self);
  g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
  g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);

  /* Controllers added later run earlier, so a click still sees the drag that it ends. */
  GtkGestureSingle *drag = attach(self, gtk_gesture_drag_new());
  gtk_gesture_single_set_button(drag, 0);
  g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
  g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
  g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), self);
  GtkGesture *click = attach(self, gtk_gesture_click_new());
  g_signal_connect_swapped(click, "released", G_CALLBACK(on_released), self);

  GtkEventController *scroll =
      attach(self, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES));
  g_signal_connect_swapped(scroll, "scroll", G_CALLBACK(on_scroll), self);
  GtkGesture *pinch = attach(self, gtk_gesture_zoom_new());
  g_signal_connect_swapped(pinch, "begin", G_CALLBACK(on_pinch_begin), self);
  g_signal_connect_swapped(pinch, "scale-changed", G_CALLBACK(on_pinch), self);
}
