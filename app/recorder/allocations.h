/* Objects allocated per method: all of them when tracing, a random share when sampling. */
#pragma once

void tm_allocations_start(void);
void tm_allocations_stop(void);

/* Sampling stops by itself when a machine stack is nearly full. Call this often, outside hooks. */
void tm_allocations_resume(void);

/* A forked child must not repeat its siblings' choice of objects. */
void tm_allocations_reseed(void);
