#include "launch/spawn-actions.h"

#include <errno.h>
#include <glib.h>
#include <stdlib.h>

/* NULL where the running glibc is too old. */
int posix_spawn_file_actions_addchdir_np(posix_spawn_file_actions_t *, const char *)
    __attribute__((weak));
int posix_spawn_file_actions_addclosefrom_np(posix_spawn_file_actions_t *, int)
    __attribute__((weak));

int tm_spawn_add_chdir(posix_spawn_file_actions_t *actions, const char *folder)
{
  return posix_spawn_file_actions_addchdir_np
             ? posix_spawn_file_actions_addchdir_np(actions, folder)
             : ENOSYS;
}

void tm_spawn_add_close_from(posix_spawn_file_actions_t *actions, int first)
{
  if (posix_spawn_file_actions_addclosefrom_np) {
    posix_spawn_file_actions_addclosefrom_np(actions, first);
    return;
  }
  g_autoptr(GDir) open_now = g_dir_open("/proc/self/fd", 0, NULL);
  for (const char *name; open_now && (name = g_dir_read_name(open_now));)
    if (atoi(name) >= first)
      posix_spawn_file_actions_addclose(actions, atoi(name));
}
