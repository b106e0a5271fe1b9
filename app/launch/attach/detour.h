/* Has a Ruby's main thread make a few calls, as a signal handler would, and go on where it was.
 * Whenever we are killed, the thread makes either all of them or none: see docs/recorder.md. */
#pragma once

#include "launch/attach/ruby-image.h"

#include <gio/gio.h>

/* It must be safe in a signal handler, and leave errno alone. Its result is lost. */
typedef struct {
  guint64 function; /* 0 for the system call `number` */
  guint64 number;
  guint64 arguments[6];
  gboolean is_for_waits; /* it is left out unless the thread is in a wait that Ruby resumes */
} TmCall;

typedef enum {
  TM_DETOUR_BEGUN,
  TM_DETOUR_REFUSED, /* by Linux, with errno */
  TM_DETOUR_GONE,
  TM_DETOUR_STOPPED,  /* by a signal such as SIGSTOP */
  TM_DETOUR_FILTERED, /* seccomp might kill it */

  /* What was in the way when the time was up. */
  TM_DETOUR_BOOTING,
  TM_DETOUR_NO_STACK,
  TM_DETOUR_NO_MOMENT, /* it did not stop, or only where no detour is safe */
} TmDetourResult;

/* Tries until `deadline`, in monotonic µs. The calls may not have been made yet when it returns. */
TmDetourResult tm_detour(const TmRubyImage *image, const TmCall *calls, gsize n_calls,
                         gint64 deadline, GCancellable *cancellable);
