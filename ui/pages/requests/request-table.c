#include "ui/pages/requests/request-table.h"

#include "chart/latency/state-bar.h"
#include "ui/widgets/chart-style.h"
#include "ui/widgets/column-order.h"
#include "ui/widgets/copy-rows.h"
#include "ui/widgets/lazy-refresh.h"
#include "ui/widgets/position-model.h"

#include <glib/gi18n.h>

#define BAR_HEIGHT 12
#define CHARACTER_WIDTH 8

struct _TmRequestTable {
  AdwBin parent_instance;
  GtkColumnView *view;
  TmPositionModel *positions; /* the selection owns it */
  GtkSelectionModel *selection;
  const TmRequestTableKind *kind;
  gpointer owner;
  guint length;
  guint wanted;     /* the row to select once the list has it */
  gboolean reveal;  /* and whether to scroll there */
  gboolean syncing; /* the selection is being set, not used */
};

G_DEFINE_FINAL_TYPE(TmRequestTable, tm_request_table, ADW_TYPE_BIN)

typedef struct {
  TmRequestTable *table;
  guint column, position;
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
static char *text_at(TmRequestTable *self, guint position, guint column)
{
  return position < self->length ? self->kind->text(self->owner, position, column) : g_strdup("");
}

static void name_row(GtkWidget *row, TmRequestTable *self, guint position)
{
  g_autoptr(GString) spoken = g_string_new(NULL);
  for (guint column = 0; position < self->length && column < self->kind->n_columns; column++) {
    g_autofree char *text = text_at(self, position, column);
    if (column > 0)
      g_string_append_printf(spoken, ", %s ", _(self->kind->columns[column].title));
    g_string_append(spoken, text);
  }
  gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL, spoken->str,
                                 -1);
}

/* A name may be shortened, but a figure widens its column. */
static void set_text(GtkInscription *inscription, TmCellLook look, const char *text)
{
  guint length = g_utf8_strlen(text, -1);
  gtk_inscription_set_text(inscription, text);
  if (look == TM_CELL_FIGURE && length > gtk_inscription_get_min_chars(inscription))
    g_object_set(inscription, "min-chars", length, "nat-chars", length, NULL);
}

static void refresh_cell(GtkWidget *widget)
{
  const Cell *cell = cell_of(widget);
  g_autofree char *text = text_at(cell->table, cell->position, cell->column);
  gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, text, -1);
  if (GTK_IS_INSCRIPTION(widget))
    set_text(GTK_INSCRIPTION(widget), cell->table->kind->columns[cell->column].look, text);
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

static gboolean give_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                             GtkTooltip *tooltip)
{
  const Cell *cell = cell_of(widget);
  g_autofree char *text = text_at(cell->table, cell->position, cell->column);
  gtk_tooltip_set_text(tooltip, text);
  return *text != '\0';
}

static void draw_bar(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const Cell *cell = cell_of(area);
  if (cell->position >= cell->table->length)
    return;
  TmRequestMean figures = cell->table->kind->figures(cell->table->owner, cell->position);
  g_auto(TmPainter) painter = {0};
  tm_chart_painter_init(&painter, GTK_WIDGET(area), cr);
  tm_paint_state_bar(&painter, (TmRect){0, (height - BAR_HEIGHT) / 2, width, BAR_HEIGHT}, &figures);
}

/* An inscription's size does not follow its text, so new rows seldom need a new layout. */
static GtkWidget *new_cell_widget(const TmRequestColumn *column)
{
  if (column->look != TM_CELL_BAR)
    return g_object_new(GTK_TYPE_INSCRIPTION, "min-chars", column->width, "nat-chars",
                        column->width, "xalign", column->look == TM_CELL_NAME ? 0.0 : 1.0,
                        "text-overflow", GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE, NULL);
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
  g_signal_connect(widget, "map", G_CALLBACK(tm_lazy_refresh_flush), NULL);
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

static char *text_to_copy(gpointer item, GtkColumnViewColumn *column, gpointer self)
{
  return text_at(self, tm_position_of(item), cell_of(column)->column);
}

void tm_request_table_set_up(TmRequestTable *self, const TmRequestTableKind *kind, gpointer owner)
{
  self->kind = kind;
  self->owner = owner;
  gboolean has_name = kind->columns[0].look == TM_CELL_NAME;
  for (guint i = 0; i < kind->n_columns; i++) {
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_autoptr(GtkColumnViewColumn) column =
        gtk_column_view_column_new(_(kind->columns[i].title), factory);
    set_cell(column, (Cell){self, i, TM_NONE});
    g_signal_connect(factory, "setup", G_CALLBACK(set_up_cell), cell_of(column));
    g_signal_connect(factory, "bind", G_CALLBACK(bind_cell), NULL);
    gtk_column_view_column_set_expand(column, kind->columns[i].look ==
                                                  (has_name ? TM_CELL_NAME : TM_CELL_BAR));
    gtk_column_view_column_set_resizable(column, TRUE);
    gtk_column_view_append_column(self->view, column);
  }
  tm_column_align_titles(self->view);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->view), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _(kind->name), -1);
}

GtkColumnView *tm_request_table_get_view(TmRequestTable *self)
{
  return self->view;
}

static GtkWidget *list_of(TmRequestTable *self)
{
  GtkWidget *child = gtk_widget_get_first_child(GTK_WIDGET(self->view));
  while (!GTK_IS_LIST_VIEW(child))
    child = gtk_widget_get_next_sibling(child);
  return child;
}

static void select_wanted(TmRequestTable *self)
{
  g_autoptr(GtkBitset) selected = gtk_selection_model_get_selection(self->selection);
  if (!self->reveal && gtk_bitset_get_size(selected) > 1)
    return;
  gboolean is_listed = self->wanted < g_list_model_get_n_items(G_LIST_MODEL(self->positions));
  self->syncing = TRUE;
  if (is_listed)
    gtk_selection_model_select_item(self->selection, self->wanted, TRUE);
  else
    gtk_selection_model_unselect_all(self->selection);
  self->syncing = FALSE;
  if (is_listed && self->reveal)
    gtk_widget_activate_action(list_of(self), "list.scroll-to-item", "u", self->wanted);
  if (is_listed || self->wanted == TM_NONE)
    self->reveal = FALSE;
}

void tm_request_table_select(TmRequestTable *self, guint position, gboolean reveal)
{
  self->wanted = position;
  self->reveal |= reveal;
  select_wanted(self);
}

void tm_request_table_set_length(TmRequestTable *self, guint length)
{
  self->length = length;
  tm_position_model_set_length(self->positions, length);
  g_signal_emit_by_name(self, "rows-changed");
}

static void choose(TmRequestTable *self, guint position)
{
  if (self->syncing || position >= self->length)
    return;
  self->wanted = position;
  g_signal_emit_by_name(self, "row-chosen", position);
}

static void on_selection_changed(TmRequestTable *self)
{
  g_autoptr(GtkBitset) selected = gtk_selection_model_get_selection(self->selection);
  if (gtk_bitset_get_size(selected) == 1)
    choose(self, gtk_bitset_get_minimum(selected));
}

static void on_activate(TmRequestTable *self, guint position)
{
  choose(self, position);
  g_signal_emit_by_name(self, "row-activated");
}

static void tm_request_table_dispose(GObject *object)
{
  TmRequestTable *self = TM_REQUEST_TABLE(object);
  self->length = 0;
  if (self->selection)
    gtk_column_view_set_model(self->view, NULL);
  g_clear_object(&self->selection);
  G_OBJECT_CLASS(tm_request_table_parent_class)->dispose(object);
}

static void tm_request_table_class_init(TmRequestTableClass *class)
{
  G_OBJECT_CLASS(class)->dispose = tm_request_table_dispose;
  GType type = TM_TYPE_REQUEST_TABLE;
  g_signal_new("row-chosen", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
               G_TYPE_UINT);
  g_signal_new("row-activated", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new("rows-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void tm_request_table_init(TmRequestTable *self)
{
  self->wanted = TM_NONE;
  self->positions = g_object_new(TM_TYPE_POSITION_MODEL, NULL);
  self->selection = GTK_SELECTION_MODEL(gtk_multi_selection_new(G_LIST_MODEL(self->positions)));
  self->view =
      g_object_new(GTK_TYPE_COLUMN_VIEW, "model", self->selection, "reorderable", FALSE, NULL);
  GtkWidget *view = GTK_WIDGET(self->view);
  gtk_widget_add_css_class(view, "request-table");
  gtk_widget_add_css_class(view, "numeric");
  adw_bin_set_child(ADW_BIN(self), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", view, NULL));
  tm_copy_rows_attach(view, self->view, text_to_copy, self);
  tm_copy_rows_add_menu(view);
  g_signal_connect_swapped(view, "activate", G_CALLBACK(on_activate), self);
  g_signal_connect_object(self->positions, "settled", G_CALLBACK(select_wanted), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->selection, "selection-changed", G_CALLBACK(on_selection_changed),
                          self, G_CONNECT_SWAPPED);
}
