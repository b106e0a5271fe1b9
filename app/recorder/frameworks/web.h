/* Begins a request at the outermost Rack call, and improves its label as it goes inwards. */
#pragma once

#include "recorder/frameworks/watched.h"

/* These are given Rack's `env`, which must be their first parameter. */
extern const TmHandler TM_RACK_CALL, TM_RAILS_CALL, TM_SINATRA_CALL;

extern const TmHandler TM_RAILS_DISPATCH; /* is given the action's name */
extern const TmHandler TM_RAILS_PROCESS, TM_SINATRA_ROUTE;
