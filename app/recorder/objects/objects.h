/* Samples new objects with their stacks and classes, for --heap and --allocations. */
#pragma once

#include "recorder/base/vm.h"

/* Whether this recording wants the next to be called. */
bool tm_objects_are_sampled(void);

/* From the hook on new objects, while there is room on the machine stack. */
void tm_objects_see(const TmEvent *event);
