/* What the rest of the base needs of queries. requests.h has the part for their finder. */
#pragma once

#include <stdbool.h>

bool tm_queries_are_watched(void);

/* These need the lock. */
void tm_queries_flush_tally(void);
void tm_queries_after_fork(void);
void tm_queries_stop(void);
