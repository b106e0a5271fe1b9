/* Retained sizes against their definition: take an object away, and see what is out of reach. */
#include "analysis/holders/branches.h"
#include "analysis/holders/dominators.h"
#include "analysis/holders/holders-private.h"
#include "made-heap.h"

/* Mostly a tree, deep or wide, with further references in any direction, some modules, and at times
 * objects that nothing leads to. */
static TmHeapGraph *generate(guint32 seed)
{
  static const char *const classes[] = {"Array", "Hash", "String", "Item", "(imemo)"};
  static const char *const names[] = {"@a", "@b", "@c"};
  static const TmHeapLinkKind kinds[] = {TM_LINK_INTERNAL, TM_LINK_ELEMENT, TM_LINK_VARIABLE};
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  MadeHeap *heap = made_heap_new(seed % 2);
  gint count = g_rand_int_range(random, 1, 90), reach = g_rand_int_range(random, 1, 20);
  gint extra = g_rand_int_range(random, 0, 1 + count * (seed % 4) / 2);
  for (gint i = 1; i < count; i++)
    if (seed % 3 == 0 && g_rand_int_range(random, 0, 20) == 0)
      made_module(heap, i % 2 ? "Odd" : "Even");
    else
      made_object(heap, classes[g_rand_int_range(random, 0, 5)], g_rand_int_range(random, 1, 9999));
  for (gint i = 1; i < count + extra; i++) {
    gint to = i < count ? i : g_rand_int_range(random, 0, count);
    gint from = g_rand_int_range(random, i < count ? MAX(i - reach, 0) : 0, MIN(i, count));
    TmHeapLinkKind kind = kinds[g_rand_int_range(random, 0, 3)];
    const char *name = kind == TM_LINK_VARIABLE ? names[g_rand_int_range(random, 0, 3)] : NULL;
    if (seed % 5 > 0 || g_rand_int_range(random, 0, 8) > 0)
      made_link(heap, from, from ? kind : TM_LINK_ROOT, from ? name : "vm", to);
  }
  return made_heap_finish(heap);
}

static void mark(const TmHeapGraph *graph, guint32 object, bool *marks)
{
  if (marks[object])
    return;
  marks[object] = true;
  for (guint32 i = graph->first_reference[object]; i < graph->first_reference[object + 1]; i++)
    mark(graph, graph->targets[i], marks);
}

/* What stays in reach of the root and the modules without `gone`, which is marked too. */
static bool *mark_without(const TmHeapGraph *graph, guint32 gone)
{
  bool *marks = g_new0(bool, graph->n_objects);
  if (gone != TM_NONE)
    marks[gone] = true;
  for (guint32 i = 0; i < graph->n_objects; i++)
    if (i == TM_HEAP_ROOT || tm_heap_class_of(graph, i)->own_name != TM_NONE)
      mark(graph, i, marks);
  return marks;
}

/* Objects that no root leads to are reached from those of them that were hung from the root. */
static guint64 naive_retained(const TmHeapGraph *graph, const TmOwners *owners, const bool *rooted,
                              guint32 gone)
{
  g_autofree bool *marks = mark_without(graph, gone);
  for (guint32 i = 0; !rooted[gone] && i < graph->n_objects; i++)
    if (owners->owner[i] == TM_HEAP_ROOT)
      mark(graph, i, marks);
  guint64 bytes = graph->bytes[gone];
  for (guint32 i = 0; i < graph->n_objects; i++)
    bytes += !marks[i] && rooted[i] == rooted[gone] ? graph->bytes[i] : 0;
  return bytes;
}

static void test_retained_sizes_are_the_naive_ones(void)
{
  for (guint32 seed = 0; seed < 1500; seed++) {
    g_autoptr(TmHeapGraph) graph = generate(seed);
    g_auto(TmOwners) owners = {0};
    g_assert_true(tm_owners_find(&owners, graph, (TmPace){0}));
    g_autofree guint32 *dominators = tm_dominators_find(graph, &owners, (TmPace){0});
    g_autofree guint64 *sizes = tm_retained_sizes(graph, &owners, dominators);
    g_autofree bool *rooted = mark_without(graph, TM_NONE);
    for (guint32 object = 1; object < graph->n_objects; object++)
      g_assert_cmpuint(sizes[object], ==, naive_retained(graph, &owners, rooted, object));
  }
}

static gboolean is_beneath(const TmHolders *holders, guint32 object, guint32 path)
{
  guint32 at = holders->paths.path_of[object];
  while (at != path && at != TM_NONE)
    at = tm_path_at(&holders->paths, at)->parent;
  return at == path;
}

static void check_branches(const TmHeapRanking *ranking, const TmHolders *holders,
                           const bool *rooted, const TmHeapBranch *branch)
{
  const TmHeapGraph *graph = holders->graph;
  double retained = 0, bytes = 0;
  for (guint32 object = 1; object < graph->n_objects; object++) {
    if (!is_beneath(holders, object, branch->id))
      continue;
    bytes += graph->bytes[object];
    if (!is_beneath(holders, holders->owners.owner[object], branch->id))
      retained += naive_retained(graph, &holders->owners, rooted, object);
  }
  g_assert_cmpfloat(branch->amount.bytes, ==, bytes);
  g_assert_cmpfloat(branch->retained, ==, retained);
  g_assert_cmpfloat(retained, <=, bytes);
  g_autoptr(GArray) branches = tm_heap_branches(ranking, branch->id, G_MAXUINT);
  g_assert_cmpint(branch->has_branches, ==, branches->len > 0);
  for (guint i = 0; i < branches->len; i++)
    check_branches(ranking, holders, rooted, &g_array_index(branches, TmHeapBranch, i));
}

static void test_paths_and_holders_count_each_byte_once(void)
{
  for (guint32 seed = 0; seed < 300; seed++) {
    g_autoptr(TmHeapGraph) graph = generate(seed);
    g_autoptr(TmHolders) holders = tm_holders_new(graph, NULL, 0, NULL, NULL);
    g_autoptr(TmHeapRanking) ranking = tm_heap_ranking_new(holders, NULL, NULL, NULL);
    double left = 0;
    for (guint32 object = 0; object < graph->n_objects; object++)
      left += graph->bytes[object];
    for (guint i = 0; i < ranking->holders->len; i++) {
      const TmHolder *holder = tm_heap_ranking_holder(ranking, i);
      left -= holder->amount.bytes;
      g_assert_cmpfloat(holder->retained, <=, holder->amount.bytes);
      g_assert_cmpfloat(holder->retained, <=,
                        tm_path_at(&holders->paths, holder->branch)->retained);
    }
    g_assert_cmpfloat(left, ==, 0);

    g_autofree bool *rooted = mark_without(graph, TM_NONE);
    g_autoptr(GArray) top = tm_heap_branches(ranking, TM_TOP_BRANCH, G_MAXUINT);
    for (guint i = 0; i < top->len; i++)
      check_branches(ranking, holders, rooted, &g_array_index(top, TmHeapBranch, i));

    g_autoptr(TmHeapRanking) unchanged = tm_heap_ranking_new(holders, holders, NULL, NULL);
    g_assert_cmpuint(unchanged->holders->len, ==, 0);
    g_autoptr(TmHeapGraph) other_graph = generate(seed + 2);
    g_autoptr(TmHolders) other = tm_holders_new(other_graph, NULL, 0, NULL, NULL);
    g_autoptr(TmHeapRanking) changed = tm_heap_ranking_new(holders, other, NULL, NULL);
    left = changed->growth.bytes;
    for (guint i = 0; i < changed->classes->len; i++)
      left -= tm_heap_part_at(changed->classes, i)->growth.bytes;
    g_assert_cmpfloat(left, ==, 0);
  }
}

/* Its tail refers to as many objects that the root has too, which makes simpler algorithms take
 * quadratic time. */
static TmHeapGraph *make_long_list(guint32 length)
{
  MadeHeap *heap = made_heap_new(TRUE);
  guint32 node = made_child(heap, TM_HEAP_ROOT, TM_LINK_GLOBAL, "$list", "Node", 100);
  for (guint32 i = 1; i < length; i++)
    node = made_child(heap, node, TM_LINK_VARIABLE, "@next", "Node", 100);
  guint32 others = made_child(heap, TM_HEAP_ROOT, TM_LINK_GLOBAL, "$others", "Array", 0);
  for (guint32 i = 0; i < length; i++)
    made_link(heap, node, TM_LINK_ELEMENT, NULL,
              made_child(heap, others, TM_LINK_ELEMENT, NULL, "String", 1));
  return made_heap_finish(heap);
}

static void test_a_long_list_needs_no_stack_and_can_be_cancelled(void)
{
  enum {
    LENGTH = 400000
  };
  g_autoptr(TmHeapGraph) graph = make_long_list(LENGTH);
  g_autoptr(TmHolders) holders = tm_holders_new(graph, NULL, 0, NULL, NULL);
  g_autoptr(TmHeapRanking) ranking = tm_heap_ranking_new(holders, NULL, NULL, NULL);
  const TmHolder *first = tm_heap_ranking_holder(ranking, 0);
  g_assert_cmpstr(first->path, ==, "$list");
  g_assert_cmpfloat(first->retained, ==, 100.0 * LENGTH);

  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_cancellable_cancel(cancellable);
  g_autoptr(GError) error = NULL;
  g_assert_null(tm_holders_new(graph, NULL, 0, &(TmProgress){cancellable}, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_clear_error(&error);
  g_assert_null(tm_heap_ranking_new(holders, holders, &(TmProgress){cancellable}, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/dominators/naive", test_retained_sizes_are_the_naive_ones);
  g_test_add_func("/dominators/once", test_paths_and_holders_count_each_byte_once);
  g_test_add_func("/dominators/long-list", test_a_long_list_needs_no_stack_and_can_be_cancelled);
  return g_test_run();
}
