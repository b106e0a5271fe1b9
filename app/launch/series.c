#include "launch/series.h"

#include "core/error.h"
#include "launch/control/client.h"
#include "launch/metrics.h"
#include "launch/session-names.h"

#include <fcntl.h>
#include <glib/gi18n.h>

enum {
  DRAIN_PERIOD_US = 100000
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
  TmLoan *loan;       /* of a target that stands by */
  TmFinished *last;
  GError *problem; /* of the latest session that has ended */
  guint n_sessions;
  int destination; /* -1 for none */
  gboolean is_spare;
  guint n_woken;
  gint64 stop_at; /* monotonic µs */

  GMutex mutex; /* changing these needs both locks, and reading them either */
  TmCapture *capture;
  char *path;
  TmSeriesState state;
  gboolean has_begun;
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
  *series = (TmSeries){launch, standby, target, hooks, data, .destination = -1};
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
  g_clear_pointer(&series->last, tm_finished_free);
  g_clear_error(&series->problem);
  g_free(series->path);
  g_mutex_clear(&series->work);
  g_mutex_clear(&series->mutex);
  g_free(series);
}

static gboolean wake(TmSeries *series, const TmCapture *capture, GError **error)
{
  const char *folder = tm_capture_get_folder(capture)->path, *pass = tm_capture_get_pass(capture);
  if (series->standby)
    series->n_woken = tm_standby_open_session(series->standby, folder, pass);
  if (!series->target)
    return TRUE;
  GPid pid = series->launch->attach_to;
  if (tm_control_ask_state(pid) == TM_LAUNCHER_STANDING_BY) {
    series->loan = tm_control_borrow(pid, folder, pass, &series->n_woken, error);
    return series->loan != NULL;
  }
  series->n_woken =
      tm_target_wake(series->target, capture, series->hooks->tell, series->data, error);
  return series->n_woken > 0;
}

static gboolean check_readiness(const TmSeries *series, GError **error)
{
  gboolean is_open = series->state == TM_SERIES_RECORDING || series->state == TM_SERIES_LENT;
  if (series->state == TM_SERIES_READY)
    return TRUE;
  g_set_error_literal(
      error, TM_ERROR, TM_ERROR_USAGE,
      !is_open ? _("The program is not standing by. Start it with “tidemark-cli record --standby”, "
                   "or use “tidemark-cli attach”.")
      : series->standby || series->target
          ? _("The program is already being recorded")
          : _("The program is already being recorded. To choose when recording begins, start it "
              "with “tidemark-cli record --standby”."));
  return FALSE;
}

static void set_state(TmSeries *series, TmSeriesState state)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&series->mutex);
  series->state = state;
}

gboolean tm_series_begin(TmSeries *series, const TmSessionOrder *order, GError **error)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&series->work);
  if (!check_readiness(series, error))
    return FALSE;
  const TmSessionOrder usual = {0};
  order = order ? order : &usual;
  gboolean is_named = order->output || order->destination;
  g_autofree char *output =
      is_named ? g_strdup(order->output) : tm_name_session(series->launch, series->n_sessions == 0);
  TmLaunch launch = *series->launch;
  launch.output = output;
  launch.settings = order->settings ? order->settings : launch.settings;
  if (order->is_brief) {
    launch.duration = launch.keep = 0;
    memset(launch.save_when, 0, sizeof launch.save_when);
  }
  g_autoptr(TmCapture) capture =
      tm_capture_begin(&launch, series->hooks->tell, series->data, error);
  if (!capture || !wake(series, capture, error))
    return FALSE;
  if (series->metrics)
    tm_metrics_begin_session(series->metrics, tm_capture_get_events(capture), launch.settings);
  series->stop_at = launch.duration > 0 ? g_get_monotonic_time() +
                                              (gint64)(MIN(launch.duration, 1e9) * G_USEC_PER_SEC)
                                        : G_MAXINT64;
  series->n_sessions += !is_named;
  series->is_spare = !is_named && (launch.standby || launch.names_by_time);
  if (order->destination)
    series->destination = fcntl(order->destination->file, F_DUPFD_CLOEXEC, 0);
  g_mutex_lock(&series->mutex);
  series->path = order->destination ? g_strdup(order->destination->name)
                                    : g_canonicalize_filename(tm_capture_get_path(capture), NULL);
  series->capture = g_steal_pointer(&capture);
  series->state = TM_SERIES_RECORDING;
  series->has_begun |= !order->is_brief;
  g_mutex_unlock(&series->mutex);
  series->hooks->began(series->data, tm_capture_get_path(series->capture));
  return TRUE;
}

static void deliver(TmSeries *series, const char *name, TmOutcome *outcome)
{
  if (!outcome->problem &&
      tm_finished_deliver(series->last, series->destination, name, &outcome->problem)) {
    g_free(outcome->path);
    outcome->path = g_strdup(name);
  }
  close(g_steal_fd(&series->destination));
}

static void end_session(TmSeries *series, const TmCommandEnd *end)
{
  TmCapture *capture = series->capture;
  if (series->standby)
    tm_standby_close_session(series->standby);
  if (series->target)
    tm_target_release(series->target);
  g_clear_pointer(&series->loan, tm_loan_end);
  /* Not even if this one is lost may an earlier session pass for it. */
  if (tm_capture_count_joined(capture) > 0)
    g_clear_pointer(&series->last, tm_finished_free);
  g_auto(TmOutcome) outcome = {g_strdup(tm_capture_get_path(capture))};
  tm_capture_finish(capture, end ? end : &(TmCommandEnd){.exit_status = -1}, &series->is_hurried,
                    &outcome.problem);
  if (series->metrics)
    tm_metrics_end_session(series->metrics);
  if (!outcome.problem && series->launch->is_controllable) {
    g_clear_pointer(&series->last, tm_finished_free);
    series->last = tm_finished_open(outcome.path, tm_capture_get_folder(capture), series->is_spare);
  }
  g_mutex_lock(&series->mutex);
  series->capture = NULL;
  series->state = series->standby ? TM_SERIES_READY : TM_SERIES_OVER;
  g_autofree char *name = g_steal_pointer(&series->path);
  g_mutex_unlock(&series->mutex);
  tm_capture_free(capture);
  if (series->destination >= 0)
    deliver(series, name, &outcome);
  series->hooks->ended(series->data, &outcome);
  g_clear_error(&series->problem);
  series->problem = g_steal_pointer(&outcome.problem);
}

TmFinished *tm_series_end(TmSeries *series, GError **problem)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&series->work);
  if (!series->capture)
    return NULL;
  end_session(series, NULL);
  if (series->problem)
    g_propagate_error(problem, g_error_copy(series->problem));
  return series->last && !series->problem ? tm_finished_copy(series->last) : NULL;
}

GError *tm_series_get_problem(TmSeries *series)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&series->work);
  return series->problem ? g_error_copy(series->problem) : NULL;
}

TmFinished *tm_series_get_last(TmSeries *series)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&series->work);
  return series->last ? tm_finished_copy(series->last) : NULL;
}

gboolean tm_series_visit(TmSeries *series, void (*visit)(TmCapture *capture, gpointer data),
                         gpointer data)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&series->work);
  if (series->capture)
    visit(series->capture, data);
  return series->capture != NULL;
}

gboolean tm_series_lend(TmSeries *series, const char *folder, const char *pass, guint *n_woken,
                        GError **error)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&series->work);
  if (!check_readiness(series, error))
    return FALSE;
  *n_woken = tm_standby_open_session(series->standby, folder, pass);
  set_state(series, TM_SERIES_LENT);
  return TRUE;
}

void tm_series_take_back(TmSeries *series)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&series->work);
  if (series->state != TM_SERIES_LENT)
    return;
  tm_standby_close_session(series->standby);
  set_state(series, TM_SERIES_READY);
}

guint tm_series_count_woken(TmSeries *series)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&series->work);
  return series->n_woken;
}

GError *tm_series_explain_refusal(TmSeries *series)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&series->work);
  return series->standby ? tm_standby_explain_refusal(series->standby) : NULL;
}

void tm_series_close(TmSeries *series, const TmCommandEnd *end)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&series->work);
  if (series->capture)
    end_session(series, end);
  set_state(series, TM_SERIES_OVER);
}

gboolean tm_series_tend(TmSeries *series, gint64 *due)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&series->work);
  gboolean is_time_up = series->capture && g_get_monotonic_time() >= series->stop_at;
  if (is_time_up)
    end_session(series, NULL);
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

TmSeriesState tm_series_get_state(TmSeries *series)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&series->mutex);
  return series->state;
}

char *tm_series_get_path(TmSeries *series)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&series->mutex);
  return g_strdup(series->path);
}

gboolean tm_series_has_begun(TmSeries *series)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&series->mutex);
  return series->has_begun;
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
