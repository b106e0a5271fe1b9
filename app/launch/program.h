/* Starts the user's program with the recorder in its environment. */
#pragma once

#include "launch/recording.h"

#include <signal.h>

/* The executable that the command names, looked up as the program's own shell would. */
char *tm_program_find(const TmLaunch *launch, GError **error);

/* `folder` is the recording's, or NULL to run unrecorded; `pass` is its door's, or NULL. With
 * TM_PROGRAM_IO_CAPTURE the program leads its own process group and writes to `output_fd`. Returns
 * 0 on failure. */
GPid tm_program_start(const TmLaunch *launch, const char *executable, const char *folder,
                      const char *pass, int output_fd, GError **error);

/* Leaves it unreaped. If it is the only child that we started, orphans that come to us meanwhile
 * are reaped. */
siginfo_t tm_program_await_end(GPid pid, gboolean is_only_child);
