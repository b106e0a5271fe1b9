#include "analysis/holders/branches.h"

#include "analysis/common.h"
#include "analysis/holders/path-text.h"
#include "analysis/holders/ranking-private.h"

#include <glib/gi18n.h>

G_STATIC_ASSERT((int)TM_TOP_BRANCH == (int)TM_TOP_PATH);

static void clear_branch(gpointer data)
{
  g_free(((TmHeapBranch *)data)->step);
  g_free(((TmHeapBranch *)data)->path);
}

static gint compare_paths(gconstpointer a, gconstpointer b, gpointer data)
{
  const TmPathChanges *changes = data;
  guint32 one = *(const guint32 *)a, other = *(const guint32 *)b;
  gint order = tm_compare_falling(tm_path_weight(changes, one), tm_path_weight(changes, other));
  return order ? order
               : tm_compare_falling(tm_path_at(&changes->holders->paths, one)->bytes,
                                    tm_path_at(&changes->holders->paths, other)->bytes);
}

static void add_figures(TmHeapBranch *branch, const TmPathChanges *changes, guint32 id)
{
  const TmPath *path = tm_path_at(&changes->holders->paths, id);
  branch->count += path->count;
  branch->retained += path->retained;
  tm_heap_amount_add(&branch->amount, tm_path_amount(path));
  tm_heap_amount_add(&branch->growth, tm_heap_growth(changes, tm_path_amount(path),
                                                     tm_path_amount(tm_path_before(changes, id))));
}

static TmHeapBranch describe(const TmPathChanges *changes, guint32 id)
{
  const TmHolders *holders = changes->holders;
  const TmPath *path = tm_path_at(&holders->paths, id);
  guint32 name = path->main_class == TM_NONE
                     ? TM_NONE
                     : g_array_index(holders->graph->classes, TmHeapClass, path->main_class).name;
  TmHeapBranch branch = {id, tm_path_step_text(holders, id), tm_path_text(holders, id),
                         tm_heap_text(holders->graph, name),
                         .has_branches = path->first_child != TM_NONE};
  add_figures(&branch, changes, id);
  return branch;
}

static TmHeapBranch sum_up(const TmPathChanges *changes, const GArray *ids, guint from)
{
  guint count = ids->len - from;
  g_autofree char *number = tm_format_value(count, TM_UNIT_COUNT);
  TmHeapBranch rest = {TM_NONE,
                       g_strdup_printf(ngettext("%s more path", "%s more paths", count), number),
                       g_strdup(""), ""};
  for (guint i = from; i < ids->len; i++)
    add_figures(&rest, changes, g_array_index(ids, guint32, i));
  return rest;
}

GArray *tm_heap_branches(const TmHeapRanking *ranking, guint32 id, guint limit)
{
  const TmPathChanges *changes = &ranking->detail->changes;
  const TmPaths *paths = &changes->holders->paths;
  g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(guint32));
  for (guint32 child = tm_path_at(paths, id)->first_child; child != TM_NONE;
       child = tm_path_at(paths, child)->next_sibling)
    g_array_append_val(ids, child);
  g_array_sort_with_data(ids, compare_paths, (gpointer)changes);

  GArray *branches = g_array_new(FALSE, FALSE, sizeof(TmHeapBranch));
  g_array_set_clear_func(branches, clear_branch);
  for (guint i = 0; i < ids->len && i <= limit; i++) {
    TmHeapBranch branch =
        i < limit ? describe(changes, g_array_index(ids, guint32, i)) : sum_up(changes, ids, i);
    g_array_append_val(branches, branch);
  }
  return branches;
}

guint32 tm_heap_branch_parent(const TmHeapRanking *ranking, guint32 id)
{
  return tm_path_at(&ranking->detail->changes.holders->paths, id)->parent;
}
