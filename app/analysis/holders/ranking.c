#include "analysis/common.h"
#include "analysis/holders/gathering.h"
#include "analysis/holders/path-text.h"
#include "analysis/holders/ranking-private.h"

enum {
  MAX_HOLDERS = 300
};

/* Of a holder's weight: another holder that leads to this much is named. */
#define SHARED_SHARE 0.25

static double weigh(TmHeapAmount amount, TmHeapAmount growth)
{
  return isnan(growth.bytes) ? amount.bytes : growth.bytes;
}

static double weigh_holder(const TmHolder *holder)
{
  return weigh(holder->amount, holder->growth);
}

static gint compare_holders(gconstpointer a, gconstpointer b)
{
  return tm_compare_falling(weigh_holder(a), weigh_holder(b));
}

static gint compare_parts(gconstpointer a, gconstpointer b)
{
  const TmHeapPart *one = a, *other = b;
  gint order =
      tm_compare_falling(weigh(one->amount, one->growth), weigh(other->amount, other->growth));
  order = order ? order : tm_compare_falling(one->amount.bytes, other->amount.bytes);
  order = order ? order : g_strcmp0(one->file, other->file);
  order = order ? order : tm_compare_falling(other->line, one->line);
  return order ? order : strcmp(one->class_name, other->class_name);
}

static void clear_holder(gpointer data)
{
  TmHolder *holder = data;
  g_free(holder->path);
  g_free(holder->shared_with);
  g_clear_pointer(&holder->classes, g_array_unref);
  g_clear_pointer(&holder->sites, g_array_unref);
}

static void add_path(TmHeapCell *cell, const TmPathChanges *changes, guint32 id, double sign)
{
  const TmPath *now = tm_path_at(&changes->holders->paths, id);
  const TmPath *before = tm_path_before(changes, id);
  tm_heap_amount_add(&cell->now, (TmHeapAmount){sign * now->objects, sign * now->bytes});
  tm_heap_amount_add(&cell->before, (TmHeapAmount){sign * before->objects, sign * before->bytes});
}

static void list_holders(TmHeapRanking *ranking, const guint32 *holder_of)
{
  const TmPathChanges *changes = &ranking->detail->changes;
  const TmPaths *paths = &changes->holders->paths;
  g_autofree TmHeapCell *cells = g_new0(TmHeapCell, paths->rows->len);
  for (guint32 id = paths->rows->len; id-- > 1;) {
    if (holder_of[id] != id)
      continue;
    add_path(&cells[id], changes, id, 1);
    add_path(&cells[holder_of[tm_path_at(paths, id)->parent]], changes, id, -1);
    TmHolder holder = {.amount = cells[id].now,
                       .growth = tm_heap_growth(changes, cells[id].now, cells[id].before),
                       .branch = id};
    if (weigh_holder(&holder) > 0)
      g_array_append_val(ranking->holders, holder);
  }
  g_array_sort(ranking->holders, compare_holders);
  g_array_set_size(ranking->holders, MIN(ranking->holders->len, MAX_HOLDERS));
}

static guint32 *rank_paths(const TmHeapRanking *ranking, const guint32 *holder_of)
{
  guint32 n_paths = ranking->detail->changes.holders->paths.rows->len;
  guint32 *rank_of = memset(g_new(guint32, n_paths), 0xff, n_paths * sizeof(guint32));
  for (guint i = 0; i < ranking->holders->len; i++)
    rank_of[tm_heap_ranking_holder(ranking, i)->branch] = i;
  for (guint32 id = 1; id < n_paths; id++)
    rank_of[id] = rank_of[holder_of[id]];
  return rank_of;
}

static TmHeapPart name_part(const TmHeapContents *contents, gboolean is_site, guint32 key)
{
  if (!is_site)
    return (TmHeapPart){tm_string_table_text(&contents->names, key)};
  TmNumberPair site = contents->sites.pairs[key], line = contents->lines.pairs[site.first];
  return (TmHeapPart){tm_string_table_text(&contents->names, site.second),
                      tm_string_table_text(&contents->names, line.first), line.second};
}

static TmHeapPart make_part(const TmHeapRanking *ranking, gboolean is_site, guint32 key,
                            const TmHeapCell *cell)
{
  TmHeapPart part = name_part(&ranking->detail->contents, is_site, key);
  part.amount = cell->now;
  part.growth = tm_heap_growth(&ranking->detail->changes, cell->now, cell->before);
  return part;
}

static void keep_if_main(GArray *parts, TmHeapPart part)
{
  guint place = parts->len;
  while (place > 0 && compare_parts(&part, tm_heap_part_at(parts, place - 1)) < 0)
    place--;
  g_array_insert_val(parts, place, part);
  g_array_set_size(parts, MIN(parts->len, TM_HOLDER_MAX_PARTS));
}

/* Gives each holder its main classes or sites, and returns those of the whole heap. */
static GArray *list_parts(TmHeapRanking *ranking, gboolean is_site)
{
  const TmHeapContents *contents = &ranking->detail->contents;
  const TmHeapCells *cells = is_site ? &contents->by_site : &contents->by_class;
  guint32 n_keys = is_site ? contents->sites.length : contents->names.texts->len;
  g_autofree TmHeapCell *sums = g_new0(TmHeapCell, n_keys);
  for (guint32 i = 0; i < cells->index.length; i++) {
    guint32 rank = cells->index.pairs[i].first, key = cells->index.pairs[i].second;
    const TmHeapCell *cell = tm_heap_cell_at(cells, i);
    tm_heap_amount_add(&sums[key].now, cell->now);
    tm_heap_amount_add(&sums[key].before, cell->before);
    if (rank == TM_NONE || tm_heap_cell_weight(cell) <= 0)
      continue;
    const TmHolder *holder = tm_heap_ranking_holder(ranking, rank);
    keep_if_main(is_site ? holder->sites : holder->classes, make_part(ranking, is_site, key, cell));
  }
  GArray *parts = g_array_new(FALSE, FALSE, sizeof(TmHeapPart));
  for (guint32 key = 0; key < n_keys; key++)
    if (sums[key].now.objects + sums[key].before.objects > 0) {
      TmHeapPart part = make_part(ranking, is_site, key, &sums[key]);
      g_array_append_val(parts, part);
    }
  g_array_sort(parts, compare_parts);
  return parts;
}

static void name_sharers(TmHeapRanking *ranking)
{
  const TmHeapCells *cells = &ranking->detail->contents.by_sharer;
  g_autofree double *most = g_new0(double, ranking->holders->len);
  for (guint32 i = 0; i < cells->index.length; i++) {
    guint32 rank = cells->index.pairs[i].first;
    TmHolder *holder = &g_array_index(ranking->holders, TmHolder, rank);
    double weight = tm_heap_cell_weight(tm_heap_cell_at(cells, i));
    if (weight <= most[rank] || weight < SHARED_SHARE * weigh_holder(holder))
      continue;
    most[rank] = weight;
    g_free(holder->shared_with);
    holder->shared_with =
        tm_path_text(ranking->detail->changes.holders, cells->index.pairs[i].second);
  }
}

static void describe_holders(TmHeapRanking *ranking)
{
  const TmHolders *holders = ranking->detail->changes.holders;
  for (guint i = 0; i < ranking->holders->len; i++) {
    TmHolder *holder = &g_array_index(ranking->holders, TmHolder, i);
    holder->path = tm_path_text(holders, holder->branch);
    holder->is_internal = tm_path_is_internal(holders, holder->branch);
    holder->retained = ranking->detail->contents.retained[i];
    holder->classes = g_array_new(FALSE, FALSE, sizeof(TmHeapPart));
    holder->sites = g_array_new(FALSE, FALSE, sizeof(TmHeapPart));
  }
  name_sharers(ranking);
}

TmHeapRanking *tm_heap_ranking_new(TmHolders *holders, TmHolders *earlier, TmProgress *progress,
                                   GError **error)
{
  g_autoptr(TmHeapRanking) ranking = g_new0(TmHeapRanking, 1);
  ranking->is_comparison = earlier != NULL;
  ranking->sites_are_sampled = !holders->graph->site_of && holders->graph->has_names;
  ranking->holders = g_array_new(FALSE, FALSE, sizeof(TmHolder));
  g_array_set_clear_func(ranking->holders, clear_holder);
  ranking->detail = g_new0(struct TmRankingDetail, 1);
  TmPathChanges *changes = &ranking->detail->changes;
  tm_path_changes_init(changes, holders, earlier);
  ranking->amount = tm_path_amount(tm_path_at(&holders->paths, TM_TOP_PATH));
  ranking->growth = tm_heap_growth(changes, ranking->amount,
                                   tm_path_amount(tm_path_before(changes, TM_TOP_PATH)));

  g_autofree guint32 *holder_of = tm_gather_paths(changes);
  list_holders(ranking, holder_of);
  ranking->detail->rank_of = rank_paths(ranking, holder_of);
  TmHolderPlaces places = {holder_of, ranking->detail->rank_of, ranking->holders->len};
  if (!tm_heap_contents_count(&ranking->detail->contents, changes, &places,
                              (TmPace){progress, 0, 1, error}))
    return NULL;
  describe_holders(ranking);
  ranking->classes = list_parts(ranking, FALSE);
  ranking->sites = list_parts(ranking, TRUE);
  return g_steal_pointer(&ranking);
}

void tm_heap_ranking_free(TmHeapRanking *ranking)
{
  g_array_unref(ranking->holders);
  g_clear_pointer(&ranking->classes, g_array_unref);
  g_clear_pointer(&ranking->sites, g_array_unref);
  tm_path_changes_clear(&ranking->detail->changes);
  tm_heap_contents_clear(&ranking->detail->contents);
  g_free(ranking->detail->rank_of);
  g_free(ranking->detail);
  g_free(ranking);
}

const TmHolder *tm_heap_ranking_holder_of(const TmHeapRanking *ranking, const char *file,
                                          guint32 line, const char *class_name)
{
  const TmHeapContents *contents = &ranking->detail->contents;
  const TmHeapCells *cells = &contents->by_site;
  guint32 place =
      tm_pair_index_find(&contents->lines, tm_string_table_find(&contents->names, file), line);
  guint32 class = class_name ? tm_string_table_find(&contents->names, class_name) : TM_NONE;
  double weights[MAX_HOLDERS] = {0};
  for (guint32 i = 0; i < cells->index.length; i++) {
    TmNumberPair cell = cells->index.pairs[i], site = contents->sites.pairs[cell.second];
    if (cell.first != TM_NONE && site.first == place && (!class_name || site.second == class))
      weights[cell.first] += tm_heap_cell_weight(tm_heap_cell_at(cells, i));
  }
  guint best = 0;
  for (guint i = 1; i < ranking->holders->len; i++)
    best = weights[i] > weights[best] ? i : best;
  return weights[best] > 0 ? tm_heap_ranking_holder(ranking, best) : NULL;
}

GArray *tm_heap_ranking_list_samples(const TmHeapRanking *ranking)
{
  const TmHolders *holders = ranking->detail->changes.holders;
  GArray *samples = g_array_new(FALSE, FALSE, sizeof(TmHolderSample));
  for (guint i = 0; i < holders->samples->len; i++) {
    const TmHeldSample *held = &g_array_index(holders->samples, TmHeldSample, i);
    guint32 id = holders->paths.path_of[held->object];
    TmHolderSample sample = {ranking->detail->rank_of[id], held->row, TM_HELD_DEEPER};
    if (sample.holder == TM_NONE)
      continue;
    guint32 branch = tm_heap_ranking_holder(ranking, sample.holder)->branch;
    const TmPath *path = tm_path_at(&holders->paths, id);
    gboolean is_visible = !tm_heap_class_of(holders->graph, held->object)->is_internal;
    if (is_visible && id == branch)
      sample.place = TM_HELD_ITSELF;
    else if (is_visible && path->parent == branch && path->step.kind == TM_LINK_ELEMENT)
      sample.place = TM_HELD_ENTRY;
    g_array_append_val(samples, sample);
  }
  return samples;
}
