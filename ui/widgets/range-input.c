#include "ui/widgets/range-input.h"

#include "chart/timeline/overview.h"

#define DRAG_THRESHOLD 3
#define EDGE_REACH 6
#define KEY_STEPS 50 /* across the session */
#define FIRST_RANGE_STEPS 5
#define INPUT_KEY "tm-range-input"

typedef struct {
  GtkWidget *canvas;
  TmWorkspace *workspace;
  TmGetAxis *get_axis;
  gpointer owner;

  struct {
    TmRangeEdges edges; /* that are held; 0 while a new range is drawn */
    TmInterval range;   /* when it began */
    double time;        /* at which it began */
    gboolean moved;     /* too far for a click */
  } drag;
} Input;

static TmInterval extent_of(const TmAxis *axis)
{
  return (TmInterval){axis->min, axis->max};
}

static double time_at(const TmAxis *axis, double x)
{
  return x >= axis->max_px ? axis->max : tm_axis_to_value(axis, MAX(x, axis->min_px));
}

static gboolean has_range(const Input *self)
{
  return tm_scope_has_range(tm_workspace_get_scope(self->workspace));
}

static TmInterval shown_range(const Input *self, const TmAxis *axis)
{
  return tm_range_move(tm_scope_times(tm_workspace_get_scope(self->workspace)), extent_of(axis),
                       TM_RANGE_BOTH, 0, 0);
}

/* What a drag from a pixel would hold. */
static TmRangeEdges edges_at(const Input *self, double x)
{
  TmAxis axis;
  if (!self->get_axis(self->owner, &axis) || !has_range(self))
    return 0;
  double after_start = x - tm_axis_to_pixel(&axis, shown_range(self, &axis).start);
  double before_end = tm_axis_to_pixel(&axis, shown_range(self, &axis).end) - x;
  if (MIN(fabs(after_start), fabs(before_end)) <= EDGE_REACH)
    return after_start < before_end ? TM_RANGE_START : TM_RANGE_END;
  return after_start > 0 && before_end > 0 ? TM_RANGE_BOTH : 0;
}

static void on_motion(Input *self, double x, double y)
{
  TmRangeEdges edges = edges_at(self, x);
  if (!self->drag.moved)
    gtk_widget_set_cursor_from_name(self->canvas, edges == TM_RANGE_BOTH ? "grab"
                                                  : edges                ? "ew-resize"
                                                                         : "text");
}

static void on_drag_begin(Input *self, double x, double y)
{
  TmAxis axis;
  gtk_widget_grab_focus(self->canvas);
  self->drag.edges = edges_at(self, x);
  self->drag.time = NAN;
  if (!self->get_axis(self->owner, &axis))
    return;
  self->drag.time = time_at(&axis, x);
  self->drag.range = shown_range(self, &axis);
}

static void on_drag_update(Input *self, double dx, double dy, GtkGestureDrag *gesture)
{
  TmAxis axis;
  double x = 0;
  gtk_gesture_drag_get_start_point(gesture, &x, NULL);
  self->drag.moved |= fabs(dx) >= DRAG_THRESHOLD;
  if (!self->get_axis(self->owner, &axis) || !self->drag.moved || isnan(self->drag.time))
    return;
  double time = time_at(&axis, x + dx);
  TmInterval range = self->drag.range;
  if (self->drag.edges == TM_RANGE_BOTH)
    range = tm_range_move(range, extent_of(&axis), TM_RANGE_BOTH, time - self->drag.time, 0);
  else if (self->drag.edges)
    range = (TmInterval){self->drag.edges == TM_RANGE_START ? range.end : range.start, time};
  else
    range = (TmInterval){self->drag.time, time};
  tm_workspace_select_range(self->workspace, range.start, range.end);
}

static void clear_range(Input *self)
{
  tm_workspace_select_range(self->workspace, -INFINITY, INFINITY);
}

static void on_drag_end(Input *self)
{
  if (!self->drag.moved && !self->drag.edges)
    clear_range(self);
  self->drag.moved = FALSE;
}

typedef struct {
  const char *keys;
  TmRangeEdges edges; /* 0 to clear the range */
  int steps;
} Key;

static const Key KEYS[] = {
    {"Left", TM_RANGE_BOTH, -1},
    {"Right", TM_RANGE_BOTH, 1},
    {"Home", TM_RANGE_BOTH, -KEY_STEPS},
    {"End", TM_RANGE_BOTH, KEY_STEPS},
    {"<Shift>Left", TM_RANGE_END, -1},
    {"<Shift>Right", TM_RANGE_END, 1},
    {"<Shift>End", TM_RANGE_END, KEY_STEPS},
    {"<Control>Left", TM_RANGE_START, -1},
    {"<Control>Right", TM_RANGE_START, 1},
    {"<Shift>Home|<Control>Home", TM_RANGE_START, -KEY_STEPS},
    {"Escape|Delete|BackSpace"},
};

static gboolean on_key(GtkWidget *canvas, GVariant *arguments, gpointer data)
{
  Input *self = g_object_get_data(G_OBJECT(canvas), INPUT_KEY);
  const Key *key = data;
  TmAxis axis;
  if (!self->get_axis(self->owner, &axis) || !key->edges) {
    clear_range(self);
    return TRUE;
  }
  TmInterval range = tm_scope_times(tm_workspace_get_scope(self->workspace));
  double step = (axis.max - axis.min) / KEY_STEPS;
  double distance = key->steps * step;
  /* With nothing to move yet, → and Home give the first tenth, and ← and End the last. */
  if (key->edges == TM_RANGE_BOTH && !has_range(self)) {
    range = (TmInterval){axis.min, axis.min + FIRST_RANGE_STEPS * step};
    distance = key->steps == -1 || key->steps == KEY_STEPS ? INFINITY : 0;
  }
  range = tm_range_move(range, extent_of(&axis), key->edges, distance, step);
  tm_workspace_select_range(self->workspace, range.start, range.end);
  return TRUE;
}

void tm_range_input_attach(GtkWidget *canvas, TmWorkspace *workspace, TmGetAxis *get_axis,
                           gpointer owner)
{
  Input *self = g_memdup2(&(Input){canvas, workspace, get_axis, owner}, sizeof(Input));
  g_object_set_data_full(G_OBJECT(canvas), INPUT_KEY, self, g_free);

  GtkGesture *drag = gtk_gesture_drag_new();
  g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
  g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
  g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), self);
  gtk_widget_add_controller(canvas, GTK_EVENT_CONTROLLER(drag));
  GtkEventController *motion = gtk_event_controller_motion_new();
  g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
  gtk_widget_add_controller(canvas, motion);

  GtkEventController *keys = gtk_shortcut_controller_new();
  for (gsize i = 0; i < G_N_ELEMENTS(KEYS); i++)
    gtk_shortcut_controller_add_shortcut(
        GTK_SHORTCUT_CONTROLLER(keys),
        gtk_shortcut_new(gtk_shortcut_trigger_parse_string(KEYS[i].keys),
                         gtk_callback_action_new(on_key, (gpointer)&KEYS[i], NULL)));
  gtk_widget_add_controller(canvas, keys);
}
