#include "analysis/holders/dominators.h"
#include "analysis/holders/holders-private.h"
#include "analysis/objects/node-sites.h"

static void find_samples(TmHolders *holders, const TmSession *session, guint32 process)
{
  const GArray *sampled = holders->graph->sampled;
  g_autoptr(GHashTable) objects = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < sampled->len; i++) {
    const TmHeapSampled *row = &g_array_index(sampled, TmHeapSampled, i);
    g_hash_table_insert(objects, GUINT_TO_POINTER(row->id), GUINT_TO_POINTER(row->object));
  }
  g_autofree guint32 *processes = tm_node_processes_new(session);
  for (guint i = 0; i < session->object_samples->len; i++) {
    const TmObjectSample *sample = &g_array_index(session->object_samples, TmObjectSample, i);
    if (sample->id == 0 || processes[sample->node] != process)
      continue;
    guint32 object = GPOINTER_TO_UINT(g_hash_table_lookup(objects, GUINT_TO_POINTER(sample->id)));
    guint32 site = object == TM_HEAP_ROOT ? TM_NONE : tm_node_site(session, sample->node);
    if (site == TM_NONE)
      continue;
    const TmLocation *location = tm_session_location(session, site);
    const char *file = tm_session_method(session, location->method)->file;
    if (!file)
      continue;
    TmHeldSample held = {object, tm_string_table_intern(&holders->files, file), location->line,
                         sample->weight, i};
    g_array_append_val(holders->samples, held);
  }
}

TmHolders *tm_holders_new(TmHeapGraph *graph, const TmSession *session, guint32 process,
                          TmProgress *progress, GError **error)
{
  g_autoptr(TmHolders) holders = g_atomic_rc_box_new0(TmHolders);
  holders->graph = tm_heap_graph_ref(graph);
  holders->samples = g_array_new(FALSE, FALSE, sizeof(TmHeldSample));
  tm_string_table_init(&holders->files);

  TmPace pace = {progress, 0, 1, error};
  if (!tm_owners_find(&holders->owners, graph, tm_pace_part(pace, 0, 0.25)))
    return NULL;
  holders->dominators = tm_dominators_find(graph, &holders->owners, tm_pace_part(pace, 0.25, 0.75));
  if (!holders->dominators || !tm_paths_trace(&holders->paths, graph, &holders->owners,
                                              holders->dominators, tm_pace_part(pace, 0.75, 1)))
    return NULL;
  g_clear_pointer(&holders->owners.reference, g_free);
  if (session && graph->sampled->len > 0)
    find_samples(holders, session, process);
  return g_steal_pointer(&holders);
}

TmHolders *tm_holders_ref(TmHolders *holders)
{
  return g_atomic_rc_box_acquire(holders);
}

static void clear_holders(gpointer data)
{
  TmHolders *holders = data;
  tm_heap_graph_unref(holders->graph);
  tm_owners_clear(&holders->owners);
  g_free(holders->dominators);
  tm_paths_clear(&holders->paths);
  g_array_unref(holders->samples);
  tm_string_table_clear(&holders->files);
}

void tm_holders_unref(TmHolders *holders)
{
  g_atomic_rc_box_release_full(holders, clear_holders);
}
