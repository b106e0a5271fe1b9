#include "ui/widgets/sheets/cell-row.h"

enum {
  SPACING = 12
};

/* A GtkRequestedSize for each cell. */
static GArray *measure_cells(GtkWidget *row)
{
  GArray *cells = g_array_new(FALSE, FALSE, sizeof(GtkRequestedSize));
  for (GtkWidget *child = gtk_widget_get_first_child(row); child;
       child = gtk_widget_get_next_sibling(child)) {
    GtkRequestedSize cell = {child};
    gtk_widget_measure(child, GTK_ORIENTATION_HORIZONTAL, -1, &cell.minimum_size,
                       &cell.natural_size, NULL, NULL);
    g_array_append_val(cells, cell);
  }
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

GtkBox *tm_cell_row_new(void)
{
  GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
  gtk_widget_set_layout_manager(row, gtk_custom_layout_new(get_request_mode, measure, allocate));
  return GTK_BOX(row);
}
