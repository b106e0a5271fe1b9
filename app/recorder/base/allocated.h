/* How many objects each thread has made. Ruby counts them for the whole process, but only the
 * thread that has the GVL can make one, so the count is shared out at each hand-over. That begins
 * with the process's first request.
 *
 * These run on the thread that has the GVL. The first two run without the lock. */
#pragma once

#include "recorder/base/threads.h"

/* Brings the current thread's `allocated` up to date. */
void tm_allocated_update(TmRubyThread *thread);

/* `thread` has just taken the GVL; NULL for one that is not recorded. */
void tm_allocated_hand_over(TmRubyThread *thread);

/* Rises whenever objects may have gone to the wrong thread. */
uint64_t tm_allocated_doubts(void);

void tm_allocated_stop(void);
