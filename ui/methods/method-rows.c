#include "ui/methods/method-rows.h"

/* A list view makes widgets for about 200 rows, whatever its height. Those rows are added over
 * several frames. */
enum {
  ROWS_PER_STEP = 20,
  ROWS_WITH_WIDGETS = 220,
};

struct _TmMethodRows {
  GObject parent_instance;
  TmListing *listing;
  guint n_items;
  guint growth;
  GtkBitset *selected;
};

static guint lines_changed_signal, grown_signal;

guint tm_method_rows_item_position(gpointer item)
{
  return GPOINTER_TO_UINT(g_object_get_data(item, "position"));
}

static GType get_item_type(GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint get_n_items(GListModel *model)
{
  return TM_METHOD_ROWS(model)->n_items;
}

static gpointer get_item(GListModel *model, guint position)
{
  if (position >= get_n_items(model))
    return NULL;
  GObject *item = g_object_new(G_TYPE_OBJECT, NULL);
  g_object_set_data(item, "position", GUINT_TO_POINTER(position));
  return item;
}

static void list_model_init(GListModelInterface *interface)
{
  interface->get_item_type = get_item_type;
  interface->get_n_items = get_n_items;
  interface->get_item = get_item;
}

static GtkBitset *get_selection_in_range(GtkSelectionModel *model, guint position, guint n_items)
{
  return gtk_bitset_ref(TM_METHOD_ROWS(model)->selected);
}

static gboolean is_selected(GtkSelectionModel *model, guint position)
{
  return gtk_bitset_contains(TM_METHOD_ROWS(model)->selected, position);
}

static gboolean set_selection(GtkSelectionModel *model, GtkBitset *selected, GtkBitset *mask)
{
  TmMethodRows *self = TM_METHOD_ROWS(model);
  g_autoptr(GtkBitset) changes = gtk_bitset_copy(selected);
  gtk_bitset_difference(changes, self->selected);
  gtk_bitset_intersect(changes, mask);
  gtk_bitset_remove_range_closed(changes, self->n_items, G_MAXUINT);
  if (gtk_bitset_is_empty(changes))
    return TRUE;
  gtk_bitset_difference(self->selected, changes);
  guint first = gtk_bitset_get_minimum(changes);
  gtk_selection_model_selection_changed(model, first, gtk_bitset_get_maximum(changes) - first + 1);
  return TRUE;
}

static void selection_model_init(GtkSelectionModelInterface *interface)
{
  interface->is_selected = is_selected;
  interface->get_selection_in_range = get_selection_in_range;
  interface->set_selection = set_selection;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(TmMethodRows, tm_method_rows, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_model_init)
                                  G_IMPLEMENT_INTERFACE(GTK_TYPE_SELECTION_MODEL,
                                                        selection_model_init))

TmMethodRows *tm_method_rows_new(void)
{
  return g_object_new(TM_TYPE_METHOD_ROWS, NULL);
}

static guint count_lines(TmMethodRows *self)
{
  return self->listing ? tm_listing_length(self->listing) : 0;
}

gboolean tm_method_rows_is_grown(TmMethodRows *self)
{
  return self->n_items == count_lines(self);
}

static void follow_length(gpointer data)
{
  TmMethodRows *self = data;
  guint before = self->n_items;
  guint after = count_lines(self);
  if (before < ROWS_WITH_WIDGETS)
    after = MIN(after, before + ROWS_PER_STEP);
  self->n_items = after;
  self->growth = tm_method_rows_is_grown(self) ? 0 : g_idle_add_once(follow_length, self);

  gtk_bitset_remove_range_closed(self->selected, after, G_MAXUINT);
  guint kept = MIN(before, after);
  if (before != after)
    g_list_model_items_changed(G_LIST_MODEL(self), kept, before - kept, after - kept);
  if (!self->growth)
    g_signal_emit(self, grown_signal, 0);
}

static void announce(TmMethodRows *self)
{
  g_signal_emit(self, lines_changed_signal, 0);
  g_clear_handle_id(&self->growth, g_source_remove);
  follow_length(self);
}

void tm_method_rows_set_listing(TmMethodRows *self, TmListing *listing)
{
  g_clear_pointer(&self->listing, tm_listing_free);
  self->listing = listing;
  announce(self);
}

TmListing *tm_method_rows_get_listing(TmMethodRows *self)
{
  return self->listing;
}

void tm_method_rows_set_open(TmMethodRows *self, guint position, gboolean open)
{
  tm_listing_set_open(self->listing, position, open);
  announce(self);
}

gboolean tm_method_rows_get_line(TmMethodRows *self, guint position, TmLine *line)
{
  if (position >= count_lines(self))
    return FALSE;
  *line = tm_listing_line(self->listing, position);
  return TRUE;
}

guint32 tm_method_rows_get_current(TmMethodRows *self)
{
  return gtk_bitset_get_size(self->selected) == 1 ? gtk_bitset_get_minimum(self->selected)
                                                  : TM_NONE;
}

static void tm_method_rows_finalize(GObject *object)
{
  TmMethodRows *self = TM_METHOD_ROWS(object);
  g_clear_handle_id(&self->growth, g_source_remove);
  g_clear_pointer(&self->listing, tm_listing_free);
  gtk_bitset_unref(self->selected);
  G_OBJECT_CLASS(tm_method_rows_parent_class)->finalize(object);
}

static void tm_method_rows_class_init(TmMethodRowsClass *class)
{
  G_OBJECT_CLASS(class)->finalize = tm_method_rows_finalize;
  lines_changed_signal = g_signal_new("lines-changed", TM_TYPE_METHOD_ROWS, G_SIGNAL_RUN_LAST, 0,
                                      NULL, NULL, NULL, G_TYPE_NONE, 0);
  grown_signal = g_signal_new("grown", TM_TYPE_METHOD_ROWS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                              G_TYPE_NONE, 0);
}

static void tm_method_rows_init(TmMethodRows *self)
{
  self->selected = gtk_bitset_new_empty();
}
