#include "launch/flight/wreck.h"

#include "core/reader/session-file.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <signal.h>

/* In a loop of crashes the first ones tell most, so only the last is ever replaced. */
enum {
  MAX_WRECKS = 10
};

static gboolean has_ended_badly(const char *path)
{
  GStatBuf file;
  int fd =
      g_lstat(path, &file) == 0 && S_ISREG(file.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  if (fd < 0)
    return FALSE;
  g_autoptr(TmSession) session = tm_session_file_read(fd, (TmInterval){0, 0}, NULL, NULL);
  close(fd);
  if (!session || session->growing)
    return FALSE;
  int status = session->exit_status;
  return status == 128 + SIGINT || status == 128 + SIGTERM ? FALSE
                                                           : status > 0 || !session->complete;
}

char *tm_wreck_set_aside(const char *path, const char *stem)
{
  if (!has_ended_badly(path))
    return NULL;
  g_autofree char *place = NULL;
  for (int number = 1; number <= MAX_WRECKS && (!place || g_file_test(place, G_FILE_TEST_EXISTS));
       number++) {
    g_free(place);
    place = g_strdup_printf("%s-crash-%d.tidemark", stem, number);
  }
  if (g_rename(path, place) != 0)
    return NULL;
  g_autofree char *name = g_filename_display_name(place);
  return g_strdup_printf(_("The last run ended badly. Its session is now in %s"), name);
}
