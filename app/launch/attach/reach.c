#include "launch/attach/reach.h"

#include "core/error.h"
#include "launch/proc/process.h"

#include <glib/gi18n.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *as_seen_by(GPid pid, const char *path)
{
  return g_strdup_printf("/proc/%d/root%s", pid, path);
}

static gboolean is_same_file(const char *first, const char *second)
{
  struct stat a, b;
  return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
         a.st_ino == b.st_ino;
}

/* A container may have its own installation, in the same place. */
static gboolean has_same_bytes(const char *ours, const char *theirs)
{
  struct stat a, b;
  g_autofree char *our_bytes = NULL, *their_bytes = NULL;
  gsize our_size, their_size;
  return stat(ours, &a) == 0 && stat(theirs, &b) == 0 && S_ISREG(b.st_mode) &&
         a.st_size == b.st_size && g_file_get_contents(ours, &our_bytes, &our_size, NULL) &&
         g_file_get_contents(theirs, &their_bytes, &their_size, NULL) && our_size == their_size &&
         memcmp(our_bytes, their_bytes, our_size) == 0;
}

static gboolean sees_recorder(GPid pid, const char *loader)
{
  g_autofree char *folder = g_path_get_dirname(loader);
  g_autofree char *ours = g_build_filename(folder, "tidemark_native.so", NULL);
  g_autofree char *theirs = as_seen_by(pid, ours);
  return is_same_file(ours, theirs) || has_same_bytes(ours, theirs);
}

const char *tm_reach_choose_loader(GPid pid, const char *const *loaders, GError **error)
{
  for (const char *const *loader = loaders; *loader; loader++)
    if (sees_recorder(pid, *loader))
      return *loader;
  g_autofree char *folder = g_path_get_dirname(loaders[0]);
  g_autofree char *shown = g_filename_display_name(folder);
  g_set_error(error, TM_ERROR, TM_ERROR_LAUNCH,
              _("Process %d cannot see the recorder in “%s”, as it is in a container or a sandbox. "
                "Install Tidemark where it can, and run “tidemark-cli attach” from there."),
              pid, shown);
  return NULL;
}

static gboolean shares_network(GPid pid)
{
  g_autofree char *ours = tm_process_read_link(getpid(), "ns/net");
  g_autofree char *theirs = tm_process_read_link(pid, "ns/net");
  return g_strcmp0(ours, theirs) == 0;
}

/* In a time namespace, its records would bear times of another clock. */
static gboolean shares_clock(GPid pid)
{
  g_autofree char *ours = tm_process_read(getpid(), "timens_offsets", NULL);
  g_autofree char *theirs = tm_process_read(pid, "timens_offsets", NULL);
  return !ours || !theirs || g_str_equal(ours, theirs);
}

static gboolean can_write_in(GPid pid, const char *folder)
{
  g_autofree char *theirs = as_seen_by(pid, folder);
  g_autofree char *status = tm_process_read(pid, "status", NULL);
  guint64 user = tm_status_number(status, "Uid");
  return is_same_file(folder, theirs) && access(theirs, W_OK) == 0 &&
         (user == geteuid() || user == 0);
}

gboolean tm_reach_check_session(GPid pid, const char *folder, gboolean has_door, GError **error)
{
  if (shares_clock(pid) && ((has_door && shares_network(pid)) || can_write_in(pid, folder)))
    return TRUE;
  g_set_error(error, TM_ERROR, TM_ERROR_LAUNCH,
              _("Process %d is cut off from Tidemark by a container or a sandbox. Run "
                "“tidemark-cli attach” inside that, for example through nsenter."),
              pid);
  return FALSE;
}
