/* Ruby shuts down in three steps: it runs the at_exit blocks, drops every event hook, and then ends
 * the other threads and runs the finalizers. This puts the hooks back for the third step, and ends
 * the recording after it. */
#pragma once

#include <stdbool.h>

void tm_shutdown_prepare(void);
void tm_shutdown_watch(void); /* for each session */

bool tm_shutdown_has_begun(void);

/* For the recorder's job. */
void tm_shutdown_restore_hooks(void);
