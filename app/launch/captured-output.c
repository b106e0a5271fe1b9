#include "launch/captured-output.h"

#include "core/error.h"
#include "launch/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>

enum {
  MOST_AT_ONCE = 64 << 10
};

gboolean tm_captured_output_open(TmCapturedOutput *output, const char *folder, GError **error)
{
  g_autofree char *path = g_build_filename(folder, TM_OUTPUT_NAME, NULL);
  output->fd = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  if (output->fd < 0)
    g_set_error(error, TM_ERROR, TM_ERROR_LAUNCH, _("Cannot write “%s”: %s"), folder,
                g_strerror(errno));
  return output->fd >= 0;
}

char *tm_captured_output_take(TmCapturedOutput *output, gboolean is_last)
{
  off_t end = output->fd < 0 ? 0 : lseek(output->fd, 0, SEEK_END);
  if (end <= output->n_read)
    return NULL;
  off_t start = MAX(output->n_read, end - MOST_AT_ONCE);
  g_autofree char *bytes = g_malloc(MOST_AT_ONCE);
  gssize length = pread(output->fd, bytes, (gsize)(end - start), start);
  const char *last = length > 0 ? g_utf8_find_prev_char(bytes, bytes + length) : NULL;
  if (last && !is_last && g_utf8_get_char_validated(last, bytes + length - last) == (gunichar)-2)
    length = last - bytes;
  if (length <= 0)
    return NULL;

  g_autofree char *text = g_utf8_make_valid(bytes, length);
  const char *gap = start > output->n_read ? "\n[…]\n" : "";
  output->n_read = start + length;
  fallocate(output->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, output->n_read);
  return g_strconcat(gap, text, NULL);
}
