#include "launch/replay.h"

#include "launch/flight/salvage.h"

#include <fcntl.h>

enum {
  FRAMES_PER_FLUSH = 256
};

static void add_spool(TmReplay *replay, GPtrArray *spools, TmFields fields)
{
  tm_take_number(&fields);
  TmFields text = tm_take_text(&fields);
  g_autofree char *name = g_strndup((const char *)text.at, (gsize)(text.end - text.at));
  g_autofree char *in_folder = g_path_get_basename(name);
  g_ptr_array_add(spools, tm_spools_add(replay->spools, in_folder));
}

static void replay_frame(TmReplay *replay, GPtrArray *spools, TmFrame frame)
{
  if (frame.type == TM_FRAME_SPOOL) {
    add_spool(replay, spools, frame.payload);
  } else if (frame.type == TM_FRAME_RECORDS) {
    guint64 image = tm_take_number(&frame.payload);
    if (image < spools->len)
      tm_spools_pass_on(replay->spools, spools->pdata[image], frame.payload);
  } else if (frame.type == TM_FRAME_PAUSE) {
    tm_chunks_add_frame(replay->chunks, frame.type, frame.payload);
    replay->pause_bytes += TM_FRAME_HEADER_SIZE + (gsize)(frame.payload.end - frame.payload.at);
  } else if (frame.type == TM_FRAME_HEAP_PIECE || frame.type == TM_FRAME_HEAP_END) {
    tm_chunks_add_frame(replay->chunks, frame.type, frame.payload);
  } else if (frame.type == TM_FRAME_CHUNK && tm_take_number(&frame.payload) > 0) {
    tm_chunks_cut(replay->chunks, tm_take_number(&frame.payload));
  }
}

static gboolean take_frame(TmFields *rest, TmFrame *frame)
{
  tm_take_signature(rest);
  return tm_take_frame(rest, frame) == TM_FRAME_STATE_GOOD;
}

/* From after the SESSION frame. */
static gboolean is_ring(TmFields rest)
{
  TmFrame chunk, next;
  return take_frame(&rest, &chunk) && take_frame(&rest, &next) && next.type == TM_FRAME_KEEP &&
         tm_take_number(&next.payload) > 0;
}

static void resume_ring(TmReplay *replay, const char *path, TmFields file)
{
  g_autoptr(TmSalvage) salvage = tm_salvage_new(file);
  int fd = open(path, O_RDONLY | O_CLOEXEC);
  g_autoptr(TmExcerpt) kept = tm_excerpt_new(fd, salvage->start, salvage->end - salvage->start);
  if (fd >= 0)
    close(fd);
  tm_session_output_restart(replay->output, kept);
  tm_chunks_skip_streams(replay->chunks, salvage->n_images);
  g_autoptr(GList) spools = g_hash_table_get_values(salvage->spools);
  for (const GList *link = spools; link; link = link->next) {
    const TmSalvagedSpool *spool = link->data;
    tm_spools_resume(replay->spools, spool->name, spool->image, spool->taken);
  }
  /* Each chunk says whether collection was paused as it began. */
  replay->pause_bytes = G_MAXSSIZE;
}

gboolean tm_replay(TmReplay *replay, TmProgress *progress, GError **error)
{
  g_autofree char *path = tm_folder_file(replay->folder, TM_WRITTEN_NAME);
  if (!g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
    return TRUE;
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
  gsize size = file ? g_mapped_file_get_length(file) : 0;
  const guint8 *start = size > 0 ? (const guint8 *)g_mapped_file_get_contents(file) : NULL;
  TmFields rest = {start, start ? start + size : NULL};
  TmFrame frame;
  if (!take_frame(&rest, &frame) || !tm_chunks_are_of(replay->chunks, frame.payload)) {
    tm_spools_note_loss(replay->spools);
    return TRUE;
  }

  if (is_ring(rest)) {
    resume_ring(replay, path, (TmFields){start, rest.end});
    return TRUE;
  }

  g_autoptr(GPtrArray) spools = g_ptr_array_new();
  for (guint count = 1; take_frame(&rest, &frame); count++) {
    replay_frame(replay, spools, frame);
    if (count % FRAMES_PER_FLUSH != 0)
      continue;
    replay->flush(replay->flush_data);
    if (!tm_progress_update(progress, (double)(rest.at - start) / (double)size, error))
      return FALSE;
  }
  return TRUE;
}
