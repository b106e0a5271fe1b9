/* The paths and the order of holders, on heaps shaped like real leaks. */
#include "analysis/holders/branches.h"
#include "made-heap.h"

#include <math.h>

typedef void Plant(MadeHeap *heap, guint count);

static guint32 add_constant(MadeHeap *heap, const char *module, const char *name, const char *class)
{
  return made_child(heap, made_module(heap, module), TM_LINK_CONSTANT, name, class, 40);
}

static guint32 add_element(MadeHeap *heap, guint32 collection, const char *class, guint64 bytes)
{
  return made_child(heap, collection, TM_LINK_ELEMENT, NULL, class, bytes);
}

static void fill(MadeHeap *heap, guint32 collection, guint count)
{
  for (guint i = 0; i < count; i++)
    made_site(heap, add_element(heap, collection, "String", 1000), "cache.rb", 12);
}

static TmHolders *analyse(Plant *plant, guint count, gboolean has_names)
{
  MadeHeap *heap = made_heap_new(has_names);
  plant(heap, count);
  g_autoptr(TmHeapGraph) graph = made_heap_finish(heap);
  return tm_holders_new(graph, NULL, 0, NULL, NULL);
}

/* The heap with 100 of the planted objects, by itself or beside that with `before` of them. */
static TmHeapRanking *rank(Plant *plant, gint before, gboolean has_names)
{
  g_autoptr(TmHolders) holders = analyse(plant, 100, has_names);
  g_autoptr(TmHolders) earlier = before < 0 ? NULL : analyse(plant, before, has_names);
  return tm_heap_ranking_new(holders, earlier, NULL, NULL);
}

static void plant_entries(MadeHeap *heap, guint count)
{
  guint32 recent = add_constant(heap, "Audit", "RECENT", "Array");
  for (guint i = 0; i < count; i++)
    made_child(heap, add_element(heap, recent, "Entry", 40), TM_LINK_VARIABLE, "@payload", "String",
               4000);
}

static void plant_cache(MadeHeap *heap, guint count)
{
  guint32 cache = made_child(heap, TM_HEAP_ROOT, TM_LINK_ROOT, "vm", "(imemo)", 40);
  guint32 store = add_constant(heap, "PageCache", "STORE", "Hash");
  made_link(heap, cache, TM_LINK_INTERNAL, NULL, store);
  fill(heap, store, count);
}

static void plant_top_constant(MadeHeap *heap, guint count)
{
  fill(heap, add_constant(heap, "Object", "SEEN", "Hash"), count);
}

static void plant_global(MadeHeap *heap, guint count)
{
  guint32 table = made_child(heap, TM_HEAP_ROOT, TM_LINK_GLOBAL, "$cache", "Hash", 40);
  for (guint i = 0; i < count; i++)
    made_child(heap, table, TM_LINK_KEY, NULL, "String", 1000);
}

static void plant_thread_locals(MadeHeap *heap, guint count)
{
  for (guint i = 0; i < 10; i++) {
    char name[] = {'a' + i, 0};
    guint32 thread = made_child(heap, TM_HEAP_ROOT, TM_LINK_THREAD, name, "Thread", 400);
    guint32 fiber = made_child(heap, thread, TM_LINK_INTERNAL, NULL, "Fiber", 400);
    fill(heap, made_child(heap, fiber, TM_LINK_THREAD_LOCAL, "log", "Array", 40), count / 10);
  }
}

static void plant_dumped_thread(MadeHeap *heap, guint count)
{
  guint32 vm = made_child(heap, TM_HEAP_ROOT, TM_LINK_ROOT, "global_tbl", "RubyVM", 400);
  made_link(heap, TM_HEAP_ROOT, TM_LINK_ROOT, "vm", vm);
  guint32 ractor = made_child(heap, vm, TM_LINK_INTERNAL, NULL, "Ractor", 400);
  guint32 thread = made_child(heap, ractor, TM_LINK_INTERNAL, NULL, "Thread", 400);
  fill(heap, made_child(heap, thread, TM_LINK_INTERNAL, NULL, "Array", 40), count);
}

static void plant_closure(MadeHeap *heap, guint count)
{
  guint32 handlers = add_constant(heap, "Bus", "HANDLERS", "Array"), env = 0;
  for (guint i = 0; i < 20; i++)
    env = made_child(heap, add_element(heap, handlers, "Proc", 80), TM_LINK_INTERNAL, NULL, "(env)",
                     80);
  fill(heap, made_child(heap, env, TM_LINK_LOCAL, "seen", "Array", 40), count);
}

/* Each payload also refers to something large that the application has, and the stack of a running
 * method has the whole list. */
static void plant_payloads(MadeHeap *heap, guint count)
{
  guint32 kept = add_constant(heap, "Subscriber", "KEPT", "Array");
  guint32 routes = made_module(heap, "Rails");
  for (guint i = 0; i < 4; i++)
    routes = made_child(heap, routes, TM_LINK_VARIABLE, i % 2 ? "@app" : "@routes", "App", 9000);
  made_link(heap, made_child(heap, TM_HEAP_ROOT, TM_LINK_THREAD, "", "Thread", 400), TM_LINK_LOCAL,
            "list", kept);
  for (guint i = 0; i < count; i++) {
    guint32 payload = add_element(heap, kept, "Hash", 200);
    guint32 request = add_element(heap, payload, "Request", 100);
    guint32 env = made_child(heap, request, TM_LINK_VARIABLE, "@env", "Hash", 3000);
    guint32 controller = add_element(heap, env, "Controller", 2000);
    made_link(heap, controller, TM_LINK_VARIABLE, "@request", request);
    made_link(heap, env, TM_LINK_ELEMENT, NULL, routes);
  }
}

/* Which of the two comes first in the heap depends on the count. */
static void plant_two_caches(MadeHeap *heap, guint count)
{
  guint32 one = add_constant(heap, count < 100 ? "ById" : "ByName", "ALL", "Hash");
  guint32 other = add_constant(heap, count < 100 ? "ByName" : "ById", "ALL", "Hash");
  for (guint i = 0; i < count; i++)
    made_link(heap, other, TM_LINK_ELEMENT, NULL, add_element(heap, one, "String", 1000));
}

static void plant_tree(MadeHeap *heap, guint count)
{
  guint32 node = add_constant(heap, "Index", "ROOT", "Node");
  for (guint i = 0; i < count; i++) {
    guint32 children = made_child(heap, node, TM_LINK_VARIABLE, "@children", "Array", 500);
    node = add_element(heap, children, "Node", 500);
  }
}

static void plant_binary_tree(MadeHeap *heap, guint count)
{
  guint32 root = add_constant(heap, "Search", "ROOT", "Node");
  for (guint i = 0; i < count; i++)
    made_child(heap, root + i / 2, TM_LINK_VARIABLE, i % 2 ? "@right" : "@left", "Node", 1000);
}

/* A chain of middleware, of which one keeps things. */
static void plant_chain(MadeHeap *heap, guint count)
{
  guint32 at = add_constant(heap, "Site", "STACK", "Stack");
  for (guint i = 0; i < 20; i++)
    at = made_child(heap, at, TM_LINK_VARIABLE, "@app", i % 2 ? "Logger" : "Timer", 40);
  fill(heap, made_child(heap, at, TM_LINK_VARIABLE, "@seen", "Array", 40), count);
}

static void plant_script_variable(MadeHeap *heap, guint count)
{
  guint32 object = made_module(heap, "Object");
  guint32 block = made_child(heap, object, TM_LINK_CONSTANT, "BLOCK", "Proc", 80);
  guint32 env = made_child(heap, block, TM_LINK_INTERNAL, NULL, "(env)", 80);
  made_link(heap, made_child(heap, object, TM_LINK_CONSTANT, "TOPLEVEL_BINDING", "Binding", 80),
            TM_LINK_INTERNAL, NULL, env);
  fill(heap, made_child(heap, env, TM_LINK_LOCAL, "rows", "Array", 40), count);
}

static void plant_deep(MadeHeap *heap, guint count)
{
  guint32 at = made_module(heap, "Deep");
  for (char name[] = "@a"; name[1] <= 'l'; name[1]++)
    at = made_child(heap, at, TM_LINK_VARIABLE, name, "Layer", 40);
  fill(heap, at, count);
}

static void plant_unrooted(MadeHeap *heap, guint count)
{
  guint32 early = made_object(heap, "String", 1000), table = made_object(heap, "Hash", 40);
  guint32 owner = made_child(heap, table, TM_LINK_ELEMENT, NULL, "Owner", 40);
  made_link(heap, owner, TM_LINK_VARIABLE, "@table", table);
  made_link(heap, table, TM_LINK_ELEMENT, NULL, early);
  fill(heap, table, count);
}

static void test_the_first_holder_is_the_leak(void)
{
  static const struct {
    Plant *plant;
    gboolean has_names;
    const char *path;
    double least_each; /* bytes */
  } cases[] = {
      {plant_entries, TRUE, "Audit::RECENT[…].@payload", 4000},
      {plant_cache, TRUE, "PageCache::STORE", 1000},
      {plant_cache, FALSE, "PageCache → Hash → String", 1000},
      {plant_top_constant, TRUE, "SEEN", 1000},
      {plant_global, TRUE, "$cache", 1000},
      {plant_thread_locals, TRUE, "Thread.current[:log]", 1000},
      {plant_dumped_thread, FALSE, "Thread → Array → String", 1000},
      {plant_closure, TRUE, "Bus::HANDLERS[…].(local seen)", 1000},
      {plant_payloads, TRUE, "Subscriber::KEPT", 5300},
      {plant_payloads, FALSE, "Subscriber → Array → Hash", 5300},
      {plant_two_caches, TRUE, "ById::ALL", 1000},
      {plant_two_caches, FALSE, "ById → Hash", 1000},
      {plant_tree, TRUE, "Index::ROOT", 1000},
      {plant_binary_tree, TRUE, "Search::ROOT", 1000},
      {plant_chain, TRUE, "Site::STACK.@app….@seen", 1000},
      {plant_script_variable, TRUE, "(local rows)", 1000},
      {plant_deep, TRUE, "Deep.@a.@b.@c….@i.@j.@k.@l", 1000},
      {plant_unrooted, FALSE, "(no root) → Hash → String", 1000},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    static const gint befores[] = {-1, 0, 40};
    for (gsize b = 0; b < G_N_ELEMENTS(befores); b++) {
      g_autoptr(TmHeapRanking) ranking = rank(cases[i].plant, befores[b], cases[i].has_names);
      const TmHolder *first = tm_heap_ranking_holder(ranking, 0);
      g_assert_cmpstr(first->path, ==, cases[i].path);
      double bytes = befores[b] < 0 ? first->amount.bytes : first->growth.bytes;
      double least = cases[i].least_each * (100 - MAX(befores[b], 0));
      g_assert_cmpfloat(bytes, >=, least);
      g_assert_cmpfloat(bytes, <=, least * 1.06);
      g_assert_cmpint(first->is_internal, ==, cases[i].plant == plant_unrooted);
      g_assert_cmpint(!first->shared_with, ==, cases[i].plant != plant_two_caches);
    }
  }
}

static void test_what_two_caches_share_is_held_but_not_retained(void)
{
  g_autoptr(TmHeapRanking) ranking = rank(plant_two_caches, -1, TRUE);
  const TmHolder *first = tm_heap_ranking_holder(ranking, 0);
  g_assert_cmpfloat(first->amount.bytes, ==, 100040);
  g_assert_cmpfloat(first->retained, ==, 40);
  g_assert_cmpstr(first->shared_with, ==, "ByName::ALL");
  g_assert_true(isnan(first->growth.bytes));
}

static void plant_large_and_growing(MadeHeap *heap, guint count)
{
  guint32 table = add_constant(heap, "Big", "TABLE", "Array");
  for (guint i = 0; i < 500; i++)
    made_site(heap, add_element(heap, table, "String", 1000), "cache.rb", 12);
  plant_cache(heap, count);
}

static void test_growth_and_size_rank_differently(void)
{
  g_autoptr(TmHeapRanking) by_size = rank(plant_large_and_growing, -1, TRUE);
  g_assert_cmpstr(tm_heap_ranking_holder_of(by_size, "cache.rb", 12, NULL)->path, ==, "Big::TABLE");

  g_autoptr(TmHeapRanking) ranking = rank(plant_large_and_growing, 40, TRUE);
  g_assert_cmpuint(ranking->holders->len, ==, 1);
  const TmHolder *holder = tm_heap_ranking_holder_of(ranking, "cache.rb", 12, "String");
  g_assert_cmpstr(holder->path, ==, "PageCache::STORE");
  g_assert_cmpfloat(holder->retained, ==, 100040);
  g_assert_cmpstr(tm_heap_part_at(holder->classes, 0)->class_name, ==, "String");
  g_assert_cmpfloat(tm_heap_part_at(holder->sites, 0)->amount.objects, ==, 100);
  g_assert_cmpfloat(tm_heap_part_at(ranking->sites, 0)->amount.objects, ==, 600);
  g_assert_cmpfloat(tm_heap_part_at(ranking->sites, 0)->growth.bytes, ==, 60000);
  g_assert_cmpfloat(tm_heap_part_at(ranking->classes, 0)->growth.objects, ==, 60);
  g_assert_null(tm_heap_ranking_holder_of(ranking, "cache.rb", 12, "Hash"));
  g_assert_null(tm_heap_ranking_holder_of(ranking, "other.rb", 12, NULL));

  g_autoptr(GArray) top = tm_heap_branches(ranking, TM_TOP_BRANCH, 1);
  g_assert_cmpuint(top->len, ==, 2);
  g_assert_cmpstr(g_array_index(top, TmHeapBranch, 0).step, ==, "PageCache");
  g_assert_cmpstr(g_array_index(top, TmHeapBranch, 1).step, ==, "2 more paths");
  g_assert_cmpuint(tm_heap_branch_parent(ranking, holder->branch), ==,
                   g_array_index(top, TmHeapBranch, 0).id);
}

/* Two processes have a sample with the same id. */
static void test_sampled_objects_give_sites(void)
{
  g_autoptr(TmSession) session = tm_session_new();
  guint32 method = tm_session_add_method(session, "Audit.note", "audit.rb", 1);
  for (guint32 line = 16; line <= 17; line++) {
    guint32 thread = tm_session_add_thread(session, tm_session_add_process(session), "main");
    guint32 node = tm_stack_table_child(&session->stacks, tm_session_thread(session, thread)->root,
                                        tm_session_intern_location(session, method, line));
    TmObjectSample sample = {.weight = 50, .node = node, .id = 7};
    g_array_append_val(session->object_samples, sample);
  }
  MadeHeap *heap = made_heap_new(TRUE);
  plant_entries(heap, 100);
  g_autoptr(TmHeapGraph) graph = made_heap_finish(heap);
  g_array_append_vals(graph->sampled, &(TmHeapSampled){graph->n_objects - 1, 7}, 1);

  g_autoptr(TmHolders) holders = tm_holders_new(graph, session, 1, NULL, NULL);
  g_autoptr(TmHeapRanking) ranking = tm_heap_ranking_new(holders, NULL, NULL, NULL);
  g_assert_true(ranking->sites_are_sampled);
  g_assert_cmpuint(ranking->sites->len, ==, 1);
  const TmHolder *holder = tm_heap_ranking_holder_of(ranking, "audit.rb", 17, "String");
  g_assert_cmpstr(holder->path, ==, "Audit::RECENT[…].@payload");
  g_assert_cmpfloat(tm_heap_part_at(holder->sites, 0)->amount.bytes, ==, 50 * 4000);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_set_nonfatal_assertions();
  g_test_add_func("/holders/first", test_the_first_holder_is_the_leak);
  g_test_add_func("/holders/shared", test_what_two_caches_share_is_held_but_not_retained);
  g_test_add_func("/holders/growth", test_growth_and_size_rank_differently);
  g_test_add_func("/holders/sampled", test_sampled_objects_give_sites);
  return g_test_run();
}
