#include "ui/widgets/copy-rows.h"

#include <glib/gi18n.h>

enum {
  SLICE_US = 10000
};

/* A million rows take seconds, so they are gathered between frames. */
typedef struct {
  GtkWidget *view;
  GtkColumnView *header;
  TmCellText *cell_text;
  gpointer data;
  GListModel *model;
  GtkBitset *rows; /* still to copy */
  GString *text;
  guint idle;
} Copier;

static void stop(Copier *copier)
{
  if (!copier->model)
    return;
  g_signal_handlers_disconnect_by_data(copier->model, copier);
  g_clear_object(&copier->model);
  g_clear_handle_id(&copier->idle, g_source_remove);
  g_clear_pointer(&copier->rows, gtk_bitset_unref);
  g_string_free(g_steal_pointer(&copier->text), TRUE);
}

static void free_copier(gpointer copier)
{
  stop(copier);
  g_free(copier);
}

/* A spreadsheet would run a cell such as "==" or "+@" as a formula. */
void tm_copy_append_cell(GString *text, const char *cell)
{
  if (*cell && strchr("=+-@\"", *cell) && !g_ascii_isdigit(cell[*cell == '+' || *cell == '-']))
    g_string_append_c(text, '\'');
  for (; *cell; cell++)
    g_string_append_c(text, strchr("\t\r\n", *cell) ? ' ' : *cell);
}

/* With no `item`, appends the titles. */
static void append_row(Copier *copier, gpointer item)
{
  GListModel *columns = gtk_column_view_get_columns(copier->header);
  const char *separator = "";
  for (guint i = 0; i < g_list_model_get_n_items(columns); i++) {
    g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(columns, i);
    if (!gtk_column_view_column_get_visible(column))
      continue;
    g_autofree char *cell = item ? copier->cell_text(item, column, copier->data)
                                 : g_strdup(gtk_column_view_column_get_title(column));
    g_string_append(copier->text, separator);
    separator = "\t";
    if (cell)
      tm_copy_append_cell(copier->text, cell);
  }
  g_string_append_c(copier->text, '\n');
}

static void copy_slice(gpointer data)
{
  Copier *copier = data;
  copier->idle = 0;
  gint64 deadline = g_get_monotonic_time() + SLICE_US;
  while (!gtk_bitset_is_empty(copier->rows)) {
    if (g_get_monotonic_time() > deadline) {
      copier->idle = g_idle_add_once(copy_slice, copier);
      return;
    }
    guint row = gtk_bitset_get_minimum(copier->rows);
    g_autoptr(GObject) item = g_list_model_get_item(copier->model, row);
    gtk_bitset_remove(copier->rows, row);
    append_row(copier, item);
  }
  gdk_clipboard_set_text(gtk_widget_get_clipboard(copier->view), copier->text->str);
  stop(copier);
}

static void copy(Copier *copier)
{
  stop(copier);
  g_autoptr(GtkSelectionModel) model = NULL;
  g_object_get(copier->view, "model", &model, NULL);
  g_autoptr(GtkBitset) selected = model ? gtk_selection_model_get_selection(model) : NULL;
  if (!selected || gtk_bitset_is_empty(selected))
    return;
  copier->model = g_object_ref(G_LIST_MODEL(model));
  copier->rows = gtk_bitset_copy(selected);
  copier->text = g_string_new(NULL);
  g_signal_connect_swapped(model, "items-changed", G_CALLBACK(stop), copier);
  append_row(copier, NULL);
  copy_slice(copier);
}

static void add_shortcut(GtkWidget *view, const char *keys, GtkShortcutAction *action)
{
  GtkEventController *controller = gtk_shortcut_controller_new();
  gtk_shortcut_controller_add_shortcut(
      GTK_SHORTCUT_CONTROLLER(controller),
      gtk_shortcut_new(gtk_shortcut_trigger_parse_string(keys), action));
  gtk_widget_add_controller(view, controller);
}

void tm_copy_rows_attach(GtkWidget *view, GtkColumnView *header, TmCellText *cell_text,
                         gpointer data)
{
  Copier *copier = g_memdup2(&(Copier){view, header, cell_text, data}, sizeof(Copier));
  g_object_set_data_full(G_OBJECT(view), "tm-copier", copier, free_copier);

  g_autoptr(GSimpleAction) action = g_simple_action_new("copy", NULL);
  g_signal_connect_swapped(action, "activate", G_CALLBACK(copy), copier);
  g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();
  g_action_map_add_action(G_ACTION_MAP(group), G_ACTION(action));
  gtk_widget_insert_action_group(view, "rows", G_ACTION_GROUP(group));
  add_shortcut(view, "<Control>c", gtk_named_action_new("rows.copy"));
}

static void show_menu(GtkWidget *popover, int x, int y)
{
  gtk_popover_set_pointing_to(GTK_POPOVER(popover), &(GdkRectangle){x, y, 1, 1});
  gtk_popover_popup(GTK_POPOVER(popover));
}

static void on_right_click(GtkWidget *popover, int presses, double x, double y)
{
  show_menu(popover, x, y);
}

static gboolean on_menu_key(GtkWidget *view, GVariant *arguments, gpointer popover)
{
  show_menu(popover, gtk_widget_get_width(view) / 2, gtk_widget_get_height(view) / 2);
  return TRUE;
}

GMenu *tm_copy_rows_add_menu(GtkWidget *view)
{
  g_autoptr(GMenu) menu = g_menu_new();
  g_menu_append(menu, _("_Copy Selected Rows"), "rows.copy");
  GtkWidget *popover = gtk_popover_menu_new_from_model(G_MENU_MODEL(menu));
  gtk_popover_set_has_arrow(GTK_POPOVER(popover), FALSE);
  gtk_widget_set_parent(popover, view);
  g_signal_connect_object(view, "destroy", G_CALLBACK(gtk_widget_unparent), popover,
                          G_CONNECT_SWAPPED);

  GtkGesture *click = gtk_gesture_click_new();
  gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(click), GDK_BUTTON_SECONDARY);
  g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_right_click), popover);
  gtk_widget_add_controller(view, GTK_EVENT_CONTROLLER(click));
  add_shortcut(view, "Menu|<Shift>F10", gtk_callback_action_new(on_menu_key, popover, NULL));
  return menu;
}
