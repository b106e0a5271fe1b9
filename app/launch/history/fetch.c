#include "launch/history/fetch.h"

#include "core/reader/session-file.h"
#include "launch/control/client.h"
#include "launch/history/history.h"

#include <fcntl.h>
#include <glib/gstdio.h>

/* A run whose figures cannot be read is still listed, by its name and size. */
static void note_figures(const TmKeptRun *run, TmProgress *progress)
{
  int fd = open(run->path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return;
  g_autoptr(TmSession) session = tm_session_file_read(fd, TM_ALL_TIME, progress, NULL);
  close(fd);
  if (session)
    tm_kept_run_set_figures(run->folder, session, NULL);
}

TmKeptRun *tm_history_fetch(GPid pid, TmProgress *progress, GError **error)
{
  /* On the history's file system, since it is moved there. */
  g_autofree char *folder = g_build_filename(g_get_user_state_dir(), "tidemark", NULL);
  g_autofree char *name = g_uuid_string_random();
  g_autofree char *path = g_build_filename(folder, name, NULL);
  g_mkdir_with_parents(folder, 0700);
  TmKeptRun *run = tm_control_save(pid, path, progress->cancellable, error)
                       ? tm_history_keep(path, error)
                       : NULL;
  g_unlink(path);
  if (run)
    note_figures(run, progress);
  return run;
}
