/* The objects of one heap and their references, by column. It holds no contents of objects.
 * It never changes once it is shared, so any thread may read it. */
#pragma once

#include "core/gc-table.h"
#include "core/string-table.h"
#include "format/heap-links.h"

typedef struct {
  TmHeapLinkKind kind;
  guint32 name; /* in TmHeapGraph.strings; TM_NONE for none */
} TmHeapLink;

/* What an object is. A class or module that has a name has a row to itself. */
typedef struct {
  guint32 name;     /* of its class, in TmHeapGraph.strings; in brackets for an internal one */
  guint32 own_name; /* of a class or module, such as "Audit::Log"; else TM_NONE */
  bool is_internal; /* Ruby code cannot see it */
} TmHeapClass;

typedef struct {
  guint32 file; /* in TmHeapGraph.strings */
  guint32 line;
} TmHeapSite;

typedef struct {
  guint32 object;
  guint32 id; /* a TmObjectSample.id in the snapshot's process */
} TmHeapSampled;

enum {
  TM_HEAP_ROOT = 0,       /* the object that stands for all roots; it has no size */
  TM_HEAP_PLAIN_LINK = 0, /* the row of `links` that is TM_LINK_INTERNAL */
};

/* An object is a row of the first group of columns, and a reference one of the second. A dump
 * also has objects that the root does not lead to. */
typedef struct {
  guint32 n_objects;        /* with the root */
  guint64 *bytes;           /* its slot and what it owns */
  guint32 *class_of;        /* in `classes` */
  guint32 *first_reference; /* its references end where the next object's begin; one more row */
  guint32 *site_of;         /* in `sites`, or TM_NONE. NULL where the source has no sites */
  guint32 *generations;     /* GC.count as it was made, or TM_NONE. NULL likewise */

  guint32 *targets; /* an object */
  guint32 *link_of; /* in `links` */

  GArray *classes; /* TmHeapClass */
  GArray *links;   /* TmHeapLink */
  GArray *sites;   /* TmHeapSite */
  GArray *sampled; /* TmHeapSampled, by object */
  TmStringTable strings;
  gboolean has_names; /* its links name constants and variables, which those of a dump do not */
} TmHeapGraph;

/* With no objects, and only TM_HEAP_PLAIN_LINK. It will g_free() the columns that it is given. */
TmHeapGraph *tm_heap_graph_new(void);
TmHeapGraph *tm_heap_graph_ref(TmHeapGraph *graph);
void tm_heap_graph_unref(TmHeapGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmHeapGraph, tm_heap_graph_unref)

static inline const TmHeapClass *tm_heap_class_of(const TmHeapGraph *graph, guint32 object)
{
  return &g_array_index(graph->classes, TmHeapClass, graph->class_of[object]);
}

static inline const TmHeapLink *tm_heap_link_of(const TmHeapGraph *graph, guint32 reference)
{
  return &g_array_index(graph->links, TmHeapLink, graph->link_of[reference]);
}
