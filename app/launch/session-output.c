#include "launch/session-output.h"

#include "launch/flight/ring.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#define NEXT_LINK_NAME TM_WRITTEN_NAME ".next"

struct TmSessionOutput {
  TmFolder *folder;
  TmWriting writing;
  char *path;
  gboolean is_file;
  char *temporary;   /* until the file takes its place */
  int fd;            /* -1 where the ring has the file */
  int copy;          /* the folder's own, where the output is not a file; else -1 */
  gboolean is_saved; /* the folder leads to what is written, so spools can give it up */
  int failure;       /* errno */
  TmTape *tape;
  TmRing *ring; /* may be NULL. A pipe's is in the folder */
};

gboolean tm_session_output_fail(const TmSessionOutput *output, int code, GError **error)
{
  g_autofree char *name = g_filename_display_name(output->path);
  g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code), _("Cannot write “%s”: %s"), name,
              g_strerror(code));
  return FALSE;
}

/* A hard link takes no room, and outlasts the file's name; it cannot cross file systems. */
static void link_from_folder(gpointer data)
{
  TmSessionOutput *output = data;
  int folder = output->folder->lock;
  if (!output->is_file || output->writing == TM_WRITING_RECOVERY)
    return;
  output->is_saved = (linkat(AT_FDCWD, output->path, folder, NEXT_LINK_NAME, 0) == 0 ||
                      symlinkat(output->path, folder, NEXT_LINK_NAME) == 0) &&
                     renameat(folder, NEXT_LINK_NAME, folder, TM_WRITTEN_NAME) == 0;
  unlinkat(folder, NEXT_LINK_NAME, 0);
}

static void put_in_place(TmSessionOutput *output)
{
  if (!output->temporary || output->failure)
    return;
  if (rename(output->temporary, output->path) != 0) {
    output->failure = errno;
    return;
  }
  g_clear_pointer(&output->temporary, g_free);
  link_from_folder(output);
}

static void discard_temporary(TmSessionOutput *output)
{
  if (output->fd >= 0)
    close(output->fd);
  output->fd = -1;
  if (output->temporary)
    unlink(output->temporary);
  g_clear_pointer(&output->temporary, g_free);
}

static int open_destination(TmSessionOutput *output)
{
  if (!output->is_file)
    return open(output->path, O_WRONLY | O_CLOEXEC);
  g_autofree char *parent = g_path_get_dirname(output->path);
  g_autofree char *temporary = g_build_filename(parent, ".tidemark-XXXXXX", NULL);
  int fd = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0600);
  if (fd >= 0)
    output->temporary = g_steal_pointer(&temporary);
  return fd;
}

TmSessionOutput *tm_session_output_open(TmFolder *folder, const char *path, TmWriting writing,
                                        gboolean is_ring, GError **error)
{
  TmSessionOutput *output = g_new(TmSessionOutput, 1);
  char *target = realpath(path, NULL);
  *output =
      (TmSessionOutput){folder, writing, target ? target : g_canonicalize_filename(path, NULL),
                        .copy = -1, .tape = tm_tape_new()};
  struct stat old;
  output->is_file = stat(output->path, &old) != 0 || S_ISREG(old.st_mode);
  output->fd = open_destination(output);
  if (output->fd < 0) {
    tm_session_output_fail(output, errno, error);
    tm_session_output_free(output);
    return NULL;
  }

  g_autofree char *in_folder = tm_folder_file(folder, TM_WRITTEN_NAME);
  if (is_ring) {
    if (output->is_file)
      discard_temporary(output);
    output->ring = tm_ring_new(output->tape, output->is_file ? output->path : in_folder,
                               link_from_folder, output);
    return output;
  }
  if (!output->is_file) {
    output->copy = open(in_folder, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    output->is_saved = output->copy >= 0;
  }
  output->tape->fd = open(output->is_file ? output->temporary : in_folder, O_RDONLY | O_CLOEXEC);
  /* Readers take this lock to mean that more is coming. */
  fcntl(output->fd, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET});
  return output;
}

void tm_session_output_free(TmSessionOutput *output)
{
  discard_temporary(output);
  if (output->copy >= 0)
    close(output->copy);
  g_clear_pointer(&output->ring, tm_ring_free);
  tm_tape_free(output->tape);
  g_free(output->path);
  g_free(output);
}

TmTape *tm_session_output_get_tape(TmSessionOutput *output)
{
  return output->tape;
}

static void write_everywhere(TmSessionOutput *output, const GByteArray *bytes)
{
  const int files[] = {output->copy, output->fd};
  for (gsize i = 0; i < G_N_ELEMENTS(files) && !output->failure; i++)
    if (files[i] >= 0 && !tm_write_all(files[i], bytes->data, bytes->len))
      output->failure = errno;
}

gboolean tm_session_output_write(TmSessionOutput *output, const GByteArray *bytes,
                                 gboolean has_records)
{
  gboolean is_due = has_records || output->writing == TM_WRITING_FRESH;
  /* Even while the disk is full, or the spools would grow for ever. */
  if (output->ring) {
    tm_ring_append(output->ring, bytes, is_due);
    return TRUE;
  }
  write_everywhere(output, bytes);
  output->tape->length += bytes->len;
  if (is_due)
    put_in_place(output);
  return output->is_saved && !output->failure;
}

void tm_session_output_restart(TmSessionOutput *output, const TmExcerpt *excerpt)
{
  if (lseek(output->fd, 0, SEEK_SET) != 0 || ftruncate(output->fd, 0) != 0 ||
      !tm_excerpt_write(excerpt, output->fd))
    output->failure = errno;
}

void tm_session_output_trim(TmSessionOutput *output, guint64 time)
{
  if (output->ring)
    tm_ring_trim(output->ring, time);
}

/* The folder may be on a disk that has room, and recovery looks there. */
static void leave_in_folder(TmSessionOutput *output, const TmExcerpt *kept)
{
  g_autofree char *in_folder = tm_folder_file(output->folder, TM_WRITTEN_NAME);
  g_autofree char *temporary = NULL;
  int fd = tm_excerpt_write_beside(kept, in_folder, &temporary);
  if (fd >= 0 && close(fd) == 0)
    rename(temporary, in_folder);
}

static void finish_ring(TmSessionOutput *output, guint64 since, const GByteArray *ending)
{
  g_autoptr(TmExcerpt) kept = tm_tape_excerpt_since(output->tape, since);
  tm_append_bytes(kept->rest, tm_fields_of(ending));
  if (output->is_file)
    output->failure = tm_ring_finish(output->ring, kept);
  else if (!tm_excerpt_write(kept, output->fd))
    output->failure = errno;
  if (output->failure)
    leave_in_folder(output, kept);
}

/* Even a file cut short by a full disk is worth having, where it replaces nothing. */
static void finish_whole(TmSessionOutput *output, const GByteArray *ending, gboolean has_news)
{
  write_everywhere(output, ending);
  int failure = output->failure;
  if (output->temporary && has_news &&
      (!failure || !g_file_test(output->path, G_FILE_TEST_EXISTS))) {
    output->failure = 0;
    put_in_place(output);
    output->failure = failure ? failure : output->failure;
  }
}

gboolean tm_session_output_finish(TmSessionOutput *output, guint64 since, const GByteArray *ending,
                                  gboolean has_news, GError **error)
{
  if (!output->ring)
    finish_whole(output, ending, has_news || output->writing == TM_WRITING_RECOVERY);
  else if (has_news || output->writing == TM_WRITING_FRESH)
    finish_ring(output, since, ending);
  if (output->fd >= 0 && close(output->fd) != 0 && !output->failure)
    output->failure = errno;
  output->fd = -1;
  return !output->failure || tm_session_output_fail(output, output->failure, error);
}
