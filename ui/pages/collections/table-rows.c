#include "ui/pages/collections/table-rows.h"

#include "analysis/gc-columns.h"
#include "ui/widgets/lazy-refresh.h"
#include "ui/widgets/position-model.h"
#include "ui/widgets/text-style.h"

#define PADDING 2
#define ROWS_KEY "tm-rows"

#define TM_TYPE_TABLE_ROW (tm_table_row_get_type())
G_DECLARE_FINAL_TYPE(TmTableRow, tm_table_row, TM, TABLE_ROW, GtkWidget)

struct _TmTableRow {
  GtkWidget parent_instance;
  TmTableColumns *columns;
  GPtrArray *all_rows; /* of its list */
  guint position;
};

G_DEFINE_FINAL_TYPE(TmTableRow, tm_table_row, GTK_TYPE_WIDGET)

/* The list's own row takes the focus, so its name is what a screen reader says. */
static void name_row(GtkWidget *widget)
{
  TmTableRow *self = TM_TABLE_ROW(widget);
  const TmGcListing *listing = self->columns->listing;
  g_autoptr(GString) name = g_string_new(NULL);
  for (guint i = 0; listing && i < listing->columns->len; i++) {
    int column = g_array_index(listing->columns, int, i);
    g_autofree char *text = tm_table_columns_text(self->columns, column, self->position);
    if (text)
      g_string_append_printf(name, "%s%s %s", name->len ? ", " : "",
                             tm_column_title(listing->session, column), text);
  }
  if (gtk_widget_get_parent(widget))
    gtk_accessible_update_property(GTK_ACCESSIBLE(gtk_widget_get_parent(widget)),
                                   GTK_ACCESSIBLE_PROPERTY_LABEL, name->str, -1);
}

static void draw_cell(TmTableRow *self, GtkSnapshot *snapshot, PangoLayout *layout, int column)
{
  GtkWidget *ruler = self->columns->rulers[column];
  if (!ruler)
    return;
  GtkWidget *widget = GTK_WIDGET(self);
  GtkWidget *header = GTK_WIDGET(self->columns->header);
  graphene_point_t in_header, corner;
  int width = gtk_widget_get_width(ruler);
  if (!gtk_widget_compute_point(ruler, header, graphene_point_zero(), &in_header) ||
      !gtk_widget_compute_point(ruler, widget, graphene_point_zero(), &corner) ||
      in_header.x + width < 0 || in_header.x > gtk_widget_get_width(header))
    return;

  g_autofree char *text = tm_table_columns_text(self->columns, column, self->position);
  gboolean is_reversed = gtk_widget_get_direction(widget) == GTK_TEXT_DIR_RTL;
  pango_layout_set_text(layout, text ? text : "—", -1);
  pango_layout_set_width(layout, width * PANGO_SCALE);
  PangoRectangle extents;
  pango_layout_get_pixel_extents(layout, NULL, &extents);
  corner.x += (tm_column_is_numeric(column) != is_reversed ? width - extents.width : 0) - extents.x;
  corner.y = (gtk_widget_get_height(widget) - extents.height) / 2;
  GdkRGBA color = tm_text_color(widget);
  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(snapshot, &corner);
  gtk_snapshot_append_layout(snapshot, layout, &color);
  gtk_snapshot_restore(snapshot);
}

static void tm_table_row_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  TmTableRow *self = TM_TABLE_ROW(widget);
  const TmGcListing *listing = self->columns->listing;
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, NULL);
  pango_layout_set_single_paragraph_mode(layout, TRUE);
  pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
  for (guint i = 0; listing && i < listing->columns->len; i++)
    draw_cell(self, snapshot, layout, g_array_index(listing->columns, int, i));
}

static void tm_table_row_measure(GtkWidget *widget, GtkOrientation orientation, int for_size,
                                 int *minimum, int *natural, int *baseline, int *natural_baseline)
{
  const TmTableColumns *columns = TM_TABLE_ROW(widget)->columns;
  *minimum = *natural = orientation == GTK_ORIENTATION_VERTICAL
                            ? tm_line_height(GTK_WIDGET(columns->header)) + 2 * PADDING
                            : tm_table_columns_width(columns);
}

static void tm_table_row_dispose(GObject *object)
{
  g_autoptr(GPtrArray) all_rows = g_steal_pointer(&TM_TABLE_ROW(object)->all_rows);
  if (all_rows)
    g_ptr_array_remove_fast(all_rows, object);
  tm_lazy_refresh_cancel(GTK_WIDGET(object));
  G_OBJECT_CLASS(tm_table_row_parent_class)->dispose(object);
}

static void tm_table_row_class_init(TmTableRowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tm_table_row_dispose;
  widget_class->snapshot = tm_table_row_snapshot;
  widget_class->measure = tm_table_row_measure;
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void tm_table_row_init(TmTableRow *self)
{
  g_signal_connect(self, "map", G_CALLBACK(tm_lazy_refresh_flush), NULL);
}

static void refresh(GtkWidget *row)
{
  gtk_widget_queue_draw(row);
  tm_lazy_refresh(row, name_row);
}

static void on_setup(GObject *factory, GtkListItem *item, TmTableColumns *columns)
{
  TmTableRow *row = g_object_new(TM_TYPE_TABLE_ROW, NULL);
  row->columns = columns;
  row->all_rows = g_ptr_array_ref(g_object_get_data(factory, ROWS_KEY));
  g_ptr_array_add(row->all_rows, row);
  gtk_list_item_set_child(item, GTK_WIDGET(row));
}

static void on_bind(GtkListItemFactory *factory, GtkListItem *item)
{
  GtkWidget *row = gtk_list_item_get_child(item);
  TM_TABLE_ROW(row)->position = tm_position_of(gtk_list_item_get_item(item));
  refresh(row);
}

static void on_unbind(GtkListItemFactory *factory, GtkListItem *item)
{
  tm_lazy_refresh_cancel(gtk_list_item_get_child(item));
}

static void for_each_row(GtkListView *list, void (*action)(GtkWidget *row))
{
  const GPtrArray *rows = g_object_get_data(G_OBJECT(gtk_list_view_get_factory(list)), ROWS_KEY);
  for (guint i = 0; i < rows->len; i++)
    action(rows->pdata[i]);
}

void tm_table_rows_refresh(GtkListView *list)
{
  for_each_row(list, refresh);
}

static void redraw_rows(GtkListView *list)
{
  for_each_row(list, gtk_widget_queue_draw);
}

static void resize_rows(GtkListView *list)
{
  for_each_row(list, gtk_widget_queue_resize);
}

static void follow_widths(GtkListView *list, guint first, guint removed, guint added,
                          GListModel *all)
{
  for (guint i = first; i < first + added; i++) {
    g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(all, i);
    g_signal_connect_object(column, "notify::fixed-width", G_CALLBACK(resize_rows), list,
                            G_CONNECT_SWAPPED);
  }
  resize_rows(list);
}

void tm_table_rows_attach(GtkListView *list, TmTableColumns *columns)
{
  g_autoptr(GtkListItemFactory) factory = gtk_signal_list_item_factory_new();
  g_object_set_data_full(G_OBJECT(factory), ROWS_KEY, g_ptr_array_new(),
                         (GDestroyNotify)g_ptr_array_unref);
  g_signal_connect(factory, "setup", G_CALLBACK(on_setup), columns);
  g_signal_connect(factory, "bind", G_CALLBACK(on_bind), NULL);
  g_signal_connect(factory, "unbind", G_CALLBACK(on_unbind), NULL);
  gtk_list_view_set_factory(list, factory);

  GtkAdjustment *across = gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(list));
  g_object_bind_property(across, "value",
                         gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(columns->header)), "value",
                         G_BINDING_BIDIRECTIONAL);
  g_signal_connect_object(across, "value-changed", G_CALLBACK(redraw_rows), list,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(across, "notify::page-size", G_CALLBACK(redraw_rows), list,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(gtk_column_view_get_columns(columns->header), "items-changed",
                          G_CALLBACK(follow_widths), list, G_CONNECT_SWAPPED);
}
