/* list-heap-snapshots FILE [FROM TO] prints a session's warnings and heap snapshots as JSON. Each
 * is unpacked, to count its objects of the class Kept. FILE is - for a stream. */
#include "core/heap-snapshot.h"
#include "core/json-writer.h"
#include "core/reader/session-file.h"

#include <fcntl.h>
#include <gio/gunixinputstream.h>

static guint count_kept(const TmHeapGraph *graph)
{
  guint32 name = tm_string_table_find(&graph->strings, "Kept");
  guint count = 0;
  for (guint32 object = 1; object < graph->n_objects; object++)
    count += tm_heap_class_of(graph, object)->name == name;
  return count;
}

static void write_snapshot(TmJson *json, const TmSession *session, const TmHeapSnapshot *snapshot)
{
  static const char *const REASONS[] = {"asked for", "automatic", "at end"};
  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) packed = tm_heap_snapshot_read_packed(snapshot, &error);
  g_assert_no_error(error);
  g_autoptr(TmHeapGraph) graph = tm_heap_snapshot_load(snapshot, NULL, &error);
  g_assert_no_error(error);
  tm_json_begin_object(json, NULL);
  tm_json_number(json, "time", snapshot->time);
  tm_json_integer(json, "pid", tm_session_process(session, snapshot->process)->pid);
  tm_json_string(json, "reason", REASONS[snapshot->reason]);
  tm_json_number(json, "objects", snapshot->objects);
  tm_json_number(json, "pause", snapshot->pause);
  tm_json_integer(json, "packed_size", (gint64)g_bytes_get_size(packed));
  tm_json_boolean(json, "in_memory", snapshot->pieces != NULL);
  tm_json_integer(json, "kept", count_kept(graph));
  tm_json_end_object(json);
}

int main(int argc, char **argv)
{
  TmInterval times =
      argc == 4 ? (TmInterval){g_ascii_strtod(argv[2], NULL), g_ascii_strtod(argv[3], NULL)}
                : TM_ALL_TIME;
  g_autoptr(GInputStream) input = g_unix_input_stream_new(0, FALSE);
  g_autoptr(TmSession) session =
      g_str_equal(argv[1], "-") ? tm_session_stream_read(input, NULL)
                                : tm_session_file_read(open(argv[1], O_RDONLY), times, NULL, NULL);
  g_assert_nonnull(session);
  g_autoptr(TmJson) json = tm_json_new(stdout, FALSE);
  tm_json_begin_object(json, NULL);
  tm_json_begin_array(json, "warnings");
  for (guint i = 0; i < session->warnings->len; i++)
    tm_json_string(json, NULL, session->warnings->pdata[i]);
  tm_json_end_array(json);
  tm_json_begin_array(json, "snapshots");
  for (guint row = 0; row < session->heap_snapshots->len; row++)
    write_snapshot(json, session, tm_session_heap_snapshot(session, row));
  tm_json_end_array(json);
  tm_json_end_object(json);
  return 0;
}
