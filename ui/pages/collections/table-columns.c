#include "ui/pages/collections/table-columns.h"

#include "ui/widgets/position-model.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define CELL_PADDING 14
#define SORT_ARROW_WIDTH 22
#define MAX_COLUMN_WIDTH 240
#define ROWS_TO_MEASURE 24

static int column_of(gpointer object)
{
  return GPOINTER_TO_INT(g_object_get_data(object, "column"));
}

char *tm_table_columns_text(const TmTableColumns *columns, int column, guint position)
{
  const TmGcListing *listing = columns->listing;
  if (!listing || position >= listing->rows->len)
    return NULL;
  return tm_column_text(listing->session, column, g_array_index(listing->rows, guint32, position));
}

char *tm_table_columns_text_to_copy(gpointer item, GtkColumnViewColumn *column, gpointer columns)
{
  return tm_table_columns_text(columns, column_of(column), tm_position_of(item));
}

int tm_table_columns_width(const TmTableColumns *columns)
{
  GListModel *all = gtk_column_view_get_columns(columns->header);
  int width = 0;
  for (guint i = 0; i < g_list_model_get_n_items(all); i++) {
    g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(all, i);
    width += gtk_column_view_column_get_fixed_width(column);
  }
  return width;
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
  GtkOrdering order = gtk_sorter_compare(gtk_column_view_get_sorter(columns->header), probe, other);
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
  GListModel *all = gtk_column_view_get_columns(columns->header);
  for (guint i = 0; i < g_list_model_get_n_items(all); i++) {
    g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(all, i);
    if (column_of(column) == wanted)
      gtk_column_view_sort_by_column(columns->header, column,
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

/* From a sample of the rows. Figures get room to grow. */
static int choose_width(TmTableColumns *columns, int column)
{
  const TmGcListing *listing = columns->listing;
  const TmSession *session = listing->session;
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(columns->header), NULL);
  g_autoptr(PangoAttrList) as_heading = pango_attr_list_new();
  pango_attr_list_insert(as_heading, pango_attr_weight_new(PANGO_WEIGHT_BOLD));
  pango_layout_set_attributes(layout, as_heading);
  int width = text_width(layout, tm_column_title(session, column)) + SORT_ARROW_WIDTH;
  pango_layout_set_attributes(layout, NULL);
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

static void add_ruler(GtkListItemFactory *factory, GtkListItem *item, GtkWidget **ruler)
{
  g_set_weak_pointer(ruler, g_object_new(ADW_TYPE_BIN, "height-request", 1, NULL));
  gtk_list_item_set_child(item, *ruler);
}

static void add_column(TmTableColumns *columns, GMenu *menu, int id)
{
  const char *title = tm_column_title(columns->listing->session, id);
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  g_signal_connect(factory, "setup", G_CALLBACK(add_ruler), &columns->rulers[id]);
  g_autoptr(GtkColumnViewColumn) column = gtk_column_view_column_new(title, factory);
  g_autoptr(GtkSorter) sorter =
      GTK_SORTER(gtk_custom_sorter_new(answer_probe, GINT_TO_POINTER(id), NULL));
  g_object_set_data(G_OBJECT(column), "column", GINT_TO_POINTER(id));
  g_object_set(column, "sorter", sorter, "resizable", TRUE, "expand", TRUE, "fixed-width",
               choose_width(columns, id), NULL);
  gtk_column_view_append_column(columns->header, column);
  if (tm_column_is_numeric(id))
    align_last_heading(columns->header);

  g_autofree char *action = g_strdup_printf("sort.by(%d)", id);
  g_menu_append(menu, title, action);
}

static void remove_columns(TmTableColumns *columns)
{
  GListModel *all = gtk_column_view_get_columns(columns->header);
  while (g_list_model_get_n_items(all) > 0) {
    g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(all, 0);
    g_clear_weak_pointer(&columns->rulers[column_of(column)]);
    gtk_column_view_remove_column(columns->header, column);
  }
}

static void make_columns(TmTableColumns *columns)
{
  const GArray *ids = columns->listing->columns;
  int sort_column = columns->sort_column;
  gboolean descending = columns->descending;
  g_autoptr(GMenu) choices = g_menu_new();
  gtk_column_view_sort_by_column(columns->header, NULL, GTK_SORT_ASCENDING);
  remove_columns(columns);
  for (guint i = 0; i < ids->len; i++)
    add_column(columns, choices, g_array_index(ids, int, i));
  sort_by(columns, sort_column, descending);

  g_menu_remove_all(columns->sort_menu);
  g_menu_append(columns->sort_menu, _("_Largest First"), "sort.descending");
  g_menu_append_section(columns->sort_menu, NULL, G_MENU_MODEL(choices));
}

static gboolean columns_fit(TmTableColumns *columns, const TmGcListing *listing)
{
  GListModel *all = gtk_column_view_get_columns(columns->header);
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

void tm_table_columns_show(TmTableColumns *columns, const TmGcListing *listing)
{
  columns->listing = listing;
  if (listing && !columns_fit(columns, listing))
    make_columns(columns);
}

TmTableColumns *tm_table_columns_new(GtkColumnView *header)
{
  static const GActionEntry actions[] = {
      {"by", NULL, "i", "-1", on_sort_by},
      {"descending", NULL, NULL, "false", on_descending},
  };
  TmTableColumns *columns = g_new(TmTableColumns, 1);
  *columns = (TmTableColumns){.header = header,
                              .sort_menu = g_menu_new(),
                              .sort_actions = g_simple_action_group_new(),
                              .sort_column = -1};
  g_action_map_add_action_entries(G_ACTION_MAP(columns->sort_actions), actions,
                                  G_N_ELEMENTS(actions), columns);
  g_autoptr(GtkNoSelection) one_row =
      gtk_no_selection_new(G_LIST_MODEL(gtk_string_list_new((const char *[]){"", NULL})));
  gtk_column_view_set_model(header, GTK_SELECTION_MODEL(one_row));
  g_signal_connect_swapped(gtk_column_view_get_sorter(header), "changed",
                           G_CALLBACK(on_order_changed), columns);
  return columns;
}

void tm_table_columns_free(TmTableColumns *columns)
{
  g_signal_handlers_disconnect_by_data(gtk_column_view_get_sorter(columns->header), columns);
  remove_columns(columns);
  g_object_unref(columns->sort_menu);
  g_object_unref(columns->sort_actions);
  g_free(columns);
}
