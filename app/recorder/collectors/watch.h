/* The hooks that report calls of collectors' methods. */
#pragma once

#include "recorder/base/threads.h"

/* It hears of a call once any region for it is open, and may add hooks. */
typedef void TmCallListener(TmRubyThread *thread, const TmEvent *event);
void tm_watch_report_calls_to(TmCallListener *listener);

/* A C method or an attribute has no body to hook, so it needs a hook on every C call. */
void tm_watch_c_calls(VALUE owner, ID name);
bool tm_watch_sees_c_calls(void);
