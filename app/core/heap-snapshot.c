#include "core/heap-snapshot.h"

#include "core/error.h"
#include "core/heap-unpacker.h"
#include "format/frame.h"

#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <string.h>
#include <unistd.h>

static void clear_snapshot(gpointer data)
{
  TmHeapSnapshot *snapshot = data;
  g_free(snapshot->name);
  g_clear_pointer(&snapshot->pieces, g_ptr_array_unref);
  if (snapshot->place)
    g_object_unref(snapshot->place->file);
  g_free(snapshot->place);
  g_clear_pointer(&snapshot->graph, tm_heap_graph_unref);
}

GArray *tm_heap_snapshots_new(void)
{
  GArray *snapshots = g_array_new(FALSE, FALSE, sizeof(TmHeapSnapshot));
  g_array_set_clear_func(snapshots, clear_snapshot);
  return snapshots;
}

guint32 tm_packed_checksum(guint32 checksum, const guint8 *header)
{
  guint32 own;
  memcpy(&own, header + TM_FRAME_HEADER_SIZE - sizeof own, sizeof own);
  return checksum * 31 + own;
}

static gboolean read_fully(int fd, guint8 *bytes, gsize size, goffset offset)
{
  for (gsize done = 0; done < size;) {
    gssize length = pread(fd, bytes + done, size - done, offset + (goffset)done);
    if (length <= 0)
      return FALSE;
    done += (gsize)length;
  }
  return TRUE;
}

/* NULL unless the frames are those that the reader saw. Their payloads are joined in place. */
static GBytes *read_place(const TmPackedPlace *place)
{
  gsize size = (gsize)(place->end - place->start);
  g_autofree guint8 *bytes = g_try_malloc(size);
  int fd = g_unix_input_stream_get_fd(G_UNIX_INPUT_STREAM(place->file));
  if (!bytes || !read_fully(fd, bytes, size, place->start))
    return NULL;
  gsize length = 0;
  guint32 checksum = 0;
  TmFields rest = {bytes, bytes + size};
  for (TmFrame frame; tm_take_frame(&rest, &frame) == TM_FRAME_STATE_GOOD;) {
    checksum = tm_packed_checksum(checksum, frame.payload.at - TM_FRAME_HEADER_SIZE);
    tm_take_number(&frame.payload);
    memmove(bytes + length, frame.payload.at, (gsize)(frame.payload.end - frame.payload.at));
    length += (gsize)(frame.payload.end - frame.payload.at);
  }
  if (rest.at != rest.end || checksum != place->checksum)
    return NULL;
  return g_bytes_new_take(g_steal_pointer(&bytes), length);
}

static GBytes *join(GPtrArray *pieces)
{
  GByteArray *joined = g_byte_array_new();
  for (guint i = 0; i < pieces->len; i++)
    g_byte_array_append(joined, g_bytes_get_data(pieces->pdata[i], NULL),
                        (guint)g_bytes_get_size(pieces->pdata[i]));
  return g_byte_array_free_to_bytes(joined);
}

GBytes *tm_heap_snapshot_read_packed(const TmHeapSnapshot *snapshot, GError **error)
{
  GBytes *packed = snapshot->place ? read_place(snapshot->place) : join(snapshot->pieces);
  if (!packed)
    g_set_error_literal(error, TM_ERROR, TM_ERROR_BAD_INPUT,
                        _("The heap snapshot cannot be read. The session’s file may have changed "
                          "since it was opened."));
  return packed;
}

TmHeapGraph *tm_heap_snapshot_load(const TmHeapSnapshot *snapshot, TmProgress *progress,
                                   GError **error)
{
  if (snapshot->graph)
    return tm_heap_graph_ref(snapshot->graph);
  g_autoptr(GBytes) packed = tm_heap_snapshot_read_packed(snapshot, error);
  return packed ? tm_heap_unpack(packed, progress, error) : NULL;
}
