#include "core/heap-snapshot.h"
#include "import/decode/input.h"
#include "import/load.h"

#include <string.h>

/* Apostrophes stand for quotes. */
static TmSession *load(const char *text)
{
  char *json = g_strdelimit(g_strdup(text), "'", '"');
  g_autoptr(GBytes) bytes = g_bytes_new_take(json, strlen(json));
  g_autoptr(GError) error = NULL;
  TmSession *session = tm_load_bytes(bytes, NULL, &error);
  g_assert_no_error(error);
  return session;
}

static const TmHeapGraph *graph_of(const TmSession *session)
{
  return tm_session_heap_snapshot(session, 0)->graph;
}

/* "Class=Own bytes file:line>target", with a letter before each target for its link. */
static void assert_objects(const TmSession *session, const char *expected)
{
  const TmHeapGraph *graph = graph_of(session);
  char **texts = (char **)graph->strings.texts->pdata;
  g_autoptr(GString) found = g_string_new(NULL);
  for (guint32 row = 0; row < graph->n_objects; row++) {
    const TmHeapClass *class = tm_heap_class_of(graph, row);
    g_string_append(found, row == TM_HEAP_ROOT ? "root" : texts[class->name]);
    if (class->own_name != TM_NONE)
      g_string_append_printf(found, "=%s", texts[class->own_name]);
    g_string_append_printf(found, " %u", (guint)graph->bytes[row]);
    if (graph->site_of && graph->site_of[row] != TM_NONE) {
      const TmHeapSite *site = &g_array_index(graph->sites, TmHeapSite, graph->site_of[row]);
      g_string_append_printf(found, " %s:%u", texts[site->file], site->line);
    }
    for (guint32 at = graph->first_reference[row]; at < graph->first_reference[row + 1]; at++) {
      TmHeapLinkKind kind = tm_heap_link_of(graph, at)->kind;
      const char *letter = kind == TM_LINK_ROOT      ? "r"
                           : kind == TM_LINK_CLASS   ? "c"
                           : kind == TM_LINK_ELEMENT ? "e"
                                                     : "";
      g_string_append_printf(found, ">%s%u", letter, graph->targets[at]);
    }
    g_string_append(found, "; ");
  }
  g_assert_cmpstr(found->str, ==, expected);
}

static void test_classes_and_roots_may_come_late(void)
{
  g_autoptr(TmSession) session = load(
      "{'address':'0x10', 'type':'SHAPE', 'id':0, 'memsize':128}\n"
      "{'address':'0x100', 'type':'OBJECT', 'class':'0x300', 'references':['0x200', '0xdead'], "
      "'memsize':40}\n"
      "{'address':'0x200', 'type':'ARRAY', 'references':['0x100', '0x228'], 'memsize':80}\n"
      "{'address':'0x228', 'type':'NONE'}\n"
      "{'address':'0x300', 'type':'CLASS', 'class':'0x9', 'superclass':'0x400', 'singleton':true, "
      "'memsize':1}\n"
      "{'type':'ROOT', 'root':'vm', 'references':['0x200', '0xdead']}\n"
      "{'address':'0x400', 'type':'CLASS', 'class':'0x9', 'name':'A::B', 'memsize':2}\n"
      "{'address':'0x500', 'type':'IMEMO', 'class':'0x400', 'imemo_type':'ment', 'memsize':3}\n"
      "{'address':'0x600', 'type':'STRING', 'class':'0x9', 'value':'secret', 'memsize':4}\n"
      "{'type':'ROOT', 'root':'global_tbl', 'references':['0x600']}\n");
  assert_objects(session,
                 "root 0>r2>r6; A::B 40>c3>2; (hidden Array) 80>e1; Class 1; Class=A::B 2; "
                 "(ment) 3>c4; String 4; ");
  g_assert_cmpuint(tm_string_table_find(&graph_of(session)->strings, "secret"), ==, TM_NONE);
  g_assert_null(graph_of(session)->generations);
  g_assert_cmpuint(session->warnings->len, ==, 0);
}

static void test_what_ruby_leaves_unescaped(void)
{
  g_autoptr(TmSession) session = load(
      "{'type':'ROOT', 'root':'vm', 'references':['0x1']}\n"
      "{'address':'0x1', 'type':'STRING', 'class':'(nil)', 'value':'\\', "
      "\\'memsize\\':9}\x01\\\\', "
      "'file':'a'b\xff\n\\', 'line':18446744073709551615, 'method':'\\u00ff, 'ol', 'memsize':40}\n"
      "{'address':'0x2', 'type':'FLOAT', 'value':nan, 'file':'caf\\u00e9.rb', 'line':2, "
      "'memsize':41}");
  assert_objects(session,
                 "root 0>r1; (hidden String) 40 a\"b\uFFFD\n\\:0; (hidden Float) 41 café.rb:2; ");
  g_assert_true(session->complete);
  g_assert_cmpuint(session->warnings->len, ==, 0);
}

static void test_ruby_2_1_gets_its_slots(void)
{
  g_autoptr(TmSession) session = load(
      "{'address':'0x1', 'type':'NODE', 'node_type':'NODE_CREF'}\n"
      "{'address':'0x2', 'type':'CLASS', 'class':'0x2', 'name':'#<Class:0x007f>', 'memsize':600}\n"
      "{'address':'0x3', 'type':'OBJECT', 'class':'0x2'}\n");
  assert_objects(session, "root 0; (syntax tree) 40; Class 640>c2; (anonymous) 40>c2; ");
}

static void test_damage_costs_only_its_line(void)
{
  g_autoptr(TmSession) session =
      load("Dumping\n{'type':'ROOT', 'root':'vm', 'references':['0x1']}\n"
           "{'address':'0x1', 'type':'HASH', 'references':['0x3'], 'memsize':1}\n"
           "{'address':'0x2', 'type':'STRING', 'value':'cu\n"
           "{'address':'0x1', 'type':'HASH', 'references':['0x1', '0x1'], 'memsize':1}\n"
           "{'address':'0x4', 'type':'ARRAY', 'references':['0x1', \n"
           "{'address':'0x3', 'type':'ARRAY', 'references':['0x1'], 'memsize':3}\n"
           "{'address':'0x5', 'type':'ARRAY', 'references':['0x1'], 'memsize':3");
  assert_objects(session, "root 0>r1; (hidden Hash) 1>e2; (hidden Array) 3>e1; ");
  g_assert_false(session->complete);
  g_assert_cmpuint(session->warnings->len, ==, 4);
  g_assert_cmpstr(session->warnings->pdata[1], ==, "Damaged lines that were left out: 2.");
}

/* Each line is longer than what is read at once, and they end at every place within a reference. */
static void test_long_lines(void)
{
  enum {
    LINES = 40,
    REFERENCES = TM_BLOCK_SIZE / 6
  };
  g_autoptr(GString) text = g_string_new(NULL);
  for (int line = 1; line <= LINES; line++) {
    g_string_append_printf(text, "{'address':'0x%x', 'type':'STRING', 'value':'", line);
    for (int i = 0; i < TM_BLOCK_SIZE / 4 + line; i++)
      g_string_append(text, line % 2 ? "\\', \\'a\\':" : "plain");
    g_string_append(text, "', 'references':['0x1'");
    for (int i = 1; i < REFERENCES; i++)
      g_string_append(text, ", '0x2'");
    g_string_append(text, "], 'memsize':1}\n");
  }
  g_autoptr(TmSession) session = load(text->str);
  g_assert_cmpfloat(tm_session_heap_snapshot(session, 0)->bytes, ==, LINES);
  g_assert_cmpuint(graph_of(session)->first_reference[LINES + 1], ==, LINES * REFERENCES);
}

static void test_a_list_that_a_script_rewrote(void)
{
  g_autoptr(TmSession) session =
      load("[{'address':'0x1','memsize':'40','class':'0x9','type':'HASH'},\n"
           "{'address':'0x2','memsize':8.0,'class':'0x9','type':'ARRAY'}]\n");
  assert_objects(session, "root 0; Hash 40; Array 8; ");
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/heap-dump/order", test_classes_and_roots_may_come_late);
  g_test_add_func("/heap-dump/unescaped", test_what_ruby_leaves_unescaped);
  g_test_add_func("/heap-dump/ruby-2.1", test_ruby_2_1_gets_its_slots);
  g_test_add_func("/heap-dump/damage", test_damage_costs_only_its_line);
  g_test_add_func("/heap-dump/long-lines", test_long_lines);
  g_test_add_func("/heap-dump/rewritten", test_a_list_that_a_script_rewrote);
  return g_test_run();
}
