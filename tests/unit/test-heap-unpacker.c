#include "core/error.h"
#include "core/heap-unpacker.h"

/* Written by the first version of the recorder's packer. The root has $list, an Array of three
 * Strings, and Object, which is the class of all; the second String is sampled. */
static GBytes *read_fixture(void)
{
  g_autoptr(GFile) file =
      g_file_new_for_path(g_test_get_filename(G_TEST_DIST, "fixtures/heaps/version-1.heap", NULL));
  GBytes *packed = g_file_load_bytes(file, NULL, NULL, NULL);
  g_assert_nonnull(packed);
  return packed;
}

static const char *text_of(const TmHeapGraph *graph, guint32 name)
{
  return name == TM_NONE ? "" : tm_string_table_text(&graph->strings, name);
}

static char *describe(const TmHeapGraph *graph)
{
  GString *text = g_string_new(NULL);
  for (guint32 object = 0; object < graph->n_objects; object++) {
    const TmHeapClass *row = tm_heap_class_of(graph, object);
    g_string_append_printf(text, "%s/%s %" G_GUINT64_FORMAT, text_of(graph, row->name),
                           text_of(graph, row->own_name), graph->bytes[object]);
    for (guint32 at = graph->first_reference[object]; at < graph->first_reference[object + 1]; at++)
      g_string_append_printf(text, " %d%s>%u", tm_heap_link_of(graph, at)->kind,
                             text_of(graph, tm_heap_link_of(graph, at)->name), graph->targets[at]);
    g_string_append_c(text, '\n');
  }
  return g_string_free(text, FALSE);
}

static void test_first_version(void)
{
  g_autoptr(GBytes) packed = read_fixture();
  g_autoptr(TmHeapGraph) graph = tm_heap_unpack(packed, NULL, NULL);
  g_autofree char *text = describe(graph);
  g_assert_cmpstr(text, ==,
                  "(root)/ 0 2$list>1 3Object>2\n"
                  "Array/ 40 11>2 6>3 6>4 6>5\n"
                  "Class/Object 800\n"
                  "String/ 40 11>2\n"
                  "String/ 40 11>2\n"
                  "String/ 5000000000 11>2\n");
  g_assert_cmpuint(graph->sampled->len, ==, 1);
  g_assert_cmpuint(g_array_index(graph->sampled, TmHeapSampled, 0).object, ==, 4);
  g_assert_cmpuint(g_array_index(graph->sampled, TmHeapSampled, 0).id, ==, 300);
}

static void assert_refused(const void *bytes, gsize size, TmError code)
{
  g_autoptr(GBytes) packed = g_bytes_new(bytes, size);
  g_autoptr(GError) error = NULL;
  g_assert_null(tm_heap_unpack(packed, NULL, &error));
  g_assert_error(error, TM_ERROR, (int)code);
}

static void test_cut_short(void)
{
  g_autoptr(GBytes) packed = read_fixture();
  for (gsize size = 0; size < g_bytes_get_size(packed); size++)
    assert_refused(g_bytes_get_data(packed, NULL), size, TM_ERROR_BAD_INPUT);
}

#define WITH_CLASS "TMHG\1\1\0\1A\0"
#define ASSERT_DAMAGED(text) assert_refused(text, sizeof text - 1, TM_ERROR_BAD_INPUT)

static void test_damage(void)
{
  g_autoptr(GBytes) sound = g_bytes_new_static(WITH_CLASS "\10\50\2\1\0\0\1", 17);
  g_autoptr(TmHeapGraph) graph = tm_heap_unpack(sound, NULL, NULL);
  g_assert_cmpuint(graph->n_objects, ==, 2);

  ASSERT_DAMAGED(WITH_CLASS "\14\50\2\1\0\0\1");   /* no such class */
  ASSERT_DAMAGED(WITH_CLASS "\10\50\4\1\0\0\1");   /* no such link */
  ASSERT_DAMAGED(WITH_CLASS "\10\50\2\2\0\0\1");   /* no such object */
  ASSERT_DAMAGED(WITH_CLASS "\10\50\2\0\0\0\1");   /* a reference to the root */
  ASSERT_DAMAGED(WITH_CLASS "\10\50\2\1\0\0\2");   /* a wrong count */
  ASSERT_DAMAGED(WITH_CLASS "\10\50\2\1\0\0\1\0"); /* more after the end */
  ASSERT_DAMAGED(WITH_CLASS "\12\50\0\1");         /* nothing to repeat */
  ASSERT_DAMAGED(WITH_CLASS "\10\50\0\4\2\7\0\1"); /* no such object is sampled */
  ASSERT_DAMAGED(WITH_CLASS "\10\377\377\377\377\377\377\377\177\0\0\1"); /* 64 PB */
  ASSERT_DAMAGED(WITH_CLASS "\10\50\2\1\2\1\2\1\2\1\2\1\2\1\2\1\2\1\2\1\2\1\2\1\2\1\0"
                            "\13\0\2"); /* too long to repeat */
  assert_refused("TMHG\2\0\0", 7, TM_ERROR_TOO_NEW);
}

static void test_cancel(void)
{
  g_autoptr(GBytes) packed = read_fixture();
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_cancellable_cancel(cancellable);
  g_autoptr(GError) error = NULL;
  g_assert_null(tm_heap_unpack(packed, &(TmProgress){cancellable}, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/heap-unpacker/first-version", test_first_version);
  g_test_add_func("/heap-unpacker/cut-short", test_cut_short);
  g_test_add_func("/heap-unpacker/damage", test_damage);
  g_test_add_func("/heap-unpacker/cancel", test_cancel);
  return g_test_run();
}
