#include "analysis/holders/contents.h"

#include "analysis/holders/column.h"

/* One of the two heaps, as it is counted. */
typedef struct {
  TmHeapContents *contents;
  const TmHolders *holders;
  const TmHolderPlaces *places;
  const guint32 *later_of; /* NULL for the later heap */
  guint32 *class_names;    /* by row of the graph's classes, in the contents' names */
} Count;

static guint32 later_path_of(const Count *count, guint32 object)
{
  guint32 path = count->holders->paths.path_of[object];
  return count->later_of ? count->later_of[path] : path;
}

static guint32 rank_of(const Count *count, guint32 object)
{
  return count->places->rank_of[later_path_of(count, object)];
}

static guint32 holder_of(const Count *count, guint32 object)
{
  return count->places->holder_of[later_path_of(count, object)];
}

static void add(const Count *count, TmHeapCells *cells, guint32 object, guint32 key, double weight)
{
  guint32 index = tm_pair_index_intern(&cells->index, rank_of(count, object), key);
  if (index == cells->amounts->len)
    g_array_set_size(cells->amounts, index + 1);
  TmHeapCell *cell = &g_array_index(cells->amounts, TmHeapCell, index);
  tm_heap_amount_add(count->later_of ? &cell->before : &cell->now,
                     (TmHeapAmount){weight, weight * count->holders->graph->bytes[object]});
}

static guint32 class_name_of(const Count *count, guint32 object)
{
  return count->class_names[count->holders->graph->class_of[object]];
}

static guint32 intern_line(TmHeapContents *contents, const char *file, guint32 line)
{
  return tm_pair_index_intern(&contents->lines, tm_string_table_intern(&contents->names, file),
                              line);
}

static void add_to_site(const Count *count, guint32 object, guint32 line, double weight)
{
  TmHeapContents *contents = count->contents;
  guint32 site = tm_pair_index_intern(&contents->sites, line, class_name_of(count, object));
  add(count, &contents->by_site, object, site, weight);
}

static gboolean count_objects(const Count *count, TmPace pace)
{
  const TmHeapGraph *graph = count->holders->graph;
  g_autofree guint32 *lines = g_new(guint32, graph->sites->len);
  for (guint i = 0; i < graph->sites->len; i++) {
    const TmHeapSite *site = &g_array_index(graph->sites, TmHeapSite, i);
    lines[i] = intern_line(count->contents, tm_heap_text(graph, site->file), site->line);
  }
  for (guint32 object = 1; object < graph->n_objects; object++) {
    if (!tm_pace_keep(&pace, object, graph->n_objects))
      return FALSE;
    add(count, &count->contents->by_class, object, class_name_of(count, object), 1);
    if (graph->site_of && graph->site_of[object] != TM_NONE)
      add_to_site(count, object, lines[graph->site_of[object]], 1);
  }
  return TRUE;
}

static void count_samples(const Count *count)
{
  const TmHolders *holders = count->holders;
  for (guint i = 0; i < holders->samples->len; i++) {
    const TmHeldSample *sample = &g_array_index(holders->samples, TmHeldSample, i);
    const char *file = tm_string_table_text(&holders->files, sample->file);
    add_to_site(count, sample->object, intern_line(count->contents, file, sample->line),
                sample->weight);
  }
}

/* Whether an object at its holder's own path dominates each object. */
static bool *find_retained(const Count *count)
{
  const TmHolders *holders = count->holders;
  bool *is_retained = tm_column_new(holders->graph->n_objects, sizeof(bool));
  for (guint32 i = 1; i < holders->graph->n_objects; i++) {
    guint32 object = holders->owners.order[i], dominator = holders->dominators[object];
    guint32 holder = holder_of(count, object), rank = rank_of(count, object);
    is_retained[object] = holder != holder_of(count, holders->owners.owner[object]) ||
                          (is_retained[dominator] && holder == holder_of(count, dominator));
    if (is_retained[object] && rank != TM_NONE && !count->later_of)
      count->contents->retained[rank] += holders->graph->bytes[object];
  }
  return is_retained;
}

/* For each object, another holder that refers to it, or TM_TOP_PATH. The plainest one wins. */
static guint32 *find_referring_holders(const Count *count, const bool *is_retained)
{
  const TmHolders *holders = count->holders;
  const TmHeapGraph *graph = holders->graph;
  guint32 *sharers = tm_column_new(graph->n_objects, sizeof(guint32));
  for (guint32 i = 1; i < holders->owners.n_rooted; i++) {
    tm_prefetch_references(graph, tm_ahead(holders->owners.order, i, graph->n_objects));
    guint32 from = holders->owners.order[i], holder = holder_of(count, from);
    for (guint32 r = graph->first_reference[from]; r < graph->first_reference[from + 1]; r++) {
      guint32 to = graph->targets[r];
      if (!is_retained[to] && sharers[to] == TM_TOP_PATH && holder_of(count, to) != holder)
        sharers[to] = holder;
    }
  }
  return sharers;
}

static void count_shared(const Count *count)
{
  const TmHolders *holders = count->holders;
  g_autofree bool *is_retained = find_retained(count);
  g_autofree guint32 *sharers = find_referring_holders(count, is_retained);
  for (guint32 i = 1; i < holders->graph->n_objects; i++) {
    guint32 object = holders->owners.order[i], owner = holders->owners.owner[object];
    if (is_retained[object] || rank_of(count, object) == TM_NONE)
      continue;
    if (sharers[object] == TM_TOP_PATH && !is_retained[owner])
      sharers[object] = sharers[owner];
    if (sharers[object] != TM_TOP_PATH)
      add(count, &count->contents->by_sharer, object, sharers[object], 1);
  }
}

static gboolean count_heap(Count count, TmPace pace)
{
  const TmHeapGraph *graph = count.holders->graph;
  g_autofree guint32 *class_names = count.class_names = g_new(guint32, graph->classes->len);
  for (guint i = 0; i < graph->classes->len; i++)
    class_names[i] = tm_string_table_intern(
        &count.contents->names,
        tm_heap_text(graph, g_array_index(graph->classes, TmHeapClass, i).name));
  if (!count_objects(&count, tm_pace_part(pace, 0, 0.6)))
    return FALSE;
  count_samples(&count);
  count_shared(&count);
  return tm_progress_update(pace.progress, pace.to, pace.error);
}

gboolean tm_heap_contents_count(TmHeapContents *contents, const TmPathChanges *changes,
                                const TmHolderPlaces *places, TmPace pace)
{
  *contents = (TmHeapContents){.retained = g_new0(double, places->n_listed)};
  tm_string_table_init(&contents->names);
  TmHeapCells *all[] = {&contents->by_class, &contents->by_site, &contents->by_sharer};
  for (gsize i = 0; i < G_N_ELEMENTS(all); i++)
    all[i]->amounts = g_array_new(FALSE, TRUE, sizeof(TmHeapCell));
  double half = changes->earlier ? 0.5 : 1;
  return count_heap((Count){contents, changes->holders, places}, tm_pace_part(pace, 0, half)) &&
         (!changes->earlier ||
          count_heap((Count){contents, changes->earlier, places, changes->later_of},
                     tm_pace_part(pace, half, 1)));
}

void tm_heap_contents_clear(TmHeapContents *contents)
{
  TmHeapCells *all[] = {&contents->by_class, &contents->by_site, &contents->by_sharer};
  for (gsize i = 0; i < G_N_ELEMENTS(all); i++) {
    tm_pair_index_clear(&all[i]->index);
    g_array_unref(all[i]->amounts);
  }
  tm_string_table_clear(&contents->names);
  tm_pair_index_clear(&contents->lines);
  tm_pair_index_clear(&contents->sites);
  g_free(contents->retained);
}
