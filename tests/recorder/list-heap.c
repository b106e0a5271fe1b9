/* list-heap FILE prints a session's last heap snapshot as JSON, with a row for each object:
 * [class, own name, bytes, [[kind, name, target], ...], is sampled]. */
#include "core/heap-snapshot.h"
#include "core/reader/session-file.h"

#include <fcntl.h>
#include <stdio.h>

static void print_name(const TmHeapGraph *graph, guint32 name)
{
  putchar('"');
  for (const char *at = name == TM_NONE ? "" : tm_string_table_text(&graph->strings, name); *at;
       at++)
    printf(*at == '"' || *at == '\\' || (guchar)*at < ' ' ? "\\u%04x" : "%c", *at);
  printf("\",");
}

static void print_object(const TmHeapGraph *graph, guint32 object)
{
  printf("%c[", object ? ',' : '[');
  print_name(graph, tm_heap_class_of(graph, object)->name);
  print_name(graph, tm_heap_class_of(graph, object)->own_name);
  printf("%" G_GUINT64_FORMAT ",[", graph->bytes[object]);
  guint32 first = graph->first_reference[object];
  for (guint32 at = first; at < graph->first_reference[object + 1]; at++) {
    printf("%s[%d,", at == first ? "" : ",", tm_heap_link_of(graph, at)->kind);
    print_name(graph, tm_heap_link_of(graph, at)->name);
    printf("%u]", graph->targets[at]);
  }
}

int main(int argc, char **argv)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(TmSession) session =
      tm_session_file_read(open(argv[1], O_RDONLY), TM_ALL_TIME, NULL, &error);
  g_assert_no_error(error);
  g_assert_cmpuint(session->heap_snapshots->len, >, 0);
  g_autoptr(TmHeapGraph) graph = tm_heap_snapshot_load(
      tm_session_heap_snapshot(session, session->heap_snapshots->len - 1), NULL, &error);
  g_assert_no_error(error);
  guint sampled = 0;
  for (guint32 object = 0; object < graph->n_objects; object++) {
    print_object(graph, object);
    guint first = sampled;
    while (sampled < graph->sampled->len &&
           g_array_index(graph->sampled, TmHeapSampled, sampled).object == object)
      sampled++;
    printf("],%s]\n", sampled > first ? "true" : "false");
  }
  puts("]");
  return 0;
}
