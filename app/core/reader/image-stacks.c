#include "core/reader/image.h"
#include "core/template-name.h"

/* A node joins the session only once a figure refers to it. */
typedef struct {
  guint32 parent; /* a node number */
  guint32 method;
  guint32 in_session; /* TM_NONE until then */
  bool is_trigger;
  bool is_valid;
  guint8 leaf_state; /* the last that a figure had, and the session's node for that */
  guint32 leaf;
  guint32 line;
} Node;

/* Traced time that is not yet in COUNTS. */
typedef struct {
  guint64 node;
  TmThreadState state;
  double seconds;
  double self_before; /* it was added, for a snapshot */
} Running;

void tm_image_init_stacks(TmImage *image)
{
  tm_numbering_init(&image->methods, sizeof(guint32));
  tm_numbering_init(&image->nodes, sizeof(Node));
  image->running = g_array_new(FALSE, FALSE, sizeof(Running));
  image->earlier_running = g_array_new(FALSE, FALSE, sizeof(Running));
}

static Node *node_at(const TmImage *image, guint64 number)
{
  Node *node = tm_numbering_at(&image->nodes, number);
  return node && node->is_valid ? node : NULL;
}

void tm_read_method(TmImage *image, TmFields fields)
{
  guint32 line = (guint32)tm_take_number(&fields);
  g_autofree char *name = tm_take_string(&fields);
  g_autofree char *file = tm_take_string(&fields);
  guint32 method = tm_session_intern_frame(image->session, name ? name : "(unknown)", file, line);
  tm_numbering_add(&image->methods, image->restated_number, &method);
}

void tm_read_node(TmImage *image, TmFields fields)
{
  guint64 parent = tm_take_number(&fields);
  guint64 number = tm_take_number(&fields);
  const Node *caller = node_at(image, parent);
  const guint32 *method = tm_numbering_at(&image->methods, number);
  Node node = {0};
  if (parent == 0 && number == 0) {
    node = (Node){.is_trigger = true, .is_valid = true};
  } else if (parent == 0 && tm_image_thread(image, number) != TM_NONE) {
    guint32 root = tm_session_thread(image->session, tm_image_thread(image, number))->root;
    node = (Node){.in_session = root, .is_valid = true};
  } else if (caller && method) {
    node = (Node){(guint32)parent, *method, TM_NONE, caller->is_trigger, true};
    node.line = (guint32)tm_take_number(&fields);
  }
  tm_numbering_add(&image->nodes, image->restated_number, &node);
}

void tm_read_renumber(TmImage *image, TmFields fields)
{
  tm_numbering_restart(&image->methods, 0);
  tm_numbering_restart(&image->nodes, 0);
  g_array_set_size(image->running, 0);
  g_array_set_size(image->earlier_running, 0);
}

static void join(TmImage *image, TmStackTable *table, Node *node)
{
  guint32 location = tm_session_intern_location(image->session, node->method, node->line);
  node->in_session =
      tm_stack_table_child(table, node_at(image, node->parent)->in_session, location);
}

static guint32 resolve(TmImage *image, guint64 number, bool is_trigger)
{
  Node *node = node_at(image, number);
  if (!node || node->is_trigger != is_trigger)
    return TM_NONE;
  if (node->in_session != TM_NONE)
    return node->in_session;

  TmStackTable *table = is_trigger ? &image->session->triggers : &image->session->stacks;
  if (node_at(image, node->parent)->in_session == TM_NONE) {
    g_autoptr(GPtrArray) callers = g_ptr_array_new();
    for (Node *caller = node_at(image, node->parent); caller->in_session == TM_NONE;
         caller = node_at(image, caller->parent))
      g_ptr_array_add(callers, caller);
    for (guint i = callers->len; i-- > 0;)
      join(image, table, callers->pdata[i]);
  }
  join(image, table, node);
  return node->in_session;
}

guint32 tm_image_trigger(TmImage *image, guint64 node)
{
  return resolve(image, node, true);
}

guint32 tm_image_stack(TmImage *image, guint64 node)
{
  return resolve(image, node, false);
}

/* The name of the frame that time in `state` has beneath `node`, or NULL if it is the node's own. A
 * root has no siblings to keep its states apart. */
static const char *frame_beneath(const Node *node, TmThreadState state)
{
  if (state == TM_THREAD_GVL)
    return TM_GVL_FRAME;
  if (state == TM_THREAD_GC && (!node->parent || node->method != TM_METHOD_GC))
    return TM_GC_WAIT_FRAME;
  return node->parent ? NULL : "(waiting)";
}

/* The session's node for its own time in `state`. */
static guint32 resolve_in_state(TmImage *image, guint64 number, TmThreadState state)
{
  Node *node = node_at(image, number);
  if (!node || !state || node->is_trigger || (!node->parent && state <= TM_THREAD_RUNNING))
    return resolve(image, number, false);
  if (node->leaf_state == state)
    return node->leaf;

  TmSession *session = image->session;
  const char *frame = frame_beneath(node, state);
  guint32 parent = resolve(image, frame ? number : node->parent, false);
  guint32 method = frame ? tm_session_intern_method(session, frame, NULL, 0) : node->method;
  guint32 location = tm_session_intern_location(session, method, frame ? 0 : node->line);
  node->leaf_state = (guint8)state;
  return node->leaf = tm_stack_table_child(&session->stacks, parent,
                                           tm_session_intern_state(session, location, state));
}

/* NULL if unknown. */
static TmNode *figures_of(TmImage *image, guint64 number, TmThreadState state)
{
  guint32 index = resolve_in_state(image, number, state);
  return index == TM_NONE ? NULL : tm_stack_table_node(&image->session->stacks, index);
}

void tm_read_sample(TmImage *image, TmFields fields)
{
  guint64 number = tm_take_number(&fields);
  TmSample sample = {.start = tm_take_seconds(&fields)};
  double seconds = tm_take_seconds(&fields);
  /* Or a kept part would begin at a time of which it has nothing else. */
  if (sample.start < image->joined_at && image->session->is_kept) {
    seconds -= image->joined_at - sample.start;
    sample.start = image->joined_at;
    if (seconds <= 0)
      return;
  }
  sample.weight = (float)seconds;
  sample.node = resolve_in_state(image, number, tm_take_state(&fields));
  if (sample.node == TM_NONE)
    return;
  sample.request = tm_image_request_id(image, tm_take_number(&fields));
  tm_stack_table_node(&image->session->stacks, sample.node)->self += seconds;
  g_array_append_val(image->session->samples, sample);
  tm_image_reach(image, sample.start + seconds);
}

void tm_read_allocation(TmImage *image, TmFields fields)
{
  TmSample sample = {.node = resolve(image, tm_take_number(&fields), false)};
  if (sample.node == TM_NONE)
    return;
  sample.start = tm_take_seconds(&fields);
  sample.weight = (float)tm_take_number(&fields);
  sample.request = tm_image_request_id(image, tm_take_number(&fields));
  tm_stack_table_node(&image->session->stacks, sample.node)->allocations += sample.weight;
  g_array_append_val(image->session->allocation_samples, sample);
}

/* A method that was running as the file began is next charged for the time before that too. */
static double since_joining(TmImage *image, const Running *time, gboolean is_charged)
{
  for (guint i = 0; i < image->earlier_running->len; i++) {
    Running earlier = g_array_index(image->earlier_running, Running, i);
    if (earlier.node != time->node || earlier.state != time->state)
      continue;
    if (is_charged)
      g_array_remove_index_fast(image->earlier_running, i);
    return fmax(time->seconds - earlier.seconds, 0);
  }
  return time->seconds;
}

void tm_read_counts(TmImage *image, TmFields fields)
{
  guint64 number = tm_take_number(&fields);
  if (number == 0)
    g_array_set_size(image->running, 0);
  TmNode *node = figures_of(image, number, TM_THREAD_UNKNOWN);
  if (!node)
    return;
  node->calls += tm_take_number(&fields);
  Running time = {number, .seconds = tm_take_seconds(&fields)};
  node->allocations += tm_take_figure(&fields);
  time.state = tm_take_state(&fields);
  if (time.seconds > 0)
    figures_of(image, number, time.state)->self += since_joining(image, &time, TRUE);
}

void tm_read_running(TmImage *image, TmFields fields)
{
  Running running = {.node = tm_take_number(&fields)};
  running.seconds = tm_take_seconds(&fields);
  running.state = tm_take_state(&fields);
  g_array_append_val(image->is_restating ? image->earlier_running : image->running, running);
}

void tm_image_publish_stacks(TmImage *image)
{
  for (guint i = 0; i < image->running->len; i++) {
    Running *running = &g_array_index(image->running, Running, i);
    TmNode *node = figures_of(image, running->node, running->state);
    if (!node)
      continue;
    running->self_before = node->self;
    node->self += since_joining(image, running, FALSE);
  }
}

void tm_image_reopen_stacks(TmImage *image)
{
  for (guint i = image->running->len; i-- > 0;) {
    const Running *running = &g_array_index(image->running, Running, i);
    TmNode *node = figures_of(image, running->node, running->state);
    if (node)
      node->self = running->self_before;
  }
}
