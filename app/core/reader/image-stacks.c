#include "core/reader/image.h"

/* A node joins the session only once a figure refers to it. */
typedef struct {
  guint32 parent; /* a node number */
  guint32 method;
  guint32 in_session; /* TM_NONE until then */
  bool is_trigger;
  bool is_valid;
} Node;

typedef struct {
  guint64 node;
  double seconds;
} Running;

void tm_image_init_stacks(TmImage *image)
{
  image->methods = g_array_new(FALSE, FALSE, sizeof(guint32));
  image->nodes = g_array_new(FALSE, FALSE, sizeof(Node));
  image->running = g_array_new(FALSE, FALSE, sizeof(Running));
}

static Node *node_at(const TmImage *image, guint64 number)
{
  Node *node =
      number - 1 < image->nodes->len ? &g_array_index(image->nodes, Node, number - 1) : NULL;
  return node && node->is_valid ? node : NULL;
}

static void read_method(TmImage *image, TmFields *fields)
{
  guint32 line = (guint32)tm_take_number(fields);
  g_autofree char *name = tm_take_string(fields);
  g_autofree char *file = tm_take_string(fields);
  guint32 method = tm_session_intern_method(image->session, name ? name : "(unknown)", file, line);
  g_array_append_val(image->methods, method);
}

static void read_node(TmImage *image, TmFields *fields)
{
  guint64 parent = tm_take_number(fields);
  guint64 number = tm_take_number(fields);
  Node node = {0};
  if (parent == 0 && number == 0) {
    node = (Node){.is_trigger = true, .is_valid = true};
  } else if (parent == 0 && tm_image_thread(image, number) != TM_NONE) {
    guint32 root = tm_session_thread(image->session, tm_image_thread(image, number))->root;
    node = (Node){.in_session = root, .is_valid = true};
  } else if (node_at(image, parent) && number - 1 < image->methods->len) {
    node = (Node){(guint32)parent, g_array_index(image->methods, guint32, number - 1), TM_NONE,
                  node_at(image, parent)->is_trigger, true};
  }
  g_array_append_val(image->nodes, node);
}

static void join(TmImage *image, TmStackTable *table, Node *node)
{
  guint32 location = tm_session_intern_location(image->session, node->method, 0);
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

static void read_sample(TmImage *image, gboolean is_allocation, TmFields *fields)
{
  TmSession *session = image->session;
  TmSample sample = {.node = resolve(image, tm_take_number(fields), false)};
  if (sample.node == TM_NONE)
    return;
  sample.start = tm_take_seconds(fields);
  TmNode *node = tm_stack_table_node(&session->stacks, sample.node);
  if (is_allocation) {
    sample.weight = (float)tm_take_number(fields);
    node->allocations += sample.weight;
    g_array_append_val(session->allocation_samples, sample);
  } else {
    double seconds = tm_take_seconds(fields);
    sample.weight = (float)seconds;
    node->self += seconds;
    g_array_append_val(session->samples, sample);
    tm_image_reach(image, sample.start + seconds);
  }
}

static void read_counts(TmImage *image, TmFields *fields)
{
  guint64 number = tm_take_number(fields);
  if (number == 0)
    g_array_set_size(image->running, 0);
  guint32 index = resolve(image, number, false);
  if (index == TM_NONE)
    return;
  TmNode *node = tm_stack_table_node(&image->session->stacks, index);
  node->calls += tm_take_number(fields);
  node->self += tm_take_seconds(fields);
  node->allocations += (double)tm_take_number(fields);
}

void tm_image_read_stacks(TmImage *image, TmRecordType type, TmFields *fields)
{
  if (type == TM_RECORD_METHOD) {
    read_method(image, fields);
  } else if (type == TM_RECORD_NODE) {
    read_node(image, fields);
  } else if (type == TM_RECORD_RENUMBER) {
    g_array_set_size(image->methods, 0);
    g_array_set_size(image->nodes, 0);
    g_array_set_size(image->running, 0);
  } else if (type == TM_RECORD_COUNTS) {
    read_counts(image, fields);
  } else if (type == TM_RECORD_RUNNING) {
    Running running = {.node = tm_take_number(fields)};
    running.seconds = tm_take_seconds(fields);
    g_array_append_val(image->running, running);
  } else {
    read_sample(image, type == TM_RECORD_ALLOCATION, fields);
  }
}

void tm_image_finish_stacks(TmImage *image)
{
  for (guint i = 0; i < image->running->len; i++) {
    const Running *running = &g_array_index(image->running, Running, i);
    guint32 index = resolve(image, running->node, false);
    if (index != TM_NONE)
      tm_stack_table_node(&image->session->stacks, index)->self += running->seconds;
  }
}
