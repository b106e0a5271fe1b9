/* Remembers which instructions of a body were rewritten to announce its calls, since Ruby puts
 * them back only for a TracePoint of its own. It keeps no body alive. */
#pragma once

#include "recorder/base/vm.h"

/* Has Ruby rewrite `code` for the events of its hooks, and for `global_events`. */
void tm_patches_refresh(VALUE code, uint32_t global_events);

/* The same, and remembers the body with what that changed. */
void tm_patches_apply(VALUE code, uint32_t global_events);

/* Offers each body that is remembered and still alive to `release`, puts its instructions back if
 * that returns true, and forgets all. It walks the whole heap, if there are any. `release` may be
 * given a later body that looks the same. */
void tm_patches_undo_all(bool (*release)(VALUE code), uint32_t (*global_events)(VALUE code));
