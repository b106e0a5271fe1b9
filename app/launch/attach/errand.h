/* Has a running Ruby evaluate some code, on a new thread. */
#pragma once

#include "launch/attach/ruby-image.h"

#include <gio/gio.h>

/* Queues a job that loads `library`, which is the path of TM_ERRAND_LIBRARY, and wakes the main
 * thread if it waits. Tries until `deadline`, in monotonic µs. If an earlier errand is still
 * queued, this one replaces it. After TM_ERROR_LIMIT, more time may help.
 */
gboolean tm_errand_send(const TmRubyImage *image, const char *library, const char *code,
                        gint64 deadline, GCancellable *cancellable, GError **error);

/* The code that makes a Ruby load the recorder from the file `loader`, and join the session in
 * `folder`. It may run late, or twice. `pass` may be NULL. */
char *tm_errand_to_join(const char *loader, const char *folder, const char *pass);
