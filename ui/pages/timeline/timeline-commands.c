/* What can be done to the chart, and the keys that do it. */
#include "ui/pages/timeline/timeline-chart-private.h"
#include "ui/widgets/request-actions.h"

#define ZOOM_STEP 2

void tm_timeline_chart_zoom(TmTimelineChart *self, TmInterval range, double factor, double pivot)
{
  TmInterval wanted = {pivot - (pivot - range.start) / factor,
                       pivot + (range.end - pivot) / factor};
  TmInterval allowed = tm_timeline_confine(self->timeline, self->view.by_number, wanted);
  /* At the limit, zooming on must not creep sideways. */
  if (factor <= 1 || allowed.end - allowed.start < (range.end - range.start) * 0.9999)
    tm_timeline_chart_show_range(self, allowed);
}

void tm_timeline_chart_pan(TmTimelineChart *self, double widths)
{
  TmInterval range = self->view.range;
  double shift = widths * (range.end - range.start);
  tm_timeline_chart_show_range(self, (TmInterval){range.start + shift, range.end + shift});
}

void tm_timeline_chart_select(TmTimelineChart *self, double from, double to)
{
  tm_workspace_select_range(self->workspace,
                            tm_timeline_time_at(self->timeline, self->view.by_number, from),
                            tm_timeline_time_at(self->timeline, self->view.by_number, to));
}

gboolean tm_timeline_chart_get_selection(TmTimelineChart *self, TmInterval *range)
{
  const TmScope *scope = tm_workspace_get_scope(self->workspace);
  if (!self->timeline || !tm_scope_has_range(scope))
    return FALSE;
  *range = tm_timeline_locate(self->timeline, self->view.by_number,
                              (TmInterval){scope->from, scope->to});
  return TRUE;
}

void tm_timeline_chart_choose(TmTimelineChart *self, TmFocus focus)
{
  if (focus.kind == TM_FOCUS_REQUEST || self->view.focus.kind == TM_FOCUS_REQUEST)
    tm_choose_request(self->workspace, self->timeline->session,
                      tm_focus_id(focus, TM_FOCUS_REQUEST));
  tm_workspace_set_focus(
      self->workspace,
      tm_focus_carry(self->timeline->session, focus, tm_workspace_get_session(self->workspace)));
}

static void choose_gc(TmTimelineChart *self, guint32 row)
{
  tm_timeline_chart_choose(self, tm_focus_on(TM_FOCUS_GC, row));
}

static guint32 chosen_gc(TmTimelineChart *self)
{
  return tm_focus_id(self->view.focus, TM_FOCUS_GC);
}

static const double *xs_of(TmTimelineChart *self)
{
  return tm_timeline_xs(self->timeline, self->view.by_number);
}

static guint32 chosen_position(TmTimelineChart *self)
{
  return tm_gc_index_position(&self->timeline->index, chosen_gc(self));
}

static void zoom(TmTimelineChart *self, int direction)
{
  TmInterval range = self->view.range;
  double pivot = chosen_position(self) != TM_NONE ? tm_row_x(xs_of(self), chosen_gc(self)) : NAN;
  if (!(pivot >= range.start && pivot <= range.end))
    pivot = (range.start + range.end) / 2;
  tm_timeline_chart_zoom(self, range, pow(ZOOM_STEP, direction), pivot);
}

static void zoom_whole(TmTimelineChart *self, int unused)
{
  tm_timeline_chart_show_range(self, tm_timeline_extent(self->timeline, self->view.by_number));
}

static void zoom_chosen(TmTimelineChart *self, int unused)
{
  TmInterval request;
  if (tm_timeline_chart_locate_request(self, &request))
    tm_timeline_chart_show_range(self, request);
  else if (chosen_position(self) != TM_NONE)
    tm_timeline_chart_show_range(
        self, tm_timeline_around(self->timeline, self->view.by_number, chosen_gc(self)));
}

static void zoom_selection(TmTimelineChart *self, int unused)
{
  TmInterval range;
  if (!tm_timeline_chart_get_selection(self, &range)) {
    zoom_chosen(self, 0);
    return;
  }
  double margin = (range.end - range.start) / 40;
  tm_timeline_chart_show_range(self, (TmInterval){range.start - margin, range.end + margin});
}

static void pan(TmTimelineChart *self, int direction)
{
  tm_timeline_chart_pan(self, direction * 0.25);
}

static void scroll(TmTimelineChart *self, int steps)
{
  if (self->frame)
    tm_timeline_frame_scroll(self->frame, &self->view, NULL, steps);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void choose_position(TmTimelineChart *self, gint64 position)
{
  const TmGcIndex *index = &self->timeline->index;
  if (index->length > 0)
    choose_gc(self, tm_gc_index_row(index, CLAMP(position, 0, (gint64)index->length - 1)));
}

/* With none chosen, starts from the edge of the view. */
static void move(TmTimelineChart *self, int direction)
{
  const TmGcIndex *index = &self->timeline->index;
  TmInterval range = self->view.range;
  if (chosen_position(self) != TM_NONE)
    choose_position(self, (gint64)chosen_position(self) + direction);
  else if (direction > 0)
    choose_position(self, tm_gc_index_find(index, xs_of(self), 0, range.start));
  else
    choose_position(
        self, (gint64)tm_gc_index_find(index, xs_of(self), 0, nextafter(range.end, INFINITY)) - 1);
}

static void step(TmTimelineChart *self, int direction)
{
  self->anchor = NAN;
  move(self, direction);
}

static void jump(TmTimelineChart *self, int direction)
{
  self->anchor = NAN;
  choose_position(self, direction > 0 ? G_MAXUINT32 : 0);
}

/* Selects from the GC that was chosen first to the one chosen now. */
static void extend(TmTimelineChart *self, int direction)
{
  if (chosen_position(self) == TM_NONE)
    step(self, direction);
  if (chosen_position(self) == TM_NONE)
    return;
  if (isnan(self->anchor))
    self->anchor = tm_row_x(xs_of(self), chosen_gc(self));
  if (ABS(direction) == 1)
    move(self, direction);
  else
    choose_position(self, direction > 0 ? G_MAXUINT32 : 0);
  if (chosen_position(self) != TM_NONE)
    tm_timeline_chart_select(self, self->anchor, tm_row_x(xs_of(self), chosen_gc(self)));
}

static void choose_longest(TmTimelineChart *self, int unused)
{
  self->anchor = NAN;
  choose_gc(self, tm_gc_index_extremes_between(&self->timeline->index, xs_of(self),
                                               self->view.range, NULL)
                      .tallest);
}

static void select_visible(TmTimelineChart *self, int unused)
{
  tm_timeline_chart_select(self, self->view.range.start, self->view.range.end);
}

static void clear(TmTimelineChart *self, int unused)
{
  self->anchor = NAN;
  if (tm_scope_has_range(tm_workspace_get_scope(self->workspace)))
    tm_workspace_select_range(self->workspace, -INFINITY, INFINITY);
  else
    choose_gc(self, TM_NONE);
}

static void copy(TmTimelineChart *self, int unused)
{
  g_autofree char *text = tm_tracks_describe(self->timeline, &self->view);
  gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)), text);
}

typedef struct {
  const char *action; /* NULL for keys alone */
  const char *keys;
  void (*run)(TmTimelineChart *self, int direction);
  int direction;
} Command;

static const Command COMMANDS[] = {
    {"zoom-in", "plus|equal|KP_Add|<Control>plus|<Control>equal", zoom, 1},
    {"zoom-out", "minus|KP_Subtract|<Control>minus", zoom, -1},
    {"zoom-whole", "0|KP_0|<Control>0", zoom_whole},
    {"zoom-selection", "Return|KP_Enter", zoom_selection},
    {"zoom-chosen", "z", zoom_chosen},
    {"longest", "l", choose_longest},
    {NULL, "n", tm_timeline_chart_step_request, 1},
    {NULL, "p", tm_timeline_chart_step_request, -1},
    {NULL, "s", tm_timeline_chart_choose_slowest},
    {NULL, "Left", step, -1},
    {NULL, "Right", step, 1},
    {NULL, "Home", jump, -1},
    {NULL, "End", jump, 1},
    {NULL, "<Shift>Left", extend, -1},
    {NULL, "<Shift>Right", extend, 1},
    {NULL, "<Shift>Home", extend, G_MININT + 1},
    {NULL, "<Shift>End", extend, G_MAXINT},
    {NULL, "<Control>Left", pan, -1},
    {NULL, "<Control>Right", pan, 1},
    {NULL, "Page_Up", scroll, -2},
    {NULL, "Page_Down", scroll, 2},
    {NULL, "<Control>a", select_visible},
    {NULL, "<Control>c", copy},
    {NULL, "Escape", clear},
};

static gboolean on_key(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  TmTimelineChart *self = TM_TIMELINE_CHART(widget);
  const Command *command = data;
  if (self->timeline) {
    self->hovering = FALSE;
    command->run(self, command->direction);
  }
  return self->timeline != NULL;
}

static void on_action(TmTimelineChart *self, GVariant *parameter, GAction *action)
{
  for (gsize i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
    if (g_strcmp0(COMMANDS[i].action, g_action_get_name(action)) == 0)
      on_key(GTK_WIDGET(self), NULL, (gpointer)&COMMANDS[i]);
}

static void enable(TmTimelineChart *self, const char *name, gboolean enabled)
{
  g_simple_action_set_enabled(
      G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self->actions), name)), enabled);
}

void tm_timeline_chart_update_commands(TmTimelineChart *self)
{
  TmInterval selection;
  gboolean zoomed = self->timeline && tm_workspace_is_zoomed(self->workspace);
  gboolean chosen = self->timeline &&
                    (chosen_position(self) != TM_NONE || self->view.focus.kind == TM_FOCUS_REQUEST);
  enable(self, "zoom-in", self->timeline != NULL);
  enable(self, "zoom-out", zoomed);
  enable(self, "zoom-whole", zoomed);
  enable(self, "zoom-chosen", chosen);
  enable(self, "zoom-selection", chosen || tm_timeline_chart_get_selection(self, &selection));
}

void tm_timeline_chart_init_commands(TmTimelineChart *self)
{
  GtkEventController *keys = gtk_shortcut_controller_new();
  self->actions = g_simple_action_group_new();
  for (gsize i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
    gtk_shortcut_controller_add_shortcut(
        GTK_SHORTCUT_CONTROLLER(keys),
        gtk_shortcut_new(gtk_shortcut_trigger_parse_string(COMMANDS[i].keys),
                         gtk_callback_action_new(on_key, (gpointer)&COMMANDS[i], NULL)));
    if (!COMMANDS[i].action)
      continue;
    g_autoptr(GSimpleAction) action = g_simple_action_new(COMMANDS[i].action, NULL);
    g_signal_connect_object(action, "activate", G_CALLBACK(on_action), self, G_CONNECT_SWAPPED);
    g_action_map_add_action(G_ACTION_MAP(self->actions), G_ACTION(action));
  }
  gtk_widget_add_controller(GTK_WIDGET(self), keys);
}
