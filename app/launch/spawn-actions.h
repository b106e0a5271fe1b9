/* Two of posix_spawn's file actions, which glibc 2.28 lacks. */
#pragma once

#include <spawn.h>

/* Returns 0 or an errno: ENOSYS before glibc 2.29. */
int tm_spawn_add_chdir(posix_spawn_file_actions_t *actions, const char *folder);

void tm_spawn_add_close_from(posix_spawn_file_actions_t *actions, int first);
