#include "core/heap-graph.h"

TmHeapGraph *tm_heap_graph_new(void)
{
  TmHeapGraph *graph = g_atomic_rc_box_new0(TmHeapGraph);
  graph->classes = g_array_new(FALSE, FALSE, sizeof(TmHeapClass));
  graph->links = g_array_new(FALSE, FALSE, sizeof(TmHeapLink));
  graph->sites = g_array_new(FALSE, FALSE, sizeof(TmHeapSite));
  graph->sampled = g_array_new(FALSE, FALSE, sizeof(TmHeapSampled));
  tm_string_table_init(&graph->strings);
  TmHeapLink plain = {TM_LINK_INTERNAL, TM_NONE};
  g_array_append_val(graph->links, plain);
  return graph;
}

TmHeapGraph *tm_heap_graph_ref(TmHeapGraph *graph)
{
  return g_atomic_rc_box_acquire(graph);
}

static void clear_graph(gpointer data)
{
  TmHeapGraph *graph = data;
  gpointer columns[] = {graph->bytes,       graph->class_of, graph->first_reference, graph->site_of,
                        graph->generations, graph->targets,  graph->link_of};
  for (gsize i = 0; i < G_N_ELEMENTS(columns); i++)
    g_free(columns[i]);
  GArray *tables[] = {graph->classes, graph->links, graph->sites, graph->sampled};
  for (gsize i = 0; i < G_N_ELEMENTS(tables); i++)
    g_array_unref(tables[i]);
  tm_string_table_clear(&graph->strings);
}

void tm_heap_graph_unref(TmHeapGraph *graph)
{
  g_atomic_rc_box_release_full(graph, clear_graph);
}
