#include "ui/collections/table-columns.h"

#include "chart/table/columns.h"
#include "ui/copy-rows.h"
#include "ui/position-model.h"

#include <glib/gi18n.h>

#define CELL_PADDING 14
#define SORT_ARROW_WIDTH 22
#define MAX_COLUMN_WIDTH 240
#define CELLS_PER_STEP 400
#define ROWS_TO_MEASURE 24

static int column_of(gpointer object)
{
  return GPOINTER_TO_INT(g_object_get_data(object, "column"));
}

static char *text_at(const TmListing *listing, int column, guint position)
{
  if (!listing || position >= listing->rows->len)
    return NULL;
  return tm_column_text(listing->session, column, g_array_index(listing->rows, guint32, position));
}

static char *text_to_copy(gpointer item, GtkColumnViewColumn *column, gpointer data)
{
  return text_at(((TmTableColumns *)data)->listing, column_of(column), tm_position_of(item));
}

static void fill_cell(TmTableColumns *columns, GtkListItem *cell)
{
  g_autofree char *text =
      text_at(columns->listing, column_of(cell), tm_position_of(gtk_list_item_get_item(cell)));
  gtk_inscription_set_text(GTK_INSCRIPTION(gtk_list_item_get_child(cell)), text ? text : "—");
}

static void fill_some_later(gpointer data)
{
  TmTableColumns *columns = data;
  GHashTableIter cells;
  g_hash_table_iter_init(&cells, columns->outdated);
  gpointer cell = NULL;
  for (int i = 0; i < CELLS_PER_STEP && g_hash_table_iter_next(&cells, &cell, NULL); i++) {
    fill_cell(columns, cell);
    g_hash_table_iter_remove(&cells);
  }
  columns->idle = g_hash_table_size(columns->outdated) ? g_idle_add_once(fill_some_later, data) : 0;
}

/* The view keeps some 200 rows, most of them out of sight: those can wait a moment. */
static void update_cell(TmTableColumns *columns, GtkListItem *cell)
{
  if (gtk_widget_get_mapped(gtk_list_item_get_child(cell))) {
    fill_cell(columns, cell);
    return;
  }
  g_hash_table_add(columns->outdated, cell);
  if (!columns->idle)
    columns->idle = g_idle_add_once(fill_some_later, columns);
}

static void on_cell_mapped(GtkWidget *text, TmTableColumns *columns)
{
  GtkListItem *cell = g_object_get_data(G_OBJECT(text), "cell");
  if (g_hash_table_remove(columns->outdated, cell))
    fill_cell(columns, cell);
}

static void on_setup(GtkListItemFactory *factory, GtkListItem *cell, TmTableColumns *columns)
{
  int column = column_of(factory);
  GtkWidget *text = gtk_inscription_new(NULL);
  gtk_inscription_set_xalign(GTK_INSCRIPTION(text), tm_column_is_numeric(column));
  gtk_inscription_set_text_overflow(GTK_INSCRIPTION(text), GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END);
  g_object_set_data(G_OBJECT(cell), "column", GINT_TO_POINTER(column));
  g_object_set_data(G_OBJECT(text), "cell", cell);
  g_signal_connect(text, "map", G_CALLBACK(on_cell_mapped), columns);
  gtk_list_item_set_child(cell, text);
}

static void on_bind(TmTableColumns *columns, GtkListItem *cell)
{
  g_hash_table_add(columns->cells, cell);
  update_cell(columns, cell);
}

static void on_unbind(TmTableColumns *columns, GtkListItem *cell)
{
  g_hash_table_remove(columns->cells, cell);
  g_hash_table_remove(columns->outdated, cell);
}

/* GTK 4.8 cannot say which column sorts the view, but it does ask that column to compare. */
static int answer_probe(gconstpointer probe, gconstpointer other, gpointer column)
{
  g_object_set_data((GObject *)probe, "column", column);
  return -1;
}

static void on_order_changed(TmTableColumns *columns)
{
  g_autoptr(GObject) probe = g_object_new(G_TYPE_OBJECT, NULL);
  g_autoptr(GObject) other = g_object_new(G_TYPE_OBJECT, NULL);
  GtkOrdering order = gtk_sorter_compare(gtk_column_view_get_sorter(columns->view), probe, other);
  columns->sort_column = order == GTK_ORDERING_EQUAL ? -1 : column_of(probe);
  columns->descending = order == GTK_ORDERING_LARGER;
  GActionMap *actions = G_ACTION_MAP(columns->sort_actions);
  g_simple_action_set_state(G_SIMPLE_ACTION(g_action_map_lookup_action(actions, "by")),
                            g_variant_new_int32(columns->sort_column));
  g_simple_action_set_state(G_SIMPLE_ACTION(g_action_map_lookup_action(actions, "descending")),
                            g_variant_new_boolean(columns->descending));
}

static void sort_by(TmTableColumns *columns, int wanted, gboolean descending)
{
  GListModel *all = gtk_column_view_get_columns(columns->view);
  for (guint i = 0; i < g_list_model_get_n_items(all); i++) {
    g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(all, i);
    if (column_of(column) == wanted)
      gtk_column_view_sort_by_column(columns->view, column,
                                     descending ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
  }
}

/* The largest figures are the interesting ones. */
static void on_sort_by(GSimpleAction *action, GVariant *value, gpointer columns)
{
  int column = g_variant_get_int32(value);
  sort_by(columns, column, tm_column_is_numeric(column) && column > TM_GC_START);
}

static void on_descending(GSimpleAction *action, GVariant *value, gpointer data)
{
  TmTableColumns *columns = data;
  sort_by(columns, columns->sort_column < 0 ? TM_GC_NUMBER : columns->sort_column,
          g_variant_get_boolean(value));
}

static int text_width(PangoLayout *layout, const char *text)
{
  int width = 0;
  pango_layout_set_text(layout, text ? text : "", -1);
  pango_layout_get_pixel_size(layout, &width, NULL);
  return width;
}

/* A fixed width spares the view from measuring every cell. Figures get room to grow. */
static int choose_width(TmTableColumns *columns, int column)
{
  const TmListing *listing = columns->listing;
  const TmSession *session = listing->session;
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(columns->view), NULL);
  int width = text_width(layout, tm_column_title(session, column)) + SORT_ARROW_WIDTH;
  int spare = text_width(layout, tm_column_is_numeric(column) ? "00" : "0");
  for (guint64 i = 0; i <= ROWS_TO_MEASURE && session->gcs.length > 0; i++) {
    g_autofree char *text =
        tm_column_text(session, column, (session->gcs.length - 1) * i / ROWS_TO_MEASURE);
    width = MAX(width, text_width(layout, text) + spare);
  }
  return MIN(width + CELL_PADDING, MAX_COLUMN_WIDTH);
}

/* GTK has no setting for a heading's alignment, so this finds the newest one's content. */
static void align_last_heading(GtkColumnView *view)
{
  GtkWidget *header = gtk_widget_get_first_child(GTK_WIDGET(view));
  GtkWidget *heading = header ? gtk_widget_get_last_child(header) : NULL;
  GtkWidget *content = heading ? gtk_widget_get_first_child(heading) : NULL;
  if (!GTK_IS_BOX(content))
    return;
  gtk_widget_set_halign(content, GTK_ALIGN_END);
  /* The sort arrow goes first, so that the title ends where the figures do. */
  gtk_box_reorder_child_after(GTK_BOX(content), gtk_widget_get_last_child(content), NULL);
}

static void add_column(TmTableColumns *columns, GMenu *menu, int id)
{
  const char *title = tm_column_title(columns->listing->session, id);
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  g_object_set_data(G_OBJECT(factory), "column", GINT_TO_POINTER(id));
  g_signal_connect(factory, "setup", G_CALLBACK(on_setup), columns);
  g_signal_connect_swapped(factory, "bind", G_CALLBACK(on_bind), columns);
  g_signal_connect_swapped(factory, "unbind", G_CALLBACK(on_unbind), columns);

  g_autoptr(GtkColumnViewColumn) column = gtk_column_view_column_new(title, factory);
  g_autoptr(GtkSorter) sorter =
      GTK_SORTER(gtk_custom_sorter_new(answer_probe, GINT_TO_POINTER(id), NULL));
  g_object_set_data(G_OBJECT(column), "column", GINT_TO_POINTER(id));
  g_object_set(column, "sorter", sorter, "resizable", TRUE, "expand", TRUE, "fixed-width",
               choose_width(columns, id), NULL);
  gtk_column_view_append_column(columns->view, column);
  if (tm_column_is_numeric(id))
    align_last_heading(columns->view);

  g_autofree char *action = g_strdup_printf("sort.by(%d)", id);
  g_menu_append(menu, title, action);
}

static void remove_columns(TmTableColumns *columns)
{
  GListModel *all = gtk_column_view_get_columns(columns->view);
  while (g_list_model_get_n_items(all) > 0) {
    g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(all, 0);
    gtk_column_view_remove_column(columns->view, column);
  }
}

static void make_columns(TmTableColumns *columns)
{
  const GArray *ids = columns->listing->columns;
  int sort_column = columns->sort_column;
  gboolean descending = columns->descending;
  g_autoptr(GMenu) choices = g_menu_new();
  gtk_column_view_sort_by_column(columns->view, NULL, GTK_SORT_ASCENDING);
  remove_columns(columns);
  for (guint i = 0; i < ids->len; i++)
    add_column(columns, choices, g_array_index(ids, int, i));
  sort_by(columns, sort_column, descending);

  g_menu_remove_all(columns->sort_menu);
  g_menu_append(columns->sort_menu, _("_Largest First"), "sort.descending");
  g_menu_append_section(columns->sort_menu, NULL, G_MENU_MODEL(choices));
}

gboolean tm_table_columns_fit(TmTableColumns *columns, const TmListing *listing)
{
  GListModel *all = gtk_column_view_get_columns(columns->view);
  if (g_list_model_get_n_items(all) != listing->columns->len)
    return FALSE;
  for (guint i = 0; i < listing->columns->len; i++) {
    g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(all, i);
    int id = g_array_index(listing->columns, int, i);
    if (column_of(column) != id || !g_str_equal(gtk_column_view_column_get_title(column),
                                                tm_column_title(listing->session, id)))
      return FALSE;
  }
  return TRUE;
}

void tm_table_columns_show(TmTableColumns *columns, const TmListing *listing)
{
  columns->listing = listing;
  if (listing && !tm_table_columns_fit(columns, listing))
    make_columns(columns);
  GHashTableIter cells;
  g_hash_table_iter_init(&cells, columns->cells);
  for (gpointer cell; g_hash_table_iter_next(&cells, &cell, NULL);)
    update_cell(columns, cell);
}

TmTableColumns *tm_table_columns_new(GtkColumnView *view)
{
  static const GActionEntry actions[] = {
      {"by", NULL, "i", "-1", on_sort_by},
      {"descending", NULL, NULL, "false", on_descending},
  };
  TmTableColumns *columns = g_new(TmTableColumns, 1);
  *columns = (TmTableColumns){.view = view,
                              .cells = g_hash_table_new(NULL, NULL),
                              .outdated = g_hash_table_new(NULL, NULL),
                              .sort_menu = g_menu_new(),
                              .sort_actions = g_simple_action_group_new(),
                              .sort_column = -1};
  g_action_map_add_action_entries(G_ACTION_MAP(columns->sort_actions), actions,
                                  G_N_ELEMENTS(actions), columns);
  g_signal_connect_swapped(gtk_column_view_get_sorter(view), "changed",
                           G_CALLBACK(on_order_changed), columns);
  tm_copy_rows_attach(view, text_to_copy, columns);
  tm_copy_rows_add_menu(view);
  return columns;
}

void tm_table_columns_free(TmTableColumns *columns)
{
  g_signal_handlers_disconnect_by_data(gtk_column_view_get_sorter(columns->view), columns);
  gtk_column_view_set_model(columns->view, NULL);
  remove_columns(columns);
  g_clear_handle_id(&columns->idle, g_source_remove);
  g_hash_table_unref(columns->cells);
  g_hash_table_unref(columns->outdated);
  g_object_unref(columns->sort_menu);
  g_object_unref(columns->sort_actions);
  g_free(columns);
}
