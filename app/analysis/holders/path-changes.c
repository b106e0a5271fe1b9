#include "analysis/holders/path-changes.h"

#include "analysis/holders/path-text.h"

#include <math.h>

static guint32 find_later(const TmPathChanges *changes, guint32 parent, TmStep step)
{
  if (step.name != TM_NONE) {
    step.name = tm_string_table_find(&changes->holders->graph->strings,
                                     tm_heap_text(changes->earlier->graph, step.name));
    if (step.name == TM_NONE)
      return TM_NONE;
  }
  return tm_paths_lookup(&changes->holders->paths, parent, step);
}

static guint32 *new_path_map(const TmHolders *holders)
{
  gsize size = holders->paths.rows->len * sizeof(guint32);
  return memset(g_malloc(size), 0xff, size);
}

/* The path of a sampled object that has it to itself; else TM_NONE. */
static guint32 own_path_of(const TmHolders *holders, const TmHeldSample *sample)
{
  guint32 path = holders->paths.path_of[sample->object];
  return tm_path_at(&holders->paths, path)->count == 1 &&
                 !tm_heap_class_of(holders->graph, sample->object)->is_internal
             ? path
             : TM_NONE;
}

/* By earlier path: where its object is now, if only Ruby's own roots still lead to it. That is so
 * for the variables of a method that has returned, and they have not grown by it. */
static guint32 *find_lost_names(const TmHolders *holders, const TmHolders *earlier)
{
  g_autoptr(GHashTable) was_at = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < earlier->samples->len; i++) {
    const TmHeldSample *sample = &g_array_index(earlier->samples, TmHeldSample, i);
    guint32 path = own_path_of(earlier, sample);
    if (path != TM_NONE)
      g_hash_table_insert(was_at, GUINT_TO_POINTER(sample->row), GUINT_TO_POINTER(path));
  }
  guint32 *now_at = new_path_map(earlier);
  for (guint i = 0; i < holders->samples->len; i++) {
    const TmHeldSample *sample = &g_array_index(holders->samples, TmHeldSample, i);
    guint32 now = own_path_of(holders, sample);
    guint32 then = GPOINTER_TO_UINT(g_hash_table_lookup(was_at, GUINT_TO_POINTER(sample->row)));
    if (then != TM_TOP_PATH && now != TM_NONE && now != TM_TOP_PATH &&
        tm_path_is_internal(holders, now) && !tm_path_is_internal(earlier, then))
      now_at[then] = now;
  }
  return now_at;
}

static void match_paths(TmPathChanges *changes)
{
  const TmPaths *earlier = &changes->earlier->paths;
  g_autofree guint32 *now_at = find_lost_names(changes->holders, changes->earlier);
  g_autofree guint32 *earlier_of = new_path_map(changes->holders);
  earlier_of[TM_TOP_PATH] = changes->later_of[TM_TOP_PATH] = TM_TOP_PATH;
  changes->before[TM_TOP_PATH] = *tm_path_at(earlier, TM_TOP_PATH);
  for (guint32 i = 1; i < earlier->rows->len; i++) {
    const TmPath *path = tm_path_at(earlier, i);
    guint32 parent = changes->later_of[path->parent], same = now_at[i];
    if (same == TM_NONE && earlier_of[parent] == path->parent)
      same = find_later(changes, parent, path->step);
    gboolean is_matched = same != TM_NONE && earlier_of[same] == TM_NONE;
    changes->later_of[i] = is_matched ? same : parent;
    if (is_matched) {
      earlier_of[same] = i;
      changes->before[same] = *path;
    }
  }
}

static void add_below(TmPath *sum, const TmPath *part, int sign)
{
  sum->objects += sign * part->objects;
  sum->bytes += sign * part->bytes;
}

/* A path that has moved takes its figures from those above its old place to those above its new. */
static void carry_moves(TmPathChanges *changes)
{
  const TmPaths *earlier = &changes->earlier->paths, *later = &changes->holders->paths;
  for (guint32 i = 1; i < earlier->rows->len; i++) {
    const TmPath *path = tm_path_at(earlier, i);
    guint32 from = changes->later_of[path->parent], now = changes->later_of[i];
    guint32 to = now == from ? from : tm_path_at(later, now)->parent;
    /* Paths come after their parents, so this climbs to where the two meet. */
    while (from != to) {
      guint32 *deeper = from > to ? &from : &to;
      add_below(&changes->before[*deeper], path, deeper == &from ? -1 : 1);
      *deeper = tm_path_at(later, *deeper)->parent;
    }
  }
}

void tm_path_changes_init(TmPathChanges *changes, TmHolders *holders, TmHolders *earlier)
{
  *changes = (TmPathChanges){.holders = tm_holders_ref(holders)};
  if (!earlier)
    return;
  changes->earlier = tm_holders_ref(earlier);
  changes->before = g_new0(TmPath, holders->paths.rows->len);
  changes->later_of = g_new(guint32, earlier->paths.rows->len);
  match_paths(changes);
  carry_moves(changes);
}

void tm_path_changes_clear(TmPathChanges *changes)
{
  g_clear_pointer(&changes->holders, tm_holders_unref);
  g_clear_pointer(&changes->earlier, tm_holders_unref);
  g_clear_pointer(&changes->before, g_free);
  g_clear_pointer(&changes->later_of, g_free);
}

const TmPath *tm_path_before(const TmPathChanges *changes, guint32 path)
{
  static const TmPath empty;
  return changes->earlier ? &changes->before[path] : &empty;
}

double tm_path_weight(const TmPathChanges *changes, guint32 path)
{
  return (double)tm_path_at(&changes->holders->paths, path)->bytes -
         (double)tm_path_before(changes, path)->bytes;
}

TmHeapAmount tm_heap_growth(const TmPathChanges *changes, TmHeapAmount now, TmHeapAmount before)
{
  if (!changes->earlier)
    return (TmHeapAmount){NAN, NAN};
  return (TmHeapAmount){now.objects - before.objects, now.bytes - before.bytes};
}
