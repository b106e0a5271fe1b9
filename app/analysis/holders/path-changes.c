#include "analysis/holders/path-changes.h"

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

void tm_path_changes_init(TmPathChanges *changes, TmHolders *holders, TmHolders *earlier)
{
  *changes = (TmPathChanges){.holders = tm_holders_ref(holders)};
  if (!earlier)
    return;
  changes->earlier = tm_holders_ref(earlier);
  gsize size = holders->paths.rows->len * sizeof(guint32);
  changes->earlier_of = memset(g_malloc(size), 0xff, size);
  changes->later_of = g_new(guint32, earlier->paths.rows->len);
  changes->earlier_of[TM_TOP_PATH] = changes->later_of[TM_TOP_PATH] = TM_TOP_PATH;
  for (guint32 i = 1; i < earlier->paths.rows->len; i++) {
    const TmPath *path = tm_path_at(&earlier->paths, i);
    guint32 parent = changes->later_of[path->parent];
    guint32 same = changes->earlier_of[parent] == path->parent
                       ? find_later(changes, parent, path->step)
                       : TM_NONE;
    changes->later_of[i] = same == TM_NONE ? parent : same;
    if (same != TM_NONE)
      changes->earlier_of[same] = i;
  }
}

void tm_path_changes_clear(TmPathChanges *changes)
{
  g_clear_pointer(&changes->holders, tm_holders_unref);
  g_clear_pointer(&changes->earlier, tm_holders_unref);
  g_clear_pointer(&changes->earlier_of, g_free);
  g_clear_pointer(&changes->later_of, g_free);
}

const TmPath *tm_path_before(const TmPathChanges *changes, guint32 path)
{
  static const TmPath empty;
  if (!changes->earlier || changes->earlier_of[path] == TM_NONE)
    return &empty;
  return tm_path_at(&changes->earlier->paths, changes->earlier_of[path]);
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
