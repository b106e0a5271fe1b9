/* Chooses for each object the one reference that best explains why it is alive. */
#pragma once

#include "analysis/holders/pace.h"
#include "core/heap-graph.h"

/* The constant through which a script's own variables are reached. */
#define TM_TOP_BINDING "TOPLEVEL_BINDING"

/* A tree over all objects. Named classes and modules hang from the root, since their names are
 * paths already. So do enough of the objects that no root leads to, that they lead to the rest. */
typedef struct {
  guint32 *order;   /* the objects, each after its owner; the root is first */
  guint32 n_rooted; /* those after so many are reached from no root, class or module */
  guint32 *owner;
  guint32 *reference; /* from the owner; TM_NONE for what was hung from the root */
} TmOwners;

/* Fails only when cancelled, and must be cleared even then. */
gboolean tm_owners_find(TmOwners *owners, const TmHeapGraph *graph, TmPace pace);
void tm_owners_clear(TmOwners *owners);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmOwners, tm_owners_clear)

/* Whether the link is that from a dump's root to the values of global variables. */
gboolean tm_heap_link_is_to_globals(const TmHeapGraph *graph, const TmHeapLink *link);

/* Empty for TM_NONE. */
static inline const char *tm_heap_text(const TmHeapGraph *graph, guint32 number)
{
  return number == TM_NONE ? "" : tm_string_table_text(&graph->strings, number);
}

static inline gboolean tm_heap_is_of_class(const TmHeapGraph *graph, guint32 object,
                                           const char *name)
{
  return g_str_equal(tm_heap_text(graph, tm_heap_class_of(graph, object)->name), name);
}

/* Some of Ruby's own globals, such as $LOAD_PATH, refer to this, and so to all of Ruby's roots. */
static inline gboolean tm_heap_is_vm(const TmHeapGraph *graph, guint32 object)
{
  return tm_heap_is_of_class(graph, object, "RubyVM");
}
