/* From the top, each path that weighs enough is a holder of its own, until one fans out: its weight
 * is that of many like objects, such as the entries of a cache. Those stay with the holder above,
 * whole, since whoever drops them drops all that they hold. */
#include "analysis/holders/gathering.h"

#include <math.h>

/* Of the weight of the whole heap: a lighter path stays with the holder above. */
#define LEAST_SHARE 0.001
/* Of a holder's weight: where one variable of its elements has this, the holder names it. */
#define MAIN_SHARE 0.95

typedef struct {
  const TmPathChanges *changes;
  const TmPaths *paths;
  double least_weight;
  bool *fans; /* by path: whether it fans out */
} Cut;

/* About how many objects share a path's bytes. */
static double spread_of(const TmPaths *paths, const TmPath *path)
{
  if (!path->period)
    return path->largest ? (double)path->bytes / path->largest : 1;
  double spread = path->count;
  for (guint32 child = path->first_child; child != TM_NONE;
       child = tm_path_at(paths, child)->next_sibling)
    spread = fmin(spread, (double)path->bytes / tm_path_at(paths, child)->largest);
  return spread;
}

/* What a module, a thread or a root holds is a collection of unrelated things. */
static gboolean stands_alone(const Cut *cut, const TmPath *path)
{
  TmHeapLinkKind above = tm_path_at(cut->paths, path->parent)->step.kind;
  return path->parent == TM_TOP_PATH || above == TM_LINK_CLASS || above == TM_LINK_THREAD ||
         above == TM_LINK_ROOT;
}

static double count_gained(const Cut *cut, guint32 id)
{
  return fabs((double)tm_path_at(cut->paths, id)->count - tm_path_before(cut->changes, id)->count);
}

/* Growth fans out only where the objects that were gained account for it. Where the same few
 * objects have grown, the gathering is further down. */
static gboolean fans_out(const Cut *cut, guint32 id)
{
  const TmPath *path = tm_path_at(cut->paths, id);
  const TmPath *parent = tm_path_at(cut->paths, path->parent);
  if (stands_alone(cut, path))
    return FALSE;
  if (!cut->changes->earlier) {
    double spread = spread_of(cut->paths, path);
    return spread >= 3 && spread >= 3 * spread_of(cut->paths, parent);
  }
  double gained = count_gained(cut, id), weight = tm_path_weight(cut->changes, id);
  const TmPath *fuller = weight >= 0 ? path : tm_path_before(cut->changes, id);
  return gained >= 2 && gained > 2 * count_gained(cut, path->parent) &&
         spread_of(weight >= 0 ? cut->paths : &cut->changes->earlier->paths, fuller) >= 1.5 &&
         4 * gained * fuller->bytes >= fabs(weight) * fuller->count;
}

/* A recursive structure fans out where it starts, not where it is seen to repeat. */
static void find_fans(Cut *cut)
{
  for (guint32 id = 1; id < cut->paths->rows->len; id++) {
    cut->fans[id] = fans_out(cut, id);
    guint32 above = id;
    for (guint i = 1; cut->fans[id] && i < 2u * tm_path_at(cut->paths, id)->period; i++) {
      above = tm_path_at(cut->paths, above)->parent;
      cut->fans[above] = !stands_alone(cut, tm_path_at(cut->paths, above));
    }
  }
}

/* TM_NONE unless a child weighs that much. */
static guint32 find_heavy_child(const Cut *cut, guint32 id, double least)
{
  for (guint32 child = tm_path_at(cut->paths, id)->first_child; child != TM_NONE;
       child = tm_path_at(cut->paths, child)->next_sibling)
    if (tm_path_weight(cut->changes, child) >= least)
      return child;
  return TM_NONE;
}

static gboolean gathers(const Cut *cut, guint32 id)
{
  double fanned = 0;
  for (guint32 child = tm_path_at(cut->paths, id)->first_child; child != TM_NONE;
       child = tm_path_at(cut->paths, child)->next_sibling)
    fanned += cut->fans[child] ? tm_path_weight(cut->changes, child) : 0;
  return fabs(fanned) >= cut->least_weight;
}

/* A few large elements are better known by their collection's name than as "[…]". */
static gboolean is_holder(const Cut *cut, guint32 id)
{
  const TmPath *path = tm_path_at(cut->paths, id);
  if (stands_alone(cut, path))
    return TRUE;
  if (tm_step_is_element(path->step))
    return gathers(cut, id);
  return fabs(tm_path_weight(cut->changes, id)) >= cut->least_weight || gathers(cut, id);
}

/* `id` is where the holder fans out. In a dump, its class is all that can be added. A collection
 * that shares its elements stays whole, so that the sharing shows. */
static guint32 find_main_part(const Cut *cut, guint32 id)
{
  guint32 above = tm_path_at(cut->paths, id)->parent;
  const TmPath *collection = tm_path_at(cut->paths, above);
  double least = fmax(MAIN_SHARE * tm_path_weight(cut->changes, above), cut->least_weight);
  if (tm_path_weight(cut->changes, id) < least ||
      collection->retained < MAIN_SHARE * collection->bytes)
    return TM_NONE;
  guint32 child = find_heavy_child(cut, id, least);
  if (child != TM_NONE && cut->fans[child])
    return TM_NONE;
  if (!cut->changes->holders->graph->has_names)
    return id;
  return child != TM_NONE && tm_step_is_named(tm_path_at(cut->paths, child)->step) ? child
                                                                                   : TM_NONE;
}

static double weigh_heap(const TmPathChanges *changes)
{
  const TmPaths *paths = &changes->holders->paths;
  double sum = 0;
  for (guint32 child = tm_path_at(paths, TM_TOP_PATH)->first_child; child != TM_NONE;
       child = tm_path_at(paths, child)->next_sibling)
    sum += fabs(tm_path_weight(changes, child));
  return sum;
}

guint32 *tm_gather_paths(const TmPathChanges *changes)
{
  const TmPaths *paths = &changes->holders->paths;
  guint32 n_paths = paths->rows->len;
  g_autofree bool *fans = g_new0(bool, n_paths);
  Cut cut = {changes, paths, fmax(LEAST_SHARE * weigh_heap(changes), 1), fans};
  find_fans(&cut);
  guint32 *holder_of = g_new0(guint32, n_paths);
  g_autofree bool *is_fanned = g_new0(bool, n_paths);
  for (guint32 id = 1; id < n_paths; id++) {
    guint32 parent = tm_path_at(paths, id)->parent;
    is_fanned[id] = is_fanned[parent] || fans[id];
    if (holder_of[id] != id)
      holder_of[id] = !is_fanned[id] && is_holder(&cut, id) ? id : holder_of[parent];
    if (!is_fanned[id] || is_fanned[parent])
      continue;
    guint32 part = find_main_part(&cut, id);
    if (part != TM_NONE)
      holder_of[part] = part;
  }
  return holder_of;
}
