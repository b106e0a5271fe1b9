#include "ui/widgets/gc/range-strip.h"

#include "analysis/gc-wording.h"
#include "chart/timeline/overview.h"
#include "ui/widgets/chart-style.h"
#include "ui/widgets/query.h"
#include "ui/widgets/range-input.h"

#include <glib/gi18n.h>

#define INSET 3 /* beside the plot, for the handles */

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

static gboolean get_axis(gpointer strip, TmAxis *axis)
{
  TmRangeStrip *self = strip;
  if (self->overview)
    *axis = tm_axis_horizontal(plot_of(self), self->overview->extent.start,
                               self->overview->extent.end, TM_UNIT_INSTANT);
  return self->overview != NULL;
}

/* The button is about to turn insensitive, and the keyboard must have somewhere to be. */
static void on_clear(TmRangeStrip *self)
{
  if (gtk_widget_is_focus(self->clear))
    gtk_widget_grab_focus(self->canvas);
  tm_workspace_select_range(self->workspace, -INFINITY, INFINITY);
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
  tm_range_input_attach(self->canvas, workspace, get_axis, self);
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
  gtk_widget_class_bind_template_callback(widget_class, on_clear);
}

static void tm_range_strip_init(TmRangeStrip *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->canvas), draw, self, NULL);
  tm_chart_follow_style(self->canvas);
}
