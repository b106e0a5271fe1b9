#include "ui/widgets/position-model.h"

#define ROWS_WITH_WIDGETS 220
#define ROWS_PER_STEP 10

typedef struct {
  guint length, announced;
  guint idle;
} TmPositionModelPrivate;

static void list_model_init(GListModelInterface *interface);

G_DEFINE_TYPE_WITH_CODE(TmPositionModel, tm_position_model, G_TYPE_OBJECT,
                        G_ADD_PRIVATE(TmPositionModel)
                            G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_model_init))

static TmPositionModelPrivate *state_of(gpointer self)
{
  return tm_position_model_get_instance_private(self);
}

static GType get_item_type(GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint get_n_items(GListModel *model)
{
  return state_of(model)->announced;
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

gboolean tm_position_model_is_settled(TmPositionModel *self)
{
  return state_of(self)->announced == state_of(self)->length;
}

static void announce(gpointer self)
{
  TmPositionModelPrivate *state = state_of(self);
  guint before = state->announced;
  guint after = state->length;
  if (before < ROWS_WITH_WIDGETS)
    after = MIN(after, before + ROWS_PER_STEP);
  if (before > after + ROWS_PER_STEP && after < ROWS_WITH_WIDGETS - ROWS_PER_STEP)
    after = MIN(before, ROWS_WITH_WIDGETS) - ROWS_PER_STEP;
  state->announced = after;
  state->idle = after != state->length ? g_idle_add_once(announce, self) : 0;

  guint kept = MIN(before, after);
  if (before != after)
    g_list_model_items_changed(self, kept, before - kept, after - kept);
  if (tm_position_model_is_settled(self))
    g_signal_emit_by_name(self, "settled");
}

void tm_position_model_set_length(TmPositionModel *self, guint length)
{
  g_clear_handle_id(&state_of(self)->idle, g_source_remove);
  state_of(self)->length = length;
  announce(self);
}

static void tm_position_model_dispose(GObject *object)
{
  g_clear_handle_id(&state_of(object)->idle, g_source_remove);
  G_OBJECT_CLASS(tm_position_model_parent_class)->dispose(object);
}

static void tm_position_model_class_init(TmPositionModelClass *class)
{
  G_OBJECT_CLASS(class)->dispose = tm_position_model_dispose;
  g_signal_new("settled", TM_TYPE_POSITION_MODEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
}

static void tm_position_model_init(TmPositionModel *self)
{
}
