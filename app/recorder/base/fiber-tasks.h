/* Tells a scheduler's tasks from fibers that work for whoever resumed them, as an Enumerator's
 * does. A scheduler may start or wake one task from inside another, whose request it is no part of.
 */
#pragma once

#include "recorder/base/fibers.h"

/* Whether the thread's fiber scheduler made the switch away from `left`. Without the lock. */
bool tm_switch_is_schedulers(const TmFiber *left);

/* For a fiber that has just been given its `resumer`. Needs the lock. */
void tm_fiber_choose_owner(TmFiber *fiber, bool is_task);

/* For a fiber that serves a web request: that is no part of a resumer's, whoever made the switch.
 * Needs the lock. */
void tm_fiber_leave_web_requests(TmFiber *fiber);
