/* A system call filter, such as systemd's SystemCallFilter=~@resources, can kill a process for a
 * call that it forbids. A recorded program inherits the launcher's, so the launcher tries first. */
#pragma once

#include <stdbool.h>

/* Whether the recorder can ask how its own thread is scheduled, and live. */
bool tm_sandbox_tolerates_scheduling(void);

/* Whether it can start a heap snapshot's child, and live. */
bool tm_sandbox_tolerates_forking(void);
