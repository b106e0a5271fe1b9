#include "launch/session-writer.h"

#include "core/error.h"
#include "format/record.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
  CHUNK_SIZE = 256 << 10,
  FRAME_TARGET = 1024, /* damage costs one frame and all after it, so frames are small */
  STOP_POLL_US = 5000,
  STOP_PATIENCE_US = 1000000,
};

typedef struct {
  char *name;
  guint64 copied;
  int image; /* -1 until it has a record */
  gboolean closed;
} Spool;

struct TmSessionWriter {
  TmFolder *folder;
  char *path;
  char *temporary; /* until the file takes its place */
  int fd;
  int failure; /* errno */
  gsize head_copied;
  GHashTable *known; /* names in `spools` */
  GPtrArray *spools;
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

static void free_spool(gpointer spool)
{
  g_free(((Spool *)spool)->name);
  g_free(spool);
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
  if (g_file_get_contents(path, &head, &length, NULL) && length > writer->head_copied) {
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

TmSessionWriter *tm_session_writer_new(TmFolder *folder, const char *path, gboolean keep_old,
                                       GError **error)
{
  g_autoptr(TmSessionWriter) writer = g_new0(TmSessionWriter, 1);
  writer->folder = folder;
  writer->known = g_hash_table_new(g_str_hash, g_str_equal);
  writer->spools = g_ptr_array_new_with_free_func(free_spool);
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
  g_hash_table_unref(writer->known);
  g_ptr_array_unref(writer->spools);
  g_free(writer->temporary);
  g_free(writer->path);
  g_free(writer);
}

static gint compare_spools(gconstpointer a, gconstpointer b)
{
  return strcmp((*(Spool *const *)a)->name, (*(Spool *const *)b)->name);
}

static void find_spools(TmSessionWriter *writer)
{
  guint before = writer->spools->len;
  g_autoptr(GDir) dir = g_dir_open(writer->folder->path, 0, NULL);
  for (const char *name; dir && (name = g_dir_read_name(dir));) {
    if (!g_str_has_suffix(name, TM_SPOOL_SUFFIX) || g_hash_table_contains(writer->known, name))
      continue;
    Spool spool = {g_strdup(name), sizeof(TmSpoolHeader), -1};
    g_ptr_array_add(writer->spools, g_memdup2(&spool, sizeof spool));
    g_hash_table_add(writer->known, spool.name);
  }
  if (writer->spools->len > before)
    g_ptr_array_sort(writer->spools, compare_spools);
}

/* Returns how many bytes were whole records. */
static gsize put_records(TmSessionWriter *writer, Spool *spool, const guint8 *bytes, gsize length)
{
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
    if (spool->image < 0)
      spool->image = writer->n_images++;
    g_byte_array_set_size(payload, 0);
    tm_append_number(payload, (guint64)spool->image);
    g_byte_array_append(payload, first, (guint)(records.at - first));
    tm_append_frame(frames, TM_FRAME_RECORDS, payload);
  }
  put(writer, frames->data, frames->len);
  return (gsize)(records.at - bytes);
}

/* A read can catch `end` half-written, so only two that agree are believed. */
static gboolean read_spool_header(int fd, guint64 *end, gboolean *closed)
{
  TmSpoolHeader first, second;
  do {
    if (pread(fd, &first, sizeof first, 0) != sizeof first ||
        pread(fd, &second, sizeof second, 0) != sizeof second)
      return FALSE;
  } while (first.end != second.end);
  *end = second.end;
  *closed = first.closed;
  return TRUE;
}

static void drain_spool(TmSessionWriter *writer, Spool *spool)
{
  int fd = openat(writer->folder->lock, spool->name, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return;
  guint64 end = 0;
  if (read_spool_header(fd, &end, &spool->closed) && spool->copied < end) {
    g_autofree guint8 *chunk = g_malloc(CHUNK_SIZE);
    for (gsize used = 1; used > 0 && spool->copied < end; spool->copied += used) {
      gssize length = pread(fd, chunk, MIN(CHUNK_SIZE, end - spool->copied), (off_t)spool->copied);
      used = length > 0 ? put_records(writer, spool, chunk, (gsize)length) : 0;
    }
  }
  close(fd);
}

void tm_session_writer_drain(TmSessionWriter *writer)
{
  copy_head(writer);
  find_spools(writer);
  for (guint i = 0; i < writer->spools->len; i++) {
    Spool *spool = writer->spools->pdata[i];
    if (!spool->closed)
      drain_spool(writer, spool);
  }
  if (writer->n_images > 0)
    put_in_place(writer);
}

/* Whether a process has the spool mapped: its own is gone after an exec, though its id is not. */
static gboolean is_in_use(const Spool *spool)
{
  const char *pid = strchr(spool->name, '-');
  g_autofree char *path = g_strdup_printf("/proc/%ld/maps", pid ? strtol(pid + 1, NULL, 10) : 0);
  g_autofree char *maps = NULL;
  return !spool->closed && g_file_get_contents(path, &maps, NULL, NULL) &&
         strstr(maps, spool->name);
}

static void stop_recorders(TmSessionWriter *writer)
{
  writer->folder->control->stopped = true;
  gint64 deadline = g_get_monotonic_time() + STOP_PATIENCE_US;
  tm_session_writer_drain(writer);
  for (guint i = 0; i < writer->spools->len; i++)
    while (is_in_use(writer->spools->pdata[i]) && g_get_monotonic_time() < deadline)
      g_usleep(STOP_POLL_US);
  tm_session_writer_drain(writer);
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

gboolean tm_session_writer_finish(TmSessionWriter *writer, int exit_status, gboolean recovered,
                                  GError **error)
{
  stop_recorders(writer);
  g_autofree char *unsupported = read_unsupported(writer);
  if (unsupported)
    put_problem(writer, TM_PROBLEM_UNSUPPORTED_RUBY, unsupported);
  if (writer->folder->control->write_errno)
    put_problem(writer, TM_PROBLEM_WRITE_FAILED, g_strerror(writer->folder->control->write_errno));
  if (recovered)
    put_problem(writer, TM_PROBLEM_RECOVERED, "");

  g_autoptr(GByteArray) fields = g_byte_array_new();
  tm_append_number(fields, (guint64)(exit_status + 1));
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

GError *tm_session_writer_explain_emptiness(const TmSessionWriter *writer)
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
  return g_error_new_literal(TM_ERROR, TM_ERROR_LAUNCH,
                             _("Nothing was recorded, because the command started no Ruby, or "
                               "started it without the RUBYOPT that loads the recorder."));
}
