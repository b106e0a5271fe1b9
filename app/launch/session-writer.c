#include "launch/session-writer.h"

#include "core/error.h"
#include "launch/heap-files.h"
#include "launch/no-ruby.h"
#include "launch/replay.h"
#include "launch/spools.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <string.h>
#include <sys/stat.h>

enum {
  FLUSH_PATIENCE_US = 25000,
  STOP_POLL_US = 5000,
  START_PATIENCE_US = 250000, /* a child can be killed before it has a spool */
  STOP_PATIENCE_US = 1000000,
  LAST_SNAPSHOT_PATIENCE_US = 2000000, /* on top of that, for a process to begin it */
  WALK_PATIENCE_US = 60000000,
};

struct TmSessionWriter {
  TmFolder *folder;
  TmSessionOutput *destination;
  guint64 keep;
  GByteArray *ending; /* the last frames; NULL until the finish */
  gsize head_copied;
  GByteArray *output; /* not yet written */
  TmChunks *chunks;
  TmSpools *spools;
  TmHeapFiles *heap_files;
  guint n_walks;              /* of heaps, under way as of the last drain */
  const gboolean *is_hurried; /* may be NULL */
};

static gboolean has_records(const TmSessionWriter *writer)
{
  return writer->chunks && tm_chunks_count_streams(writer->chunks) > 0;
}

guint64 tm_session_writer_count_images(const TmSessionWriter *writer)
{
  return tm_chunks_count_streams(writer->chunks);
}

static gboolean flush(gpointer data)
{
  TmSessionWriter *writer = data;
  gboolean is_safe =
      tm_session_output_write(writer->destination, writer->output, has_records(writer));
  g_byte_array_set_size(writer->output, 0);
  return is_safe;
}

/* Takes at most `limit` new frames from the head. The first starts the chunks. */
static void copy_head(TmSessionWriter *writer, guint limit)
{
  g_autofree char *path = tm_folder_file(writer->folder, TM_HEAD_NAME);
  g_autofree guint8 *head = NULL;
  gsize length = 0;
  struct stat file;
  if (stat(path, &file) != 0 || (gsize)file.st_size <= writer->head_copied ||
      !g_file_get_contents(path, (char **)&head, &length, NULL) || length <= writer->head_copied)
    return;
  TmFields rest = {head + writer->head_copied, head + length};
  for (TmFrame frame; limit-- > 0 && tm_take_frame(&rest, &frame) == TM_FRAME_STATE_GOOD;) {
    if (writer->chunks)
      tm_chunks_add_frame(writer->chunks, frame.type, frame.payload);
    else
      writer->chunks = tm_chunks_new(frame.payload, writer->output);
  }
  writer->head_copied = (gsize)(rest.at - head);
}

TmSessionWriter *tm_session_writer_new(TmFolder *folder, const char *path, TmWriting writing,
                                       TmChunkPace pace, GError **error)
{
  g_autoptr(TmSessionWriter) writer = g_new(TmSessionWriter, 1);
  *writer = (TmSessionWriter){folder, .keep = pace.keep, .head_copied = TM_SIGNATURE_SIZE,
                              .output = g_byte_array_new()};
  writer->destination = tm_session_output_open(folder, path, writing, pace.keep > 0, error);
  if (!writer->destination)
    return NULL;
  copy_head(writer, 1);
  if (!writer->chunks) {
    tm_session_output_fail(writer->destination, EIO, error);
    return NULL;
  }
  tm_chunks_set_pace(writer->chunks, pace);
  writer->spools = tm_spools_new(folder, writer->chunks, flush, writer);
  writer->heap_files = tm_heap_files_new(folder, writer->chunks, flush, writer);
  flush(writer);
  return g_steal_pointer(&writer);
}

void tm_session_writer_free(TmSessionWriter *writer)
{
  g_clear_pointer(&writer->destination, tm_session_output_free);
  g_clear_pointer(&writer->ending, g_byte_array_unref);
  g_clear_pointer(&writer->spools, tm_spools_free);
  g_clear_pointer(&writer->heap_files, tm_heap_files_free);
  g_clear_pointer(&writer->chunks, tm_chunks_free);
  g_byte_array_unref(writer->output);
  g_free(writer);
}

gboolean tm_session_writer_replay(TmSessionWriter *writer, TmProgress *progress, GError **error)
{
  TmReplay replay = {writer->folder,      writer->chunks, writer->spools,
                     writer->destination, flush,          writer};
  if (!tm_replay(&replay, progress, error))
    return FALSE;
  writer->head_copied += replay.pause_bytes;
  return TRUE;
}

TmEvents *tm_session_writer_get_events(TmSessionWriter *writer)
{
  return tm_spools_get_events(writer->spools);
}

static void copy_news(TmSessionWriter *writer)
{
  copy_head(writer, G_MAXUINT);
  tm_spools_drain(writer->spools);
  writer->n_walks = tm_heap_files_drain(writer->heap_files);
  flush(writer);
}

void tm_session_writer_catch_up(TmSessionWriter *writer)
{
  writer->folder->control->n_flush_requests++;
  g_usleep(FLUSH_PATIENCE_US);
  copy_news(writer);
}

/* The recorders flush first, so that waits and traced calls land in the chunk of their time. */
void tm_session_writer_drain(TmSessionWriter *writer)
{
  copy_news(writer);
  if (!tm_chunks_is_due(writer->chunks, tm_folder_now(writer->folder)))
    return;
  tm_session_writer_catch_up(writer);
  tm_chunks_cut(writer->chunks, tm_folder_now(writer->folder));
  /* They answer with a reading of the heap, from which a ring's allocations count. */
  if (writer->keep)
    writer->folder->control->n_flush_requests++;
  flush(writer);
  tm_tape_mark(tm_session_output_get_tape(writer->destination),
               tm_chunks_get_state(writer->chunks));
}

/* By the records and not by the clock, so that a ring outlasts its last process. */
guint64 tm_session_writer_get_kept_start(const TmSessionWriter *writer)
{
  guint64 latest = tm_chunks_get_state(writer->chunks).latest;
  return writer->keep ? latest - MIN(writer->keep, latest) : 0;
}

guint64 tm_session_writer_find_open_start(const TmSessionWriter *writer, guint64 since)
{
  return tm_chunks_find_open_start(writer->chunks, since);
}

void tm_session_writer_trim(TmSessionWriter *writer, guint64 time)
{
  tm_session_output_trim(writer->destination, time);
}

static void stop_recorders(TmSessionWriter *writer)
{
  TmControl *control = writer->folder->control;
  gint64 deadline = g_get_monotonic_time() + START_PATIENCE_US;
  while (control->n_starting > 0 && g_get_monotonic_time() < deadline)
    g_usleep(STOP_POLL_US);

  control->stopped = true;
  copy_news(writer);
  deadline = g_get_monotonic_time() + STOP_PATIENCE_US +
             (control->heap || control->n_snapshot_requests ? LAST_SNAPSHOT_PATIENCE_US : 0);
  while (tm_spools_any_running(writer->spools) && g_get_monotonic_time() < deadline) {
    g_usleep(STOP_POLL_US);
    copy_news(writer);
  }
}

void tm_session_writer_hurry_on(TmSessionWriter *writer, const gboolean *flag)
{
  writer->is_hurried = flag;
}

static void await_heap_snapshots(TmSessionWriter *writer)
{
  gint64 deadline = g_get_monotonic_time() + WALK_PATIENCE_US;
  while (writer->n_walks > 0 && g_get_monotonic_time() < deadline &&
         !(writer->is_hurried && g_atomic_int_get(writer->is_hurried))) {
    g_usleep(STOP_POLL_US);
    copy_news(writer);
  }
  tm_heap_files_give_up(writer->heap_files);
}

static char *read_first_line(const TmSessionWriter *writer, const char *name)
{
  g_autofree char *path = tm_folder_file(writer->folder, name);
  g_autofree char *text = NULL;
  if (!g_file_get_contents(path, &text, NULL, NULL))
    return NULL;
  return g_utf8_make_valid(text, (gssize)strcspn(text, "\n"));
}

static void append_ending(const TmSessionWriter *writer, const TmCommandEnd *end, GByteArray *file)
{
  if (tm_spools_have_lost_records(writer->spools))
    tm_append_problem(file, TM_PROBLEM_START_LOST, "");
  g_autofree char *unsupported = read_first_line(writer, TM_UNSUPPORTED_NAME);
  if (unsupported)
    tm_append_problem(file, TM_PROBLEM_UNSUPPORTED_RUBY, unsupported);
  g_autofree char *left_out = read_first_line(writer, TM_LEFT_OUT_NAME);
  if (left_out)
    tm_append_problem(file, TM_PROBLEM_LEFT_OUT, left_out);
  int code = writer->folder->control->write_errno;
  if (code == EACCES || code == ENOENT)
    tm_append_problem(file, TM_PROBLEM_LOCKED_OUT, "");
  else if (code)
    tm_append_problem(file, TM_PROBLEM_WRITE_FAILED, g_strerror(code));
  if (!end)
    tm_append_problem(file, TM_PROBLEM_RECOVERED, "");

  g_autoptr(GByteArray) fields = g_byte_array_new();
  tm_append_number(fields, end ? (guint64)(end->exit_status + 1) : 0);
  tm_append_number(fields, end ? (guint64)end->pid : 0);
  tm_append_number(fields, end ? (guint64)end->signal : 0);
  tm_append_frame(file, TM_FRAME_END, fields);
}

TmExcerpt *tm_session_writer_excerpt(TmSessionWriter *writer, guint64 time, const GByteArray *saved)
{
  TmExcerpt *excerpt = tm_tape_excerpt_since(tm_session_output_get_tape(writer->destination), time);
  tm_append_bytes(excerpt->rest, tm_fields_of(saved));
  if (writer->ending) {
    tm_append_bytes(excerpt->rest, tm_fields_of(writer->ending));
  } else {
    tm_chunks_list_running(writer->chunks, excerpt->rest);
    append_ending(writer, &(TmCommandEnd){.exit_status = -1}, excerpt->rest);
  }
  return excerpt;
}

gboolean tm_session_writer_finish(TmSessionWriter *writer, const TmCommandEnd *end, GError **error)
{
  stop_recorders(writer);
  await_heap_snapshots(writer);
  tm_events_end_all(tm_spools_get_events(writer->spools));
  /* After a restart of the machine, an abandoned spool only looks as if it were in use. */
  if (end)
    tm_spools_mark_running(writer->spools);
  flush(writer);
  writer->ending = g_byte_array_new();
  append_ending(writer, end, writer->ending);
  return tm_session_output_finish(
      writer->destination, tm_session_writer_get_kept_start(writer), writer->ending,
      has_records(writer) || writer->folder->control->write_errno, error);
}

GError *tm_session_writer_explain_emptiness(const TmSessionWriter *writer,
                                            const char *const *command, int exit_status)
{
  if (has_records(writer))
    return NULL;
  g_autofree char *unsupported = read_first_line(writer, TM_UNSUPPORTED_NAME);
  int code = writer->folder->control->write_errno;
  if (unsupported)
    return g_error_new(TM_ERROR, TM_ERROR_LAUNCH,
                       _("The program ran unrecorded, because %s is not supported. Tidemark "
                         "records CRuby 3.1 to 4.0."),
                       unsupported);
  if (code)
    return g_error_new(TM_ERROR, TM_ERROR_LAUNCH,
                       _("The program ran unrecorded, because the recorder could not write in "
                         "“%s”: %s"),
                       writer->folder->path, g_strerror(code));
  g_autofree char *reason = tm_explain_no_ruby(command, exit_status);
  return g_error_new_literal(TM_ERROR, TM_ERROR_LAUNCH, reason);
}
