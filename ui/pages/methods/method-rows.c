#include "ui/pages/methods/method-rows.h"

struct _TmMethodRows {
  TmPositionModel parent_instance;
  TmListing *listing;
  GtkBitset *selected;
};

static guint lines_changed_signal;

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
  gtk_bitset_remove_range_closed(changes, g_list_model_get_n_items(G_LIST_MODEL(model)), G_MAXUINT);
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

G_DEFINE_FINAL_TYPE_WITH_CODE(TmMethodRows, tm_method_rows, TM_TYPE_POSITION_MODEL,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_SELECTION_MODEL, selection_model_init))

TmMethodRows *tm_method_rows_new(void)
{
  return g_object_new(TM_TYPE_METHOD_ROWS, NULL);
}

static guint count_lines(TmMethodRows *self)
{
  return self->listing ? tm_listing_length(self->listing) : 0;
}

static void announce(TmMethodRows *self)
{
  g_signal_emit(self, lines_changed_signal, 0);
  gtk_bitset_remove_range_closed(self->selected, count_lines(self), G_MAXUINT);
  tm_position_model_set_length(TM_POSITION_MODEL(self), count_lines(self));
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
  g_clear_pointer(&self->listing, tm_listing_free);
  gtk_bitset_unref(self->selected);
  G_OBJECT_CLASS(tm_method_rows_parent_class)->finalize(object);
}

static void tm_method_rows_class_init(TmMethodRowsClass *class)
{
  G_OBJECT_CLASS(class)->finalize = tm_method_rows_finalize;
  lines_changed_signal = g_signal_new("lines-changed", TM_TYPE_METHOD_ROWS, G_SIGNAL_RUN_LAST, 0,
                                      NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void tm_method_rows_init(TmMethodRows *self)
{
  self->selected = gtk_bitset_new_empty();
}
