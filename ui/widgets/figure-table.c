#include "ui/widgets/figure-table.h"

#include "core/gc-table.h"
#include "ui/widgets/column-order.h"
#include "ui/widgets/copy-rows.h"
#include "ui/widgets/figure-cells.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE(TmFigureTable, tm_figure_table, ADW_TYPE_BIN)

void tm_figure_table_set_up(TmFigureTable *self, const TmFigureTableKind *kind, gpointer owner)
{
  self->kind = kind;
  self->owner = owner;
  gboolean has_name = kind->columns[0].look != TM_CELL_FIGURE;
  for (guint i = 0; i < kind->n_columns; i++) {
    g_autoptr(GtkColumnViewColumn) column = tm_figure_column_new(self, i);
    gtk_column_view_column_set_expand(column,
                                      has_name ? i == 0 : kind->columns[i].look == TM_CELL_BAR);
    gtk_column_view_column_set_resizable(column, TRUE);
    gtk_column_view_append_column(self->view, column);
  }
  tm_column_align_titles(self->view);
  GtkWidget *title = gtk_widget_get_first_child(gtk_widget_get_first_child(GTK_WIDGET(self->view)));
  for (guint i = 0; title && i < kind->n_columns; i++, title = gtk_widget_get_next_sibling(title))
    if (kind->columns[i].look == TM_CELL_WORDS)
      gtk_widget_set_halign(gtk_widget_get_first_child(title), GTK_ALIGN_START);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->view), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _(kind->name), -1);
}

GtkColumnView *tm_figure_table_get_view(TmFigureTable *self)
{
  return self->view;
}

GMenu *tm_figure_table_get_menu(TmFigureTable *self)
{
  return self->menu;
}

static void on_order_changed(TmFigureTable *self)
{
  if (self->selection) /* a column view that is disposed of changes its order */
    g_signal_emit_by_name(self, "order-changed");
}

static void on_order_chosen(TmFigureTable *self, GVariant *column)
{
  tm_column_order_choose(self->view, MIN(g_variant_get_uint32(column), self->kind->n_columns - 1));
}

void tm_figure_table_offer_order(TmFigureTable *self, guint column, GtkMenuButton *button)
{
  tm_column_order_attach(self->view);
  tm_column_order_choose(self->view, column);
  g_signal_connect_object(gtk_column_view_get_sorter(self->view), "changed",
                          G_CALLBACK(on_order_changed), self, G_CONNECT_SWAPPED);

  g_autoptr(GSimpleAction) action = g_simple_action_new("sort", G_VARIANT_TYPE_UINT32);
  g_signal_connect_object(action, "activate", G_CALLBACK(on_order_chosen), self, G_CONNECT_SWAPPED);
  g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();
  g_action_map_add_action(G_ACTION_MAP(group), G_ACTION(action));
  gtk_widget_insert_action_group(GTK_WIDGET(button), "table", G_ACTION_GROUP(group));
  g_autoptr(GMenu) menu = g_menu_new();
  for (guint i = 0; i < self->kind->n_columns; i++) {
    g_autofree char *name = g_strdup_printf("table.sort(uint32 %u)", i);
    g_menu_append(menu, _(self->kind->columns[i].title), name);
  }
  gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
}

guint tm_figure_table_get_selected(TmFigureTable *self)
{
  g_autoptr(GtkBitset) selected = gtk_selection_model_get_selection(self->selection);
  guint first = gtk_bitset_get_minimum(selected);
  return first < self->length ? first : TM_NONE;
}

static gboolean on_key(TmFigureTable *self, guint key, guint code, GdkModifierType modifiers)
{
  gboolean opens = key == GDK_KEY_Right || key == GDK_KEY_plus;
  if (!self->kind->branch || modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK) ||
      !(opens || key == GDK_KEY_Left || key == GDK_KEY_minus))
    return FALSE;
  guint position = tm_figure_table_get_selected(self);
  if (tm_figure_branch_at(self, position).is_open != opens)
    tm_figure_toggle(self, position);
  return TRUE;
}

static GtkWidget *list_of(TmFigureTable *self)
{
  GtkWidget *child = gtk_widget_get_first_child(GTK_WIDGET(self->view));
  while (!GTK_IS_LIST_VIEW(child))
    child = gtk_widget_get_next_sibling(child);
  return child;
}

static void select_wanted(TmFigureTable *self)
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

void tm_figure_table_select(TmFigureTable *self, guint position, gboolean reveal)
{
  self->wanted = position;
  self->reveal |= reveal;
  select_wanted(self);
}

void tm_figure_table_set_length(TmFigureTable *self, guint length)
{
  self->length = length;
  tm_position_model_set_length(self->positions, length);
  g_signal_emit_by_name(self, "rows-changed");
}

static void choose(TmFigureTable *self, guint position)
{
  if (self->syncing || position >= self->length)
    return;
  self->wanted = position;
  g_signal_emit_by_name(self, "row-chosen", position);
}

static void on_selection_changed(TmFigureTable *self)
{
  g_autoptr(GtkBitset) selected = gtk_selection_model_get_selection(self->selection);
  if (gtk_bitset_get_size(selected) == 1)
    choose(self, gtk_bitset_get_minimum(selected));
}

static void on_activate(TmFigureTable *self, guint position)
{
  choose(self, position);
  g_signal_emit_by_name(self, "row-activated");
}

static void tm_figure_table_dispose(GObject *object)
{
  TmFigureTable *self = TM_FIGURE_TABLE(object);
  self->length = 0;
  if (self->selection)
    gtk_column_view_set_model(self->view, NULL);
  g_clear_object(&self->selection);
  G_OBJECT_CLASS(tm_figure_table_parent_class)->dispose(object);
}

static void tm_figure_table_class_init(TmFigureTableClass *class)
{
  G_OBJECT_CLASS(class)->dispose = tm_figure_table_dispose;
  GType type = TM_TYPE_FIGURE_TABLE;
  g_signal_new("row-chosen", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
               G_TYPE_UINT);
  g_signal_new("row-activated", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new("branch-toggled", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
               G_TYPE_UINT);
  g_signal_new("order-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new("rows-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void tm_figure_table_init(TmFigureTable *self)
{
  self->wanted = TM_NONE;
  self->positions = g_object_new(TM_TYPE_POSITION_MODEL, NULL);
  self->selection = GTK_SELECTION_MODEL(gtk_multi_selection_new(G_LIST_MODEL(self->positions)));
  self->view =
      g_object_new(GTK_TYPE_COLUMN_VIEW, "model", self->selection, "reorderable", FALSE, NULL);
  GtkWidget *view = GTK_WIDGET(self->view);
  gtk_widget_add_css_class(view, "figure-table");
  gtk_widget_add_css_class(view, "numeric");
  adw_bin_set_child(ADW_BIN(self), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", view, NULL));
  tm_copy_rows_attach(view, self->view, tm_figure_text_to_copy, self);
  self->menu = tm_copy_rows_add_menu(view);
  GtkEventController *keys = gtk_event_controller_key_new();
  gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key), self);
  gtk_widget_add_controller(list_of(self), keys);
  g_signal_connect_swapped(view, "activate", G_CALLBACK(on_activate), self);
  g_signal_connect_object(self->positions, "settled", G_CALLBACK(select_wanted), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->selection, "selection-changed", G_CALLBACK(on_selection_changed),
                          self, G_CONNECT_SWAPPED);
}
