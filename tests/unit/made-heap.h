/* Heap graphs put together object by object. */
#pragma once

#include "core/heap-graph.h"

typedef struct MadeHeap MadeHeap;

/* Without names it is like a dump: only elements and roots keep their links. */
MadeHeap *made_heap_new(gboolean has_names);

/* A class in brackets is internal. */
guint32 made_object(MadeHeap *heap, const char *class_name, guint64 bytes);
guint32 made_module(MadeHeap *heap, const char *name);
void made_link(MadeHeap *heap, guint32 from, TmHeapLinkKind kind, const char *name, guint32 to);
void made_site(MadeHeap *heap, guint32 object, const char *file, guint32 line);

/* A new object, and a link to it. */
guint32 made_child(MadeHeap *heap, guint32 from, TmHeapLinkKind kind, const char *name,
                   const char *class_name, guint64 bytes);

/* Frees `heap`. */
TmHeapGraph *made_heap_finish(MadeHeap *heap);
