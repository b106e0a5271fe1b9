#include "core/error.h"
#include "core/heap-snapshot.h"
#include "core/reader/session-file.h"
#include "launch/chunks/chunks.h"

#include <fcntl.h>
#include <unistd.h>

static void add_frame(TmChunks *chunks, TmFrameType type, const char *payload, gsize size)
{
  const guint8 *bytes = (const guint8 *)payload;
  tm_chunks_add_frame(chunks, type, (TmFields){bytes, bytes + size});
}

/* Process 7 takes one snapshot at 9 ns, whose pieces are "ab" and `letter`. */
static void write_session(int fd, char letter)
{
  static const guint8 ABOUT[] = {1, 0, 0, 0};
  static const guint8 RECORDS[] = {TM_RECORD_PROCESS, 1, 7, TM_RECORD_HEAP_SNAPSHOT, 1, 9};
  g_autoptr(GByteArray) file = g_byte_array_new();
  TmChunks *chunks = tm_chunks_new((TmFields){ABOUT, ABOUT + sizeof ABOUT}, file);
  add_frame(chunks, TM_FRAME_HEAP_PIECE, "\0ab", 3);
  add_frame(chunks, TM_FRAME_HEAP_PIECE, (char[]){2, letter}, 2);
  add_frame(chunks, TM_FRAME_HEAP_END, (char[]){7, 9, 1, 1, 40, 3}, 6);
  tm_chunks_add_records(chunks, tm_chunks_begin_stream(chunks, "spool"),
                        (TmFields){RECORDS, RECORDS + sizeof RECORDS});
  tm_chunks_free(chunks);
  g_assert_cmpint(pwrite(fd, file->data, file->len, 0), ==, file->len);
}

static void assert_unreadable(const TmHeapSnapshot *snapshot)
{
  g_autoptr(GError) error = NULL;
  g_assert_null(tm_heap_snapshot_read_packed(snapshot, &error));
  g_assert_error(error, TM_ERROR, TM_ERROR_BAD_INPUT);
}

static void test_outlasts_its_name_but_not_a_change(void)
{
  g_autofree char *path = NULL;
  int writer = g_file_open_tmp(NULL, &path, NULL);
  write_session(writer, 'c');
  int reader = open(path, O_RDONLY);
  g_autoptr(TmSession) session = tm_session_file_read(reader, TM_ALL_TIME, NULL, NULL);
  close(reader);
  unlink(path);
  g_assert_cmpuint(session->heap_snapshots->len, ==, 1);
  const TmHeapSnapshot *snapshot = tm_session_heap_snapshot(session, 0);
  g_autoptr(GBytes) packed = tm_heap_snapshot_read_packed(snapshot, NULL);
  g_assert_cmpmem(g_bytes_get_data(packed, NULL), g_bytes_get_size(packed), "abc", 3);

  write_session(writer, 'd');
  assert_unreadable(snapshot);
  g_assert_cmpint(ftruncate(writer, 0), ==, 0);
  assert_unreadable(snapshot);
  close(writer);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/snapshot-place/outlasts", test_outlasts_its_name_but_not_a_change);
  return g_test_run();
}
