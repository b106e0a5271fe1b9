/* Makes the JITs drop code that would pass a hook by, or that still goes around one that has gone.
 */
#pragma once

#include "recorder/base/vm.h"

/* Makes the TracePoint that this needs, aims it at `probe` and returns it. The caller disables it,
 * after calling the probe. */
VALUE tm_jit_aim_tracepoint(VALUE probe);

/* Whether that call has shown all that the rest needs. */
bool tm_jit_is_understood(void);

void tm_jit_note_stale_code(void);

/* If some is stale, discards all compiled code, and for that runs Ruby code of Ruby's own. */
void tm_jit_discard_stale_code(void);
