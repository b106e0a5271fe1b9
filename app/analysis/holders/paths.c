#include "analysis/holders/paths.h"

#include "analysis/holders/column.h"
#include "analysis/holders/dominators.h"

enum {
  /* Beyond these, objects stay at their owner's path. The plainest paths are made first. */
  MAX_PATHS = 500000,
  MAX_DEPTH = 48,

  MAX_PERIOD = 4,
  RECENT_STEPS = 2 * MAX_PERIOD,
};

static gboolean steps_equal(TmStep a, TmStep b)
{
  return a.kind == b.kind && a.name == b.name;
}

/* The last first. Returns how many there are. */
static guint list_recent_steps(const TmPaths *paths, guint32 path, TmStep steps[RECENT_STEPS])
{
  guint count = 0;
  for (; path != TM_TOP_PATH && count < RECENT_STEPS; path = tm_path_at(paths, path)->parent)
    steps[count++] = tm_path_at(paths, path)->step;
  return count;
}

/* Two levels of Arrays or Hashes are common, and no sign of recursion; three are taken for one. */
static guint find_period(const TmPaths *paths, guint32 path)
{
  TmStep steps[RECENT_STEPS];
  guint count = list_recent_steps(paths, path, steps);
  for (guint period = 1; period <= MAX_PERIOD; period++) {
    guint needed = period == 1 && !tm_step_is_named(steps[0]) ? 2 : period, same = 0;
    while (same < needed && same + period < count && steps_equal(steps[same], steps[same + period]))
      same++;
    if (same == needed)
      return period;
  }
  return 0;
}

static gboolean is_recent(const TmPaths *paths, guint32 path, TmStep step)
{
  TmStep steps[RECENT_STEPS];
  for (guint i = list_recent_steps(paths, path, steps); i-- > 0;)
    if (steps_equal(steps[i], step))
      return TRUE;
  return FALSE;
}

static guint32 add_path(TmPaths *paths, guint32 parent, TmStep step)
{
  guint32 id = tm_pair_index_intern(&paths->index, parent,
                                    tm_pair_index_intern(&paths->steps, step.kind, step.name));
  TmPath path = {parent, step, TM_NONE, TM_NONE, .main_class = TM_NONE};
  g_array_append_val(paths->rows, path);
  if (parent != TM_NONE) {
    TmPath *added = tm_path_at(paths, id), *above = tm_path_at(paths, parent);
    added->depth = above->depth + 1;
    added->period = find_period(paths, id);
    added->next_sibling = above->first_child;
    above->first_child = id;
  }
  return id;
}

guint32 tm_paths_lookup(const TmPaths *paths, guint32 parent, TmStep step)
{
  guint32 number = tm_pair_index_find(&paths->steps, step.kind, step.name);
  return tm_pair_index_find(&paths->index, parent, number);
}

static guint32 take_step(TmPaths *paths, guint32 from, TmStep step)
{
  const TmPath *path = tm_path_at(paths, from);
  if (path->depth == MAX_DEPTH || (path->period && is_recent(paths, from, step)))
    return from;
  guint32 found = tm_paths_lookup(paths, from, step);
  if (found != TM_NONE)
    return found;
  return paths->rows->len >= MAX_PATHS && from != TM_TOP_PATH ? from : add_path(paths, from, step);
}

static gboolean are_alike(const TmHeapGraph *graph, guint32 object, guint32 other)
{
  return tm_heap_class_of(graph, object)->name == tm_heap_class_of(graph, other)->name;
}

/* A String or an Array that shares another's contents refers to it, and a thread keeps its
 * variables in its fiber. */
static gboolean is_part_of(const TmHeapGraph *graph, guint32 object, guint32 owner)
{
  if (tm_heap_class_of(graph, object)->is_internal)
    return TRUE;
  if (are_alike(graph, object, owner))
    return tm_heap_is_of_class(graph, object, "String") ||
           (graph->has_names && tm_heap_is_of_class(graph, object, "Array"));
  return tm_heap_is_of_class(graph, object, "Fiber") && tm_heap_is_of_class(graph, owner, "Thread");
}

static TmStep step_to(const TmHeapGraph *graph, const TmOwners *owners, guint32 object,
                      const TmPath *from)
{
  guint32 reference = owners->reference[object];
  if (reference == TM_NONE)
    return (TmStep){TM_LINK_ROOT, TM_NONE};
  TmStep step = *tm_heap_link_of(graph, reference);
  if (step.kind == TM_LINK_THREAD)
    return (TmStep){TM_LINK_THREAD, TM_NONE};
  if (owners->owner[object] == TM_HEAP_ROOT && tm_heap_is_vm(graph, object))
    return (TmStep){TM_LINK_ROOT, tm_string_table_find(&graph->strings, "vm")};
  /* Where the collection has no name, the class of an element tells more than its being one. */
  if (tm_step_is_element(step) && (!graph->has_names || from->step.kind == TM_LINK_ROOT))
    return (TmStep){TM_LINK_INTERNAL, TM_NONE};
  return step;
}

static guint32 find_path(TmPaths *paths, const TmHeapGraph *graph, const TmOwners *owners,
                         guint32 object)
{
  const TmHeapClass *class = tm_heap_class_of(graph, object);
  if (class->own_name != TM_NONE)
    return take_step(paths, TM_TOP_PATH, (TmStep){TM_LINK_CLASS, class->own_name});

  guint32 owner = owners->owner[object], from = paths->path_of[owner];
  const TmPath *above = tm_path_at(paths, from);
  TmStep step = step_to(graph, owners, object, above);
  gboolean is_singleton_class = step.kind == TM_LINK_CLASS && above->step.kind == TM_LINK_CLASS;
  if (is_singleton_class || (above->period && are_alike(graph, object, owner)))
    return from;
  if (step.kind != TM_LINK_ROOT && step.kind != TM_LINK_INTERNAL && step.kind != TM_LINK_CLASS)
    return take_step(paths, from, step);
  if (owner == TM_HEAP_ROOT)
    from = take_step(paths, from, (TmStep){TM_LINK_ROOT, step.name});
  return is_part_of(graph, object, owner)
             ? from
             : take_step(paths, from, (TmStep){TM_LINK_INTERNAL, class->name});
}

/* An object from the root can enter two paths at once. */
static void add_retained(TmPaths *paths, const TmHeapGraph *graph, const TmOwners *owners,
                         const guint64 *sizes)
{
  for (guint32 object = 1; object < graph->n_objects; object++)
    for (guint32 at = paths->path_of[object]; at != paths->path_of[owners->owner[object]];
         at = tm_path_at(paths, at)->parent)
      tm_path_at(paths, at)->retained += sizes[object];
}

static void add_held(TmPaths *paths, const TmHeapGraph *graph, const TmOwners *owners,
                     guint64 *held)
{
  memcpy(held, graph->bytes, graph->n_objects * sizeof(guint64));
  for (guint32 i = graph->n_objects; i-- > 1;) {
    guint32 object = owners->order[i], owner = owners->owner[object];
    held[owner] += held[object];
    TmPath *path = tm_path_at(paths, paths->path_of[object]);
    path->count += !tm_heap_class_of(graph, object)->is_internal;
    path->objects++;
    path->bytes += graph->bytes[object];
    if (paths->path_of[object] != paths->path_of[owner] && held[object] >= path->largest) {
      path->largest = held[object];
      path->main_class = graph->class_of[object];
    }
  }
  for (guint32 i = paths->rows->len; i-- > 1;) {
    const TmPath *path = tm_path_at(paths, i);
    tm_path_at(paths, path->parent)->objects += path->objects;
    tm_path_at(paths, path->parent)->bytes += path->bytes;
  }
}

gboolean tm_paths_trace(TmPaths *paths, const TmHeapGraph *graph, const TmOwners *owners,
                        const guint32 *dominators, TmPace pace)
{
  *paths = (TmPaths){.rows = g_array_new(FALSE, FALSE, sizeof(TmPath)),
                     .path_of = tm_column_new(graph->n_objects, sizeof(guint32))};
  paths->path_of[TM_HEAP_ROOT] = add_path(paths, TM_NONE, (TmStep){TM_LINK_INTERNAL, TM_NONE});
  for (guint32 i = 1; i < graph->n_objects; i++) {
    if (!tm_pace_keep(&pace, i, graph->n_objects))
      return FALSE;
    guint32 soon = tm_ahead(owners->order, i, graph->n_objects);
    __builtin_prefetch(&graph->class_of[soon]);
    __builtin_prefetch(&owners->owner[soon]);
    __builtin_prefetch(&owners->reference[soon]);
    paths->path_of[owners->order[i]] = find_path(paths, graph, owners, owners->order[i]);
  }
  g_autofree guint64 *sizes = tm_retained_sizes(graph, owners, dominators);
  add_retained(paths, graph, owners, sizes);
  add_held(paths, graph, owners, sizes);
  return TRUE;
}

void tm_paths_clear(TmPaths *paths)
{
  g_clear_pointer(&paths->rows, g_array_unref);
  tm_pair_index_clear(&paths->steps);
  tm_pair_index_clear(&paths->index);
  g_clear_pointer(&paths->path_of, g_free);
}
