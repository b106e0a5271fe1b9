/* Times the queries of a request. Each handler is given the SQL, and scrubs it. */
#pragma once

#include "recorder/frameworks/watched.h"

extern const TmHandler TM_ACTIVE_RECORD_QUERY, TM_SEQUEL_QUERY;
extern const TmHandler TM_DRIVER_QUERY; /* counts only outside the other two */

bool tm_handler_finds_queries(const TmHandler *handler);
