/* Objects allocated per method: all of them when tracing, a random share when sampling. */
#pragma once

void tm_allocations_start(void);
void tm_allocations_stop(void);

/* A forked child must not repeat its siblings' choice of objects. */
void tm_allocations_reseed(void);
