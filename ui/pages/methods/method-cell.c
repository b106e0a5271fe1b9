#include "ui/pages/methods/method-cell.h"

#include "analysis/profile/wording.h"
#include "chart/theme.h"
#include "core/method-name.h"
#include "ui/widgets/lazy-refresh.h"
#include "ui/widgets/text-style.h"

#include <adwaita.h>
#include <glib/gi18n.h>

enum {
  INDENT = 12,
  EXPANDER_WIDTH = 18,
  ROOM_FOR_NAME = 200,
  ROOM_FOR_ASIDE = 110,
  ROOM_FOR_FOLD_MARK = 32,
  WRAP_MARK_WIDTH = 44,
  PADDING = 3,
};

typedef struct {
  TmMethodRows *rows;
  TmListKind kind;
  TmMeasure measure;
} Column;

struct _TmMethodCell {
  GtkWidget parent_instance;
  Column column;
  guint position;
  TmLine line;
  char *text;  /* NULL while there is no line */
  char *aside; /* dimmed: the source, or the share */
  double share;
  gboolean holds_folded;
};

G_DEFINE_FINAL_TYPE(TmMethodCell, tm_method_cell, GTK_TYPE_WIDGET)

char *tm_method_cell_text(const TmProfile *profile, const TmLine *line, TmListKind kind,
                          TmMeasure measure)
{
  const TmSession *session = profile->view->session;
  if (measure == TM_BY_NAME)
    return tm_printable_text(tm_session_method(session, line->method)->name);
  double value = tm_measure_of(&line->figures, measure, kind);
  if (measure == TM_BY_TOTAL || measure == TM_BY_SELF)
    return tm_format_weight(session, value);
  return tm_format_value(value, TM_UNIT_COUNT);
}

static gboolean is_tree_name(TmMethodCell *self)
{
  return self->column.measure == TM_BY_NAME &&
         (self->column.kind == TM_LIST_TOP_DOWN || self->column.kind == TM_LIST_INVERTED);
}

static void read_line(TmMethodCell *self)
{
  const Column *column = &self->column;
  const TmProfile *profile = tm_listing_get_profile(tm_method_rows_get_listing(column->rows));
  self->text = tm_method_cell_text(profile, &self->line, column->kind, column->measure);
  double whole = column->measure == TM_BY_ALLOCATIONS ? profile->total_allocations : profile->total;
  if (column->measure == TM_BY_NAME) {
    self->holds_folded = profile->view->holds_folded[self->line.method];
    self->aside =
        tm_method_location(tm_session_method(profile->view->session, self->line.method), FALSE);
  } else if (column->measure != TM_BY_CALLS && whole > 0) {
    self->share = tm_measure_of(&self->line.figures, column->measure, column->kind) / whole;
    self->aside = tm_format_value(self->share, TM_UNIT_SHARE);
  }
}

/* Rows take the focus, so a row's name is what a screen reader says. */
static void name_row(TmMethodCell *self)
{
  GtkWidget *holder = gtk_widget_get_parent(GTK_WIDGET(self));
  GtkWidget *row = holder ? gtk_widget_get_parent(holder) : NULL;
  TmListing *listing = tm_method_rows_get_listing(self->column.rows);
  if (!row || !self->text || self->column.measure != TM_BY_NAME)
    return;
  const TmSession *session = tm_listing_get_profile(listing)->view->session;
  g_autofree char *total = tm_format_weight(session, self->line.figures.total);
  g_autofree char *own = tm_format_weight(session, self->line.figures.self);
  g_autofree char *name = g_strdup_printf(_("%s, total %s, self %s"), self->text, total, own);
  gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

static void refresh(GtkWidget *widget)
{
  TmMethodCell *self = TM_METHOD_CELL(widget);
  g_clear_pointer(&self->text, g_free);
  g_clear_pointer(&self->aside, g_free);
  self->share = 0;
  gtk_widget_queue_draw(widget);
  if (!tm_method_rows_get_line(self->column.rows, self->position, &self->line))
    return;
  read_line(self);
  name_row(self);

  GtkAccessible *accessible = GTK_ACCESSIBLE(self);
  gtk_accessible_update_property(accessible, GTK_ACCESSIBLE_PROPERTY_LABEL, self->text,
                                 GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 self->aside ? self->aside : "", -1);
  if (!is_tree_name(self))
    return;
  gtk_accessible_update_property(accessible, GTK_ACCESSIBLE_PROPERTY_LEVEL, self->line.depth + 1,
                                 -1);
  if (self->line.can_open)
    gtk_accessible_update_state(accessible, GTK_ACCESSIBLE_STATE_EXPANDED, self->line.is_open, -1);
  else
    gtk_accessible_reset_state(accessible, GTK_ACCESSIBLE_STATE_EXPANDED);
}

/* Stacks can be far deeper than a column is wide, so the indent starts again, after a mark. */
static guint count_wrapped_levels(TmMethodCell *self)
{
  guint levels = MAX((gtk_widget_get_width(GTK_WIDGET(self)) - ROOM_FOR_NAME) / INDENT, 5) / 5 * 5;
  return self->line.depth / levels * levels;
}

static int expander_x(TmMethodCell *self)
{
  guint wrapped = count_wrapped_levels(self);
  return (int)(self->line.depth - wrapped) * INDENT + (wrapped ? WRAP_MARK_WIDTH : 0);
}

gboolean tm_method_cell_has_expander_at(TmMethodCell *self, double x)
{
  return self->text && is_tree_name(self) && self->line.can_open &&
         x >= expander_x(self) - PADDING && x < expander_x(self) + EXPANDER_WIDTH;
}

guint tm_method_cell_get_position(TmMethodCell *self)
{
  return self->position;
}

guint32 tm_method_row_get_position(GtkWidget *row)
{
  GtkWidget *cell = row;
  while (cell && !TM_IS_METHOD_CELL(cell))
    cell = gtk_widget_get_first_child(cell);
  return cell ? tm_method_cell_get_position(TM_METHOD_CELL(cell)) : TM_NONE;
}

static GdkRGBA text_color(GtkWidget *widget, float alpha)
{
  GdkRGBA color = tm_text_color(widget);
  if (!adw_style_manager_get_high_contrast(adw_style_manager_get_default()) || alpha < 0.5)
    color.alpha *= alpha;
  return color;
}

typedef struct {
  float alpha;
  gboolean right_aligned, bold;
  gboolean keeps_end; /* where it does not fit; otherwise it loses its middle */
} Style;

/* Draws between `left` and `right`, and returns the width used. */
static int draw_text(GtkWidget *widget, GtkSnapshot *snapshot, const char *text, int left,
                     int right, Style style)
{
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, text);
  pango_layout_set_single_paragraph_mode(layout, TRUE);
  pango_layout_set_ellipsize(layout,
                             style.keeps_end ? PANGO_ELLIPSIZE_START : PANGO_ELLIPSIZE_MIDDLE);
  pango_layout_set_width(layout, MAX(right - left, 1) * PANGO_SCALE);
  if (style.bold) {
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
    pango_attr_list_insert(attributes, pango_attr_weight_new(PANGO_WEIGHT_BOLD));
    pango_layout_set_attributes(layout, attributes);
  }
  PangoRectangle extents;
  pango_layout_get_pixel_extents(layout, NULL, &extents);
  GdkRGBA color = text_color(widget, style.alpha);
  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(
      snapshot,
      &GRAPHENE_POINT_INIT((style.right_aligned ? right - extents.width : left) - extents.x,
                           (gtk_widget_get_height(widget) - extents.height) / 2));
  gtk_snapshot_append_layout(snapshot, layout, &color);
  gtk_snapshot_restore(snapshot);
  return extents.width;
}

static void draw_expander(TmMethodCell *self, GtkSnapshot *snapshot)
{
  GtkWidget *widget = GTK_WIDGET(self);
  g_autoptr(GtkIconPaintable) icon = gtk_icon_theme_lookup_icon(
      gtk_icon_theme_get_for_display(gtk_widget_get_display(widget)),
      self->line.is_open ? "pan-down-symbolic" : "pan-end-symbolic", NULL, 16,
      gtk_widget_get_scale_factor(widget), GTK_TEXT_DIR_LTR, 0);
  GdkRGBA color = text_color(widget, 0.8F);
  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(
      snapshot, &GRAPHENE_POINT_INIT(expander_x(self), (gtk_widget_get_height(widget) - 16) / 2));
  gtk_symbolic_paintable_snapshot_symbolic(GTK_SYMBOLIC_PAINTABLE(icon), snapshot, 16, 16, &color,
                                           1);
  gtk_snapshot_restore(snapshot);
}

static void draw_name(TmMethodCell *self, GtkSnapshot *snapshot)
{
  GtkWidget *widget = GTK_WIDGET(self);
  int width = gtk_widget_get_width(widget);
  int x = is_tree_name(self) ? expander_x(self) + EXPANDER_WIDTH : 0;
  if (is_tree_name(self) && count_wrapped_levels(self)) {
    g_autofree char *mark = g_strdup_printf("+%u", count_wrapped_levels(self));
    draw_text(widget, snapshot, mark, 0, WRAP_MARK_WIDTH + INDENT, (Style){0.55F});
  }
  if (self->line.can_open)
    draw_expander(self, snapshot);
  gboolean is_detail = self->column.kind == TM_LIST_CALLERS || self->column.kind == TM_LIST_CALLEES;
  x += draw_text(
      widget, snapshot, self->text, x, width - (self->holds_folded ? ROOM_FOR_FOLD_MARK : 0),
      (Style){1, .bold = self->line.is_found && is_tree_name(self), .keeps_end = is_detail});
  if (self->holds_folded)
    x += 2 * PADDING + draw_text(widget, snapshot,
                                 width - x > ROOM_FOR_ASIDE ? _("+ libraries") : "(+)",
                                 x + 2 * PADDING, width, (Style){0.7F});
  if (self->aside && width - x > ROOM_FOR_ASIDE)
    draw_text(widget, snapshot, self->aside, x + INDENT, width, (Style){0.55F, TRUE});
}

static void draw_figure(TmMethodCell *self, GtkSnapshot *snapshot)
{
  TmColor tone = tm_theme_get(adw_style_manager_get_dark(adw_style_manager_get_default()), FALSE)
                     ->roles[TM_COLOR_NEUTRAL];
  GdkRGBA bar = {tone.red, tone.green, tone.blue, 0.35F};
  GtkWidget *widget = GTK_WIDGET(self);
  int width = gtk_widget_get_width(widget);
  int height = gtk_widget_get_height(widget);
  int right = width;
  if (self->aside) {
    GdkRGBA trough = text_color(widget, 0.05F);
    gtk_snapshot_append_color(snapshot, &trough, &GRAPHENE_RECT_INIT(0, 1, width, height - 2));
    gtk_snapshot_append_color(
        snapshot, &bar, &GRAPHENE_RECT_INIT(0, 1, round(width * MIN(self->share, 1)), height - 2));
    draw_text(widget, snapshot, self->aside, 0, width - PADDING, (Style){0.7F, TRUE});
    right -= height * 11 / 4;
  }
  draw_text(widget, snapshot, self->text, 0, right, (Style){1, TRUE});
}

static void tm_method_cell_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  TmMethodCell *self = TM_METHOD_CELL(widget);
  if (self->text && self->column.measure == TM_BY_NAME)
    draw_name(self, snapshot);
  else if (self->text)
    draw_figure(self, snapshot);
}

/* Widths are in line heights, so that they follow the font. */
static void tm_method_cell_measure(GtkWidget *widget, GtkOrientation orientation, int for_size,
                                   int *minimum, int *natural, int *baseline, int *natural_baseline)
{
  static const double widths[TM_N_MEASURES] = {5, 5.8, 5.8, 3.6, 6.6};
  GtkWidget *view = gtk_widget_get_ancestor(widget, GTK_TYPE_COLUMN_VIEW);
  int height = tm_line_height(view ? view : widget) + 2 * PADDING;
  *minimum = *natural = orientation == GTK_ORIENTATION_VERTICAL
                            ? height
                            : (int)(height * widths[TM_METHOD_CELL(widget)->column.measure]);
}

static void tm_method_cell_dispose(GObject *object)
{
  tm_lazy_refresh_cancel(GTK_WIDGET(object));
  G_OBJECT_CLASS(tm_method_cell_parent_class)->dispose(object);
}

static void tm_method_cell_finalize(GObject *object)
{
  TmMethodCell *self = TM_METHOD_CELL(object);
  g_free(self->text);
  g_free(self->aside);
  G_OBJECT_CLASS(tm_method_cell_parent_class)->finalize(object);
}

static void tm_method_cell_class_init(TmMethodCellClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tm_method_cell_dispose;
  G_OBJECT_CLASS(class)->finalize = tm_method_cell_finalize;
  widget_class->snapshot = tm_method_cell_snapshot;
  widget_class->measure = tm_method_cell_measure;
  gtk_widget_class_set_css_name(widget_class, "methodcell");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_LABEL);
}

static void tm_method_cell_init(TmMethodCell *self)
{
  self->position = GTK_INVALID_LIST_POSITION;
  g_signal_connect(self, "map", G_CALLBACK(tm_lazy_refresh_flush), NULL);
  g_signal_connect(self, "map", G_CALLBACK(name_row), NULL);
}

static void outdate(GtkWidget *cell)
{
  tm_lazy_refresh(cell, refresh);
}

static void set_up(GtkListItemFactory *factory, GtkListItem *item, const Column *column)
{
  TmMethodCell *cell = g_object_new(TM_TYPE_METHOD_CELL, NULL);
  cell->column = *column;
  g_signal_connect_object(column->rows, "lines-changed", G_CALLBACK(outdate), cell,
                          G_CONNECT_SWAPPED);
  gtk_list_item_set_child(item, GTK_WIDGET(cell));
}

static void bind_cell(GtkListItemFactory *factory, GtkListItem *item)
{
  TmMethodCell *cell = TM_METHOD_CELL(gtk_list_item_get_child(item));
  cell->position = tm_position_of(gtk_list_item_get_item(item));
  outdate(GTK_WIDGET(cell));
}

GtkListItemFactory *tm_method_cell_factory_new(TmMethodRows *rows, TmListKind kind,
                                               TmMeasure measure)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  Column *column = g_memdup2(&(Column){rows, kind, measure}, sizeof(Column));
  g_object_set_data_full(G_OBJECT(factory), "column", column, g_free);
  g_signal_connect(factory, "setup", G_CALLBACK(set_up), column);
  g_signal_connect(factory, "bind", G_CALLBACK(bind_cell), NULL);
  return factory;
}
