/* Starts the user's program with the recorder in its environment. */
#pragma once

#include "launch/launch.h"

#include <signal.h>

/* The executable that the command names, looked up as the program's own shell would. */
char *tm_program_find(const TmLaunch *launch, GError **error);

/* Fails if the session would replace a file that the command names. */
gboolean tm_program_check_output(const TmLaunch *launch, GError **error);

/* Where the program's recorder turns to. */
typedef struct {
  const char *folder;  /* the session's or the standby file's; NULL to run unrecorded */
  const char *pass;    /* for that folder's door, or NULL */
  const char *standby; /* the standby file, or NULL to record from the start */
} TmRecorderPlace;

/* With TM_PROGRAM_IO_CAPTURE the program leads its own process group and writes to `output_fd`.
 * Returns 0 on failure. */
GPid tm_program_start(const TmLaunch *launch, const char *executable, const TmRecorderPlace *place,
                      int output_fd, GError **error);

/* Leaves it unreaped. If it is the only child that we started, orphans that come to us meanwhile
 * are reaped. */
siginfo_t tm_program_await_end(GPid pid, gboolean is_only_child);
