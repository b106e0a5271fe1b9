#include "ui/pages/requests/label-table.h"

#include "analysis/latency/columns.h"
#include "chart/latency/state-bar.h"
#include "ui/pages/requests/state-legend.h"
#include "ui/widgets/column-order.h"
#include "ui/widgets/figure-table.h"

#include <glib/gi18n.h>

struct _TmLabelTable {
  GtkBox parent_instance;
  GtkEditable *search;
  GtkMenuButton *sort;
  TmStateLegend *legend;
  TmFigureTable *table;
  GtkWidget *no_match;
  const TmRequestGroups *groups;
  const TmRequestGroup *chosen;
  GPtrArray *listed; /* of those groups */
};

G_DEFINE_FINAL_TYPE(TmLabelTable, tm_label_table, GTK_TYPE_BOX)

static const TmFigureColumn COLUMNS[TM_N_LABEL_COLUMNS] = {
    [TM_LABEL_COLUMN_NAME] = {N_("Label"), 20, TM_CELL_NAME},
    [TM_LABEL_COLUMN_COUNT] = {N_("Count"), 7},
    [TM_LABEL_COLUMN_STATES] = {N_("Time Spent"), 12, TM_CELL_BAR},
    [TM_LABEL_COLUMN_P50] = {N_("p50"), 7},
    [TM_LABEL_COLUMN_P95] = {N_("p95"), 7},
    [TM_LABEL_COLUMN_P99] = {N_("p99"), 7},
    [TM_LABEL_COLUMN_MAX] = {N_("Max"), 7},
    [TM_LABEL_COLUMN_TOTAL] = {N_("Total"), 7},
    [TM_LABEL_COLUMN_ALLOCATIONS] = {N_("Allocations"), 8},
    [TM_LABEL_COLUMN_QUERIES] = {N_("Queries"), 5},
    [TM_LABEL_COLUMN_KIND] = {N_("Kind"), 8},
};

static const TmRequestGroup *group_at(TmLabelTable *self, guint position)
{
  return self->listed->pdata[position];
}

static char *text_at(gpointer self, guint position, guint column)
{
  return tm_label_cell(group_at(self, position), column);
}

static void paint_states(gpointer self, guint position, TmPainter *painter, TmRect area)
{
  tm_paint_state_bar(painter, area, &group_at(self, position)->all);
}

static const TmFigureTableKind LABELS = {N_("Labels"), COLUMNS, TM_N_LABEL_COLUMNS, text_at,
                                         paint_states};

static void relist(TmLabelTable *self, gboolean reveal)
{
  gboolean reversed;
  TmLabelColumn order = tm_column_order_read(tm_figure_table_get_view(self->table), &reversed);
  g_ptr_array_unref(self->listed);
  self->listed = self->groups ? tm_list_labels(self->groups, gtk_editable_get_text(self->search),
                                               order, reversed)
                              : g_ptr_array_new();
  guint position = TM_NONE;
  g_ptr_array_find(self->listed, self->chosen, &position);
  tm_figure_table_set_length(self->table, self->listed->len);
  tm_figure_table_select(self->table, position, reveal);
  gtk_widget_set_visible(self->no_match, self->groups && self->listed->len == 0);
}

static void on_search_changed(TmLabelTable *self)
{
  relist(self, TRUE);
}

/* The top of a new order is what the user asked to see, wherever the chosen row goes. */
static void on_order_changed(TmLabelTable *self)
{
  tm_figure_table_select(self->table, 0, TRUE);
  relist(self, FALSE);
}

static gboolean is_same_label(const TmRequestGroup *a, const TmRequestGroup *b)
{
  return a && b && a->kind == b->kind && g_str_equal(a->name, b->name);
}

void tm_label_table_show(TmLabelTable *self, const TmRequestGroups *groups,
                         const TmRequestGroup *chosen)
{
  if (groups == self->groups && chosen == self->chosen)
    return;
  gboolean reveal = !is_same_label(chosen, self->chosen);
  self->groups = groups;
  self->chosen = chosen;
  if (groups)
    tm_state_legend_fit(self->legend, groups);
  relist(self, reveal);
}

void tm_label_table_end_search(TmLabelTable *self)
{
  gtk_editable_set_text(self->search, "");
}

void tm_label_table_focus(TmLabelTable *self)
{
  gtk_widget_child_focus(GTK_WIDGET(self->table), GTK_DIR_TAB_FORWARD);
}

static void on_row_chosen(TmLabelTable *self, guint position)
{
  self->chosen = group_at(self, position);
  g_signal_emit_by_name(self, "label-chosen", self->chosen);
}

static void on_row_activated(TmLabelTable *self)
{
  g_signal_emit_by_name(self, "label-activated");
}

static void choose_first_match(TmLabelTable *self)
{
  relist(self, FALSE); /* the entry tells of typing only after a pause */
  if (self->listed->len == 0)
    return;
  tm_figure_table_select(self->table, 0, TRUE);
  on_row_chosen(self, 0);
  tm_label_table_focus(self);
}

static void activate_search(GtkWidget *widget, const char *name, GVariant *parameter)
{
  gtk_widget_grab_focus(GTK_WIDGET(TM_LABEL_TABLE(widget)->search));
}

static void tm_label_table_finalize(GObject *object)
{
  g_ptr_array_unref(TM_LABEL_TABLE(object)->listed);
  G_OBJECT_CLASS(tm_label_table_parent_class)->finalize(object);
}

static void tm_label_table_class_init(TmLabelTableClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = tm_label_table_finalize;
  g_type_ensure(TM_TYPE_FIGURE_TABLE);
  g_type_ensure(TM_TYPE_STATE_LEGEND);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/label-table.ui");
  gtk_widget_class_bind_template_child(widget_class, TmLabelTable, search);
  gtk_widget_class_bind_template_child(widget_class, TmLabelTable, sort);
  gtk_widget_class_bind_template_child(widget_class, TmLabelTable, legend);
  gtk_widget_class_bind_template_child(widget_class, TmLabelTable, table);
  gtk_widget_class_bind_template_child(widget_class, TmLabelTable, no_match);
  gtk_widget_class_bind_template_callback(widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback(widget_class, tm_label_table_end_search);
  gtk_widget_class_bind_template_callback(widget_class, choose_first_match);
  gtk_widget_class_bind_template_callback(widget_class, on_row_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
  gtk_widget_class_install_action(widget_class, "labels.search", NULL, activate_search);
  g_signal_new("label-chosen", TM_TYPE_LABEL_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_POINTER);
  g_signal_new("label-activated", TM_TYPE_LABEL_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
}

static void tm_label_table_init(TmLabelTable *self)
{
  self->listed = g_ptr_array_new();
  gtk_widget_init_template(GTK_WIDGET(self));
  tm_figure_table_set_up(self->table, &LABELS, self);
  tm_figure_table_offer_order(self->table, TM_LABEL_COLUMN_TOTAL, self->sort);
  g_signal_connect_swapped(self->table, "order-changed", G_CALLBACK(on_order_changed), self);
}
