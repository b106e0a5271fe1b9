#include "config.h"

#include "launch/recorder-files.h"

#include "core/paths.h"

#include <glib/gstdio.h>
#include <unistd.h>

/* Not a temporary folder: processes that outlive a recording pass its RUBYOPT on. */
#define PUBLIC_STORE "/var/cache/tidemark"
#define PUBLIC_MODE 0755

/* The loader comes last, so that it never appears before what it loads. */
static const char *const FILES[] = {"tidemark_native.so", "tidemark_watcher.rb",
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

static gboolean make_public_folder(const char *path)
{
  return g_mkdir_with_parents(path, PUBLIC_MODE) == 0 && g_chmod(path, PUBLIC_MODE) == 0;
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
  gboolean is_current = present && g_bytes_equal(wanted, present);
  if (!is_current &&
      !g_file_set_contents(to, g_bytes_get_data(wanted, NULL), g_bytes_get_size(wanted), NULL))
    return FALSE;
  /* The last test fails on a file system that runs no code. */
  return g_chmod(to, PUBLIC_MODE) == 0 && g_access(to, X_OK) == 0;
}

/* One copy for each installation. NULL if it cannot be made. */
static char *publish(const char *folder)
{
  g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_MD5, folder, -1);
  g_autofree char *copy = g_build_filename(PUBLIC_STORE, name, NULL);
  if (!make_public_folder(PUBLIC_STORE) || !make_public_folder(copy))
    return NULL;
  for (gsize i = 0; i < G_N_ELEMENTS(FILES); i++) {
    g_autofree char *from = g_build_filename(folder, FILES[i], NULL);
    g_autofree char *to = g_build_filename(copy, FILES[i], NULL);
    if (!publish_file(from, to))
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
  return geteuid() == 0 && !is_public(folder) ? publish(folder) : NULL;
}
