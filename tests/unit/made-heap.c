#include "made-heap.h"

typedef struct {
  guint32 from, to, link;
} Reference;

struct MadeHeap {
  TmHeapGraph *graph;
  GArray *bytes, *class_of, *site_of, *references;
};

static guint32 intern(MadeHeap *heap, const char *text)
{
  return text ? tm_string_table_intern(&heap->graph->strings, text) : TM_NONE;
}

/* The rows of these tables start with two numbers, which tell them apart. */
static guint32 intern_row(GArray *table, gconstpointer row)
{
  for (guint i = 0; i < table->len; i++)
    if (!memcmp(table->data + (gsize)i * g_array_get_element_size(table), row, 2 * sizeof(guint32)))
      return i;
  return g_array_append_vals(table, row, 1)->len - 1;
}

static guint32 add_object(MadeHeap *heap, const char *class_name, const char *own_name,
                          guint64 bytes)
{
  TmHeapClass class = {intern(heap, class_name), intern(heap, own_name), class_name[0] == '('};
  guint32 row = intern_row(heap->graph->classes, &class), site = TM_NONE;
  g_array_append_val(heap->bytes, bytes);
  g_array_append_val(heap->class_of, row);
  g_array_append_val(heap->site_of, site);
  return heap->graph->n_objects++;
}

MadeHeap *made_heap_new(gboolean has_names)
{
  MadeHeap *heap = g_new(MadeHeap, 1);
  *heap = (MadeHeap){tm_heap_graph_new(), g_array_new(FALSE, FALSE, sizeof(guint64)),
                     g_array_new(FALSE, FALSE, sizeof(guint32)),
                     g_array_new(FALSE, FALSE, sizeof(guint32)),
                     g_array_new(FALSE, FALSE, sizeof(Reference))};
  heap->graph->has_names = has_names;
  made_object(heap, "(root)", 0);
  return heap;
}

guint32 made_object(MadeHeap *heap, const char *class_name, guint64 bytes)
{
  return add_object(heap, class_name, NULL, bytes);
}

guint32 made_module(MadeHeap *heap, const char *name)
{
  return add_object(heap, "Module", name, 500);
}

void made_link(MadeHeap *heap, guint32 from, TmHeapLinkKind kind, const char *name, guint32 to)
{
  Reference reference = {from, to, TM_HEAP_PLAIN_LINK};
  if (heap->graph->has_names || from == TM_HEAP_ROOT || kind == TM_LINK_ELEMENT)
    reference.link = intern_row(heap->graph->links, &(TmHeapLink){kind, intern(heap, name)});
  g_array_append_val(heap->references, reference);
}

void made_site(MadeHeap *heap, guint32 object, const char *file, guint32 line)
{
  g_array_index(heap->site_of, guint32, object) =
      intern_row(heap->graph->sites, &(TmHeapSite){intern(heap, file), line});
}

guint32 made_child(MadeHeap *heap, guint32 from, TmHeapLinkKind kind, const char *name,
                   const char *class_name, guint64 bytes)
{
  guint32 object = made_object(heap, class_name, bytes);
  made_link(heap, from, kind, name, object);
  return object;
}

TmHeapGraph *made_heap_finish(MadeHeap *heap)
{
  TmHeapGraph *graph = heap->graph;
  const Reference *references = (Reference *)heap->references->data;
  guint count = heap->references->len;
  graph->bytes = (guint64 *)g_array_free(heap->bytes, FALSE);
  graph->class_of = (guint32 *)g_array_free(heap->class_of, FALSE);
  graph->site_of = (guint32 *)g_array_free(heap->site_of, graph->sites->len == 0);
  graph->first_reference = g_new0(guint32, graph->n_objects + 1);
  graph->targets = g_new(guint32, count);
  graph->link_of = g_new(guint32, count);
  for (guint i = 0; i < count; i++)
    graph->first_reference[references[i].from]++;
  for (guint32 i = 0; i < graph->n_objects; i++)
    graph->first_reference[i + 1] += graph->first_reference[i];
  for (guint i = count; i-- > 0;) {
    guint32 place = --graph->first_reference[references[i].from];
    graph->targets[place] = references[i].to;
    graph->link_of[place] = references[i].link;
  }
  g_array_unref(heap->references);
  g_free(heap);
  return graph;
}
