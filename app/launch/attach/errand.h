/* Has a running Ruby evaluate a line of code, at its main thread's next safe point. */
#pragma once

#include "launch/attach/ruby-image.h"

#include <gio/gio.h>

/* Queues the code, and wakes the thread if it waits. Tries until `deadline`, in monotonic µs. If an
 * earlier errand is still queued, this one replaces it. After TM_ERROR_LIMIT, more time may help.
 */
gboolean tm_errand_send(const TmRubyImage *image, const char *code, gint64 deadline,
                        GCancellable *cancellable, GError **error);

/* The code that makes a Ruby load the recorder from the file `loader`, and join the session in
 * `folder`. It may run late, or twice. `pass` may be NULL. */
char *tm_errand_to_join(const char *loader, const char *folder, const char *pass);
