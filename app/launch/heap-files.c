#include "launch/heap-files.h"

#include "format/heap-file.h"

#include <fcntl.h>
#include <sys/file.h>

enum {
  PIECE_SIZE = 64 << 10,
  MAX_UNREACHED_SIZE = TM_FRAME_MAX_PAYLOAD / 2,
};

struct TmHeapFiles {
  TmFolder *folder;
  TmChunks *chunks;
  TmFlush *flush;
  gpointer flush_data;
  GHashTable *copied; /* names of those that could not be deleted yet */
};

TmHeapFiles *tm_heap_files_new(TmFolder *folder, TmChunks *chunks, TmFlush *flush, gpointer data)
{
  TmHeapFiles files = {folder, chunks, flush, data,
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  return g_memdup2(&files, sizeof files);
}

void tm_heap_files_free(TmHeapFiles *files)
{
  g_hash_table_unref(files->copied);
  g_free(files);
}

static gboolean append_from_file(GByteArray *payload, int fd, guint64 offset, guint64 size)
{
  guint start = payload->len;
  g_byte_array_set_size(payload, start + (guint)size);
  return pread(fd, payload->data + start, size, (off_t)offset) == (gssize)size;
}

static gboolean copy_pieces(TmHeapFiles *files, int fd, const TmHeapFileHeader *header)
{
  g_autoptr(GByteArray) payload = g_byte_array_new();
  for (guint64 done = 0; done < header->packed_size; done += PIECE_SIZE) {
    tm_append_number(g_byte_array_set_size(payload, 0), done);
    if (!append_from_file(payload, fd, sizeof *header + done,
                          MIN(PIECE_SIZE, header->packed_size - done)))
      return FALSE;
    tm_chunks_add_frame(files->chunks, TM_FRAME_HEAP_PIECE, tm_fields_of(payload));
    files->flush(files->flush_data);
  }
  return TRUE;
}

static void copy(TmHeapFiles *files, int fd, TmHeapFileHeader header)
{
  g_autoptr(GByteArray) unreached = g_byte_array_new();
  if (header.outcome == TM_HEAP_WHOLE &&
      !(header.unreached_size <= MAX_UNREACHED_SIZE &&
        append_from_file(unreached, fd, sizeof header + header.packed_size,
                         header.unreached_size) &&
        copy_pieces(files, fd, &header)))
    header.outcome = TM_HEAP_UNWRITTEN;

  g_autoptr(GByteArray) payload = g_byte_array_new();
  const guint64 fields[] = {header.pid,     header.time,  header.outcome,
                            header.objects, header.bytes, header.packed_size};
  for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
    tm_append_number(payload, fields[i]);
  tm_append_number(payload, header.outcome == TM_HEAP_WHOLE ? unreached->len : 0);
  if (header.outcome == TM_HEAP_WHOLE)
    tm_append_bytes(payload, tm_fields_of(unreached));
  tm_chunks_add_frame(files->chunks, TM_FRAME_HEAP_END, tm_fields_of(payload));
}

/* Returns whether it is still being written. One without a header has no child yet. */
static gboolean take_file(TmHeapFiles *files, const char *name, gboolean gives_up)
{
  int fd = openat(files->folder->lock, name, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return FALSE;
  TmHeapFileHeader header;
  gboolean has_begun = lseek(fd, 0, SEEK_END) >= (off_t)sizeof header;
  gboolean is_busy = has_begun && flock(fd, LOCK_EX | LOCK_NB) != 0;
  if (has_begun && (!is_busy || gives_up) &&
      pread(fd, &header, sizeof header, 0) == sizeof header) {
    if (is_busy && header.outcome == TM_HEAP_UNFINISHED)
      header.outcome = TM_HEAP_TOO_SLOW;
    /* A child that was killed has not passed it on. */
    tm_heap_turn_end(files->folder->control, header.time);
    copy(files, fd, header);
    if (!files->flush(files->flush_data) || unlinkat(files->folder->lock, name, 0) != 0)
      g_hash_table_add(files->copied, g_strdup(name));
  }
  close(fd);
  return is_busy;
}

static guint take_files(TmHeapFiles *files, gboolean gives_up)
{
  guint n_busy = 0;
  g_autoptr(GDir) dir = g_dir_open(files->folder->path, 0, NULL);
  for (const char *name; dir && (name = g_dir_read_name(dir));)
    if (g_str_has_suffix(name, TM_HEAP_FILE_SUFFIX) && !g_hash_table_contains(files->copied, name))
      n_busy += (guint)take_file(files, name, gives_up);
  return n_busy;
}

guint tm_heap_files_drain(TmHeapFiles *files)
{
  return take_files(files, FALSE);
}

void tm_heap_files_give_up(TmHeapFiles *files)
{
  take_files(files, TRUE);
}
