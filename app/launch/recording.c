#include "launch/recording.h"

#include "core/error.h"
#include "launch/announce.h"
#include "launch/captured-output.h"
#include "launch/program.h"
#include "launch/remote.h"
#include "launch/session-names.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <sys/wait.h>

enum {
  LOOK_PERIOD_US = 100000 /* at the program's output, or for the end of one that is not our child */
};

struct _TmRecording {
  GObject parent;
  GMainContext *context;
  TmLaunch *launch;
  GPid pid;
  gboolean is_finished;
  TmSequence *sequence;
  TmRemote *remote;   /* may be NULL */
  TmStandby *standby; /* may be NULL */
  TmTarget *target;   /* NULL if we started the program */

  /* The follower thread's, once it runs. */
  TmCapturedOutput output;
  gint64 begin_at; /* monotonic µs; G_MAXINT64 for never */

  GMutex mutex;
  GCond changed;
  gboolean has_news; /* for the follower */
  guint stop_requests;
  gboolean exited; /* or, of a target, we let go of it */
  TmCommandEnd end;
  GPtrArray *paths; /* of all sessions, as callers borrow them */
  GError *problem;
};

G_DEFINE_FINAL_TYPE(TmRecording, tm_recording, G_TYPE_OBJECT)

static guint output_signal, notice_signal, closed_signal, time_up_signal, finished_signal;

static void note_beginning(gpointer data, const char *path)
{
  TmRecording *self = data;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
  g_ptr_array_add(self->paths, g_strdup(path));
  if (self->target) {
    g_autofree char *text = g_strdup_printf(_("Recording of process %d has begun."), self->pid);
    tm_announce(self->context, g_object_ref(self), notice_signal, text, NULL);
  }
  self->has_news = TRUE;
  g_cond_signal(&self->changed);
}

static void note_end(gpointer data, const TmSessionOutcome *outcome)
{
  TmRecording *self = data;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
  g_clear_error(&self->problem);
  self->problem = outcome->problem ? g_error_copy(outcome->problem) : NULL;
  if (self->target)
    g_atomic_int_set(&self->exited, TRUE);
  g_cond_signal(&self->changed);
  tm_announce(self->context, g_object_ref(self), closed_signal, outcome->path, outcome->problem);
}

static void tell(gpointer data, const char *text)
{
  TmRecording *self = data;
  tm_announce(self->context, g_object_ref(self), notice_signal, text, NULL);
}

static const TmSequenceHooks HOOKS = {note_beginning, note_end, tell};

static void pass_on_output(TmRecording *self, gboolean is_last)
{
  g_autofree char *text = tm_captured_output_take(&self->output, is_last);
  if (text)
    tm_announce(self->context, g_object_ref(self), output_signal, text, NULL);
}

/* The program is reaped under the mutex, so that a signal never goes to a reused id. */
static gpointer wait_for_program(gpointer data)
{
  TmRecording *self = data;
  siginfo_t end = tm_program_await_end(self->pid, self->launch->io == TM_PROGRAM_IO_INHERIT);
  g_mutex_lock(&self->mutex);
  g_atomic_int_set(&self->exited, TRUE);
  waitpid(self->pid, NULL, WNOHANG);
  int signal = end.si_code == CLD_EXITED ? 0 : end.si_status;
  self->end = (TmCommandEnd){signal ? 128 + signal : end.si_status, self->pid, signal};
  g_cond_signal(&self->changed);
  g_mutex_unlock(&self->mutex);
  return NULL;
}

static gboolean has_exited_by(TmRecording *self, gint64 time)
{
  if (self->target || self->output.fd >= 0)
    time = MIN(time, g_get_monotonic_time() + LOOK_PERIOD_US);
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
  while (!self->exited && !self->has_news && g_cond_wait_until(&self->changed, &self->mutex, time))
    continue;
  self->has_news = FALSE;
  if (self->target && tm_target_has_ended(self->target))
    g_atomic_int_set(&self->exited, TRUE);
  return self->exited;
}

static void begin_after_delay(TmRecording *self)
{
  self->begin_at = G_MAXINT64;
  g_auto(TmSessionOutcome) failure = {0};
  if (!tm_sequence_has_begun(self->sequence) &&
      !tm_sequence_begin(self->sequence, NULL, &failure.problem))
    note_end(self, &failure);
}

static void explain_no_session(TmRecording *self)
{
  g_auto(TmSessionOutcome) failure = {0};
  if (self->standby)
    failure.problem = tm_standby_explain_refusal(self->standby);
  if (!failure.problem && self->begin_at != G_MAXINT64)
    failure.problem = g_error_new_literal(
        TM_ERROR, TM_ERROR_LAUNCH,
        self->target && !tm_target_has_ended(self->target)
            ? _("Nothing was recorded, because the delay was not over.")
            : _("Nothing was recorded, because the program ended before the delay was over."));
  if (failure.problem)
    note_end(self, &failure);
}

static gpointer follow(gpointer data)
{
  TmRecording *self = data;
  GThread *waiter = self->target ? NULL : g_thread_new("tm-wait", wait_for_program, self);
  for (gint64 due = G_MAXINT64; !has_exited_by(self, MIN(due, self->begin_at));) {
    if (g_get_monotonic_time() >= self->begin_at)
      begin_after_delay(self);
    if (tm_sequence_tend(self->sequence, &due))
      tm_announce(self->context, g_object_ref(self), time_up_signal, NULL, NULL);
    pass_on_output(self, FALSE);
  }
  if (waiter)
    g_thread_join(waiter);
  pass_on_output(self, TRUE);
  tm_sequence_close(self->sequence, waiter ? &self->end : NULL);
  g_clear_pointer(&self->remote, tm_remote_close);
  if (!tm_sequence_has_begun(self->sequence))
    explain_no_session(self);
  g_clear_pointer(&self->standby, tm_standby_free);
  tm_announce(self->context, self, finished_signal, NULL, NULL);
  return NULL;
}

static gboolean prepare(TmRecording *self, TmRecorderPlace *place, GError **error)
{
  gboolean stands_by = tm_launch_stands_by(self->launch);
  self->standby = stands_by ? tm_standby_new(error) : NULL;
  self->sequence = tm_sequence_new(self->launch, self->standby, NULL, &HOOKS, self);
  if ((stands_by && !self->standby) || !tm_sequence_keep_metrics(self->sequence, error))
    return FALSE;
  if (self->standby) {
    *place =
        (TmRecorderPlace){tm_standby_get_folder(self->standby), tm_standby_get_pass(self->standby),
                          tm_standby_get_path(self->standby)};
  } else if (tm_sequence_begin(self->sequence, NULL, error)) {
    const TmCapture *capture = tm_sequence_peek(self->sequence);
    *place = (TmRecorderPlace){tm_capture_get_folder(capture)->path, tm_capture_get_pass(capture)};
  }
  return place->folder && (self->launch->io == TM_PROGRAM_IO_INHERIT ||
                           tm_captured_output_open(&self->output, place->folder, error));
}

static gboolean start_program(TmRecording *self, const TmLaunch *launch, GError **error)
{
  g_autofree char *executable = tm_program_find(launch, error);
  if (!executable || !tm_program_check_output(launch, error))
    return FALSE;
  self->launch = tm_launch_copy(launch);
  TmRecorderPlace place = {0};
  g_autoptr(GError) failure = NULL;
  if (!prepare(self, &place, &failure)) {
    /* On a server, a full disk is no reason to keep the program from starting. */
    if (launch->io == TM_PROGRAM_IO_CAPTURE ||
        !g_error_matches(failure, TM_ERROR, TM_ERROR_UNAVAILABLE)) {
      g_propagate_error(error, g_steal_pointer(&failure));
      return FALSE;
    }
    self->problem = g_error_new(TM_ERROR, TM_ERROR_LAUNCH, _("The program ran unrecorded. %s"),
                                failure->message);
    self->begin_at = G_MAXINT64;
    tm_sequence_close(self->sequence, NULL);
  }
  self->pid = tm_program_start(launch, executable, &place, self->output.fd, error);
  return self->pid != 0;
}

static void give_up(GCancellable *cancellable, gpointer target)
{
  tm_target_cancel(target);
}

static gboolean begin_unless_cancelled(TmRecording *self, GCancellable *cancellable, GError **error)
{
  gulong handler =
      cancellable ? g_cancellable_connect(cancellable, G_CALLBACK(give_up), self->target, NULL) : 0;
  gboolean has_begun = tm_sequence_begin(self->sequence, NULL, error);
  g_cancellable_disconnect(cancellable, handler);
  return has_begun;
}

static gboolean attach(TmRecording *self, const TmLaunch *launch, GError **error)
{
  self->pid = launch->attach_to;
  self->target = tm_target_open(self->pid, error);
  if (!self->target)
    return FALSE;
  TmLaunch described = *launch;
  tm_target_describe(self->target, &described);
  self->launch = tm_launch_copy(&described);
  self->sequence = tm_sequence_new(self->launch, NULL, self->target, &HOOKS, self);
  return tm_sequence_keep_metrics(self->sequence, error) &&
         (self->begin_at != G_MAXINT64 || begin_unless_cancelled(self, launch->cancellable, error));
}

TmRecording *tm_recording_start(const TmLaunch *launch, GError **error)
{
  g_autoptr(TmRecording) self = g_object_new(TM_TYPE_RECORDING, NULL);
  if ((launch->standby || launch->delay > 0) && !tm_check_session_name(launch, error))
    return NULL;
  if (launch->delay > 0 || launch->joins_later)
    self->begin_at = g_get_monotonic_time() + (gint64)(MIN(launch->delay, 1e9) * G_USEC_PER_SEC);
  if (!(launch->attach_to ? attach(self, launch, error) : start_program(self, launch, error)))
    return NULL;
  if (launch->is_controllable)
    self->remote = tm_remote_open(self->sequence, self->launch, self->pid, tell, self);
  g_thread_unref(g_thread_new("tm-follow", follow, g_object_ref(self)));
  return g_steal_pointer(&self);
}

const char *tm_recording_get_path(TmRecording *self)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
  return self->paths->len > 0 ? self->paths->pdata[self->paths->len - 1] : self->launch->output;
}

GPid tm_recording_get_pid(TmRecording *self)
{
  return self->pid;
}

void tm_recording_set_paused(TmRecording *self, gboolean paused)
{
  if (!tm_recording_has_exited(self))
    tm_sequence_set_paused(self->sequence, paused);
}

void tm_recording_take_heap_snapshot(TmRecording *self)
{
  if (!tm_recording_has_exited(self))
    tm_sequence_take_heap_snapshot(self->sequence);
}

void tm_recording_stop(TmRecording *self)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
  if (self->exited) {
    tm_sequence_hurry(self->sequence);
  } else if (self->target) {
    tm_target_cancel(self->target);
    g_atomic_int_set(&self->exited, TRUE);
    g_cond_signal(&self->changed);
  } else {
    kill(self->launch->io == TM_PROGRAM_IO_CAPTURE ? -self->pid : self->pid,
         self->stop_requests++ ? SIGKILL : SIGTERM);
  }
}

void tm_recording_hurry(TmRecording *self)
{
  if (tm_recording_has_exited(self))
    tm_sequence_hurry(self->sequence);
}

gboolean tm_recording_has_exited(TmRecording *self)
{
  return g_atomic_int_get(&self->exited);
}

gboolean tm_recording_is_finished(TmRecording *self)
{
  return self->is_finished;
}

int tm_recording_get_exit_status(TmRecording *self)
{
  return self->end.exit_status;
}

int tm_recording_get_signal(TmRecording *self)
{
  return self->end.signal;
}

const GError *tm_recording_get_problem(TmRecording *self)
{
  return self->problem;
}

static void tm_recording_finalize(GObject *object)
{
  TmRecording *self = TM_RECORDING(object);
  if (self->output.fd >= 0)
    close(self->output.fd);
  g_clear_pointer(&self->sequence, tm_sequence_free);
  g_clear_pointer(&self->standby, tm_standby_free);
  g_clear_pointer(&self->target, tm_target_free);
  g_clear_pointer(&self->launch, tm_launch_free);
  g_clear_error(&self->problem);
  g_main_context_unref(self->context);
  g_mutex_clear(&self->mutex);
  g_cond_clear(&self->changed);
  g_ptr_array_unref(self->paths);
  G_OBJECT_CLASS(tm_recording_parent_class)->finalize(object);
}

static void tm_recording_class_init(TmRecordingClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = tm_recording_finalize;
  output_signal = tm_announcement_new(TM_TYPE_RECORDING, "output", 1);
  notice_signal = tm_announcement_new(TM_TYPE_RECORDING, "notice", 1);
  closed_signal = tm_announcement_new(TM_TYPE_RECORDING, "session-closed", 2);
  time_up_signal = tm_announcement_new(TM_TYPE_RECORDING, "time-up", 0);
  finished_signal = tm_announcement_new(TM_TYPE_RECORDING, "finished", 0);
}

static void note_finish(TmRecording *self)
{
  self->is_finished = TRUE;
}

static void tm_recording_init(TmRecording *self)
{
  self->context = g_main_context_ref_thread_default();
  self->begin_at = G_MAXINT64;
  self->output.fd = -1;
  self->paths = g_ptr_array_new_with_free_func(g_free);
  g_mutex_init(&self->mutex);
  g_cond_init(&self->changed);
  g_signal_connect(self, "finished", G_CALLBACK(note_finish), NULL);
}
