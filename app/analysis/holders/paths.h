/* The owners' tree with like objects merged: those that the same steps lead to share a path. */
#pragma once

#include "analysis/holders/owners.h"
#include "analysis/holders/pair-index.h"

/* How a path continues the one above. It has the kind and name of a link, but for these:
 * - TM_LINK_CLASS starts at the class or module of that name;
 * - TM_LINK_INTERNAL leads in some unnamed way to an object of the class of that name;
 * - TM_LINK_ROOT without a name starts at objects that no root leads to;
 * - TM_LINK_THREAD has no name, so all threads are one. */
typedef TmHeapLink TmStep;

enum {
  TM_TOP_PATH = 0
};

/* An object that adds no step stays at its owner's path: one that Ruby code cannot see, or the next
 * of a recursive chain. The others enter their path. */
typedef struct {
  guint32 parent; /* comes before it */
  TmStep step;
  guint32 first_child, next_sibling; /* or TM_NONE */
  guint8 depth;
  guint8 period;      /* if its last steps repeat those before them, how many do; else 0 */
  guint32 count;      /* the objects at it that Ruby code can see */
  guint32 objects;    /* at it and beneath it, as are `bytes` */
  guint32 main_class; /* of the entering object that holds most; TM_NONE if none enters */
  guint64 bytes;
  guint64 largest;  /* what that object holds */
  guint64 retained; /* by the entering objects */
} TmPath;

typedef struct {
  GArray *rows;      /* TmPath */
  TmPairIndex steps; /* of kind and name */
  TmPairIndex index; /* of parent and step; numbered as `rows` */
  guint32 *path_of;  /* by object */
} TmPaths;

/* Fails only when cancelled, and must be cleared even then. */
gboolean tm_paths_trace(TmPaths *paths, const TmHeapGraph *graph, const TmOwners *owners,
                        const guint32 *dominators, TmPace pace);
void tm_paths_clear(TmPaths *paths);

/* TM_NONE if there is none. */
guint32 tm_paths_lookup(const TmPaths *paths, guint32 parent, TmStep step);

static inline TmPath *tm_path_at(const TmPaths *paths, guint32 path)
{
  return &g_array_index(paths->rows, TmPath, path);
}

static inline gboolean tm_step_is_element(TmStep step)
{
  return step.kind == TM_LINK_ELEMENT || step.kind == TM_LINK_KEY;
}

/* Whether a programmer gave it its name. */
static inline gboolean tm_step_is_named(TmStep step)
{
  return !tm_step_is_element(step) && step.kind != TM_LINK_INTERNAL;
}
