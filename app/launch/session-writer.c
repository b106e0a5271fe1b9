#include "launch/session-writer.h"

#include "core/error.h"
#include "launch/heap-files.h"
#include "launch/no-ruby.h"
#include "launch/replay.h"
#include "launch/spools.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <stdlib.h>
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
  TmWriting writing;
  char *path;
  char *temporary; /* until the file takes its place */
  int fd;
  int copy;          /* the folder's own, where the output is not a file; else -1 */
  gboolean is_saved; /* the folder leads to what is written, so spools can give it up */
  int failure;       /* errno */
  gsize head_copied;
  GByteArray *output; /* not yet written */
  TmChunks *chunks;
  TmSpools *spools;
  TmHeapFiles *heap_files;
  guint n_walks;              /* of heaps, under way as of the last drain */
  const gboolean *is_hurried; /* may be NULL */
};

static gboolean report(const TmSessionWriter *writer, int code, GError **error)
{
  g_autofree char *name = g_filename_display_name(writer->path);
  g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code), _("Cannot write “%s”: %s"), name,
              g_strerror(code));
  return FALSE;
}

static gboolean has_records(const TmSessionWriter *writer)
{
  return writer->chunks && tm_chunks_count_streams(writer->chunks) > 0;
}

guint64 tm_session_writer_count_images(const TmSessionWriter *writer)
{
  return tm_chunks_count_streams(writer->chunks);
}

/* A hard link takes no room, and outlasts the file's name; it cannot cross file systems. */
static void put_in_place(TmSessionWriter *writer)
{
  if (!writer->temporary || writer->failure)
    return;
  if (rename(writer->temporary, writer->path) != 0) {
    writer->failure = errno;
    return;
  }
  g_clear_pointer(&writer->temporary, g_free);
  int folder = writer->folder->lock;
  writer->is_saved = writer->writing != TM_WRITING_RECOVERY &&
                     (linkat(AT_FDCWD, writer->path, folder, TM_WRITTEN_NAME, 0) == 0 ||
                      symlinkat(writer->path, folder, TM_WRITTEN_NAME) == 0);
}

static gboolean flush(gpointer data)
{
  TmSessionWriter *writer = data;
  const int files[] = {writer->copy, writer->fd};
  for (gsize i = 0; i < G_N_ELEMENTS(files) && !writer->failure; i++)
    if (files[i] >= 0 && !tm_write_all(files[i], writer->output->data, writer->output->len))
      writer->failure = errno;
  g_byte_array_set_size(writer->output, 0);
  if (has_records(writer))
    put_in_place(writer);
  return writer->is_saved && !writer->failure;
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

static int open_output(TmSessionWriter *writer, const char *path)
{
  char *target = realpath(path, NULL);
  writer->path = target ? target : g_canonicalize_filename(path, NULL);
  struct stat old;
  if (stat(writer->path, &old) == 0 && !S_ISREG(old.st_mode)) {
    writer->copy =
        openat(writer->folder->lock, TM_WRITTEN_NAME, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    writer->is_saved = writer->copy >= 0;
    return open(writer->path, O_WRONLY | O_CLOEXEC);
  }
  g_autofree char *parent = g_path_get_dirname(writer->path);
  g_autofree char *temporary = g_build_filename(parent, ".tidemark-XXXXXX", NULL);
  int fd = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0600);
  if (fd >= 0)
    writer->temporary = g_steal_pointer(&temporary);
  return fd;
}

TmSessionWriter *tm_session_writer_new(TmFolder *folder, const char *path, TmWriting writing,
                                       GError **error)
{
  g_autoptr(TmSessionWriter) writer = g_new(TmSessionWriter, 1);
  *writer = (TmSessionWriter){folder, writing, .copy = -1, .head_copied = TM_SIGNATURE_SIZE,
                              .output = g_byte_array_new()};
  writer->fd = open_output(writer, path);
  if (writer->fd >= 0)
    copy_head(writer, 1);
  if (!writer->chunks) {
    report(writer, writer->fd < 0 ? errno : EIO, error);
    return NULL;
  }
  writer->spools = tm_spools_new(folder, writer->chunks, flush, writer);
  writer->heap_files = tm_heap_files_new(folder, writer->chunks, flush, writer);
  /* Readers take this lock to mean that more is coming. */
  fcntl(writer->fd, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET});
  flush(writer);
  if (writing == TM_WRITING_FRESH)
    put_in_place(writer);
  return g_steal_pointer(&writer);
}

void tm_session_writer_free(TmSessionWriter *writer)
{
  if (writer->fd >= 0)
    close(writer->fd);
  if (writer->copy >= 0)
    close(writer->copy);
  if (writer->temporary)
    unlink(writer->temporary);
  g_clear_pointer(&writer->spools, tm_spools_free);
  g_clear_pointer(&writer->heap_files, tm_heap_files_free);
  g_clear_pointer(&writer->chunks, tm_chunks_free);
  g_byte_array_unref(writer->output);
  g_free(writer->temporary);
  g_free(writer->path);
  g_free(writer);
}

gboolean tm_session_writer_replay(TmSessionWriter *writer, TmProgress *progress, GError **error)
{
  TmReplay replay = {writer->folder, writer->chunks, writer->spools, flush, writer};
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

/* The recorders flush first, so that waits and traced calls land in the chunk of their time. */
void tm_session_writer_drain(TmSessionWriter *writer)
{
  copy_news(writer);
  if (!tm_chunks_is_due(writer->chunks, tm_folder_now(writer->folder)))
    return;
  writer->folder->control->n_flush_requests++;
  g_usleep(FLUSH_PATIENCE_US);
  copy_news(writer);
  tm_chunks_cut(writer->chunks, tm_folder_now(writer->folder));
  flush(writer);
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

static void put_problem(TmSessionWriter *writer, TmProblem problem, const char *text)
{
  g_autoptr(GByteArray) fields = g_byte_array_new();
  tm_append_number(fields, problem);
  tm_append_text(fields, text);
  tm_chunks_add_frame(writer->chunks, TM_FRAME_PROBLEM, tm_fields_of(fields));
}

gboolean tm_session_writer_finish(TmSessionWriter *writer, const TmCommandEnd *end, GError **error)
{
  stop_recorders(writer);
  await_heap_snapshots(writer);
  tm_events_end_all(tm_spools_get_events(writer->spools));
  /* After a restart of the machine, an abandoned spool only looks as if it were in use. */
  if (end)
    tm_spools_mark_running(writer->spools);
  if (tm_spools_have_lost_records(writer->spools))
    put_problem(writer, TM_PROBLEM_START_LOST, "");
  g_autofree char *unsupported = read_first_line(writer, TM_UNSUPPORTED_NAME);
  if (unsupported)
    put_problem(writer, TM_PROBLEM_UNSUPPORTED_RUBY, unsupported);
  g_autofree char *left_out = read_first_line(writer, TM_LEFT_OUT_NAME);
  if (left_out)
    put_problem(writer, TM_PROBLEM_LEFT_OUT, left_out);
  int code = writer->folder->control->write_errno;
  if (code == EACCES || code == ENOENT)
    put_problem(writer, TM_PROBLEM_LOCKED_OUT, "");
  else if (code)
    put_problem(writer, TM_PROBLEM_WRITE_FAILED, g_strerror(code));
  if (!end)
    put_problem(writer, TM_PROBLEM_RECOVERED, "");

  g_autoptr(GByteArray) fields = g_byte_array_new();
  tm_append_number(fields, end ? (guint64)(end->exit_status + 1) : 0);
  tm_append_number(fields, end ? (guint64)end->pid : 0);
  tm_append_number(fields, end ? (guint64)end->signal : 0);
  tm_chunks_add_frame(writer->chunks, TM_FRAME_END, tm_fields_of(fields));
  flush(writer);

  /* Even a file cut short by a full disk is worth having, where it replaces nothing. */
  int failure = writer->failure;
  gboolean has_news = has_records(writer) || code || writer->writing == TM_WRITING_RECOVERY;
  if (writer->temporary && has_news &&
      (!failure || !g_file_test(writer->path, G_FILE_TEST_EXISTS))) {
    writer->failure = 0;
    put_in_place(writer);
    failure = failure ? failure : writer->failure;
  }
  if (close(writer->fd) != 0 && !failure)
    failure = errno;
  writer->fd = -1;
  return !failure || report(writer, failure, error);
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
