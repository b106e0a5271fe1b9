#include "launch/series.h"

#include "core/error.h"
#include "launch/metrics.h"
#include "launch/recovery.h"

#include <glib/gi18n.h>
#include <sys/stat.h>

enum {
  DRAIN_PERIOD_US = 100000,
  JOIN_POLL_US = 10000,
  JOIN_PATIENCE_US = 10000000,
};

struct TmSeries {
  const TmLaunch *launch;
  TmStandby *standby;
  TmTarget *target;
  const TmSeriesHooks *hooks;
  gpointer data;
  gboolean is_hurried; /* atomic */

  GMutex work;        /* held through whatever takes time; guards all below */
  TmMetrics *metrics; /* may be NULL */
  gboolean is_closed;
  guint n_woken;
  gint64 stop_at; /* monotonic µs */

  GMutex mutex; /* changing these needs both locks, and reading them either */
  TmCapture *capture;
  guint n_begun;
};

void tm_outcome_clear(TmOutcome *outcome)
{
  g_clear_pointer(&outcome->path, g_free);
  g_clear_error(&outcome->problem);
}

TmSeries *tm_series_new(const TmLaunch *launch, TmStandby *standby, TmTarget *target,
                        const TmSeriesHooks *hooks, gpointer data)
{
  TmSeries *series = g_new(TmSeries, 1);
  *series = (TmSeries){launch, standby, target, hooks, data};
  g_mutex_init(&series->work);
  g_mutex_init(&series->mutex);
  return series;
}

gboolean tm_series_keep_metrics(TmSeries *series, GError **error)
{
  if (!series->launch->metrics)
    return TRUE;
  series->metrics = tm_metrics_new(series->launch, series->hooks->tell, series->data, error);
  return series->metrics != NULL;
}

void tm_series_free(TmSeries *series)
{
  g_clear_pointer(&series->capture, tm_capture_free);
  g_clear_pointer(&series->metrics, tm_metrics_free);
  g_mutex_clear(&series->work);
  g_mutex_clear(&series->mutex);
  g_free(series);
}

/* A service that is restarted stands by with the same name, so that never replaces a file. */
static char *name_session(const TmSeries *series)
{
  const TmLaunch *launch = series->launch;
  if (launch->names_by_time)
    return tm_session_file_default_name(g_get_real_time());
  struct stat old;
  if (!launch->output || (!launch->standby && series->n_begun == 0) ||
      stat(launch->output, &old) != 0 || !S_ISREG(old.st_mode) || old.st_size == 0)
    return g_strdup(launch->output);
  g_autofree char *stem = g_strdup(launch->output);
  const char *extension = g_str_has_suffix(stem, ".tidemark") ? ".tidemark" : "";
  stem[strlen(stem) - strlen(extension)] = '\0';
  for (int number = 2;; number++) {
    g_autofree char *path = g_strdup_printf("%s-%d%s", stem, number, extension);
    if (lstat(path, &old) != 0)
      return g_steal_pointer(&path);
  }
}

static gboolean wake(TmSeries *series, const TmCapture *capture, GError **error)
{
  const char *folder = tm_capture_get_folder(capture)->path, *pass = tm_capture_get_pass(capture);
  if (series->standby)
    series->n_woken = tm_standby_open_session(series->standby, folder, pass);
  else if (series->target)
    series->n_woken =
        tm_target_wake(series->target, capture, series->hooks->tell, series->data, error);
  return !series->target || series->n_woken > 0;
}

static gboolean check_readiness(const TmSeries *series, GError **error)
{
  const char *obstacle = NULL;
  if (series->is_closed)
    obstacle = _("The program has ended");
  else if (series->capture)
    obstacle = _("The program is already being recorded");
  else if (series->n_begun > 0 && !series->standby)
    obstacle = _("The program is not standing by. Start it with “record --standby”, or use "
                 "“tidemark-cli attach”.");
  if (obstacle)
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE, obstacle);
  return !obstacle;
}

gboolean tm_series_begin(TmSeries *series, const TmSettings *settings, GError **error)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&series->work);
  if (!check_readiness(series, error))
    return FALSE;
  g_autofree char *output = name_session(series);
  TmLaunch launch = *series->launch;
  launch.output = output;
  launch.settings = settings ? settings : launch.settings;
  g_autoptr(TmCapture) capture =
      tm_capture_begin(&launch, series->hooks->tell, series->data, error);
  if (!capture || !wake(series, capture, error))
    return FALSE;
  if (series->metrics)
    tm_metrics_begin_session(series->metrics, tm_capture_get_events(capture), launch.settings);
  series->stop_at = launch.duration > 0 ? g_get_monotonic_time() +
                                              (gint64)(MIN(launch.duration, 1e9) * G_USEC_PER_SEC)
                                        : G_MAXINT64;
  g_mutex_lock(&series->mutex);
  series->capture = g_steal_pointer(&capture);
  series->n_begun++;
  g_mutex_unlock(&series->mutex);
  series->hooks->began(series->data, tm_capture_get_path(series->capture));
  return TRUE;
}

gboolean tm_series_await_join(TmSeries *series, GError **error)
{
  gint64 deadline = g_get_monotonic_time() + JOIN_PATIENCE_US;
  for (;; g_usleep(JOIN_POLL_US)) {
    g_autoptr(GMutexLocker) working = g_mutex_locker_new(&series->work);
    if (!series->capture)
      return TRUE;
    tm_capture_drain(series->capture);
    guint64 n_joined = tm_capture_count_joined(series->capture);
    gboolean is_late = g_get_monotonic_time() >= deadline;
    if (n_joined >= (is_late ? 1 : MAX(series->n_woken, 1)))
      return TRUE;
    if (is_late) {
      g_propagate_error(error, tm_capture_explain_emptiness(series->capture));
      return FALSE;
    }
  }
}

static void end_session(TmSeries *series, const TmCommandEnd *end, TmOutcome *result)
{
  TmCapture *capture = series->capture;
  if (series->standby)
    tm_standby_close_session(series->standby);
  if (series->target)
    tm_target_release(series->target);
  g_auto(TmOutcome) outcome = {g_strdup(tm_capture_get_path(capture))};
  tm_capture_finish(capture, end ? end : &(TmCommandEnd){.exit_status = -1}, &series->is_hurried,
                    &outcome.problem);
  if (series->metrics)
    tm_metrics_end_session(series->metrics);
  g_mutex_lock(&series->mutex);
  series->capture = NULL;
  g_mutex_unlock(&series->mutex);
  tm_capture_free(capture);
  series->hooks->ended(series->data, &outcome);
  if (result)
    *result = (TmOutcome){g_steal_pointer(&outcome.path), g_steal_pointer(&outcome.problem)};
}

gboolean tm_series_end(TmSeries *series, TmOutcome *outcome)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&series->work);
  if (!series->capture)
    return FALSE;
  end_session(series, NULL, outcome);
  return TRUE;
}

void tm_series_close(TmSeries *series, const TmCommandEnd *end)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&series->work);
  series->is_closed = TRUE;
  if (series->capture)
    end_session(series, end, NULL);
}

gboolean tm_series_tend(TmSeries *series, gint64 *due)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&series->work);
  gboolean is_time_up = series->capture && g_get_monotonic_time() >= series->stop_at;
  if (is_time_up)
    end_session(series, NULL, NULL);
  else if (series->capture)
    tm_capture_drain(series->capture);
  if (series->capture && series->metrics)
    tm_metrics_update(series->metrics);
  *due =
      series->capture ? MIN(g_get_monotonic_time() + DRAIN_PERIOD_US, series->stop_at) : G_MAXINT64;
  return is_time_up;
}

const TmCapture *tm_series_peek(const TmSeries *series)
{
  return series->capture;
}

gboolean tm_series_has_begun(TmSeries *series)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&series->mutex);
  return series->n_begun > 0;
}

void tm_series_set_paused(TmSeries *series, gboolean paused)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&series->mutex);
  if (series->capture)
    tm_folder_set_paused(tm_capture_get_folder(series->capture), paused);
}

gboolean tm_series_take_heap_snapshot(TmSeries *series)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&series->mutex);
  if (series->capture)
    tm_capture_get_folder(series->capture)->control->n_snapshot_requests++;
  return series->capture != NULL;
}

void tm_series_hurry(TmSeries *series)
{
  g_atomic_int_set(&series->is_hurried, TRUE);
}
