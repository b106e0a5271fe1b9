#include "ui/pages/collections/collection-table.h"

#include "analysis/gc-columns.h"
#include "ui/pages/collections/table-rows.h"
#include "ui/widgets/copy-rows.h"
#include "ui/widgets/position-model.h"
#include "ui/widgets/query.h"

#include <glib/gi18n.h>

struct _TmCollectionTable {
  AdwBin parent_instance;
  GtkColumnView *header;
  GtkListView *list;
  GtkScrolledWindow *scroller;
  GtkWidget *empty;
  TmJob *job;
  TmWorkspace *workspace;
  TmPositionModel *positions;
  GtkSelectionModel *selection;
  TmTableColumns *columns;
  TmGcListing *listing;
  TmQuery *query;
  gboolean syncing;  /* the selection or the workspace's focus is being set to match the other */
  gboolean resorted; /* since the last listing */
  gboolean reveal;   /* scroll to the chosen row once it is listed */
};

G_DEFINE_FINAL_TYPE(TmCollectionTable, tm_collection_table, ADW_TYPE_BIN)

typedef struct {
  int sort_column;
  gboolean descending;
} Order;

static void free_listing(gpointer data)
{
  TmGcListing *listing = data;
  tm_session_unref(listing->session);
  g_array_unref(listing->rows);
  g_array_unref(listing->columns);
  g_free(listing);
}

static gpointer make_listing(const TmQuestion *question, TmProgress *progress, GError **error)
{
  const Order *order = question->details;
  TmGcListing listing = {tm_session_ref(question->session),
                         tm_scope_select(&question->scope, question->session),
                         tm_columns_of(question->session)};
  if (order->sort_column >= 0)
    tm_column_sort(question->session, order->sort_column, order->descending, listing.rows);
  return g_memdup2(&listing, sizeof listing);
}

static guint chosen_position(TmCollectionTable *self)
{
  const TmGcListing *listing = self->listing;
  TmFocus focus =
      tm_focus_carry(tm_workspace_get_session(self->workspace),
                     tm_workspace_get_focus(self->workspace), listing ? listing->session : NULL);
  guint32 row = tm_focus_id(focus, TM_FOCUS_GC);
  for (guint i = 0; row != TM_NONE && i < listing->rows->len; i++)
    if (g_array_index(listing->rows, guint32, i) == row)
      return i;
  return GTK_INVALID_LIST_POSITION;
}

static void scroll_to(TmCollectionTable *self, guint position)
{
  gtk_widget_activate_action(GTK_WIDGET(self->list), "list.scroll-to-item", "u", position);
}

/* Rows that the user has selected together stay so while a recording grows. */
static void select_chosen(TmCollectionTable *self)
{
  g_autoptr(GtkBitset) selected = gtk_selection_model_get_selection(self->selection);
  if (!self->reveal && gtk_bitset_get_size(selected) > 1)
    return;
  guint position = chosen_position(self);
  gboolean listed = position < g_list_model_get_n_items(G_LIST_MODEL(self->positions));
  self->syncing = TRUE;
  if (!listed)
    gtk_selection_model_unselect_all(self->selection);
  else
    gtk_selection_model_select_item(self->selection, position, TRUE);
  self->syncing = FALSE;
  if (listed && self->reveal)
    scroll_to(self, position);
  self->reveal = FALSE;
}

static void follow_focus(TmCollectionTable *self)
{
  if (self->syncing)
    return;
  self->reveal = TRUE;
  if (gtk_widget_get_mapped(GTK_WIDGET(self)))
    select_chosen(self);
}

static void choose(TmCollectionTable *self, guint position)
{
  const TmGcListing *listing = self->listing;
  if (self->syncing || !listing || position >= listing->rows->len)
    return;
  self->syncing = TRUE;
  TmFocus focus = {TM_FOCUS_GC, g_array_index(listing->rows, guint32, position)};
  tm_workspace_set_focus(
      self->workspace,
      tm_focus_carry(listing->session, focus, tm_workspace_get_session(self->workspace)));
  self->syncing = FALSE;
}

static void on_selection_changed(TmCollectionTable *self)
{
  g_autoptr(GtkBitset) selected = gtk_selection_model_get_selection(self->selection);
  if (gtk_bitset_get_size(selected) == 1)
    choose(self, gtk_bitset_get_minimum(selected));
}

static void on_activate(TmCollectionTable *self, guint position)
{
  choose(self, position);
  g_signal_emit_by_name(self, "row-activated");
}

static void show_listing(TmCollectionTable *self, const TmGcListing *listing)
{
  tm_table_columns_show(self->columns, listing);
  tm_table_rows_refresh(self->list);
}

static void take_listing(TmCollectionTable *self, TmGcListing *listing)
{
  TmGcListing *old = self->listing;
  self->listing = listing;
  self->syncing = TRUE;
  show_listing(self, listing);
  if (self->resorted)
    gtk_selection_model_unselect_all(self->selection);
  self->syncing = FALSE;
  g_clear_pointer(&old, free_listing);

  self->reveal =
      !self->resorted && (self->reveal || !g_list_model_get_n_items(G_LIST_MODEL(self->positions)));
  tm_position_model_set_length(self->positions, listing ? listing->rows->len : 0);
  if (self->resorted && listing && listing->rows->len > 0)
    scroll_to(self, 0);
  self->resorted = FALSE;
  gtk_widget_set_visible(self->empty, listing && listing->rows->len == 0);
}

/* The rows of an emptied table stay, as they are slow to make. */
static void on_listed(gpointer table, gpointer listing, const GError *error)
{
  TmCollectionTable *self = table;
  if (listing) {
    take_listing(self, listing);
  } else if (error) {
    gtk_column_view_sort_by_column(self->header, NULL, GTK_SORT_ASCENDING);
  } else if (self->listing) {
    show_listing(self, NULL);
    g_clear_pointer(&self->listing, free_listing);
    self->reveal = TRUE;
  }
}

static gboolean read_order(gpointer table, TmQuestion *question)
{
  const TmCollectionTable *self = table;
  Order order = {self->columns->sort_column, self->columns->descending};
  question->details = g_memdup2(&order, sizeof order);
  question->title = self->resorted ? _("Sorting…") : NULL;
  return TRUE;
}

static const TmQuerySteps LISTING = {
    .watched = TM_WATCH_SESSION | TM_WATCH_SCOPE,
    .on_change = TM_REFRESH_AFTERWARDS,
    .prepare = read_order,
    .work = make_listing,
    .show = on_listed,
    .free_details = g_free,
    .free_result = free_listing,
};

static void on_order_changed(TmCollectionTable *self)
{
  if (self->syncing)
    return;
  self->resorted = TRUE;
  tm_query_refresh(self->query, TM_REFRESH_AT_ONCE);
}

static void on_scope_changed(TmCollectionTable *self)
{
  self->reveal = TRUE;
}

/* Where scrollbars take room from the rows, the headings must leave as much. */
static void allow_for_scrollbar(TmCollectionTable *self)
{
  gboolean overlaid = TRUE;
  g_object_get(gtk_widget_get_settings(GTK_WIDGET(self)), "gtk-overlay-scrolling", &overlaid, NULL);
  if (overlaid)
    return;
  int width = 0;
  gtk_scrolled_window_set_policy(self->scroller, GTK_POLICY_AUTOMATIC, GTK_POLICY_ALWAYS);
  gtk_widget_measure(gtk_scrolled_window_get_vscrollbar(self->scroller), GTK_ORIENTATION_HORIZONTAL,
                     -1, &width, NULL, NULL, NULL);
  gtk_widget_set_margin_end(gtk_widget_get_parent(GTK_WIDGET(self->header)), width);
}

static void on_map(TmCollectionTable *self)
{
  allow_for_scrollbar(self);
  if (self->listing && self->reveal)
    select_chosen(self);
}

void tm_collection_table_set_workspace(TmCollectionTable *self, TmWorkspace *workspace)
{
  self->workspace = g_object_ref(workspace);
  self->query = tm_query_attach(GTK_WIDGET(self), workspace, self->job, &LISTING);
  g_signal_connect_object(workspace, "scope-changed", G_CALLBACK(on_scope_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(workspace, "focus-changed", G_CALLBACK(follow_focus), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect(self, "map", G_CALLBACK(on_map), NULL);
}

void tm_collection_table_copy(TmCollectionTable *self)
{
  g_autoptr(GtkBitset) selected = gtk_selection_model_get_selection(self->selection);
  if (gtk_bitset_is_empty(selected))
    gtk_selection_model_select_all(self->selection);
  gtk_widget_activate_action(GTK_WIDGET(self->list), "rows.copy", NULL);
}

GMenuModel *tm_collection_table_add_sort_menu(TmCollectionTable *self, GtkWidget *owner)
{
  gtk_widget_insert_action_group(owner, "sort", G_ACTION_GROUP(self->columns->sort_actions));
  return G_MENU_MODEL(self->columns->sort_menu);
}

static void tm_collection_table_dispose(GObject *object)
{
  TmCollectionTable *self = TM_COLLECTION_TABLE(object);
  if (self->workspace)
    g_signal_handlers_disconnect_by_data(self->workspace, self);
  self->syncing = TRUE;
  if (self->columns)
    gtk_list_view_set_model(self->list, NULL);
  g_clear_pointer(&self->columns, tm_table_columns_free);
  g_clear_pointer(&self->listing, free_listing);
  g_clear_object(&self->selection);
  g_clear_object(&self->workspace);
  G_OBJECT_CLASS(tm_collection_table_parent_class)->dispose(object);
}

static void tm_collection_table_class_init(TmCollectionTableClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = tm_collection_table_dispose;
  g_type_ensure(TM_TYPE_JOB);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tidemark/Tidemark/collection-table.ui");
  gtk_widget_class_bind_template_child(widget_class, TmCollectionTable, header);
  gtk_widget_class_bind_template_child(widget_class, TmCollectionTable, list);
  gtk_widget_class_bind_template_child(widget_class, TmCollectionTable, scroller);
  gtk_widget_class_bind_template_child(widget_class, TmCollectionTable, empty);
  gtk_widget_class_bind_template_child(widget_class, TmCollectionTable, job);
  gtk_widget_class_bind_template_callback(widget_class, on_activate);
  g_signal_new("row-activated", TM_TYPE_COLLECTION_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
}

static void tm_collection_table_init(TmCollectionTable *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->positions = g_object_new(TM_TYPE_POSITION_MODEL, NULL);
  self->selection = GTK_SELECTION_MODEL(gtk_multi_selection_new(G_LIST_MODEL(self->positions)));
  self->columns = tm_table_columns_new(self->header);
  tm_table_rows_attach(self->list, self->columns);
  gtk_list_view_set_model(self->list, self->selection);
  tm_copy_rows_attach(GTK_WIDGET(self->list), self->header, tm_table_columns_text_to_copy,
                      self->columns);
  tm_copy_rows_add_menu(GTK_WIDGET(self->list));
  g_signal_connect_object(self->positions, "settled", G_CALLBACK(select_chosen), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->selection, "selection-changed", G_CALLBACK(on_selection_changed),
                          self, G_CONNECT_SWAPPED);
  g_signal_connect_object(gtk_column_view_get_sorter(self->header), "changed",
                          G_CALLBACK(on_order_changed), self, G_CONNECT_SWAPPED);
}
