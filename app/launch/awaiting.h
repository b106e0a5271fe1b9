/* Bounded waits for what a session's processes do in their own time. Each ends with the session. */
#pragma once

#include "launch/sequence.h"

/* For those that were woken to join. Fails, and says why, if none has. `warning` gets a sentence if
 * only some have. */
gboolean tm_await_join(TmSequence *sequence, char **warning, GError **error);

/* Asks each process for one, and waits for them. FALSE if no session is open. */
gboolean tm_take_heap_snapshots(TmSequence *sequence);
