#include "chart/timeline/overlay.h"
#include "ui/pages/timeline/timeline-chart-private.h"
#include "ui/widgets/chart-canvas.h"
#include "ui/widgets/chart-style.h"

#include <string.h>

#define ROWS_SHARE 0.28

G_DEFINE_FINAL_TYPE(TmTimelineChart, tm_timeline_chart, GTK_TYPE_WIDGET)

static guint indexed_signal;

static void describe(TmTimelineChart *self)
{
  g_autofree char *text =
      self->timeline ? tm_tracks_describe(self->timeline, &self->view) : g_strdup("");
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text,
                                 -1);
}

static void view_changed(TmTimelineChart *self)
{
  TmInterval range = self->view.range;
  TmInterval extent =
      self->timeline ? tm_timeline_extent(self->timeline, self->view.by_number) : range;
  double whole = extent.end - extent.start;
  double page = (range.end - range.start) / whole;
  self->publishing = TRUE;
  gtk_adjustment_configure(self->adjustment, (range.start - extent.start) / whole, 0, 1, page / 10,
                           page, page);
  self->publishing = FALSE;
  describe(self);
  tm_timeline_chart_update_commands(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void tm_timeline_chart_show_range(TmTimelineChart *self, TmInterval range)
{
  TmTimeline *timeline = self->timeline;
  if (!timeline)
    return;
  gboolean by_number = self->view.by_number;
  TmInterval extent = tm_timeline_extent(timeline, by_number);
  range = self->view.range = tm_timeline_confine(timeline, by_number, range);
  self->publishing = TRUE;
  if (range.start == extent.start && range.end == extent.end)
    tm_workspace_set_visible(self->workspace, -INFINITY, INFINITY);
  else
    tm_workspace_set_visible(self->workspace, tm_timeline_time_at(timeline, by_number, range.start),
                             tm_timeline_time_at(timeline, by_number, range.end));
  self->publishing = FALSE;
  view_changed(self);
}

static void follow_visible(TmTimelineChart *self)
{
  if (self->publishing || !self->timeline)
    return;
  TmTimelineView *view = &self->view;
  TmInterval times = tm_workspace_is_zoomed(self->workspace)
                         ? tm_workspace_get_visible(self->workspace)
                         : (TmInterval){-INFINITY, INFINITY};
  view->by_number = self->wants_numbers || self->timeline->session->clock == TM_CLOCK_ORDER;
  view->range = tm_timeline_confine(self->timeline, view->by_number,
                                    tm_timeline_locate(self->timeline, view->by_number, times));
  view_changed(self);
}

static void find_chosen(TmTimelineChart *self)
{
  self->view.focus = tm_focus_carry(tm_workspace_get_session(self->workspace),
                                    tm_workspace_get_focus(self->workspace),
                                    self->timeline ? self->timeline->session : NULL);
}

static void reveal_chosen(TmTimelineChart *self)
{
  TmInterval range = self->view.range;
  guint32 row = tm_focus_id(self->view.focus, TM_FOCUS_GC);
  if (row == TM_NONE || tm_gc_index_position(&self->timeline->index, row) == TM_NONE ||
      (self->frame && tm_gc_bars_is_opened(&self->frame->bars, row)))
    return;
  double x = tm_row_x(tm_timeline_xs(self->timeline, self->view.by_number), row);
  double width = range.end - range.start;
  if (x < range.start || x > range.end)
    tm_timeline_chart_show_range(self, (TmInterval){x - width / 3, x + 2 * width / 3});
}

static void follow_focus(TmTimelineChart *self)
{
  find_chosen(self);
  reveal_chosen(self);
  self->view.reveals_focus = TRUE;
  tm_timeline_chart_reveal_request(self);
  view_changed(self);
}

static void on_scrolled(TmTimelineChart *self)
{
  if (self->publishing || !self->timeline)
    return;
  TmInterval extent = tm_timeline_extent(self->timeline, self->view.by_number);
  double start =
      extent.start + gtk_adjustment_get_value(self->adjustment) * (extent.end - extent.start);
  tm_timeline_chart_show_range(
      self, (TmInterval){start, start + self->view.range.end - self->view.range.start});
}

typedef struct {
  TmLayout layout;
  TmSeriesSet flipped;
  TmTimeline *older; /* or NULL */
} Details;

static void free_details(gpointer details)
{
  g_clear_pointer(&((Details *)details)->older, tm_timeline_unref);
  g_free(details);
}

static gboolean prepare(gpointer widget, TmQuestion *question)
{
  const TmTimelineChart *self = widget;
  Details details = {self->layout, self->flipped,
                     self->timeline ? tm_timeline_ref(self->timeline) : NULL};
  question->details = g_memdup2(&details, sizeof details);
  return TRUE;
}

static gpointer build(const TmQuestion *question, TmProgress *progress, GError **error)
{
  const Details *details = question->details;
  return tm_timeline_new(question->session, &question->scope, details->layout, details->flipped,
                         details->older);
}

static void publish_looks(TmTimelineChart *self)
{
  TmTimelineImage looks = {.logarithmic = self->view.logarithmic,
                           .by_number = self->wants_numbers,
                           .layout = self->layout,
                           .flipped = self->flipped,
                           .threads = self->timeline && self->timeline->threads};
  tm_workspace_set_timeline_looks(self->workspace, &looks);
}

static void take_timeline(gpointer widget, gpointer timeline, const GError *error)
{
  TmTimelineChart *self = widget;
  g_clear_pointer(&self->frame, tm_timeline_frame_free);
  g_clear_pointer(&self->timeline, tm_timeline_unref);
  self->timeline = timeline;
  find_chosen(self);
  if (timeline)
    follow_visible(self);
  else
    view_changed(self);
  tm_timeline_chart_reveal_request(self);
  if (timeline)
    publish_looks(self);
  g_signal_emit(self, indexed_signal, 0);
}

/* The scope is not watched, since its range makes no difference to the index. */
static const TmQuerySteps STEPS = {
    .watched = TM_WATCH_SESSION,
    .prepare = prepare,
    .work = build,
    .show = take_timeline,
    .free_details = free_details,
    .free_result = (GDestroyNotify)tm_timeline_unref,
};

static void on_session_changed(TmTimelineChart *self, gboolean reloaded)
{
  self->scope = *tm_workspace_get_scope(self->workspace);
  if (reloaded)
    return;
  self->flipped = 0;
  publish_looks(self);
  self->view.scroll = 0;
  memset(self->view.first_rows, 0, sizeof self->view.first_rows);
  self->drag = TM_DRAG_NONE;
  self->anchor = NAN;
}

static void on_scope_changed(TmTimelineChart *self)
{
  TmScope before = self->scope;
  self->scope = *tm_workspace_get_scope(self->workspace);
  if (self->scope.process != before.process ||
      self->scope.all_collections != before.all_collections)
    tm_query_refresh(self->query, TM_REFRESH_AFTERWARDS);
  view_changed(self);
}

void tm_timeline_chart_set_workspace(TmTimelineChart *self, TmWorkspace *workspace)
{
  self->workspace = g_object_ref(workspace);
  g_signal_connect_object(workspace, "session-changed", G_CALLBACK(on_session_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(workspace, "scope-changed", G_CALLBACK(on_scope_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(workspace, "visible-changed", G_CALLBACK(follow_visible), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(workspace, "focus-changed", G_CALLBACK(follow_focus), self,
                          G_CONNECT_SWAPPED);
  self->query = tm_query_attach(GTK_WIDGET(self), workspace, NULL, &STEPS);
  on_session_changed(self, FALSE);
  view_changed(self);
}

TmTimeline *tm_timeline_chart_get_timeline(TmTimelineChart *self)
{
  return self->timeline;
}

GtkAdjustment *tm_timeline_chart_get_adjustment(TmTimelineChart *self)
{
  return self->adjustment;
}

GtkAdjustment *tm_timeline_chart_get_track_adjustment(TmTimelineChart *self)
{
  return self->track_adjustment;
}

GActionGroup *tm_timeline_chart_get_actions(TmTimelineChart *self)
{
  return G_ACTION_GROUP(self->actions);
}

void tm_timeline_chart_toggle_series(TmTimelineChart *self, TmSeries series)
{
  self->flipped ^= TM_SERIES_BIT(series);
  publish_looks(self);
  tm_query_refresh(self->query, TM_REFRESH_AFTERWARDS);
}

/* The layouts differ in whether these two start hidden. */
void tm_timeline_chart_set_layout(TmTimelineChart *self, TmLayout layout)
{
  self->layout = layout;
  self->flipped &= ~(TM_SERIES_BIT(TM_SERIES_PAUSE) | TM_SERIES_BIT(TM_SERIES_COMPACT));
  publish_looks(self);
  tm_query_refresh(self->query, TM_REFRESH_AFTERWARDS);
}

void tm_timeline_chart_set_by_number(TmTimelineChart *self, gboolean by_number)
{
  self->wants_numbers = by_number;
  publish_looks(self);
  self->anchor = NAN;
  g_clear_pointer(&self->frame, tm_timeline_frame_free);
  follow_visible(self);
}

void tm_timeline_chart_set_logarithmic(TmTimelineChart *self, gboolean logarithmic)
{
  self->view.logarithmic = logarithmic;
  publish_looks(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_tracks_scrolled(TmTimelineChart *self)
{
  self->view.scroll = gtk_adjustment_get_value(self->track_adjustment);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* Only painting tells how tall the list is, and no scroll bar may change while that goes on. */
static void update_track_adjustment(gpointer data)
{
  TmTimelineChart *self = data;
  self->track_update = 0;
  if (!self->frame)
    return;
  double page = self->frame->area.height;
  gtk_adjustment_configure(self->track_adjustment, self->view.scroll, 0,
                           page + self->frame->overflow, page / 10, page / 2, page);
}

static void paint(TmTimelineChart *self, TmPainter *painter, TmRect area)
{
  const TmTheme *theme = painter->theme;
  g_clear_pointer(&self->frame, tm_timeline_frame_free);
  TmTimelineFrame *frame = self->frame =
      tm_timeline_frame_new(self->timeline, &self->view, painter, area);
  self->view = frame->view;
  if (!self->track_update)
    self->track_update = g_idle_add_once(update_track_adjustment, self);

  g_auto(TmHit) hit = {0};
  if (self->hovering && self->drag < TM_DRAG_SELECT)
    hit = tm_timeline_frame_hit(frame, self->pointer_x, self->pointer_y);
  if (!tm_focus_equal(hit.focus, self->view.focus))
    tm_paint_highlight(frame, painter, hit.focus, tm_color_with_alpha(theme->text, 0.08));
  tm_paint_highlight(frame, painter, self->view.focus, tm_color_with_alpha(theme->accent, 0.28));
  tm_timeline_frame_paint(frame, painter);
  TmInterval selection;
  if (tm_timeline_chart_get_selection(self, &selection))
    tm_paint_selection(frame, painter, selection);
  tm_paint_cursor(frame, painter, hit.focus.kind != TM_FOCUS_NONE ? hit.focus : self->view.focus);
  if (hit.card)
    tm_paint_card(painter, hit.card, &self->timeline->map, area, self->pointer_x, self->pointer_y);
}

static void tm_timeline_chart_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  TmTimelineChart *self = TM_TIMELINE_CHART(widget);
  TmRect area = {0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget)};
  if (!self->timeline || area.width < 1 || area.height < 1)
    return;
  cairo_t *cr = tm_chart_canvas_begin(widget, snapshot);
  g_auto(TmPainter) painter;
  tm_chart_painter_init(&painter, widget, cr);
  paint(self, &painter, area);
  tm_chart_canvas_end(widget, snapshot, cr);
}

static void tm_timeline_chart_dispose(GObject *object)
{
  TmTimelineChart *self = TM_TIMELINE_CHART(object);
  if (self->workspace)
    g_signal_handlers_disconnect_by_data(self->workspace, self);
  g_clear_pointer(&self->frame, tm_timeline_frame_free);
  g_clear_pointer(&self->timeline, tm_timeline_unref);
  g_clear_handle_id(&self->track_update, g_source_remove);
  g_clear_object(&self->track_adjustment);
  g_clear_object(&self->actions);
  g_clear_object(&self->adjustment);
  g_clear_object(&self->workspace);
  G_OBJECT_CLASS(tm_timeline_chart_parent_class)->dispose(object);
}

static void tm_timeline_chart_class_init(TmTimelineChartClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tm_timeline_chart_dispose;
  widget_class->snapshot = tm_timeline_chart_snapshot;
  gtk_widget_class_set_css_name(widget_class, "timeline");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  indexed_signal = g_signal_new("indexed", TM_TYPE_TIMELINE_CHART, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
}

static void tm_timeline_chart_init(TmTimelineChart *self)
{
  self->layout = TM_LAYOUT_LANES;
  self->view = (TmTimelineView){.range = {0, 1}, .scrolls = TRUE, .rows_share = ROWS_SHARE};
  self->adjustment = g_object_ref_sink(gtk_adjustment_new(0, 0, 1, 0, 0, 1));
  g_signal_connect_object(self->adjustment, "value-changed", G_CALLBACK(on_scrolled), self,
                          G_CONNECT_SWAPPED);
  self->track_adjustment = g_object_ref_sink(gtk_adjustment_new(0, 0, 1, 0, 0, 1));
  g_signal_connect_object(self->track_adjustment, "value-changed", G_CALLBACK(on_tracks_scrolled),
                          self, G_CONNECT_SWAPPED);
  gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);
  tm_chart_follow_style(GTK_WIDGET(self));
  tm_timeline_chart_init_pointer(self);
  tm_timeline_chart_init_commands(self);
}
