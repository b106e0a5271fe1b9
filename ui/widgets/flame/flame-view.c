#include "ui/widgets/flame/flame-view.h"

#include "ui/widgets/chart-style.h"
#include "ui/widgets/children.h"
#include "ui/widgets/job.h"

#include <glib/gi18n.h>

enum {
  ROW_PADDING = 4,
  ROWS_PER_WHEEL_STEP = 3,
};

struct _TmFlameView {
  GtkWidget parent_instance;
  GtkWidget *area, *legend, *reset;
  TmJob *job;
  GtkAdjustment *scroll;
  TmFlame *flame;
  char *search;
  GArray *matches;      /* guint32 nodes; NULL without a search, and while it runs */
  gboolean should_seek; /* the search is new, so its first match is to be selected */
  GArray *zoomed_stack, *selected_stack; /* as in the last flame; either may be NULL */
};

G_DEFINE_FINAL_TYPE(TmFlameView, tm_flame_view, GTK_TYPE_WIDGET)

static guint selected_signal, matches_signal, emptied_signal, menu_signal;

static TmFlameViewport get_viewport(TmFlameView *self)
{
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(self->area, "M");
  int text_height = 0;
  pango_layout_get_pixel_size(layout, NULL, &text_height);
  return (TmFlameViewport){gtk_widget_get_width(self->area), gtk_widget_get_height(self->area),
                           text_height + ROW_PADDING, gtk_adjustment_get_value(self->scroll)};
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  TmFlameView *self = data;
  g_auto(TmPainter) painter = {0};
  tm_chart_painter_init(&painter, self->area, cr);
  if (self->flame)
    tm_flame_draw(self->flame, &painter, get_viewport(self));
}

static void draw_legend(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  TmFlameView *self = data;
  g_auto(TmPainter) painter = {0};
  tm_chart_painter_init(&painter, self->legend, cr);
  double x = self->flame ? tm_flame_draw_legend(self->flame, &painter, 0, height / 2.0) : 0;
  const char *hint = _("Click a frame to zoom.");
  if (x + tm_text_width(&painter, hint, FALSE) <= width)
    tm_paint_text(&painter, x, height / 2.0, hint,
                  (TmTextStyle){.color = &painter.theme->dim_text});
}

static void fit_scrolling(TmFlameView *self)
{
  TmFlameViewport viewport = get_viewport(self);
  guint rows = self->flame ? tm_flame_count_rows(self->flame, viewport.width) : 0;
  gtk_adjustment_configure(self->scroll, viewport.scroll, 0,
                           MAX(rows * viewport.row_height, viewport.height), viewport.row_height,
                           viewport.height * 0.9, viewport.height);
}

static void update(TmFlameView *self)
{
  TmFlame *flame = self->flame;
  g_autofree char *description =
      flame ? tm_flame_describe(flame, flame->selected == TM_NONE ? flame->zoom : flame->selected)
            : g_strdup("");
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->area), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 description, -1);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->legend), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 flame ? tm_flame_describe_legend(flame) : "", -1);
  gtk_widget_set_sensitive(self->reset, flame && flame->zoom != tm_flame_root(flame));
  fit_scrolling(self);
  gtk_widget_queue_draw(self->area);
  gtk_widget_queue_draw(self->legend);
}

static void forget_stacks(TmFlameView *self)
{
  g_clear_pointer(&self->zoomed_stack, g_array_unref);
  g_clear_pointer(&self->selected_stack, g_array_unref);
}

static void drop_flame(TmFlameView *self)
{
  g_autoptr(TmFlame) flame = g_steal_pointer(&self->flame);
  if (!flame)
    return;
  forget_stacks(self);
  self->zoomed_stack = tm_flame_stack_of(flame, flame->zoom);
  if (flame->selected != TM_NONE)
    self->selected_stack = tm_flame_stack_of(flame, flame->selected);
  g_signal_emit(self, emptied_signal, 0);
}

static void make_flame(TmFlameView *self, TmProfile *profile)
{
  TmFlame *flame = self->flame = tm_flame_new(profile);
  if (self->zoomed_stack)
    flame->zoom = tm_flame_find_stack(flame, self->zoomed_stack);
  if (self->selected_stack)
    flame->selected = tm_flame_find_stack(flame, self->selected_stack);
}

static const TmTreeNode *get_selected(TmFlameView *self)
{
  return tm_call_tree_node(self->flame->profile->tree, self->flame->selected);
}

static void scroll_to_selection(TmFlameView *self)
{
  double row_height = get_viewport(self).row_height;
  double top = tm_flame_row_of(self->flame, self->flame->selected) * row_height;
  gtk_adjustment_clamp_page(self->scroll, top, top + 2 * row_height);
}

static void on_resize(TmFlameView *self)
{
  fit_scrolling(self);
  if (self->flame && self->flame->selected != TM_NONE)
    scroll_to_selection(self);
}

static void announce_selection(TmFlameView *self)
{
  update(self);
  if (self->flame->selected == TM_NONE)
    return;
  scroll_to_selection(self);
  g_signal_emit(self, selected_signal, 0, get_selected(self)->method);
  g_signal_emit(self, matches_signal, 0);
}

TmMatches tm_flame_view_get_matches(TmFlameView *self)
{
  TmMatches matches = {self->matches ? self->matches->len : 0};
  while (matches.before < matches.count &&
         g_array_index(self->matches, guint32, matches.before) != self->flame->selected)
    matches.before++;
  matches.is_on_one = matches.before < matches.count;
  return matches;
}

void tm_flame_view_reveal(TmFlameView *self, guint32 node)
{
  /* A view that was hidden until now has no size yet. */
  double width = gtk_widget_get_width(gtk_widget_get_parent(GTK_WIDGET(self)));
  tm_flame_reveal(self->flame, node, width);
  announce_selection(self);
}

static void go_to_match(TmFlameView *self, guint match)
{
  tm_flame_view_reveal(self, g_array_index(self->matches, guint32, match));
}

void tm_flame_view_step(TmFlameView *self, int step)
{
  TmMatches matches = tm_flame_view_get_matches(self);
  if (matches.count > 0)
    go_to_match(self, tm_matches_step(matches, step));
}

typedef struct {
  TmProfile *profile;
  char *search;
} Search;

static void free_search(gpointer data)
{
  Search *search = data;
  tm_profile_unref(search->profile);
  g_free(search->search);
  g_free(search);
}

static gpointer find_matches(gpointer data, TmProgress *progress, GError **error)
{
  const Search *search = data;
  return tm_call_tree_search(search->profile->tree, search->profile->view->session, search->search,
                             progress, error);
}

static void on_matches_found(gpointer owner, gpointer matches, const GError *error)
{
  TmFlameView *self = owner;
  self->matches = matches;
  if (self->should_seek && matches && self->matches->len > 0)
    go_to_match(self, 0);
  self->should_seek = FALSE;
  g_signal_emit(self, matches_signal, 0);
}

static void search_again(TmFlameView *self)
{
  static const TmJobSteps steps = {find_matches, on_matches_found, free_search,
                                   (GDestroyNotify)g_array_unref};
  tm_job_abandon(self->job);
  g_clear_pointer(&self->matches, g_array_unref);
  if (self->flame)
    tm_flame_set_search(self->flame, self->search);
  if (!self->flame || !self->search) {
    g_signal_emit(self, matches_signal, 0);
    return;
  }
  Search search = {tm_profile_ref(self->flame->profile), g_strdup(self->search)};
  tm_job_run(self->job, NULL, &steps, g_memdup2(&search, sizeof search), self);
}

void tm_flame_view_show(TmFlameView *self, TmProfile *profile, const char *search)
{
  gboolean is_new_search = profile && g_strcmp0(search, self->search) != 0;
  if (self->flame && self->flame->profile == profile && !is_new_search) {
    g_signal_emit(self, matches_signal, 0);
    return;
  }
  if (self->flame && self->flame->profile != profile)
    drop_flame(self);
  if (profile && !self->flame)
    make_flame(self, profile);
  if (is_new_search) {
    g_free(self->search);
    self->search = g_strdup(search);
    self->should_seek = TRUE;
  }
  search_again(self);
  update(self);
}

void tm_flame_view_show_colored(TmFlameView *self, TmProfile *profile, TmFlameColors colors)
{
  drop_flame(self);
  make_flame(self, profile);
  self->flame->colors = colors;
  update(self);
}

void tm_flame_view_reset(TmFlameView *self)
{
  tm_flame_view_show(self, NULL, NULL);
  forget_stacks(self);
  gtk_adjustment_set_value(self->scroll, 0);
}

static void reset_zoom(TmFlameView *self)
{
  self->flame->zoom = tm_flame_root(self->flame);
  gtk_widget_grab_focus(self->area);
  update(self);
}

static void show_menu(TmFlameView *self, double x, double y)
{
  g_signal_emit(self, menu_signal, 0, self->flame->profile->view->session,
                get_selected(self)->method, x, y);
}

static guint32 node_at(TmFlameView *self, double x, double y)
{
  return self->flame ? tm_flame_node_at(self->flame, get_viewport(self), x, y) : TM_NONE;
}

static void on_pressed(GtkGestureClick *gesture, int presses, double x, double y, TmFlameView *self)
{
  guint32 node = node_at(self, x, y);
  gtk_widget_grab_focus(self->area);
  if (node == TM_NONE)
    return;
  self->flame->selected = node;
  if (gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture)) == GDK_BUTTON_SECONDARY)
    show_menu(self, x, y);
  else
    self->flame->zoom = node;
  announce_selection(self);
}

static gboolean on_key(TmFlameView *self, guint key, guint code, GdkModifierType modifiers)
{
  static const guint arrows[] = {[TM_FLAME_UP] = GDK_KEY_Up,
                                 [TM_FLAME_DOWN] = GDK_KEY_Down,
                                 [TM_FLAME_LEFT] = GDK_KEY_Left,
                                 [TM_FLAME_RIGHT] = GDK_KEY_Right};
  TmFlame *flame = self->flame;
  if (modifiers & GDK_ALT_MASK)
    return FALSE;
  for (guint move = 0; flame && move < G_N_ELEMENTS(arrows); move++) {
    if (key == arrows[move]) {
      tm_flame_move(flame, move, get_viewport(self).width);
      announce_selection(self);
      return TRUE;
    }
  }
  if (!flame || flame->selected == TM_NONE)
    return FALSE;

  TmFlameViewport viewport = get_viewport(self);
  if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_space)
    flame->zoom = flame->selected;
  else if (key == GDK_KEY_Escape || key == GDK_KEY_Home)
    flame->zoom = tm_flame_root(flame);
  else if (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && modifiers & GDK_SHIFT_MASK))
    show_menu(self, viewport.row_height,
              (tm_flame_row_of(flame, flame->selected) + 1) * viewport.row_height -
                  viewport.scroll);
  else
    return FALSE;
  update(self);
  return TRUE;
}

static gboolean on_scroll(GtkEventControllerScroll *controller, double dx, double dy,
                          TmFlameView *self)
{
  TmFlameViewport viewport = get_viewport(self);
  gboolean is_wheel = gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL;
  double step = is_wheel ? ROWS_PER_WHEEL_STEP * viewport.row_height : 1;
  gtk_adjustment_set_value(self->scroll, viewport.scroll + dy * step);
  /* At either end, a page around it may scroll on. */
  return gtk_adjustment_get_value(self->scroll) != viewport.scroll;
}

static gboolean on_tooltip(TmFlameView *self, int x, int y, gboolean by_keyboard,
                           GtkTooltip *tooltip)
{
  guint32 node = by_keyboard ? TM_NONE : node_at(self, x, y);
  if (node == TM_NONE)
    return FALSE;
  g_autofree char *text = tm_flame_describe(self->flame, node);
  gtk_tooltip_set_text(tooltip, text);
  return TRUE;
}

static void tm_flame_view_dispose(GObject *object)
{
  tm_unparent_children(GTK_WIDGET(object));
  g_clear_pointer(&TM_FLAME_VIEW(object)->flame, tm_flame_free);
  g_clear_pointer(&TM_FLAME_VIEW(object)->matches, g_array_unref);
  g_clear_pointer(&TM_FLAME_VIEW(object)->search, g_free);
  forget_stacks(TM_FLAME_VIEW(object));
  G_OBJECT_CLASS(tm_flame_view_parent_class)->dispose(object);
}

static void tm_flame_view_class_init(TmFlameViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tm_flame_view_dispose;
  selected_signal = g_signal_new("method-selected", TM_TYPE_FLAME_VIEW, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  matches_signal = g_signal_new("matches-changed", TM_TYPE_FLAME_VIEW, G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 0);
  emptied_signal = g_signal_new("emptied", TM_TYPE_FLAME_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
  menu_signal =
      g_signal_new("menu-wanted", TM_TYPE_FLAME_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                   G_TYPE_NONE, 4, G_TYPE_POINTER, G_TYPE_UINT, G_TYPE_DOUBLE, G_TYPE_DOUBLE);
  g_type_ensure(TM_TYPE_JOB);
  gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/tidemark/Tidemark/flame-view.ui");
  gtk_widget_class_bind_template_child(widget_class, TmFlameView, area);
  gtk_widget_class_bind_template_child(widget_class, TmFlameView, reset);
  gtk_widget_class_bind_template_child(widget_class, TmFlameView, legend);
  gtk_widget_class_bind_template_child(widget_class, TmFlameView, job);
  gtk_widget_class_bind_template_child(widget_class, TmFlameView, scroll);
  gtk_widget_class_bind_template_callback(widget_class, on_resize);
  gtk_widget_class_bind_template_callback(widget_class, reset_zoom);
  gtk_widget_class_bind_template_callback(widget_class, on_pressed);
  gtk_widget_class_bind_template_callback(widget_class, on_key);
  gtk_widget_class_bind_template_callback(widget_class, on_scroll);
  gtk_widget_class_bind_template_callback(widget_class, on_tooltip);
  gtk_widget_class_bind_template_callback(widget_class, gtk_widget_queue_draw);
}

static void tm_flame_view_init(TmFlameView *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->area), draw, self, NULL);
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->legend), draw_legend, self, NULL);
  tm_chart_follow_style(self->area);
  tm_chart_follow_style(self->legend);
}
