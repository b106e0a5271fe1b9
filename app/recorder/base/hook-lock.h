/* Ruby holds a read lock while it runs the hooks on the GVL, which threads without the GVL do too.
 * Up to 3.4, a child that is forked at such a moment inherits the lock as held, and hangs if it
 * adds or removes a hook, as other profilers do. */
#pragma once

/* Finds the lock, and has it reset in every child. It lets go of the GVL for a moment. */
#include <stdbool.h>

/* Returns whether a child is safe. */
bool tm_hook_lock_guard_forks(void);
