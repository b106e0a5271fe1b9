#include "ui/pages/memory/object-list.h"

#include "ui/pages/memory/share-bar.h"
#include "ui/widgets/column-order.h"
#include "ui/widgets/figure-table.h"

#include <glib/gi18n.h>

struct _TmObjectList {
  AdwBin parent_instance;
  TmFigureTable *figures;
  const TmObjectTable *table;
  char *typed;
  GPtrArray *listed; /* of its rows */
  const TmObjectRow *selected;
};

G_DEFINE_FINAL_TYPE(TmObjectList, tm_object_list, ADW_TYPE_BIN)

static const TmFigureColumn COLUMNS[TM_N_OBJECT_COLUMNS] = {
    [TM_OBJECT_COLUMN_NAME] = {N_("Name"), 18, TM_CELL_NAME},
    [TM_OBJECT_COLUMN_CLASS] = {N_("Class"), 17, TM_CELL_WORDS},
    [TM_OBJECT_COLUMN_BYTES] = {N_("Bytes"), 10},
    [TM_OBJECT_COLUMN_ERROR] = {N_("Error"), 10},
    [TM_OBJECT_COLUMN_SHARE] = {N_("Share"), 8, TM_CELL_BAR},
    [TM_OBJECT_COLUMN_OBJECTS] = {N_("Objects"), 8},
    [TM_OBJECT_COLUMN_OWN_LINE] = {N_("Called From"), 26, TM_CELL_WORDS},
};

static char *text_at(gpointer list, guint position, guint column)
{
  const TmObjectList *self = list;
  return tm_object_table_cell(self->table, self->listed->pdata[position], column);
}

static void paint_share(gpointer list, guint position, TmPainter *painter, TmRect area)
{
  const TmObjectList *self = list;
  tm_paint_share_bar(painter, area,
                     tm_object_table_share(self->table, self->listed->pdata[position]));
}

static char *explain(gpointer list, guint position)
{
  const TmObjectList *self = list;
  return tm_object_table_explain(self->table, self->listed->pdata[position]);
}

static const TmFigureTableKind OBJECTS = {
    N_("Sampled objects"), COLUMNS, TM_N_OBJECT_COLUMNS, text_at, paint_share, explain};

static GtkColumnViewColumn *column_at(TmObjectList *self, TmObjectColumn column)
{
  return tm_column_at(tm_figure_table_get_view(self->figures), column);
}

static void fit_columns(TmObjectList *self)
{
  gboolean by_site = self->table->grouping == TM_OBJECTS_BY_SITE;
  gtk_column_view_column_set_title(
      column_at(self, TM_OBJECT_COLUMN_NAME),
      tm_object_grouping_title(by_site ? TM_OBJECTS_BY_LINE : self->table->grouping));
  gtk_column_view_column_set_visible(column_at(self, TM_OBJECT_COLUMN_CLASS), by_site);
  gtk_column_view_column_set_visible(column_at(self, TM_OBJECT_COLUMN_OWN_LINE),
                                     self->table->has_own_lines);
}

/* The rows may be of two tables. */
static gboolean is_same_row(const TmObjectRow *a, const TmObjectRow *b)
{
  return a && b && a->class_name == b->class_name && g_str_equal(a->name, b->name);
}

static void relist(TmObjectList *self)
{
  gboolean reversed;
  TmObjectColumn order = tm_column_order_read(tm_figure_table_get_view(self->figures), &reversed);
  g_ptr_array_unref(self->listed);
  self->listed = self->table ? tm_object_table_list(self->table, self->typed, order, reversed)
                             : g_ptr_array_new();
  guint position = 0;
  gboolean stays = g_ptr_array_find_with_equal_func(self->listed, self->selected,
                                                    (GEqualFunc)is_same_row, &position);
  self->selected = position < self->listed->len ? self->listed->pdata[position] : NULL;
  tm_figure_table_set_length(self->figures, self->listed->len);
  tm_figure_table_select(self->figures, position, !stays);
  g_signal_emit_by_name(self, "selection-changed");
}

guint tm_object_list_show(TmObjectList *self, const TmObjectTable *table, const char *typed)
{
  if (table && self->table &&
      (table->measure != self->table->measure || g_strcmp0(typed, self->typed) != 0))
    self->selected = NULL;
  self->table = table;
  g_free(self->typed);
  self->typed = g_strdup(typed);
  if (table)
    fit_columns(self);
  relist(self);
  return self->listed->len;
}

const TmObjectRow *tm_object_list_get_selected(TmObjectList *self)
{
  return self->selected;
}

void tm_object_list_offer_order(TmObjectList *self, GtkMenuButton *button)
{
  tm_figure_table_offer_order(self->figures, TM_OBJECT_COLUMN_BYTES, button);
}

/* The top of a new order is what the user asked to see. */
static void on_order_changed(TmObjectList *self)
{
  self->selected = NULL;
  relist(self);
}

static void on_row_chosen(TmObjectList *self, guint position)
{
  self->selected = self->listed->pdata[position];
  g_signal_emit_by_name(self, "selection-changed");
}

static void on_row_activated(TmObjectList *self)
{
  g_signal_emit_by_name(self, "line-activated");
}

static void tm_object_list_finalize(GObject *object)
{
  g_ptr_array_unref(TM_OBJECT_LIST(object)->listed);
  g_free(TM_OBJECT_LIST(object)->typed);
  G_OBJECT_CLASS(tm_object_list_parent_class)->finalize(object);
}

static void tm_object_list_class_init(TmObjectListClass *class)
{
  GType type = TM_TYPE_OBJECT_LIST;
  G_OBJECT_CLASS(class)->finalize = tm_object_list_finalize;
  g_signal_new("selection-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new("line-activated", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void tm_object_list_init(TmObjectList *self)
{
  self->listed = g_ptr_array_new();
  self->figures = g_object_new(TM_TYPE_FIGURE_TABLE, NULL);
  tm_figure_table_set_up(self->figures, &OBJECTS, self);
  GMenu *menu = tm_figure_table_get_menu(self->figures);
  g_menu_prepend(menu, _("View the Calling _Line"), "objects.own-source");
  g_menu_prepend(menu, _("View _Source"), "objects.source");
  g_signal_connect_swapped(self->figures, "order-changed", G_CALLBACK(on_order_changed), self);
  g_signal_connect_swapped(self->figures, "row-chosen", G_CALLBACK(on_row_chosen), self);
  g_signal_connect_swapped(self->figures, "row-activated", G_CALLBACK(on_row_activated), self);
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->figures));
}
