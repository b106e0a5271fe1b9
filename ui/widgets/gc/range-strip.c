#include "ui/widgets/gc/range-strip.h"

#include "analysis/gc-wording.h"
#include "chart/timeline/overview.h"
#include "ui/widgets/chart-style.h"
#include "ui/widgets/query.h"

#include <glib/gi18n.h>

#define INSET 3 /* beside the plot, for the handles */
#define DRAG_THRESHOLD 3
#define EDGE_REACH 6
#define KEY_STEPS 50 /* across the session */
#define FIRST_RANGE_STEPS 5

#define TM_TYPE_RANGE_STRIP (tm_range_strip_get_type())
G_DECLARE_FINAL_TYPE(TmRangeStrip, tm_range_strip, TM, RANGE_STRIP, GtkBox)

struct _TmRangeStrip {
  GtkBox parent_instance;
  GtkLabel *title, *times;
  GtkWidget *canvas, *clear;
  TmWorkspace *workspace;
  TmQuery *query;
  TmOverview *overview; /* or NULL */
  TmScope scope;        /* as last signalled */

  struct {
    TmRangeEdges edges; /* that are held; 0 while a new range is drawn */
    TmInterval range;   /* when it began */
    double time;        /* at which it began */
    gboolean moved;     /* too far for a click */
  } drag;
};

G_DEFINE_FINAL_TYPE(TmRangeStrip, tm_range_strip, GTK_TYPE_BOX)

static void describe(TmRangeStrip *self)
{
  const TmSession *session = tm_workspace_get_session(self->workspace);
  gboolean has_range = tm_scope_has_range(&self->scope);
  gtk_widget_set_sensitive(self->clear, has_range);
  gtk_widget_queue_draw(self->canvas);
  if (!tm_session_has_axis(session))
    return;

  const char *title = has_range ? _("Selected range") : _("Whole session");
  g_autofree char *times = tm_range_describe(session, self->scope.from, self->scope.to);
  gtk_label_set_text(self->title, title);
  gtk_label_set_text(self->times, times);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->times), times);

  g_autofree char *state =
      g_strdup_printf(has_range ? _("Selected: %s.") : _("Whole session: %s."), times);
  g_autofree char *help = g_strjoin(
      " ",
      self->overview && self->overview->of_samples ? _("The height is how much was sampled.")
                                                   : _("Each bar is the longest GC there."),
      _("Drag to select a range for every results page. The arrow keys move it, with Shift its "
        "end, and with Ctrl its start. Esc clears it."),
      NULL);
  g_autofree char *spoken = g_strjoin(" ", state, help, NULL);
  gtk_widget_set_tooltip_text(self->canvas, has_range ? NULL : help);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->canvas), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 spoken, -1);
}

static TmRect plot_of(TmRangeStrip *self)
{
  return (TmRect){INSET, 0, MAX(gtk_widget_get_width(self->canvas) - 2 * INSET, 1),
                  gtk_widget_get_height(self->canvas)};
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  TmRangeStrip *self = data;
  if (!self->overview)
    return;
  g_auto(TmPainter) painter;
  tm_chart_painter_init(&painter, self->canvas, cr);
  tm_overview_paint(self->overview, &painter, plot_of(self), tm_scope_times(&self->scope));
}

static TmAxis axis_of(TmRangeStrip *self)
{
  TmInterval extent = self->overview->extent;
  return tm_axis_horizontal(plot_of(self), extent.start, extent.end, TM_UNIT_INSTANT);
}

static double time_at(TmRangeStrip *self, double x)
{
  TmAxis axis = axis_of(self);
  return x >= axis.max_px ? axis.max : tm_axis_to_value(&axis, MAX(x, axis.min_px));
}

static TmInterval shown_range(TmRangeStrip *self)
{
  return tm_range_move(tm_scope_times(&self->scope), self->overview->extent, TM_RANGE_BOTH, 0, 0);
}

/* What a drag from a pixel would hold. */
static TmRangeEdges edges_at(TmRangeStrip *self, double x)
{
  if (!self->overview || !tm_scope_has_range(&self->scope))
    return 0;
  TmAxis axis = axis_of(self);
  double after_start = x - tm_axis_to_pixel(&axis, shown_range(self).start);
  double before_end = tm_axis_to_pixel(&axis, shown_range(self).end) - x;
  if (MIN(fabs(after_start), fabs(before_end)) <= EDGE_REACH)
    return after_start < before_end ? TM_RANGE_START : TM_RANGE_END;
  return after_start > 0 && before_end > 0 ? TM_RANGE_BOTH : 0;
}

static void on_motion(TmRangeStrip *self, double x, double y)
{
  TmRangeEdges edges = edges_at(self, x);
  if (!self->drag.moved)
    gtk_widget_set_cursor_from_name(self->canvas, edges == TM_RANGE_BOTH ? "grab"
                                                  : edges                ? "ew-resize"
                                                                         : "text");
}

static void on_drag_begin(TmRangeStrip *self, double x, double y)
{
  gtk_widget_grab_focus(self->canvas);
  self->drag.edges = edges_at(self, x);
  self->drag.time = self->overview ? time_at(self, x) : NAN;
  if (self->overview)
    self->drag.range = shown_range(self);
}

static void on_drag_update(TmRangeStrip *self, double dx, double dy, GtkGestureDrag *gesture)
{
  double x = 0;
  gtk_gesture_drag_get_start_point(gesture, &x, NULL);
  self->drag.moved |= fabs(dx) >= DRAG_THRESHOLD;
  if (!self->overview || !self->drag.moved || isnan(self->drag.time))
    return;
  double time = time_at(self, x + dx);
  TmInterval range = self->drag.range;
  if (self->drag.edges == TM_RANGE_BOTH)
    range = tm_range_move(range, self->overview->extent, TM_RANGE_BOTH, time - self->drag.time, 0);
  else if (self->drag.edges)
    range = (TmInterval){self->drag.edges == TM_RANGE_START ? range.end : range.start, time};
  else
    range = (TmInterval){self->drag.time, time};
  tm_workspace_select_range(self->workspace, range.start, range.end);
}

static void clear_range(TmRangeStrip *self)
{
  tm_workspace_select_range(self->workspace, -INFINITY, INFINITY);
}

static void on_drag_end(TmRangeStrip *self)
{
  if (!self->drag.moved && !self->drag.edges)
    clear_range(self);
  self->drag.moved = FALSE;
}

/* The button is about to turn insensitive, and the keyboard must have somewhere to be. */
static void on_clear(TmRangeStrip *self)
{
  if (gtk_widget_is_focus(self->clear))
    gtk_widget_grab_focus(self->canvas);
  clear_range(self);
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
  TmRangeStrip *self = TM_RANGE_STRIP(gtk_widget_get_parent(canvas));
  const Key *key = data;
  if (!self->overview || !key->edges) {
    clear_range(self);
    return TRUE;
  }
  TmInterval extent = self->overview->extent;
  TmInterval range = tm_scope_times(&self->scope);
  double step = (extent.end - extent.start) / KEY_STEPS;
  double distance = key->steps * step;
  /* With nothing to move yet, → and Home give the first tenth, and ← and End the last. */
  if (key->edges == TM_RANGE_BOTH && !tm_scope_has_range(&self->scope)) {
    range = (TmInterval){extent.start, extent.start + FIRST_RANGE_STEPS * step};
    distance = key->steps == -1 || key->steps == KEY_STEPS ? INFINITY : 0;
  }
  range = tm_range_move(range, extent, key->edges, distance, step);
  tm_workspace_select_range(self->workspace, range.start, range.end);
  return TRUE;
}

static gpointer build(const TmQuestion *question, TmProgress *progress, GError **error)
{
  return tm_overview_new(question->session, &question->scope);
}

static void take_overview(gpointer widget, gpointer overview, const GError *error)
{
  TmRangeStrip *self = widget;
  g_free(self->overview);
  self->overview = overview;
  describe(self);
}

/* The scope is not watched, since its range makes no difference to the overview. */
static const TmQuerySteps STEPS = {
    .watched = TM_WATCH_SESSION,
    .work = build,
    .show = take_overview,
    .free_result = g_free,
};

static void on_session_changed(TmRangeStrip *self)
{
  self->scope = *tm_workspace_get_scope(self->workspace);
  gtk_widget_set_visible(GTK_WIDGET(self),
                         tm_session_has_axis(tm_workspace_get_session(self->workspace)));
}

static void on_scope_changed(TmRangeStrip *self)
{
  TmScope before = self->scope;
  self->scope = *tm_workspace_get_scope(self->workspace);
  if (self->scope.process != before.process ||
      self->scope.all_collections != before.all_collections)
    tm_query_refresh(self->query, TM_REFRESH_AFTERWARDS);
  describe(self);
}

GtkWidget *tm_range_strip_new(TmWorkspace *workspace)
{
  TmRangeStrip *self = g_object_new(TM_TYPE_RANGE_STRIP, NULL);
  self->workspace = g_object_ref(workspace);
  g_signal_connect_object(workspace, "session-changed", G_CALLBACK(on_session_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(workspace, "scope-changed", G_CALLBACK(on_scope_changed), self,
                          G_CONNECT_SWAPPED);
  self->query = tm_query_attach(GTK_WIDGET(self), workspace, NULL, &STEPS);
  on_session_changed(self);
  return GTK_WIDGET(self);
}

static void tm_range_strip_dispose(GObject *object)
{
  TmRangeStrip *self = TM_RANGE_STRIP(object);
  if (self->workspace)
    g_signal_handlers_disconnect_by_data(self->workspace, self);
  g_clear_object(&self->workspace);
  g_clear_pointer(&self->overview, g_free);
  G_OBJECT_CLASS(tm_range_strip_parent_class)->dispose(object);
}

static void tm_range_strip_class_init(TmRangeStripClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tm_range_strip_dispose;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/range-strip.ui");
  gtk_widget_class_bind_template_child(widget_class, TmRangeStrip, title);
  gtk_widget_class_bind_template_child(widget_class, TmRangeStrip, times);
  gtk_widget_class_bind_template_child(widget_class, TmRangeStrip, canvas);
  gtk_widget_class_bind_template_child(widget_class, TmRangeStrip, clear);
  gtk_widget_class_bind_template_callback(widget_class, on_drag_begin);
  gtk_widget_class_bind_template_callback(widget_class, on_drag_update);
  gtk_widget_class_bind_template_callback(widget_class, on_drag_end);
  gtk_widget_class_bind_template_callback(widget_class, on_motion);
  gtk_widget_class_bind_template_callback(widget_class, on_clear);
}

static void tm_range_strip_init(TmRangeStrip *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->canvas), draw, self, NULL);
  tm_chart_follow_style(self->canvas);
  GtkEventController *keys = gtk_shortcut_controller_new();
  for (gsize i = 0; i < G_N_ELEMENTS(KEYS); i++)
    gtk_shortcut_controller_add_shortcut(
        GTK_SHORTCUT_CONTROLLER(keys),
        gtk_shortcut_new(gtk_shortcut_trigger_parse_string(KEYS[i].keys),
                         gtk_callback_action_new(on_key, (gpointer)&KEYS[i], NULL)));
  gtk_widget_add_controller(self->canvas, keys);
}
