#include "core/progress.h"

gboolean tm_progress_update(TmProgress *progress, double fraction, GError **error)
{
  if (!progress)
    return TRUE;
  g_atomic_int_set(&progress->permille, fraction > 0 ? (gint)(MIN(fraction, 1) * 1000) : 0);
  return !g_cancellable_set_error_if_cancelled(progress->cancellable, error);
}

double tm_progress_get_fraction(const TmProgress *progress)
{
  return g_atomic_int_get(&progress->permille) / 1000.0;
}
