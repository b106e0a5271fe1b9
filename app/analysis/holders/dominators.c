/* Lengauer and Tarjan's algorithm, in its simple form. Objects go by their numbers in a depth-first
 * walk, in which the root is 0. */
#include "analysis/holders/dominators.h"

#include "analysis/holders/column.h"

typedef struct {
  guint32 ancestor; /* at first its parent in the walk; paths are then compressed */
  guint32 semi;     /* its semidominator */
  guint32 lowest;   /* the vertex with the least `semi` from it up to below `ancestor` */
} Vertex;

typedef struct {
  const TmHeapGraph *graph;
  guint32 *number_of, *object_of;
  guint32 n_numbered;
  guint32 n_rooted; /* the rooted have the numbers below this */
  Vertex *vertices;
  guint32 *first_referrer, *referrers;
  guint32 *stack;
} Work;

static guint32 add_vertex(Work *work, guint32 object, guint32 parent)
{
  guint32 number = work->n_numbered++;
  work->number_of[object] = number;
  work->object_of[number] = object;
  work->vertices[number] = (Vertex){parent, parent, number};
  return number;
}

/* The parents lead back, so the stack need only keep the next reference at each depth. */
static gboolean walk_from(Work *work, guint32 start, const TmPace *pace)
{
  const TmHeapGraph *graph = work->graph;
  guint32 at = add_vertex(work, start, 0), depth = 0;
  work->stack[0] = graph->first_reference[start];
  for (;;) {
    if (work->stack[depth] == graph->first_reference[work->object_of[at] + 1]) {
      if (depth-- == 0)
        return TRUE;
      at = work->vertices[at].ancestor;
      continue;
    }
    guint32 target = graph->targets[work->stack[depth]++];
    if (work->number_of[target] != TM_NONE)
      continue;
    at = add_vertex(work, target, at);
    work->stack[++depth] = graph->first_reference[target];
    if (!tm_pace_keep(pace, at, graph->n_objects))
      return FALSE;
  }
}

static gboolean number_objects(Work *work, const TmOwners *owners, TmPace pace)
{
  memset(work->number_of, 0xff, work->graph->n_objects * sizeof(guint32));
  for (guint32 i = 0; i < work->graph->n_objects; i++) {
    guint32 object = owners->order[i];
    if (owners->reference[object] != TM_NONE)
      continue;
    if (work->number_of[object] == TM_NONE && !walk_from(work, object, &pace))
      return FALSE;
    work->vertices[work->number_of[object]].semi = 0;
  }
  return TRUE;
}

/* Counts the referrers of each vertex or, once they have their room, lists them. The reference from
 * the parent is known already, and nothing can better a semidominator of 0. */
static gboolean visit_referrers(Work *work, TmPace pace)
{
  const TmHeapGraph *graph = work->graph;
  guint32 n_references = graph->first_reference[graph->n_objects];
  for (guint32 object = 0; object < graph->n_objects; object++) {
    if (!tm_pace_keep(&pace, object, graph->n_objects))
      return FALSE;
    guint32 from = work->number_of[object];
    for (guint32 i = graph->first_reference[object]; i < graph->first_reference[object + 1]; i++) {
      __builtin_prefetch(
          &work->number_of[tm_ahead(graph->targets, i + TM_LOOK_AHEAD, n_references)]);
      guint32 soon = work->number_of[tm_ahead(graph->targets, i, n_references)];
      __builtin_prefetch(&work->vertices[soon]);
      __builtin_prefetch(&work->first_referrer[soon]);
      guint32 to = work->number_of[graph->targets[i]];
      guint32 semi = work->vertices[to].semi;
      if (semi == from || semi == 0 || (from >= work->n_rooted && to < work->n_rooted))
        continue;
      if (work->referrers)
        work->referrers[--work->first_referrer[to]] = from;
      else
        work->first_referrer[to]++;
    }
  }
  return TRUE;
}

static gboolean list_referrers(Work *work, TmPace pace)
{
  guint32 n_objects = work->graph->n_objects;
  if (!visit_referrers(work, tm_pace_part(pace, 0, 0.5)))
    return FALSE;
  for (guint32 i = 0; i < n_objects; i++)
    work->first_referrer[i + 1] += work->first_referrer[i];
  work->referrers = tm_column_new((gsize)work->first_referrer[n_objects] + 1, sizeof(guint32));
  return visit_referrers(work, tm_pace_part(pace, 0.5, 1));
}

/* The vertex of least semidominator on the way up from `start`, among those after `present`. */
static guint32 find_lowest(Work *work, guint32 start, guint32 present)
{
  Vertex *vertices = work->vertices;
  guint32 depth = 0;
  for (guint32 at = start; vertices[at].ancestor > present; at = vertices[at].ancestor)
    work->stack[depth++] = at;
  while (depth > 0) {
    Vertex *vertex = &vertices[work->stack[--depth]];
    const Vertex *above = &vertices[vertex->ancestor];
    if (vertices[above->lowest].semi < vertices[vertex->lowest].semi)
      vertex->lowest = above->lowest;
    vertex->ancestor = above->ancestor;
  }
  return vertices[start].lowest;
}

/* Until a vertex is reached, its row of `waiting` starts the list of those whose semidominator it
 * is. Then the row links it into such a list itself, and at last becomes its dominator. */
static gboolean dominate(Work *work, guint32 *waiting, TmPace pace)
{
  Vertex *vertices = work->vertices;
  guint32 n_objects = work->graph->n_objects;
  memset(waiting, 0xff, n_objects * sizeof(guint32));
  for (guint32 present = n_objects; present-- > 0;) {
    if (!tm_pace_keep(&pace, n_objects - present, n_objects))
      return FALSE;
    for (guint32 at = waiting[present], next; at != TM_NONE; at = next) {
      next = waiting[at];
      guint32 lowest = find_lowest(work, at, present);
      waiting[at] = vertices[lowest].semi < present ? lowest : present;
    }
    guint32 semi = vertices[present].semi;
    for (guint32 i = work->first_referrer[present]; i < work->first_referrer[present + 1]; i++) {
      guint32 from = work->referrers[i];
      guint32 offered = from <= present ? from : vertices[find_lowest(work, from, present)].semi;
      semi = MIN(semi, offered);
    }
    vertices[present].semi = semi;
    waiting[present] = waiting[semi];
    waiting[semi] = present;
  }
  for (guint32 at = 1; at < n_objects; at++)
    if (waiting[at] != vertices[at].semi)
      waiting[at] = waiting[waiting[at]];
  return TRUE;
}

guint32 *tm_dominators_find(const TmHeapGraph *graph, const TmOwners *owners, TmPace pace)
{
  guint32 n_objects = graph->n_objects;
  g_autofree guint32 *numbers = tm_column_new(n_objects, sizeof(guint32));
  g_autofree guint32 *object_of = tm_column_new(n_objects, sizeof(guint32));
  g_autofree Vertex *vertices = tm_column_new(n_objects, sizeof(Vertex));
  g_autofree guint32 *first_referrer = tm_column_new((gsize)n_objects + 1, sizeof(guint32));
  g_autofree guint32 *stack = g_new(guint32, n_objects);
  Work work = {graph,    numbers,        object_of, 0,    owners->n_rooted,
               vertices, first_referrer, NULL,      stack};
  /* Once the referrers are listed, `numbers` is free for the dominators' numbers. */
  gboolean done = number_objects(&work, owners, tm_pace_part(pace, 0, 0.3)) &&
                  list_referrers(&work, tm_pace_part(pace, 0.3, 0.7)) &&
                  dominate(&work, numbers, tm_pace_part(pace, 0.7, 1));
  g_free(work.referrers);
  if (!done)
    return NULL;
  guint32 *dominators = first_referrer;
  for (guint32 at = 0; at < n_objects; at++)
    dominators[object_of[at]] = object_of[numbers[at]];
  return g_steal_pointer(&first_referrer);
}

/* A dominator is on every way to an object, and so before it in the owners' order. */
guint64 *tm_retained_sizes(const TmHeapGraph *graph, const TmOwners *owners,
                           const guint32 *dominators)
{
  guint64 *sizes = tm_column_new(graph->n_objects, sizeof(guint64));
  memcpy(sizes, graph->bytes, graph->n_objects * sizeof(guint64));
  for (guint32 i = graph->n_objects; i-- > 1;)
    sizes[dominators[owners->order[i]]] += sizes[owners->order[i]];
  return sizes;
}
