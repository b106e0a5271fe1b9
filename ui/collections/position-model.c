#include "ui/collections/position-model.h"

#define ROWS_WITH_WIDGETS 210
#define ROWS_PER_STEP 10

struct _TmPositionModel {
  GObject parent_instance;
  guint length, announced;
  guint idle;
};

static GType get_item_type(GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint get_n_items(GListModel *model)
{
  return TM_POSITION_MODEL(model)->announced;
}

static gpointer get_item(GListModel *model, guint position)
{
  if (position >= get_n_items(model))
    return NULL;
  GObject *item = g_object_new(G_TYPE_OBJECT, NULL);
  g_object_set_data(item, "position", GUINT_TO_POINTER(position));
  return item;
}

guint tm_position_of(gpointer item)
{
  return GPOINTER_TO_UINT(g_object_get_data(item, "position"));
}

static void list_model_init(GListModelInterface *interface)
{
  interface->get_item_type = get_item_type;
  interface->get_n_items = get_n_items;
  interface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(TmPositionModel, tm_position_model, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_model_init))

static void announce(gpointer data)
{
  TmPositionModel *self = data;
  guint old = self->announced;
  guint new = old < ROWS_WITH_WIDGETS ? MIN(self->length, old + ROWS_PER_STEP) : self->length;
  self->announced = new;
  self->idle = new < self->length ? g_idle_add_once(announce, self) : 0;
  if (new != old)
    g_list_model_items_changed(G_LIST_MODEL(self), MIN(old, new), old - MIN(old, new),
                               new - MIN(old, new));
  if (new == self->length)
    g_signal_emit_by_name(self, "grown");
}

void tm_position_model_set_length(TmPositionModel *self, guint length)
{
  g_clear_handle_id(&self->idle, g_source_remove);
  self->length = length;
  announce(self);
}

static void tm_position_model_dispose(GObject *object)
{
  g_clear_handle_id(&TM_POSITION_MODEL(object)->idle, g_source_remove);
  G_OBJECT_CLASS(tm_position_model_parent_class)->dispose(object);
}

static void tm_position_model_class_init(TmPositionModelClass *class)
{
  G_OBJECT_CLASS(class)->dispose = tm_position_model_dispose;
  g_signal_new("grown", TM_TYPE_POSITION_MODEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
               0);
}

static void tm_position_model_init(TmPositionModel *self)
{
}
