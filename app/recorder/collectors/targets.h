/* Decides which methods to watch, as methods and classes come into being: those in a class that a
 * collector names, and in its ancestors. A hook on every call would be simpler, but would slow the
 * whole program for good.
 *
 * A `holder` is a class, module or singleton class. None of this allocates a Ruby object. */
#pragma once

#include "recorder/base/threads.h"

/* Looks at the methods that there are as the session begins. Every holder must get its turn. */
void tm_targets_scan_existing(VALUE holder);

/* Forgets all, as it ends. */
void tm_targets_clear(void);

void tm_targets_method_added(VALUE holder, ID name);

/* `holder` is new, or has been named. Until it `is_finished`, a C method that it inherits may yet
 * be overridden in Ruby. */
void tm_targets_holder_changed(VALUE holder, bool is_finished);

/* `holder` has included or prepended `mixin`. */
void tm_targets_mixed_in(VALUE holder, VALUE mixin);

/* Looks at its own methods again, after some may have been added unannounced. */
void tm_targets_rescan(VALUE holder);

/* At the end of a run: notes which collectors have a method, and reports one that was not
 * watched. */
void tm_targets_audit(void);
