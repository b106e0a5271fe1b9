/* A dormant recorder. It has no hook: only a thread, the sleeper, which waits for the launcher to
 * open a session and then has the program run the job that begins it. */
#pragma once

#include <stdbool.h>

/* As Ruby starts. Joins a session that is open. `pass` may be NULL. */
void tm_standby_start(const char *path, const char *pass);

/* In a forked child. Returns whether it stands by, and so needs the job. */
bool tm_standby_after_fork(void);

/* For the recorder's job. The second is for a safe point between sessions. */
void tm_standby_keep_sleeper(void);
void tm_standby_join(void);
