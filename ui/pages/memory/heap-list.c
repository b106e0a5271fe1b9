#include "ui/pages/memory/heap-list.h"

#include "ui/pages/memory/share-bar.h"
#include "ui/widgets/column-order.h"
#include "ui/widgets/figure-table.h"

#include <glib/gi18n.h>

struct _TmHeapList {
  AdwBin parent_instance;
  TmFigureTable *figures;
  TmHeapListQuery query; /* owns its set and its text */
  GArray *lines;         /* NULL without a ranking */
  guint selected;        /* among those, or TM_NONE */
  char *chosen_key;      /* of the line that the user last selected */
};

G_DEFINE_FINAL_TYPE(TmHeapList, tm_heap_list, ADW_TYPE_BIN)

static const TmFigureColumn COLUMNS[TM_N_HEAP_COLUMNS] = {
    [TM_HEAP_COLUMN_NAME] = {N_("Name"), 26, TM_CELL_BRANCH},
    [TM_HEAP_COLUMN_CLASS] = {N_("Class"), 12, TM_CELL_WORDS},
    [TM_HEAP_COLUMN_GROWTH] = {N_("Growth"), 10},
    [TM_HEAP_COLUMN_BYTES] = {N_("Bytes"), 10},
    [TM_HEAP_COLUMN_SHARE] = {N_("Share"), 8, TM_CELL_BAR},
    [TM_HEAP_COLUMN_OBJECTS] = {N_("Objects"), 8},
    [TM_HEAP_COLUMN_RETAINED] = {N_("Retained"), 10},
};

static const TmHeapLine *line_at(const TmHeapList *self, guint position)
{
  return &g_array_index(self->lines, TmHeapLine, position);
}

static char *text_at(gpointer list, guint position, guint column)
{
  return tm_heap_line_cell(TM_HEAP_LIST(list)->query.ranking, line_at(list, position), column);
}

static void paint_share(gpointer list, guint position, TmPainter *painter, TmRect area)
{
  double share = line_at(list, position)->share;
  if (!isnan(share))
    tm_paint_share_bar(painter, area, share);
}

static char *explain(gpointer list, guint position)
{
  return tm_heap_line_explain(line_at(list, position));
}

static TmBranch branch_at(gpointer list, guint position)
{
  const TmHeapLine *line = line_at(list, position);
  return (TmBranch){line->depth, line->can_open, line->is_open};
}

static const TmFigureTableKind HEAP = {N_("Heap contents"), COLUMNS, TM_N_HEAP_COLUMNS, text_at,
                                       paint_share,         explain, branch_at};

static void fit_columns(TmHeapList *self)
{
  GtkColumnView *view = tm_figure_table_get_view(self->figures);
  TmHeapGrouping grouping = self->query.grouping;
  gtk_column_view_column_set_title(tm_column_at(view, TM_HEAP_COLUMN_NAME),
                                   tm_heap_grouping_title(grouping));
  gtk_column_view_column_set_visible(tm_column_at(view, TM_HEAP_COLUMN_CLASS),
                                     grouping != TM_HEAP_BY_CLASS);
  gtk_column_view_column_set_visible(tm_column_at(view, TM_HEAP_COLUMN_GROWTH),
                                     self->query.ranking->is_comparison);
  gtk_column_view_column_set_visible(tm_column_at(view, TM_HEAP_COLUMN_RETAINED),
                                     grouping == TM_HEAP_BY_HOLDER || grouping == TM_HEAP_BY_PATH);
}

static guint relist(TmHeapList *self)
{
  TmHeapListQuery *query = &self->query;
  query->order = tm_column_order_read(tm_figure_table_get_view(self->figures), &query->reversed);
  g_clear_pointer(&self->lines, g_array_unref);
  self->lines = query->ranking ? tm_heap_lines_new(query) : NULL;
  guint length = self->lines ? self->lines->len : 0, position = 0;
  while (position < length && g_strcmp0(line_at(self, position)->key, self->chosen_key) != 0)
    position++;
  self->selected = position < length ? position : length > 0 ? 0 : TM_NONE;
  tm_figure_table_set_length(self->figures, length);
  tm_figure_table_select(self->figures, self->selected, position == length);
  g_signal_emit_by_name(self, "selection-changed");
  return length;
}

guint tm_heap_list_show(TmHeapList *self, const TmHeapRanking *ranking, TmHeapGrouping grouping,
                        const char *typed)
{
  g_free((char *)self->query.typed);
  self->query.typed = g_strdup(typed);
  self->query.ranking = ranking;
  self->query.grouping = grouping;
  if (ranking)
    fit_columns(self);
  return relist(self);
}

void tm_heap_list_reset(TmHeapList *self)
{
  g_hash_table_remove_all(self->query.open);
  g_clear_pointer(&self->chosen_key, g_free);
}

const TmHeapLine *tm_heap_list_get_selected(TmHeapList *self)
{
  return self->selected == TM_NONE ? NULL : line_at(self, self->selected);
}

void tm_heap_list_offer_order(TmHeapList *self, GtkMenuButton *button)
{
  tm_figure_table_offer_order(self->figures, TM_HEAP_COLUMN_SHARE, button);
}

static void on_order_changed(TmHeapList *self)
{
  g_clear_pointer(&self->chosen_key, g_free);
  relist(self);
}

static void on_row_chosen(TmHeapList *self, guint position)
{
  g_free(self->chosen_key);
  self->chosen_key = g_strdup(line_at(self, position)->key);
  self->selected = position;
  g_signal_emit_by_name(self, "selection-changed");
}

static void toggle(TmHeapList *self, guint position)
{
  on_row_chosen(self, position);
  if (!g_hash_table_remove(self->query.open, self->chosen_key))
    g_hash_table_add(self->query.open, g_strdup(self->chosen_key));
  relist(self);
}

static void on_row_activated(TmHeapList *self)
{
  const TmHeapLine *line = tm_heap_list_get_selected(self);
  if (line && line->can_open)
    toggle(self, self->selected);
  else
    gtk_widget_activate_action(GTK_WIDGET(self), "holders.source", NULL);
}

static void tm_heap_list_finalize(GObject *object)
{
  TmHeapList *self = TM_HEAP_LIST(object);
  g_clear_pointer(&self->lines, g_array_unref);
  g_hash_table_unref(self->query.open);
  g_free((char *)self->query.typed);
  g_free(self->chosen_key);
  G_OBJECT_CLASS(tm_heap_list_parent_class)->finalize(object);
}

static void tm_heap_list_class_init(TmHeapListClass *class)
{
  G_OBJECT_CLASS(class)->finalize = tm_heap_list_finalize;
  g_signal_new("selection-changed", TM_TYPE_HEAP_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
}

static void tm_heap_list_init(TmHeapList *self)
{
  self->selected = TM_NONE;
  self->query.open = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  self->figures = g_object_new(TM_TYPE_FIGURE_TABLE, NULL);
  tm_figure_table_set_up(self->figures, &HEAP, self);
  g_menu_prepend(tm_figure_table_get_menu(self->figures), _("View _Source"), "holders.source");
  g_menu_append(tm_figure_table_get_menu(self->figures), _("Copy _Path"), "holders.copy-path");
  g_object_connect(self->figures, "swapped-signal::order-changed", on_order_changed, self,
                   "swapped-signal::row-chosen", on_row_chosen, self,
                   "swapped-signal::row-activated", on_row_activated, self,
                   "swapped-signal::branch-toggled", toggle, self, NULL);
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->figures));
}
