#include "launch/session-writer.h"

#include "core/error.h"
#include "format/record.h"
#include "launch/no-ruby.h"
#include "launch/spools.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
  FRAME_TARGET = 1024, /* damage costs one frame and all after it, so frames are small */
  STOP_POLL_US = 5000,
  START_PATIENCE_US = 250000, /* a child can be killed before it has a spool */
  STOP_PATIENCE_US = 1000000,
};

struct TmSessionWriter {
  TmFolder *folder;
  char *path;
  char *temporary; /* until the file takes its place */
  int fd;
  int failure; /* errno */
  gsize head_copied;
  TmSpools *spools;
  int n_images;
};

void tm_append_number(GByteArray *fields, guint64 number)
{
  guint8 bytes[TM_NUMBER_MAX_SIZE];
  g_byte_array_append(fields, bytes, (guint)(tm_put_number(bytes, number) - bytes));
}

void tm_append_text(GByteArray *fields, const char *text)
{
  tm_append_number(fields, strlen(text));
  g_byte_array_append(fields, (const guint8 *)text, (guint)strlen(text));
}

void tm_append_frame(GByteArray *file, TmFrameType type, const GByteArray *fields)
{
  guint8 header[TM_FRAME_HEADER_SIZE];
  tm_frame_write_header(header, type, fields->data, fields->len);
  g_byte_array_append(file, header, sizeof header);
  g_byte_array_append(file, fields->data, fields->len);
}

gboolean tm_write_all(int fd, const guint8 *bytes, gsize length)
{
  while (length > 0) {
    gssize written = write(fd, bytes, length);
    if (written < 0 && errno != EINTR)
      return FALSE;
    bytes += MAX(written, 0);
    length -= (gsize)MAX(written, 0);
  }
  return TRUE;
}

static gboolean report(const TmSessionWriter *writer, int code, GError **error)
{
  g_autofree char *name = g_filename_display_name(writer->path);
  g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code), _("Cannot write “%s”: %s"), name,
              g_strerror(code));
  return FALSE;
}

static void put(TmSessionWriter *writer, const guint8 *bytes, gsize length)
{
  if (!writer->failure && !tm_write_all(writer->fd, bytes, length))
    writer->failure = errno;
}

static void put_in_place(TmSessionWriter *writer)
{
  if (!writer->temporary || writer->failure)
    return;
  if (rename(writer->temporary, writer->path) == 0)
    g_clear_pointer(&writer->temporary, g_free);
  else
    writer->failure = errno;
}

static void copy_head(TmSessionWriter *writer)
{
  g_autofree char *path = tm_folder_file(writer->folder, TM_HEAD_NAME);
  g_autofree char *head = NULL;
  gsize length = 0;
  struct stat file;
  if (stat(path, &file) == 0 && (gsize)file.st_size > writer->head_copied &&
      g_file_get_contents(path, &head, &length, NULL) && length > writer->head_copied) {
    put(writer, (const guint8 *)head + writer->head_copied, length - writer->head_copied);
    writer->head_copied = length;
  }
}

static int open_output(TmSessionWriter *writer, const char *path)
{
  char *target = realpath(path, NULL);
  writer->path = target ? target : g_canonicalize_filename(path, NULL);
  struct stat old;
  if (stat(writer->path, &old) == 0 && !S_ISREG(old.st_mode))
    return open(writer->path, O_WRONLY | O_CLOEXEC);
  g_autofree char *parent = g_path_get_dirname(writer->path);
  g_autofree char *temporary = g_build_filename(parent, ".tidemark-XXXXXX", NULL);
  int fd = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0600);
  if (fd >= 0)
    writer->temporary = g_steal_pointer(&temporary);
  return fd;
}

static gsize put_records(gpointer data, int *image, const guint8 *bytes, gsize length)
{
  TmSessionWriter *writer = data;
  g_autoptr(GByteArray) frames = g_byte_array_sized_new((guint)length + (guint)length / 32);
  g_autoptr(GByteArray) payload = g_byte_array_new();
  TmFields records = {bytes, bytes + length};
  for (;;) {
    const guint8 *first = records.at;
    TmRecordType type;
    TmFields fields;
    while (records.at - first < FRAME_TARGET && tm_take_record(&records, &type, &fields))
      continue;
    if (records.at == first)
      break;
    if (*image < 0)
      *image = writer->n_images++;
    g_byte_array_set_size(payload, 0);
    tm_append_number(payload, (guint64)*image);
    g_byte_array_append(payload, first, (guint)(records.at - first));
    tm_append_frame(frames, TM_FRAME_RECORDS, payload);
  }
  put(writer, frames->data, frames->len);
  return (gsize)(records.at - bytes);
}

TmSessionWriter *tm_session_writer_new(TmFolder *folder, const char *path, gboolean keep_old,
                                       GError **error)
{
  g_autoptr(TmSessionWriter) writer = g_new0(TmSessionWriter, 1);
  writer->folder = folder;
  writer->spools = tm_spools_new(folder, put_records, writer);
  writer->fd = open_output(writer, path);
  if (writer->fd < 0) {
    report(writer, errno, error);
    return NULL;
  }
  /* Readers take this lock to mean that more is coming. */
  fcntl(writer->fd, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET});
  copy_head(writer);
  if (!keep_old)
    put_in_place(writer);
  return g_steal_pointer(&writer);
}

void tm_session_writer_free(TmSessionWriter *writer)
{
  if (writer->fd >= 0)
    close(writer->fd);
  if (writer->temporary)
    unlink(writer->temporary);
  tm_spools_free(writer->spools);
  g_free(writer->temporary);
  g_free(writer->path);
  g_free(writer);
}

void tm_session_writer_drain(TmSessionWriter *writer)
{
  copy_head(writer);
  tm_spools_drain(writer->spools);
  if (writer->n_images > 0)
    put_in_place(writer);
}

static void stop_recorders(TmSessionWriter *writer)
{
  TmControl *control = writer->folder->control;
  gint64 deadline = g_get_monotonic_time() + START_PATIENCE_US;
  while (control->n_starting > 0 && g_get_monotonic_time() < deadline)
    g_usleep(STOP_POLL_US);

  control->stopped = true;
  tm_session_writer_drain(writer);
  deadline = g_get_monotonic_time() + STOP_PATIENCE_US;
  while (tm_spools_any_running(writer->spools) && g_get_monotonic_time() < deadline) {
    g_usleep(STOP_POLL_US);
    tm_session_writer_drain(writer);
  }
}

static char *read_unsupported(const TmSessionWriter *writer)
{
  g_autofree char *path = tm_folder_file(writer->folder, TM_UNSUPPORTED_NAME);
  g_autofree char *text = NULL;
  if (!g_file_get_contents(path, &text, NULL, NULL))
    return NULL;
  return g_utf8_make_valid(text, (gssize)strcspn(text, "\n"));
}

static void put_frame(TmSessionWriter *writer, TmFrameType type, const GByteArray *fields)
{
  g_autoptr(GByteArray) frame = g_byte_array_new();
  tm_append_frame(frame, type, fields);
  put(writer, frame->data, frame->len);
}

static void put_problem(TmSessionWriter *writer, TmProblem problem, const char *text)
{
  g_autoptr(GByteArray) fields = g_byte_array_new();
  tm_append_number(fields, problem);
  tm_append_text(fields, text);
  put_frame(writer, TM_FRAME_PROBLEM, fields);
}

gboolean tm_session_writer_finish(TmSessionWriter *writer, const TmCommandEnd *end, GError **error)
{
  stop_recorders(writer);
  /* After a restart of the machine, an abandoned spool only looks as if it were in use. */
  static const guint8 still_running[] = {TM_RECORD_ENDING, 1, TM_ENDING_STILL_RUNNING};
  if (end)
    tm_spools_add_to_running(writer->spools, still_running, sizeof still_running);
  g_autofree char *unsupported = read_unsupported(writer);
  if (unsupported)
    put_problem(writer, TM_PROBLEM_UNSUPPORTED_RUBY, unsupported);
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
  put_frame(writer, TM_FRAME_END, fields);

  /* Even a file cut short by a full disk is worth having, where it replaces nothing. */
  int failure = writer->failure;
  if (writer->temporary && (writer->n_images > 0 || writer->folder->control->write_errno) &&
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
  if (writer->n_images > 0)
    return NULL;
  g_autofree char *unsupported = read_unsupported(writer);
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
