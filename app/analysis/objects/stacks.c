/* Sampled objects as stacks that weigh bytes. */
#include "analysis/objects/weighing.h"

enum {
  OBJECTS_PER_UPDATE = 1 << 16
};

typedef struct {
  const TmSession *source;
  TmSession *made;
  guint32 *places; /* for each of the source's nodes, the made one, or 0, which is the root */
  GArray *path;    /* guint32; scratch */
} Copier;

/* Without its line, so that what one line of a method gains offsets what another loses. */
static guint32 copy_location(Copier *copier, const TmNode *node)
{
  const TmMethod *method = tm_session_method(copier->source, tm_node_method(copier->source, node));
  guint32 index = tm_session_intern_method(copier->made, method->name, method->file, method->line);
  return tm_session_method(copier->made, index)->location;
}

static gboolean is_top(const TmSession *session, const TmNode *node)
{
  return node->parent == TM_NONE ||
         g_str_equal(tm_session_method(session, tm_node_method(session, node))->name,
                     tm_session_method(session, TM_METHOD_TOP)->name);
}

static guint32 copy_stack(Copier *copier, guint32 node)
{
  const TmStackTable *stacks = &copier->source->stacks;
  g_array_set_size(copier->path, 0);
  for (; node != TM_NONE && !copier->places[node]; node = tm_stack_table_node(stacks, node)->parent)
    g_array_append_val(copier->path, node);
  guint32 place = node == TM_NONE ? 0 : copier->places[node];
  for (guint i = copier->path->len; i-- > 0;) {
    node = g_array_index(copier->path, guint32, i);
    const TmNode *frame = tm_stack_table_node(stacks, node);
    if (!is_top(copier->source, frame))
      place = tm_stack_table_child(&copier->made->stacks, place, copy_location(copier, frame));
    copier->places[node] = place;
  }
  return place;
}

static void add_object(Copier *copier, const TmObjectSample *object, double bytes)
{
  TmSession *made = copier->made;
  guint32 caller = copy_stack(copier, object->node);
  const char *name = tm_string_table_text(&copier->source->strings, object->class_name);
  guint32 method = tm_session_intern_method(made, name, NULL, 0);
  guint32 leaf =
      tm_stack_table_child(&made->stacks, caller, tm_session_method(made, method)->location);
  tm_stack_table_node(&made->stacks, leaf)->self += object->weight * bytes;
}

/* So that filters tell libraries from the program as they do in the source. */
static void copy_processes(const TmSession *source, TmSession *made)
{
  made->working_folder = g_strdup(source->working_folder);
  tm_session_add_process(made);
  if (source->processes->len > 0)
    tm_session_process(made, 0)->library_dirs =
        g_strdupv(tm_session_process(source, 0)->library_dirs);
}

TmSession *tm_object_stacks_new(const TmSession *session, const TmScope *scope,
                                TmObjectMeasure measure, TmProgress *progress, GError **error)
{
  g_autoptr(TmWeighing) weighing = tm_weighing_new(session, scope);
  if (!tm_weighing_check(weighing, measure, error))
    return NULL;
  g_autoptr(TmSession) made = tm_session_new();
  made->profile = TM_PROFILE_SAMPLED;
  made->weight_unit = TM_WEIGHT_BYTES;
  copy_processes(session, made);
  tm_session_add_thread(made, 0, tm_object_measure_title(measure));

  g_autofree guint32 *places = g_new0(guint32, session->stacks.nodes->len + 1);
  g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(guint32));
  Copier copier = {session, made, places, path};
  guint n_objects = session->object_samples->len;
  for (guint row = 0; row < n_objects; row++) {
    if (row % OBJECTS_PER_UPDATE == 0 &&
        !tm_progress_update(progress, (double)row / n_objects, error))
      return NULL;
    TmObjectShare shares[TM_N_OBJECT_MEASURES];
    if (tm_weighing_get_shares(weighing, row, shares) && shares[measure].bytes != 0)
      add_object(&copier, tm_object_sample_at(session, row), shares[measure].bytes);
  }
  for (guint32 i = 0; i < made->stacks.nodes->len; i++) {
    TmNode *node = tm_stack_table_node(&made->stacks, i);
    node->self = fmax(node->self, 0);
  }
  tm_session_finish(made);
  return g_steal_pointer(&made);
}
