/* Exact calls and times. The hook sees every call in the process, so it goes in only when
 * collection first comes ON, and out again once that has been OFF for a while. */
#pragma once

#include "recorder/threads.h"

void tm_tracer_init(void);
void tm_tracer_stop(void);

/* Gives the time since the thread's last event to the method that was running. */
void tm_tracer_charge(TmRubyThread *thread);

/* The thread's state or fiber has changed. */
void tm_tracer_follow_state(TmRubyThread *thread);

/* Installs the hook if collection is ON and it is out. `entry` is the call that switched
 * collection on, or NULL. Only from where Ruby allows hooks to be added. */
void tm_tracer_ensure_hook(TmRubyThread *thread, const TmEvent *entry);

/* These are for the ticker, and need the lock. */
void tm_tracer_tick(void);
void tm_tracer_flush(void);
