/* Times the batches of finalizers that Ruby runs after a sweep. It announces none, but runs each
 * batch as a postponed job, so a job of ours goes on either side of it. */
#pragma once

/* At load time. */
void tm_finalizers_prepare(void);

/* From the GC hook, on a thread of the main Ractor. */
void tm_finalizers_begin_stall(void);
void tm_finalizers_end_stall(void);

void tm_finalizers_after_fork(void);
