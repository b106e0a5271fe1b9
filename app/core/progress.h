/* Links long work on one thread to whoever watches or cancels it on another. */
#pragma once

#include <gio/gio.h>

typedef struct {
  GCancellable *cancellable; /* borrowed; may be NULL */
  gint permille;             /* atomic */
} TmProgress;

/* Returns FALSE, with G_IO_ERROR_CANCELLED, once cancelled. `progress` may be NULL. */
gboolean tm_progress_update(TmProgress *progress, double fraction, GError **error);
double tm_progress_get_fraction(const TmProgress *progress);
