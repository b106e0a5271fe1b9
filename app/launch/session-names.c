#include "launch/session-names.h"

#include "launch/recovery.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

/* A service that is restarted stands by under the same name, so standby never replaces a file. */
char *tm_name_session(const TmLaunch *launch, gboolean is_first)
{
  if (launch->names_by_time) {
    /* A service's working folder is often not its own. */
    gboolean is_homeless = tm_launch_stands_by(launch) && eaccess(".", W_OK | X_OK) != 0;
    return is_homeless ? NULL : tm_session_file_default_name(g_get_real_time());
  }
  struct stat old;
  if (!launch->output || (is_first && !launch->standby) || stat(launch->output, &old) != 0 ||
      !S_ISREG(old.st_mode) || old.st_size == 0)
    return g_strdup(launch->output);
  g_autofree char *stem = g_strdup(launch->output);
  const char *extension = g_str_has_suffix(stem, ".tidemark") ? ".tidemark" : "";
  stem[strlen(stem) - strlen(extension)] = '\0';
  for (int number = 2;; number++) {
    g_autofree char *path = g_strdup_printf("%s-%d%s", stem, number, extension);
    if (lstat(path, &old) != 0)
      return g_steal_pointer(&path);
  }
}

static int find_obstacle(const char *path)
{
  struct stat old;
  if (stat(path, &old) == 0 && !S_ISREG(old.st_mode))
    return S_ISDIR(old.st_mode) ? EISDIR : 0;
  g_autofree char *parent = g_path_get_dirname(path);
  g_autofree char *inside = g_build_filename(parent, ".", NULL);
  return eaccess(inside, W_OK | X_OK) == 0 ? 0 : errno;
}

gboolean tm_check_session_name(const TmLaunch *launch, GError **error)
{
  int code = launch->output ? find_obstacle(launch->output) : 0;
  if (code == 0)
    return TRUE;
  g_autofree char *name = g_filename_display_name(launch->output);
  g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code), _("Cannot write “%s”: %s"), name,
              g_strerror(code));
  return FALSE;
}
