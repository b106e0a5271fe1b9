#include "config.h"

#include "launch/recorder-files.h"

#include "core/paths.h"
#include "format/mailbox.h"

#include <glib/gstdio.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define PUBLIC_MODE 0755
#define NATIVE_FILE "tidemark_native.so"

/* Processes that outlive a recording pass its RUBYOPT on, so a temporary folder comes last: it is
 * for a read-only root. */
static const char *const STORES[] = {"/var/cache/tidemark", "/tmp/tidemark-recorder"};

/* The loader comes last, so that it never appears before what it loads. */
static const char *const FILES[] = {NATIVE_FILE, TM_ERRAND_LIBRARY, "tidemark_watcher.rb",
                                    TM_RECORDER_LOADER ".rb"};

static gboolean has_permission(const char *path, mode_t permission)
{
  GStatBuf status;
  return g_stat(path, &status) == 0 && (status.st_mode & permission);
}

static gboolean is_reachable_by_all(const char *folder)
{
  g_autofree char *parent = g_path_get_dirname(folder);
  return has_permission(folder, S_IXOTH) &&
         (g_str_equal(parent, folder) || is_reachable_by_all(parent));
}

static gboolean is_public(const char *folder)
{
  for (gsize i = 0; i < G_N_ELEMENTS(FILES); i++) {
    g_autofree char *path = g_build_filename(folder, FILES[i], NULL);
    if (!has_permission(path, S_IROTH))
      return FALSE;
  }
  return is_reachable_by_all(folder);
}

/* Whoever else made the folder could swap the code that root's Ruby loads. */
static gboolean make_public_folder(const char *path)
{
  GStatBuf status;
  return g_mkdir_with_parents(path, PUBLIC_MODE) == 0 && g_lstat(path, &status) == 0 &&
         S_ISDIR(status.st_mode) && status.st_uid == geteuid() && g_chmod(path, PUBLIC_MODE) == 0;
}

static GBytes *read_file(const char *path)
{
  char *contents;
  gsize size;
  return g_file_get_contents(path, &contents, &size, NULL) ? g_bytes_new_take(contents, size)
                                                           : NULL;
}

/* An older copy is replaced and not overwritten, as running programs have it mapped. */
static gboolean publish_file(const char *from, const char *to)
{
  g_autoptr(GBytes) wanted = read_file(from);
  g_autoptr(GBytes) present = read_file(to);
  if (!wanted)
    return FALSE;
  gboolean is_current =
      present && g_bytes_equal(wanted, present) && !g_file_test(to, G_FILE_TEST_IS_SYMLINK);
  if (!is_current &&
      !g_file_set_contents(to, g_bytes_get_data(wanted, NULL), g_bytes_get_size(wanted), NULL))
    return FALSE;
  return g_chmod(to, PUBLIC_MODE) == 0;
}

/* Where no code may run, other users still need a loader, or their Ruby would fail. Through a link,
 * those who can read the original go on being recorded. */
static gboolean link_native_file(const char *from, const char *to)
{
  g_autofree char *temporary = g_strdup_printf("%s.%d", to, getpid());
  return symlink(from, temporary) == 0 && g_rename(temporary, to) == 0;
}

/* One copy for each installation. NULL if it cannot be made. */
static char *publish(const char *folder, const char *store, gboolean is_last_resort)
{
  g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_MD5, folder, -1);
  g_autofree char *copy = g_build_filename(store, name, NULL);
  struct statvfs system;
  if (!make_public_folder(store) || statvfs(store, &system) != 0)
    return NULL;
  gboolean runs_code = !(system.f_flag & ST_NOEXEC);
  if (!(runs_code || is_last_resort) || !make_public_folder(copy))
    return NULL;
  for (gsize i = 0; i < G_N_ELEMENTS(FILES); i++) {
    g_autofree char *from = g_build_filename(folder, FILES[i], NULL);
    g_autofree char *to = g_build_filename(copy, FILES[i], NULL);
    gboolean is_linked = !runs_code && g_str_equal(FILES[i], NATIVE_FILE);
    if (!(is_linked ? link_native_file(from, to) : publish_file(from, to)))
      return NULL;
  }
  return g_steal_pointer(&copy);
}

char *tm_recorder_folder(void)
{
  return tm_paths_find("app/recorder", TM_RECORDER_DIR);
}

char *tm_recorder_public_copy(const char *folder)
{
  if (geteuid() != 0 || is_public(folder))
    return NULL;
  char *copy = NULL;
  for (gsize i = 0; !copy && i < G_N_ELEMENTS(STORES); i++)
    copy = publish(folder, STORES[i], i + 1 == G_N_ELEMENTS(STORES));
  return copy;
}
