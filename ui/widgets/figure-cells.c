#include "ui/widgets/figure-cells.h"

#include "core/gc-table.h"
#include "ui/widgets/chart-style.h"
#include "ui/widgets/column-order.h"
#include "ui/widgets/lazy-refresh.h"

#include <glib/gi18n.h>

#define BAR_HEIGHT 12
#define CHARACTER_WIDTH 8
#define INDENT 16

typedef struct {
  TmFigureTable *table;
  guint column, position;
  gboolean keeps_size; /* for now, since sizes are being given out */
  gboolean lacks_size; /* it was last filled so */
} Cell;

static Cell *cell_of(gpointer object)
{
  return g_object_get_data(object, "tm-cell");
}

static void set_cell(gpointer object, Cell cell)
{
  g_object_set_data_full(object, "tm-cell", g_memdup2(&cell, sizeof cell), g_free);
}

/* A list can have items past its length for a moment. */
static char *text_at(TmFigureTable *self, guint position, guint column)
{
  return position < self->length ? self->kind->text(self->owner, position, column) : g_strdup("");
}

TmBranch tm_figure_branch_at(TmFigureTable *self, guint position)
{
  return position < self->length ? self->kind->branch(self->owner, position) : (TmBranch){0};
}

static void name_row(GtkWidget *row, TmFigureTable *self, guint position)
{
  g_autoptr(GString) spoken = g_string_new(NULL);
  for (guint column = 0; position < self->length && column < self->kind->n_columns; column++) {
    g_autofree char *text = text_at(self, position, column);
    if (!*text || !gtk_column_view_column_get_visible(tm_column_at(self->view, column)))
      continue;
    if (column > 0)
      g_string_append_printf(spoken, ", %s ", _(self->kind->columns[column].title));
    g_string_append(spoken, text);
  }
  TmBranch branch = self->kind->branch ? tm_figure_branch_at(self, position) : (TmBranch){0};
  if (branch.can_open)
    gtk_accessible_update_state(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_STATE_EXPANDED, branch.is_open,
                                -1);
  else
    gtk_accessible_reset_state(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_STATE_EXPANDED);
  gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL, spoken->str,
                                 -1);
}

/* A name may be shortened, but a figure widens its column. */
static void set_text(GtkInscription *inscription, TmCellLook look, const char *text)
{
  guint length = g_utf8_strlen(text, -1);
  gtk_inscription_set_text(inscription, text);
  if (look == TM_CELL_FIGURE && !cell_of(inscription)->keeps_size &&
      length > gtk_inscription_get_min_chars(inscription))
    g_object_set(inscription, "min-chars", length, "nat-chars", length, NULL);
}

static void show_branch(GtkWidget *box, TmBranch branch, const char *text)
{
  GtkWidget *arrow = gtk_widget_get_first_child(box);
  gtk_inscription_set_text(GTK_INSCRIPTION(gtk_widget_get_last_child(box)), text);
  if (cell_of(box)->keeps_size)
    return;
  gtk_widget_set_margin_start(arrow, branch.depth * INDENT);
  gtk_image_set_from_icon_name(GTK_IMAGE(arrow), !branch.can_open ? NULL
                                                 : branch.is_open ? "pan-down-symbolic"
                                                                  : "pan-end-symbolic");
}

static void refresh_cell(GtkWidget *widget)
{
  Cell *cell = cell_of(widget);
  cell->lacks_size = cell->keeps_size;
  g_autofree char *text = text_at(cell->table, cell->position, cell->column);
  gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, text, -1);
  if (GTK_IS_INSCRIPTION(widget))
    set_text(GTK_INSCRIPTION(widget), cell->table->kind->columns[cell->column].look, text);
  else if (GTK_IS_BOX(widget))
    show_branch(widget, tm_figure_branch_at(cell->table, cell->position), text);
  else
    gtk_widget_queue_draw(widget);
  GtkWidget *holder = gtk_widget_get_parent(widget);
  if (cell->column == 0 && holder && gtk_widget_get_parent(holder))
    name_row(gtk_widget_get_parent(holder), cell->table, cell->position);
}

static void outdate_cell(GtkWidget *widget)
{
  tm_lazy_refresh(widget, refresh_cell);
}

static gboolean refresh_once(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  refresh_cell(widget);
  return G_SOURCE_REMOVE;
}

/* A list maps rows in the midst of its layout, so a new size has to wait for the next frame. */
static void on_map(GtkWidget *widget)
{
  cell_of(widget)->keeps_size = TRUE;
  tm_lazy_refresh_flush(widget);
  cell_of(widget)->keeps_size = FALSE;
  if (cell_of(widget)->lacks_size)
    gtk_widget_add_tick_callback(widget, refresh_once, NULL, NULL);
}

static gboolean give_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                             GtkTooltip *tooltip)
{
  const Cell *cell = cell_of(widget);
  TmFigureTable *self = cell->table;
  g_autofree char *text = cell->column == 0 && self->kind->explain && cell->position < self->length
                              ? self->kind->explain(self->owner, cell->position)
                              : text_at(self, cell->position, cell->column);
  gtk_tooltip_set_text(tooltip, text);
  return *text != '\0';
}

static void draw_bar(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const Cell *cell = cell_of(area);
  if (cell->position >= cell->table->length)
    return;
  g_auto(TmPainter) painter = {0};
  tm_chart_painter_init(&painter, GTK_WIDGET(area), cr);
  cell->table->kind->paint_bar(cell->table->owner, cell->position, &painter,
                               (TmRect){0, (height - BAR_HEIGHT) / 2, width, BAR_HEIGHT});
}

/* An inscription's size does not follow its text, so new rows seldom need a new layout. */
static GtkWidget *new_inscription(const TmFigureColumn *column)
{
  return g_object_new(GTK_TYPE_INSCRIPTION, "min-chars", column->width, "nat-chars", column->width,
                      "xalign", column->look == TM_CELL_FIGURE ? 1.0 : 0.0, "text-overflow",
                      GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE, NULL);
}

void tm_figure_toggle(TmFigureTable *self, guint position)
{
  if (tm_figure_branch_at(self, position).can_open)
    g_signal_emit_by_name(self, "branch-toggled", position);
}

static void on_arrow_pressed(GtkGesture *click, int presses, double x, double y, GtkWidget *box)
{
  gtk_gesture_set_state(click, GTK_EVENT_SEQUENCE_CLAIMED);
  tm_figure_toggle(cell_of(box)->table, cell_of(box)->position);
}

static GtkWidget *new_branch(const TmFigureColumn *column)
{
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4);
  GtkWidget *arrow =
      g_object_new(GTK_TYPE_IMAGE, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  GtkWidget *name = new_inscription(column);
  GtkGesture *click = gtk_gesture_click_new();
  g_signal_connect(click, "pressed", G_CALLBACK(on_arrow_pressed), box);
  gtk_widget_add_controller(arrow, GTK_EVENT_CONTROLLER(click));
  gtk_widget_set_hexpand(name, TRUE);
  gtk_box_append(GTK_BOX(box), arrow);
  gtk_box_append(GTK_BOX(box), name);
  return box;
}

static GtkWidget *new_cell_widget(const TmFigureColumn *column)
{
  if (column->look != TM_CELL_BAR)
    return column->look == TM_CELL_BRANCH ? new_branch(column) : new_inscription(column);
  GtkWidget *bar = g_object_new(GTK_TYPE_DRAWING_AREA, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG,
                                "content-width", column->width * CHARACTER_WIDTH, NULL);
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(bar), draw_bar, NULL, NULL);
  tm_chart_follow_style(bar);
  return bar;
}

static void set_up_cell(GtkListItemFactory *factory, GtkListItem *item, const Cell *model)
{
  GtkWidget *widget = new_cell_widget(&model->table->kind->columns[model->column]);
  set_cell(widget, *model);
  gtk_widget_set_has_tooltip(widget, TRUE);
  g_signal_connect(widget, "query-tooltip", G_CALLBACK(give_tooltip), NULL);
  g_signal_connect(widget, "map", G_CALLBACK(on_map), NULL);
  g_signal_connect(widget, "destroy", G_CALLBACK(tm_lazy_refresh_cancel), NULL);
  g_signal_connect_object(model->table, "rows-changed", G_CALLBACK(outdate_cell), widget,
                          G_CONNECT_SWAPPED);
  gtk_list_item_set_child(item, widget);
}

static void bind_cell(GtkListItemFactory *factory, GtkListItem *item)
{
  GtkWidget *widget = gtk_list_item_get_child(item);
  cell_of(widget)->position = tm_position_of(gtk_list_item_get_item(item));
  outdate_cell(widget);
}

char *tm_figure_text_to_copy(gpointer item, GtkColumnViewColumn *column, gpointer self)
{
  return text_at(self, tm_position_of(item), cell_of(column)->column);
}

GtkColumnViewColumn *tm_figure_column_new(TmFigureTable *self, guint index)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  GtkColumnViewColumn *column =
      gtk_column_view_column_new(_(self->kind->columns[index].title), factory);
  set_cell(column, (Cell){self, index, TM_NONE});
  g_signal_connect(factory, "setup", G_CALLBACK(set_up_cell), cell_of(column));
  g_signal_connect(factory, "bind", G_CALLBACK(bind_cell), NULL);
  return column;
}
