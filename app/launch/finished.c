#include "launch/finished.h"

#include "core/error.h"
#include "format/frame.h"
#include "launch/control/copy.h"
#include "launch/recovery.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/stat.h>

int tm_reopen_for_reading(int file)
{
  if (file < 0)
    return -1;
  g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", file);
  struct stat facts;
  int reopened =
      fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) ? open(link, O_RDONLY | O_CLOEXEC) : -1;
  close(file);
  return reopened;
}

/* Whoever can write in the file's folder could have put a link to one of our secrets there. */
static gboolean is_session_of(int file, const TmFolder *folder)
{
  g_autofree char *path = tm_folder_file(folder, TM_HEAD_NAME);
  g_autofree guint8 *head = NULL;
  gsize length = 0;
  if (!g_file_get_contents(path, (char **)&head, &length, NULL))
    return FALSE;
  TmFields rest = {head, head + length};
  if (tm_take_signature(&rest) != TM_FRAME_STATE_GOOD ||
      tm_take_frame(&rest, &(TmFrame){0}) != TM_FRAME_STATE_GOOD)
    return FALSE;
  length = (gsize)(rest.at - head);
  g_autofree guint8 *start = g_malloc(length);
  return pread(file, start, length, 0) == (gssize)length && memcmp(start, head, length) == 0;
}

TmFinished *tm_finished_open(const char *path, const TmFolder *folder, gboolean is_spare)
{
  int file = tm_reopen_for_reading(open(path, O_PATH | O_CLOEXEC));
  if (file >= 0 && !is_session_of(file, folder)) {
    close(file);
    file = -1;
  }
  TmFinished *finished = g_new(TmFinished, 1);
  *finished = (TmFinished){g_canonicalize_filename(path, NULL), file, is_spare};
  return finished;
}

TmFinished *tm_finished_copy(const TmFinished *finished)
{
  TmFinished *copy = g_new(TmFinished, 1);
  *copy = (TmFinished){g_strdup(finished->path), fcntl(finished->file, F_DUPFD_CLOEXEC, 0),
                       finished->is_spare};
  return copy;
}

void tm_finished_free(TmFinished *finished)
{
  if (finished->file >= 0)
    close(finished->file);
  g_free(finished->path);
  g_free(finished);
}

gboolean tm_finished_deliver(TmFinished *finished, int file, const char *name, GError **error)
{
  if (!tm_copy_whole_file(finished->file, file, NULL) || fsync(file) != 0) {
    const char *cause = g_strerror(errno);
    g_autofree char *shown = g_filename_display_name(name);
    g_autofree char *failure = g_strdup_printf(_("Cannot write “%s”: %s"), shown, cause);
    g_set_error(error, TM_ERROR, TM_ERROR_LAUNCH, _("%s. The session is kept in %s"), failure,
                finished->path);
    return FALSE;
  }
  tm_unsaved_discard(finished->path);
  g_free(finished->path);
  finished->path = g_strdup(name);
  finished->is_spare = FALSE;
  return TRUE;
}

gboolean tm_finished_discard(const TmFinished *finished)
{
  struct stat held, named;
  if (!finished->is_spare || fstat(finished->file, &held) != 0 ||
      lstat(finished->path, &named) != 0 || held.st_dev != named.st_dev ||
      held.st_ino != named.st_ino)
    return FALSE;
  tm_unsaved_discard(finished->path);
  return unlink(finished->path) == 0 || errno == ENOENT;
}
