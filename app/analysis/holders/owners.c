/* Dijkstra's search, with a queue for each cost. A reference costs more the less it tells a
 * programmer, and the likelier it is to be gone in the next snapshot. Costs do not depend on sizes
 * and ties go by names, so that an object has the same path in two snapshots. */
#include "analysis/holders/owners.h"

#include "analysis/holders/column.h"

enum {
  COST_NAME = 1,
  COST_VARIABLE = 2,
  COST_ELEMENT = 8,
  COST_UNNAMED = 16,
  COST_THREAD_LOCAL = 20,
  COST_INTERNAL = 24, /* to an object that Ruby code cannot see */
  COST_RUNNING = 100, /* from a thread's stack */
  COST_ROOT = 200,
  N_QUEUES, /* one for each cost that can be ahead of the present one */

  /* An object's state is one of these, or the queue that it waits in. */
  UNSEEN = N_QUEUES,
  FLOODED,
  OWNED,
};

typedef struct {
  const TmHeapGraph *graph;
  TmOwners *owners;
  TmPace pace;
  guint32 n_owned;
  guint8 *states;
  guint8 *unnamed_costs; /* by class: of a reference from it that has no name */
  GArray *queues[N_QUEUES];
  guint present; /* the queue with the lowest cost */
  gsize n_queued;
} Search;

gboolean tm_heap_link_is_to_globals(const TmHeapGraph *graph, const TmHeapLink *link)
{
  return !graph->has_names && link->kind == TM_LINK_ROOT &&
         g_str_equal(tm_heap_text(graph, link->name), "global_tbl");
}

/* In a dump, most of what is not an element is a variable or a constant. */
static guint8 *cost_unnamed_references(const TmHeapGraph *graph)
{
  guint8 *costs = g_new(guint8, graph->classes->len);
  for (guint i = 0; i < graph->classes->len; i++) {
    const TmHeapClass *class = &g_array_index(graph->classes, TmHeapClass, i);
    const char *name = tm_heap_text(graph, class->name);
    if (graph->has_names || class->is_internal)
      costs[i] = COST_UNNAMED;
    else
      costs[i] =
          g_str_equal(name, "Thread") || g_str_equal(name, "Fiber") ? COST_RUNNING : COST_VARIABLE;
  }
  return costs;
}

/* Whether it is a thread, or a thread's fiber. */
static gboolean runs_code(const Search *search, guint32 object)
{
  if (tm_heap_is_of_class(search->graph, object, "Fiber"))
    object = search->owners->owner[object];
  guint32 reference = search->owners->reference[object];
  return reference != TM_NONE && tm_heap_link_of(search->graph, reference)->kind == TM_LINK_THREAD;
}

static guint cost_of_unnamed(const Search *search, guint32 from, guint32 reference)
{
  const TmHeapGraph *graph = search->graph;
  const TmHeapLink *link = tm_heap_link_of(graph, reference);
  guint32 to = graph->targets[reference];
  if (from == TM_HEAP_ROOT)
    return tm_heap_link_is_to_globals(graph, link) ? COST_NAME : COST_ROOT;
  if (graph->has_names && runs_code(search, from))
    return tm_heap_is_of_class(graph, to, "Fiber") ? COST_NAME : COST_RUNNING;
  guint cost = search->unnamed_costs[graph->class_of[from]];
  return link->kind == TM_LINK_CLASS || tm_heap_class_of(graph, to)->is_internal
             ? MAX(cost, COST_INTERNAL)
             : cost;
}

static guint cost_of(const Search *search, guint32 from, guint32 reference)
{
  const TmHeapLink *link = tm_heap_link_of(search->graph, reference);
  if (from == TM_HEAP_ROOT && tm_heap_is_vm(search->graph, search->graph->targets[reference]))
    return COST_ROOT;
  switch (link->kind) {
  case TM_LINK_GLOBAL:
  case TM_LINK_THREAD:
    return COST_NAME;
  case TM_LINK_CONSTANT:
    /* Each block of a script has the script's variables too. */
    return g_str_equal(tm_heap_text(search->graph, link->name), TM_TOP_BINDING) ? 0 : COST_NAME;
  case TM_LINK_VARIABLE:
  case TM_LINK_MEMBER:
    return COST_VARIABLE;
  case TM_LINK_ELEMENT:
    return COST_ELEMENT;
  case TM_LINK_KEY:
    return COST_ELEMENT + 1;
  case TM_LINK_THREAD_LOCAL:
    return COST_THREAD_LOCAL;
  case TM_LINK_LOCAL:
    return runs_code(search, from) ? COST_RUNNING : COST_VARIABLE;
  default:
    return cost_of_unnamed(search, from, reference);
  }
}

static void offer(Search *search, guint32 object, guint32 from, guint32 reference, guint cost)
{
  guint state = search->states[object];
  if (state < N_QUEUES && (state + N_QUEUES - search->present) % N_QUEUES <= cost)
    return;
  search->states[object] = (search->present + cost) % N_QUEUES;
  search->owners->owner[object] = from;
  search->owners->reference[object] = reference;
  g_array_append_val(search->queues[search->states[object]], object);
  search->n_queued++;
}

static void follow(Search *search, guint32 from, guint32 reference)
{
  guint32 target = search->graph->targets[reference];
  if (search->states[target] != OWNED)
    offer(search, target, from, reference, cost_of(search, from, reference));
}

static gint compare_references(gconstpointer a, gconstpointer b, gpointer graph)
{
  return strcmp(tm_heap_text(graph, tm_heap_link_of(graph, *(const guint32 *)a)->name),
                tm_heap_text(graph, tm_heap_link_of(graph, *(const guint32 *)b)->name));
}

static gint compare_modules(gconstpointer a, gconstpointer b, gpointer graph)
{
  return strcmp(tm_heap_text(graph, tm_heap_class_of(graph, *(const guint32 *)a)->own_name),
                tm_heap_text(graph, tm_heap_class_of(graph, *(const guint32 *)b)->own_name));
}

/* Ruby lists constants and globals in an order that changes as their tables grow. */
static void follow_by_name(Search *search, guint32 object)
{
  const TmHeapGraph *graph = search->graph;
  g_autoptr(GArray) references = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 i = graph->first_reference[object]; i < graph->first_reference[object + 1]; i++)
    g_array_append_val(references, i);
  g_array_sort_with_data(references, compare_references, (gpointer)graph);
  for (guint i = 0; i < references->len; i++)
    follow(search, object, g_array_index(references, guint32, i));
}

static void own(Search *search, guint32 object)
{
  const TmHeapGraph *graph = search->graph;
  search->states[object] = OWNED;
  search->owners->order[search->n_owned++] = object;
  if (graph->has_names && search->owners->reference[object] == TM_NONE)
    follow_by_name(search, object);
  else
    for (guint32 i = graph->first_reference[object]; i < graph->first_reference[object + 1]; i++)
      follow(search, object, i);
}

static gboolean empty_queues(Search *search)
{
  for (; search->n_queued > 0; search->present = (search->present + 1) % N_QUEUES) {
    GArray *queue = search->queues[search->present];
    if (queue->len == 0)
      continue;
    for (guint i = 0; i < queue->len; i++) {
      guint32 object = g_array_index(queue, guint32, i);
      tm_prefetch_references(search->graph, tm_ahead((guint32 *)queue->data, i, queue->len));
      if (search->states[object] == OWNED)
        continue;
      if (!tm_pace_keep(&search->pace, search->n_owned, search->graph->n_objects))
        return FALSE;
      own(search, object);
    }
    search->n_queued -= queue->len;
    g_array_set_size(queue, 0);
  }
  return TRUE;
}

static void hang_from_root(Search *search, guint32 object)
{
  offer(search, object, TM_HEAP_ROOT, TM_NONE, 0);
}

static gboolean own_the_rooted(Search *search)
{
  const TmHeapGraph *graph = search->graph;
  g_autoptr(GArray) modules = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 object = 1; object < graph->n_objects; object++)
    if (tm_heap_class_of(graph, object)->own_name != TM_NONE)
      g_array_append_val(modules, object);
  g_array_sort_with_data(modules, compare_modules, (gpointer)graph);
  hang_from_root(search, TM_HEAP_ROOT);
  for (guint i = 0; i < modules->len; i++)
    hang_from_root(search, g_array_index(modules, guint32, i));
  return empty_queues(search);
}

static void flood(Search *search, guint32 start, GArray *stack)
{
  const TmHeapGraph *graph = search->graph;
  search->states[start] = FLOODED;
  g_array_append_val(stack, start);
  while (stack->len > 0) {
    guint32 object = g_array_index(stack, guint32, stack->len - 1);
    g_array_set_size(stack, stack->len - 1);
    for (guint32 i = graph->first_reference[object]; i < graph->first_reference[object + 1]; i++)
      if (search->states[graph->targets[i]] == UNSEEN) {
        search->states[graph->targets[i]] = FLOODED;
        g_array_append_val(stack, graph->targets[i]);
      }
  }
}

/* No earlier flood reached the start of a later one. So taken from the last, each start that is
 * still free has nothing above it, except in a cycle with it. */
static gboolean own_the_rest(Search *search)
{
  g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 object = 1; object < search->graph->n_objects; object++)
    if (search->states[object] == UNSEEN) {
      g_array_append_val(starts, object);
      flood(search, object, stack);
    }
  for (guint i = starts->len; i-- > 0;) {
    guint32 start = g_array_index(starts, guint32, i);
    if (search->states[start] != OWNED)
      hang_from_root(search, start);
    if (!empty_queues(search))
      return FALSE;
  }
  return TRUE;
}

gboolean tm_owners_find(TmOwners *owners, const TmHeapGraph *graph, TmPace pace)
{
  guint32 n_objects = graph->n_objects;
  *owners = (TmOwners){.order = tm_column_new(n_objects, sizeof(guint32)),
                       .owner = tm_column_new(n_objects, sizeof(guint32)),
                       .reference = tm_column_new(n_objects, sizeof(guint32))};
  g_autofree guint8 *states = memset(g_malloc(n_objects), UNSEEN, n_objects);
  g_autofree guint8 *unnamed_costs = cost_unnamed_references(graph);
  Search search = {graph, owners, pace, .states = states, .unnamed_costs = unnamed_costs};
  for (guint i = 0; i < N_QUEUES; i++)
    search.queues[i] = g_array_new(FALSE, FALSE, sizeof(guint32));
  gboolean done = own_the_rooted(&search);
  owners->n_rooted = search.n_owned;
  done = done && own_the_rest(&search);
  for (guint i = 0; i < N_QUEUES; i++)
    g_array_unref(search.queues[i]);
  return done;
}

void tm_owners_clear(TmOwners *owners)
{
  g_clear_pointer(&owners->order, g_free);
  g_clear_pointer(&owners->owner, g_free);
  g_clear_pointer(&owners->reference, g_free);
}
