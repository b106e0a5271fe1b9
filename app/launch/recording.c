#include "launch/recording.h"

#include "core/error.h"
#include "core/output-file.h"
#include "launch/door.h"
#include "launch/program.h"
#include "launch/session-writer.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <sys/wait.h>

enum {
  DRAIN_PERIOD_US = 100000,
  OUTPUT_PER_DRAIN = 64 << 10, /* of a flood, only the newest is passed on */
};

struct _TmRecording {
  GObject parent;
  GMainContext *context;
  char *path;
  GStrv command;
  gboolean unsaved;
  gint64 stop_at; /* monotonic µs */
  GPid pid;
  gboolean own_group;
  guint stop_requests;
  gboolean is_hurried; /* atomic */

  /* The follower thread's, once it runs. */
  TmSessionWriter *writer;
  TmDoor *door;
  int output_fd;
  off_t output_read;
  GError *problem;
  gboolean keep_folder;

  GMutex mutex;
  GCond changed;
  TmFolder *folder; /* NULL once the recording is over, or if there never was one */
  gboolean exited;
  TmCommandEnd end;
};

G_DEFINE_FINAL_TYPE(TmRecording, tm_recording, G_TYPE_OBJECT)

static guint output_signal, time_up_signal, finished_signal;

typedef struct {
  TmRecording *recording;
  guint signal;
  char *text; /* for "output" */
} News;

static gboolean deliver(gpointer data)
{
  News *news = data;
  g_signal_emit(news->recording, news->signal, 0, news->text);
  return G_SOURCE_REMOVE;
}

static void free_news(gpointer data)
{
  News *news = data;
  g_object_unref(news->recording);
  g_free(news->text);
  g_free(news);
}

/* Takes a reference to `self`, and `text`. */
static void announce(TmRecording *self, guint signal, char *text)
{
  g_autoptr(GMainContext) context = g_main_context_ref(self->context);
  g_autoptr(GSource) source = g_idle_source_new();
  g_source_set_priority(source, G_PRIORITY_DEFAULT);
  g_source_set_callback(source, deliver, g_memdup2(&(News){self, signal, text}, sizeof(News)),
                        free_news);
  g_source_attach(source, context);
}

/* The output is a file, not a pipe, so that the program can go on writing if we are killed. */
static void pass_on_output(TmRecording *self, gboolean is_last)
{
  off_t end = self->output_fd < 0 ? 0 : lseek(self->output_fd, 0, SEEK_END);
  if (end <= self->output_read)
    return;
  off_t start = MAX(self->output_read, end - OUTPUT_PER_DRAIN);
  g_autofree char *bytes = g_malloc(OUTPUT_PER_DRAIN);
  gssize length = pread(self->output_fd, bytes, (gsize)(end - start), start);
  const char *last = length > 0 ? g_utf8_find_prev_char(bytes, bytes + length) : NULL;
  if (last && !is_last && g_utf8_get_char_validated(last, bytes + length - last) == (gunichar)-2)
    length = last - bytes;
  if (length <= 0)
    return;

  g_autofree char *text = g_utf8_make_valid(bytes, length);
  announce(g_object_ref(self), output_signal,
           g_strconcat(start > self->output_read ? "\n[…]\n" : "", text, NULL));
  self->output_read = start + length;
  fallocate(self->output_fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, self->output_read);
}

static void close_session(TmRecording *self, const TmCommandEnd *end)
{
  g_autoptr(TmSessionWriter) writer = g_steal_pointer(&self->writer);
  if (!writer)
    return;
  g_autoptr(GError) failure = NULL;
  tm_session_writer_hurry_on(writer, &self->is_hurried);
  tm_session_writer_finish(writer, end, &failure);
  g_clear_pointer(&self->door, tm_door_close);
  self->problem = tm_session_writer_explain_emptiness(writer, (const char *const *)self->command,
                                                      end->exit_status);
  if (failure && !self->problem) {
    self->keep_folder = TRUE;
    self->problem =
        g_error_new(TM_ERROR, TM_ERROR_LAUNCH,
                    _("%s. The session is incomplete; once there is room, “tidemark-cli "
                      "recover” can save the rest."),
                    failure->message);
  }
}

static void release_folder(TmRecording *self)
{
  g_mutex_lock(&self->mutex);
  g_autoptr(TmFolder) folder = g_steal_pointer(&self->folder);
  g_mutex_unlock(&self->mutex);
  if (!folder || self->keep_folder)
    return;
  if (self->unsaved && !self->problem) {
    tm_folder_trim(folder);
    tm_unsaved_keep(g_steal_pointer(&folder));
  } else {
    tm_folder_delete(folder);
  }
}

/* The program is reaped under the mutex, so that a signal never goes to a reused id. */
static gpointer wait_for_program(gpointer data)
{
  TmRecording *self = data;
  siginfo_t end = tm_program_await_end(self->pid, !self->own_group);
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
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
  while (!self->exited && g_cond_wait_until(&self->changed, &self->mutex, time))
    continue;
  return self->exited;
}

static gpointer follow(gpointer data)
{
  TmRecording *self = data;
  GThread *waiter = g_thread_new("tm-wait", wait_for_program, self);
  while (!has_exited_by(self, MIN(g_get_monotonic_time() + DRAIN_PERIOD_US, self->stop_at))) {
    if (g_get_monotonic_time() >= self->stop_at) {
      self->stop_at = G_MAXINT64;
      close_session(self, &(TmCommandEnd){.exit_status = -1});
      release_folder(self);
      announce(g_object_ref(self), time_up_signal, NULL);
    }
    if (self->writer)
      tm_session_writer_drain(self->writer);
    pass_on_output(self, FALSE);
  }
  g_thread_join(waiter);
  pass_on_output(self, TRUE);
  close_session(self, &self->end);
  release_folder(self);
  announce(self, finished_signal, NULL);
  return NULL;
}

static gboolean is_lack_of_room(const GError *error)
{
  return g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOSPC) ||
         g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_FAILED);
}

static gboolean prepare(TmRecording *self, const TmLaunch *launch, GError **error)
{
  self->folder = tm_folder_create(launch, error);
  if (!self->folder)
    return FALSE;
  self->door = tm_door_open(self->folder);
  if (self->unsaved)
    self->path = tm_folder_file(self->folder, TM_UNSAVED_NAME);
  self->writer = tm_session_writer_new(
      self->folder, self->path, self->unsaved ? TM_WRITING_FRESH : TM_WRITING_OVER_OLD, error);
  if (!self->writer || launch->io != TM_PROGRAM_IO_CAPTURE)
    return self->writer != NULL;

  self->output_fd =
      openat(self->folder->lock, TM_OUTPUT_NAME, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  if (self->output_fd < 0)
    g_set_error(error, TM_ERROR, TM_ERROR_LAUNCH, _("Cannot write “%s”: %s"), self->folder->path,
                g_strerror(errno));
  return self->output_fd >= 0;
}

static void abandon(TmRecording *self)
{
  g_clear_pointer(&self->writer, tm_session_writer_free);
  g_clear_pointer(&self->door, tm_door_close);
  if (self->folder)
    tm_folder_delete(self->folder);
  g_clear_pointer(&self->folder, tm_folder_free);
}

/* A program may be told where its session goes, so a name that is plainly a session's passes. */
static gboolean check_output(const TmLaunch *launch, GError **error)
{
  if (!launch->output || g_str_has_suffix(launch->output, ".tidemark"))
    return TRUE;
  for (const char *const *word = launch->command; *word; word++) {
    if (tm_output_would_replace(launch->output, *word)) {
      g_autofree char *name = g_filename_display_name(*word);
      g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
                  _("The session would replace “%s”, which the command uses. Choose another name."),
                  name);
      return FALSE;
    }
  }
  return TRUE;
}

TmRecording *tm_recording_start(const TmLaunch *launch, GError **error)
{
  g_autofree char *executable = tm_program_find(launch, error);
  if (!executable || !check_output(launch, error))
    return NULL;
  g_autoptr(TmRecording) self = g_object_new(TM_TYPE_RECORDING, NULL);
  self->path = g_strdup(launch->output);
  self->command = g_strdupv((char **)launch->command);
  self->unsaved = !launch->output;
  self->own_group = launch->io == TM_PROGRAM_IO_CAPTURE;

  g_autoptr(GError) failure = NULL;
  if (!prepare(self, launch, &failure)) {
    /* On a server, a full disk is no reason to keep the program from starting. */
    gboolean run_anyway = !self->own_group && (!self->folder || is_lack_of_room(failure));
    abandon(self);
    if (!run_anyway) {
      g_propagate_error(error, g_steal_pointer(&failure));
      return NULL;
    }
    self->problem = g_error_new(TM_ERROR, TM_ERROR_LAUNCH, _("The program ran unrecorded. %s"),
                                failure->message);
  }
  self->pid =
      tm_program_start(launch, executable, self->folder ? self->folder->path : NULL,
                       self->door ? tm_door_get_pass(self->door) : NULL, self->output_fd, error);
  if (!self->pid) {
    abandon(self);
    return NULL;
  }
  if (launch->duration > 0)
    self->stop_at = g_get_monotonic_time() + (gint64)(MIN(launch->duration, 1e9) * G_USEC_PER_SEC);
  g_thread_unref(g_thread_new("tm-follow", follow, g_object_ref(self)));
  return g_steal_pointer(&self);
}

const char *tm_recording_get_path(TmRecording *self)
{
  return self->path;
}

GPid tm_recording_get_pid(TmRecording *self)
{
  return self->pid;
}

void tm_recording_set_paused(TmRecording *self, gboolean paused)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
  if (self->folder && !self->exited)
    tm_folder_set_paused(self->folder, paused);
}

void tm_recording_take_heap_snapshot(TmRecording *self)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
  if (self->folder && !self->exited)
    self->folder->control->n_snapshot_requests++;
}

void tm_recording_stop(TmRecording *self)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
  if (!self->exited)
    kill(self->own_group ? -self->pid : self->pid, self->stop_requests++ ? SIGKILL : SIGTERM);
  tm_recording_hurry(self);
}

void tm_recording_hurry(TmRecording *self)
{
  if (tm_recording_has_exited(self))
    g_atomic_int_set(&self->is_hurried, TRUE);
}

gboolean tm_recording_has_exited(TmRecording *self)
{
  return g_atomic_int_get(&self->exited);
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
  if (self->output_fd >= 0)
    close(self->output_fd);
  g_clear_error(&self->problem);
  g_main_context_unref(self->context);
  g_mutex_clear(&self->mutex);
  g_cond_clear(&self->changed);
  g_strfreev(self->command);
  g_free(self->path);
  G_OBJECT_CLASS(tm_recording_parent_class)->finalize(object);
}

static void tm_recording_class_init(TmRecordingClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = tm_recording_finalize;
  output_signal = g_signal_new("output", TM_TYPE_RECORDING, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 1, G_TYPE_STRING);
  time_up_signal = g_signal_new("time-up", TM_TYPE_RECORDING, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
  finished_signal = g_signal_new("finished", TM_TYPE_RECORDING, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void tm_recording_init(TmRecording *self)
{
  self->context = g_main_context_ref_thread_default();
  self->stop_at = G_MAXINT64;
  self->output_fd = -1;
  g_mutex_init(&self->mutex);
  g_cond_init(&self->changed);
}
