#include "core/output-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static gboolean fail(const char *path, GError **error)
{
  int code = errno ? errno : EIO;
  g_autofree char *name = g_filename_display_name(path);
  g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code), _("Cannot write “%s”: %s"), name,
              g_strerror(code));
  return FALSE;
}

static FILE *open_temporary(TmOutputFile *output, int mode, const struct stat *old)
{
  g_autofree char *folder = g_path_get_dirname(output->path);
  g_autofree char *temporary = g_build_filename(folder, ".tidemark-XXXXXX", NULL);
  int fd = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, mode);
  if (fd < 0)
    return NULL;
  output->temporary = g_steal_pointer(&temporary);
  if (old)
    fchmod(fd, old->st_mode & (mode_t)mode);
  return fdopen(fd, "w");
}

TmOutputFile *tm_output_file_open(const char *path, int mode, GError **error)
{
  g_autoptr(TmOutputFile) output = g_new0(TmOutputFile, 1);
  struct stat old;
  if (!path || g_str_equal(path, "-")) {
    output->path = g_strdup(_("standard output"));
    output->stream = stdout;
  } else if (stat(path, &old) != 0) {
    output->path = g_strdup(path);
    output->stream = open_temporary(output, mode, NULL);
  } else {
    /* Replace what a link points to, not the link. */
    g_autofree char *target = S_ISREG(old.st_mode) ? realpath(path, NULL) : NULL;
    output->path = g_strdup(target ? target : path);
    output->stream = target ? open_temporary(output, mode, &old) : fopen(path, "we");
  }
  if (!output->stream) {
    fail(output->path, error);
    return NULL;
  }
  return g_steal_pointer(&output);
}

gboolean tm_output_file_commit(TmOutputFile *output, GError **error)
{
  if (fflush(output->stream) != 0 || ferror(output->stream))
    return fail(output->path, error);
  if (!output->temporary)
    return TRUE;
  if (fsync(fileno(output->stream)) != 0 || rename(output->temporary, output->path) != 0)
    return fail(output->path, error);
  g_clear_pointer(&output->temporary, g_free);
  return TRUE;
}

void tm_output_file_free(TmOutputFile *output)
{
  if (output->stream && output->stream != stdout)
    fclose(output->stream);
  if (output->temporary)
    unlink(output->temporary);
  g_free(output->temporary);
  g_free(output->path);
  g_free(output);
}

gboolean tm_output_would_replace(const char *path, const char *input)
{
  struct stat first;
  struct stat second;
  return stat(path, &first) == 0 && stat(input, &second) == 0 && S_ISREG(first.st_mode) &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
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
