#include "launch/sequence.h"

#include "core/error.h"
#include "launch/control/client.h"
#include "launch/metrics.h"
#include "launch/session-names.h"

#include <fcntl.h>
#include <glib/gi18n.h>

enum {
  DRAIN_PERIOD_US = 100000
};

struct TmSequence {
  const TmLaunch *launch;
  TmStandby *standby;
  TmTarget *target;
  const TmSequenceHooks *hooks;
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
  TmSequenceState state;
  gboolean has_begun;
};

void tm_session_outcome_clear(TmSessionOutcome *outcome)
{
  g_clear_pointer(&outcome->path, g_free);
  g_clear_error(&outcome->problem);
}

TmSequence *tm_sequence_new(const TmLaunch *launch, TmStandby *standby, TmTarget *target,
                            const TmSequenceHooks *hooks, gpointer data)
{
  TmSequence *sequence = g_new(TmSequence, 1);
  *sequence = (TmSequence){launch, standby, target, hooks, data, .destination = -1};
  g_mutex_init(&sequence->work);
  g_mutex_init(&sequence->mutex);
  return sequence;
}

gboolean tm_sequence_keep_metrics(TmSequence *sequence, GError **error)
{
  if (!sequence->launch->metrics)
    return TRUE;
  sequence->metrics =
      tm_metrics_new(sequence->launch, sequence->hooks->tell, sequence->data, error);
  return sequence->metrics != NULL;
}

void tm_sequence_free(TmSequence *sequence)
{
  g_clear_pointer(&sequence->capture, tm_capture_free);
  g_clear_pointer(&sequence->metrics, tm_metrics_free);
  g_clear_pointer(&sequence->last, tm_finished_free);
  g_clear_error(&sequence->problem);
  g_free(sequence->path);
  g_mutex_clear(&sequence->work);
  g_mutex_clear(&sequence->mutex);
  g_free(sequence);
}

static gboolean wake(TmSequence *sequence, const TmCapture *capture, GError **error)
{
  const char *folder = tm_capture_get_folder(capture)->path, *pass = tm_capture_get_pass(capture);
  if (sequence->standby)
    sequence->n_woken = tm_standby_open_session(sequence->standby, folder, pass);
  if (!sequence->target)
    return TRUE;
  GPid pid = sequence->launch->attach_to;
  if (tm_control_ask_state(pid) == TM_LAUNCHER_STANDING_BY) {
    sequence->loan = tm_control_borrow(pid, folder, pass, &sequence->n_woken, error);
    return sequence->loan != NULL;
  }
  sequence->n_woken =
      tm_target_wake(sequence->target, capture, sequence->hooks->tell, sequence->data, error);
  return sequence->n_woken > 0;
}

static gboolean check_readiness(const TmSequence *sequence, GError **error)
{
  gboolean is_open =
      sequence->state == TM_SEQUENCE_RECORDING || sequence->state == TM_SEQUENCE_LENT;
  if (sequence->state == TM_SEQUENCE_READY)
    return TRUE;
  g_set_error_literal(
      error, TM_ERROR, TM_ERROR_USAGE,
      !is_open ? _("The program is not standing by. Start it with “tidemark-cli record --standby”, "
                   "or use “tidemark-cli attach”.")
      : sequence->standby || sequence->target
          ? _("The program is already being recorded")
          : _("The program is already being recorded. To choose when recording begins, start it "
              "with “tidemark-cli record --standby”."));
  return FALSE;
}

static void set_state(TmSequence *sequence, TmSequenceState state)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sequence->mutex);
  sequence->state = state;
}

gboolean tm_sequence_begin(TmSequence *sequence, const TmSessionOrder *order, GError **error)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&sequence->work);
  if (!check_readiness(sequence, error))
    return FALSE;
  const TmSessionOrder usual = {0};
  order = order ? order : &usual;
  gboolean is_named = order->output || order->destination;
  g_autofree char *output = is_named ? g_strdup(order->output)
                                     : tm_name_session(sequence->launch, sequence->n_sessions == 0);
  TmLaunch launch = *sequence->launch;
  launch.output = output;
  launch.settings = order->settings ? order->settings : launch.settings;
  if (order->is_brief) {
    launch.duration = launch.keep = 0;
    memset(launch.save_when, 0, sizeof launch.save_when);
  }
  g_autoptr(TmCapture) capture =
      tm_capture_begin(&launch, sequence->hooks->tell, sequence->data, error);
  if (!capture || !wake(sequence, capture, error))
    return FALSE;
  if (sequence->metrics)
    tm_metrics_begin_session(sequence->metrics, tm_capture_get_events(capture), launch.settings);
  sequence->stop_at = launch.duration > 0 ? g_get_monotonic_time() +
                                                (gint64)(MIN(launch.duration, 1e9) * G_USEC_PER_SEC)
                                          : G_MAXINT64;
  sequence->n_sessions += !is_named;
  sequence->is_spare = !is_named && (launch.standby || launch.names_by_time);
  if (order->destination)
    sequence->destination = fcntl(order->destination->file, F_DUPFD_CLOEXEC, 0);
  g_mutex_lock(&sequence->mutex);
  sequence->path = order->destination ? g_strdup(order->destination->name)
                                      : g_canonicalize_filename(tm_capture_get_path(capture), NULL);
  sequence->capture = g_steal_pointer(&capture);
  sequence->state = TM_SEQUENCE_RECORDING;
  sequence->has_begun |= !order->is_brief;
  g_mutex_unlock(&sequence->mutex);
  sequence->hooks->began(sequence->data, tm_capture_get_path(sequence->capture));
  return TRUE;
}

static void deliver(TmSequence *sequence, const char *name, TmSessionOutcome *outcome)
{
  if (!outcome->problem &&
      tm_finished_deliver(sequence->last, sequence->destination, name, &outcome->problem)) {
    g_free(outcome->path);
    outcome->path = g_strdup(name);
  }
  close(g_steal_fd(&sequence->destination));
}

static void end_session(TmSequence *sequence, const TmCommandEnd *end)
{
  TmCapture *capture = sequence->capture;
  if (sequence->standby)
    tm_standby_close_session(sequence->standby);
  if (sequence->target)
    tm_target_release(sequence->target);
  g_clear_pointer(&sequence->loan, tm_loan_end);
  /* Not even if this one is lost may an earlier session pass for it. */
  if (tm_capture_count_joined(capture) > 0)
    g_clear_pointer(&sequence->last, tm_finished_free);
  g_auto(TmSessionOutcome) outcome = {g_strdup(tm_capture_get_path(capture))};
  tm_capture_finish(capture, end ? end : &(TmCommandEnd){.exit_status = -1}, &sequence->is_hurried,
                    &outcome.problem);
  if (sequence->metrics)
    tm_metrics_end_session(sequence->metrics);
  if (!outcome.problem && sequence->launch->is_controllable) {
    g_clear_pointer(&sequence->last, tm_finished_free);
    sequence->last =
        tm_finished_open(outcome.path, tm_capture_get_folder(capture), sequence->is_spare);
  }
  g_mutex_lock(&sequence->mutex);
  sequence->capture = NULL;
  sequence->state = sequence->standby ? TM_SEQUENCE_READY : TM_SEQUENCE_OVER;
  g_autofree char *name = g_steal_pointer(&sequence->path);
  g_mutex_unlock(&sequence->mutex);
  tm_capture_free(capture);
  if (sequence->destination >= 0)
    deliver(sequence, name, &outcome);
  sequence->hooks->ended(sequence->data, &outcome);
  g_clear_error(&sequence->problem);
  sequence->problem = g_steal_pointer(&outcome.problem);
}

TmFinished *tm_sequence_end(TmSequence *sequence, GError **problem)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&sequence->work);
  if (!sequence->capture)
    return NULL;
  end_session(sequence, NULL);
  if (sequence->problem)
    g_propagate_error(problem, g_error_copy(sequence->problem));
  return sequence->last && !sequence->problem ? tm_finished_copy(sequence->last) : NULL;
}

GError *tm_sequence_get_problem(TmSequence *sequence)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&sequence->work);
  return sequence->problem ? g_error_copy(sequence->problem) : NULL;
}

TmFinished *tm_sequence_get_last(TmSequence *sequence)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&sequence->work);
  return sequence->last ? tm_finished_copy(sequence->last) : NULL;
}

gboolean tm_sequence_visit(TmSequence *sequence, void (*visit)(TmCapture *capture, gpointer data),
                           gpointer data)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&sequence->work);
  if (sequence->capture)
    visit(sequence->capture, data);
  return sequence->capture != NULL;
}

gboolean tm_sequence_lend(TmSequence *sequence, const char *folder, const char *pass,
                          guint *n_woken, GError **error)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&sequence->work);
  if (!check_readiness(sequence, error))
    return FALSE;
  *n_woken = tm_standby_open_session(sequence->standby, folder, pass);
  set_state(sequence, TM_SEQUENCE_LENT);
  return TRUE;
}

void tm_sequence_take_back(TmSequence *sequence)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&sequence->work);
  if (sequence->state != TM_SEQUENCE_LENT)
    return;
  tm_standby_close_session(sequence->standby);
  set_state(sequence, TM_SEQUENCE_READY);
}

guint tm_sequence_count_woken(TmSequence *sequence)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&sequence->work);
  return sequence->n_woken;
}

GError *tm_sequence_explain_refusal(TmSequence *sequence)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&sequence->work);
  return sequence->standby ? tm_standby_explain_refusal(sequence->standby) : NULL;
}

void tm_sequence_close(TmSequence *sequence, const TmCommandEnd *end)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&sequence->work);
  if (sequence->capture)
    end_session(sequence, end);
  set_state(sequence, TM_SEQUENCE_OVER);
}

gboolean tm_sequence_tend(TmSequence *sequence, gint64 *due)
{
  g_autoptr(GMutexLocker) working = g_mutex_locker_new(&sequence->work);
  gboolean is_time_up = sequence->capture && g_get_monotonic_time() >= sequence->stop_at;
  if (is_time_up)
    end_session(sequence, NULL);
  else if (sequence->capture)
    tm_capture_drain(sequence->capture);
  if (sequence->capture && sequence->metrics)
    tm_metrics_update(sequence->metrics);
  *due = sequence->capture ? MIN(g_get_monotonic_time() + DRAIN_PERIOD_US, sequence->stop_at)
                           : G_MAXINT64;
  return is_time_up;
}

const TmCapture *tm_sequence_peek(const TmSequence *sequence)
{
  return sequence->capture;
}

TmSequenceState tm_sequence_get_state(TmSequence *sequence)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sequence->mutex);
  return sequence->state;
}

char *tm_sequence_get_path(TmSequence *sequence)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sequence->mutex);
  return g_strdup(sequence->path);
}

gboolean tm_sequence_has_begun(TmSequence *sequence)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sequence->mutex);
  return sequence->has_begun;
}

void tm_sequence_set_paused(TmSequence *sequence, gboolean paused)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sequence->mutex);
  if (sequence->capture)
    tm_folder_set_paused(tm_capture_get_folder(sequence->capture), paused);
}

gboolean tm_sequence_take_heap_snapshot(TmSequence *sequence)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sequence->mutex);
  if (sequence->capture)
    tm_capture_get_folder(sequence->capture)->control->n_snapshot_requests++;
  return sequence->capture != NULL;
}

void tm_sequence_hurry(TmSequence *sequence)
{
  g_atomic_int_set(&sequence->is_hurried, TRUE);
}
