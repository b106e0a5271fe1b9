/* Requests to the launcher of a running program. `pid` may be the program's, one of its workers' or
 * the launcher's own. All of these block. */
#pragma once

#include <gio/gio.h>

typedef enum {
  TM_LAUNCHER_NONE,
  TM_LAUNCHER_STANDING_BY,
  TM_LAUNCHER_RECORDING,
  TM_LAUNCHER_FORBIDDEN, /* there is one, but this user may not control it */
} TmLauncherState;

TmLauncherState tm_control_ask_state(GPid pid);

/* Has a program that stands by record into the caller's own folder, until that is stopped or the
 * caller dies. `pass` may be NULL. */
gboolean tm_control_borrow(GPid pid, const char *folder, const char *pass, GError **error);

/* Asks for a heap snapshot. */
gboolean tm_control_snapshot(GPid pid, GError **error);

/* Writes what the session holds so far to `path`, as the calling user. The session goes on. */
gboolean tm_control_save(GPid pid, const char *path, GCancellable *cancellable, GError **error);

/* Ends the session, and the program runs on. With a `path`, the session is written there, as the
 * calling user. Returns where it is. */
char *tm_control_stop(GPid pid, const char *path, GCancellable *cancellable, GError **error);
