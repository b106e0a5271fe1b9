/* Keeps hooks from harming a program that uses Ractors, and Ractors from ending the recording.
 *
 * Up to Ruby 3.4 each Ractor has its own hooks, but the switches that make Ruby announce calls and
 * collections are shared, and freeing any Ractor turns them off (Ruby bug 19112). Up to 3.2, so
 * does disabling a TracePoint that was aimed at a define_method. */
#pragma once

#include "recorder/ruby-api.h"

#include <stdbool.h>

/* A tracepoint to aim at Ractor.new. */
VALUE tm_ractors_new_tracepoint(VALUE native);

/* One to aim at the methods that disable a TracePoint, which restores the hooks at once. */
VALUE tm_ractors_new_restoring_tracepoint(VALUE native);

/* Also hides it from a program that disables every TracePoint it can find. Up to Ruby 3.4, no hook
 * on a method's body fires unless some targeted TracePoint is enabled. */
VALUE tm_ractors_keep_tracepoint(VALUE native, VALUE tracepoint);

/* Whether tm_ractors_restore_hooks() may have work to do. Safe from any thread. Needs the lock. */
bool tm_ractors_may_have_cut_hooks(void);

/* Call on a thread of the main Ractor, outside any collection. */
void tm_ractors_restore_hooks(void);
