/* Opens and closes regions as collectors' methods are called. */
#pragma once

#include "recorder/base/running-calls.h"

/* A method is being entered or left. Several hooks may report one event, so `source` says which
 * this is. */
void tm_calls_enter(TmRubyThread *thread, const TmEvent *event, const void *source);
void tm_calls_leave(TmRubyThread *thread, const TmEvent *event);

/* `source` is the hook that will report its return. */
void tm_calls_adopt(const TmRunningCall *running, const TmMethodEntry *method, const void *source);
