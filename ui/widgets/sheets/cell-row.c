#include "ui/widgets/sheets/cell-row.h"

enum {
  SPACING = 12
};

typedef struct {
  GPtrArray *rows;
  GArray *columns; /* GtkRequestedSize: the largest of each column's cells */
} Table;

static Table *new_table(void)
{
  Table *table = g_rc_box_new(Table);
  *table = (Table){g_ptr_array_new(), g_array_new(FALSE, TRUE, sizeof(GtkRequestedSize))};
  return table;
}

static void clear_table(gpointer data)
{
  Table *table = data;
  g_ptr_array_unref(table->rows);
  g_array_unref(table->columns);
}

static void release_table(gpointer table)
{
  g_rc_box_release_full(table, clear_table);
}

static Table *table_of(gpointer row)
{
  return g_object_get_data(row, "tm-table");
}

static void measure_columns(Table *table)
{
  g_array_set_size(table->columns, 0);
  for (guint i = 0; i < table->rows->len; i++) {
    GtkWidget *cell = gtk_widget_get_first_child(table->rows->pdata[i]);
    for (guint place = 0; cell; cell = gtk_widget_get_next_sibling(cell), place++) {
      int minimum, natural;
      gtk_widget_measure(cell, GTK_ORIENTATION_HORIZONTAL, -1, &minimum, &natural, NULL, NULL);
      g_array_set_size(table->columns, MAX(table->columns->len, place + 1));
      GtkRequestedSize *column = &g_array_index(table->columns, GtkRequestedSize, place);
      column->minimum_size = MAX(column->minimum_size, minimum);
      column->natural_size = MAX(column->natural_size, natural);
    }
  }
}

/* A GtkRequestedSize for each cell. The first row is asked first after any change, such as of the
 * font, so that is when the columns are measured again. */
static GArray *measure_cells(GtkWidget *row)
{
  Table *table = table_of(row);
  if (table->columns->len == 0 || row == table->rows->pdata[0])
    measure_columns(table);
  GArray *cells = g_array_copy(table->columns);
  GtkWidget *cell = gtk_widget_get_first_child(row);
  for (guint place = 0; cell; cell = gtk_widget_get_next_sibling(cell), place++)
    g_array_index(cells, GtkRequestedSize, place).data = cell;
  return cells;
}

/* Leaves each cell's width in its `minimum_size`. */
static GArray *share_width(GtkWidget *row, int width)
{
  GArray *array = measure_cells(row);
  GtkRequestedSize *cells = (GtkRequestedSize *)array->data;
  int spare = width + SPACING, n_expanding = 0;
  for (guint i = 0; i < array->len; i++) {
    spare -= cells[i].minimum_size + SPACING;
    n_expanding += gtk_widget_get_hexpand(cells[i].data);
  }
  spare = gtk_distribute_natural_allocation(MAX(spare, 0), array->len, cells);
  for (guint i = 0; i < array->len; i++)
    if (gtk_widget_get_hexpand(cells[i].data))
      cells[i].minimum_size += spare / n_expanding;
  return array;
}

static GtkSizeRequestMode get_request_mode(GtkWidget *row)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void measure(GtkWidget *row, GtkOrientation orientation, int for_size, int *minimum,
                    int *natural, int *minimum_baseline, int *natural_baseline)
{
  gboolean across = orientation == GTK_ORIENTATION_HORIZONTAL;
  g_autoptr(GArray) cells =
      across ? measure_cells(row) : share_width(row, for_size < 0 ? G_MAXSHORT : for_size);
  *minimum = *natural = 0;
  for (guint i = 0; i < cells->len; i++) {
    const GtkRequestedSize *cell = &g_array_index(cells, GtkRequestedSize, i);
    if (across) {
      *minimum += cell->minimum_size + (i ? SPACING : 0);
      *natural += cell->natural_size + (i ? SPACING : 0);
    } else {
      int height;
      gtk_widget_measure(cell->data, orientation, cell->minimum_size, &height, NULL, NULL, NULL);
      *minimum = *natural = MAX(*minimum, height);
    }
  }
}

static void allocate(GtkWidget *row, int width, int height, int baseline)
{
  g_autoptr(GArray) cells = share_width(row, width);
  gboolean mirrored = gtk_widget_get_direction(row) == GTK_TEXT_DIR_RTL;
  int x = 0;
  for (guint i = 0; i < cells->len; i++) {
    const GtkRequestedSize *cell = &g_array_index(cells, GtkRequestedSize, i);
    GtkAllocation place = {mirrored ? width - x - cell->minimum_size : x, 0, cell->minimum_size,
                           height};
    gtk_widget_size_allocate(cell->data, &place, -1);
    x += cell->minimum_size + SPACING;
  }
}

GtkBox *tm_cell_row_new(GtkBox *first)
{
  Table *table = first ? g_rc_box_acquire(table_of(first)) : new_table();
  for (guint i = 0; table->columns->len > 0 && i < table->rows->len; i++)
    gtk_widget_queue_resize(table->rows->pdata[i]);
  g_array_set_size(table->columns, 0);

  GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
  gtk_widget_set_layout_manager(row, gtk_custom_layout_new(get_request_mode, measure, allocate));
  g_object_set_data_full(G_OBJECT(row), "tm-table", table, release_table);
  g_ptr_array_add(table->rows, row);
  return GTK_BOX(row);
}
