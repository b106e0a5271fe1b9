/* Requests to the launcher of a running program. `pid` may be the program's, one of its workers',
 * the launcher's own or a wrapper's. Files are written as the calling user. All of these block. */
#pragma once

#include <gio/gio.h>

typedef enum {
  TM_LAUNCHER_NONE,
  TM_LAUNCHER_STANDING_BY,
  TM_LAUNCHER_RECORDING,
  TM_LAUNCHER_FORBIDDEN, /* there is one, but this user may not control it */
} TmLauncherState;

/* Of the program that `pid` is part of. One whose only session is over has none. */
TmLauncherState tm_control_ask_state(GPid pid);

/* Has a program that stands by record into the caller's own folder, until the loan ends or the
 * caller dies. `pass` may be NULL. `n_woken` gets the number of processes that were asleep. */
typedef struct TmLoan TmLoan;
TmLoan *tm_control_borrow(GPid pid, const char *folder, const char *pass, guint *n_woken,
                          GError **error);
void tm_loan_end(TmLoan *loan);

typedef enum {
  TM_CONTROL_START, /* returns once the processes have joined; `path` gets the session at its end */
  TM_CONTROL_STOP,  /* the program runs on */
  TM_CONTROL_SNAPSHOT, /* in standby, makes a short session; else with a `path`, saves as well */
  TM_CONTROL_SAVE,     /* what the session holds so far, or else the last one; needs a `path` */
} TmControlAction;

typedef struct {
  char *path; /* where the session is or will be; NULL after a snapshot that was only asked for */
  char *warning; /* may be NULL */
  int file;      /* the whole session, to be read with pread(); else -1 */
} TmControlResult;

/* `path` may be NULL. */
TmControlResult *tm_control_request(GPid pid, TmControlAction action, const char *path,
                                    GCancellable *cancellable, GError **error);
void tm_control_result_free(TmControlResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmControlResult, tm_control_result_free)

/* The same, for callers that need no result. The last returns where the session is. */
gboolean tm_control_snapshot(GPid pid, GError **error);
gboolean tm_control_save(GPid pid, const char *path, GCancellable *cancellable, GError **error);
char *tm_control_stop(GPid pid, const char *path, GCancellable *cancellable, GError **error);
