#include "analysis/comparison/merged-stacks.h"

#include <string.h>

typedef struct {
  TmMergedStacks *merged;
  GHashTable *shared_names; /* that one run has in several files */
  GHashTable *locations;    /* by a method's key */
} Merger;

static const TmMethod *method_at(const TmRunStacks *stacks, guint index)
{
  return &g_array_index(stacks->methods, TmMethod, index);
}

/* Folders differ between checkouts and between versions of a gem. */
static const char *file_name_of(const TmMethod *method)
{
  const char *slash = method->file ? strrchr(method->file, '/') : NULL;
  return slash ? slash + 1 : method->file ? method->file : "";
}

static void find_shared_names(const TmRunStacks *stacks, GHashTable *shared)
{
  g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < stacks->methods->len; i++) {
    const TmMethod *method = method_at(stacks, i);
    const char *other = g_hash_table_lookup(files, method->name);
    if (other && !g_str_equal(other, file_name_of(method)))
      g_hash_table_add(shared, method->name);
    g_hash_table_insert(files, method->name, (char *)file_name_of(method));
  }
}

/* The file counts only where it tells two methods apart, so a renamed file still matches. */
static guint32 locate(Merger *merger, const TmMethod *method)
{
  TmSession *session = merger->merged->session;
  gboolean is_shared = g_hash_table_contains(merger->shared_names, method->name);
  g_autofree char *key =
      g_strconcat(method->name, "\n", is_shared ? file_name_of(method) : "", NULL);
  gpointer location;
  if (g_hash_table_lookup_extended(merger->locations, key, NULL, &location))
    return GPOINTER_TO_UINT(location);
  guint32 index = tm_session_add_method(session, method->name, method->file, method->line);
  TmMethod *added = tm_session_method(session, index);
  if (!added->compiled)
    added->compiled = g_strdup(method->compiled);
  g_hash_table_insert(merger->locations, g_steal_pointer(&key), GUINT_TO_POINTER(added->location));
  return added->location;
}

/* Returns the merged node of each of the run's. */
static guint32 *place_run(Merger *merger, const TmRunStacks *stacks)
{
  g_autofree guint32 *locations = g_new(guint32, stacks->methods->len);
  for (guint i = 0; i < stacks->methods->len; i++)
    locations[i] = i <= TM_METHOD_GC ? tm_session_method(merger->merged->session, i)->location
                                     : locate(merger, method_at(stacks, i));
  for (guint i = 0; i < stacks->methods->len; i++)
    if (stacks->is_own->data[i])
      g_hash_table_add(merger->merged->own_code, GUINT_TO_POINTER(locations[i]));
  guint32 *places = g_new0(guint32, stacks->nodes->len);
  for (guint i = 1; i < stacks->nodes->len; i++) {
    const TmRunNode *node = &g_array_index(stacks->nodes, TmRunNode, i);
    places[i] =
        tm_stack_table_child(&merger->merged->table, places[node->parent], locations[node->method]);
  }
  return places;
}

/* Call while `totals` still holds each node's own weight. */
static void add_side(TmMergedStacks *merged, guint first_run, guint n_runs)
{
  TmSession *session = merged->session;
  guint n_nodes = merged->table.nodes->len;
  g_autofree guint32 *places = g_new(guint32, n_nodes);
  places[0] = tm_session_thread(session, tm_session_add_thread(session, 0, ""))->root;
  for (guint i = 0; i < n_nodes; i++) {
    const TmNode *node = tm_stack_table_node(&merged->table, i);
    if (i > 0)
      places[i] = tm_stack_table_child(&session->stacks, places[node->parent], node->location);
    for (guint run = first_run; run < first_run + n_runs; run++)
      tm_stack_table_node(&session->stacks, places[i])->self +=
          (double)tm_merged_totals(merged, i)[run] / n_runs;
  }
}

static void weigh(TmMergedStacks *merged, const TmComparison *comparison, const GPtrArray *places)
{
  merged->totals = g_new0(float, (gsize)merged->table.nodes->len * merged->n_runs);
  for (guint run = 0; run < merged->n_runs; run++) {
    const GArray *nodes = tm_comparison_run(comparison, run)->stacks->nodes;
    for (guint i = 0; i < nodes->len; i++)
      tm_merged_totals(merged, ((guint32 *)places->pdata[run])[i])[run] +=
          g_array_index(nodes, TmRunNode, i).self;
  }
  guint n_base = comparison->runs[TM_SIDE_BASE]->len;
  add_side(merged, 0, n_base);
  add_side(merged, n_base, merged->n_runs - n_base);
  for (guint i = merged->table.nodes->len; i-- > 1;)
    for (guint run = 0; run < merged->n_runs; run++)
      tm_merged_totals(merged, tm_stack_table_node(&merged->table, i)->parent)[run] +=
          tm_merged_totals(merged, i)[run];
}

gboolean tm_merged_stacks_init(TmMergedStacks *merged, const TmComparison *comparison,
                               TmProgress *progress, GError **error)
{
  guint n_runs = comparison->runs[TM_SIDE_BASE]->len + comparison->runs[TM_SIDE_NEW]->len;
  *merged = (TmMergedStacks){tm_session_new(), .own_code = g_hash_table_new(NULL, NULL),
                             .n_runs = n_runs};
  merged->session->profile = TM_PROFILE_SAMPLED;
  merged->session->weight_unit = tm_comparison_run(comparison, 0)->weight_unit;
  tm_session_add_process(merged->session);
  tm_stack_table_init(&merged->table);
  tm_stack_table_add_root(&merged->table);

  g_autoptr(GHashTable) shared = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) locations = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint run = 0; run < n_runs; run++)
    find_shared_names(tm_comparison_run(comparison, run)->stacks, shared);
  Merger merger = {merged, shared, locations};
  g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_set_size(places, (int)n_runs);
  /* From the last, so that a method's file and line are the new ones. */
  for (guint run = n_runs; run-- > 0;) {
    if (!tm_progress_update(progress, 1 - (run + 1.0) / n_runs, error))
      return FALSE;
    places->pdata[run] = place_run(&merger, tm_comparison_run(comparison, run)->stacks);
  }
  weigh(merged, comparison, places);
  tm_stack_table_drop_index(&merged->session->stacks);
  return TRUE;
}

void tm_merged_stacks_clear(TmMergedStacks *merged)
{
  tm_session_unref(merged->session);
  tm_stack_table_clear(&merged->table);
  g_hash_table_unref(merged->own_code);
  g_free(merged->totals);
}
