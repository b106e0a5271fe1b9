#include "launch/remote.h"

#include "core/error.h"
#include "core/method-name.h"
#include "format/standby.h"
#include "launch/awaiting.h"
#include "launch/control/server.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/stat.h>

enum {
  TAKE_PATIENCE_MS = 20000 /* after that, the session just stays where it is as well */
};

struct TmRemote {
  TmSequence *sequence;
  const TmLaunch *launch;
  TmTell *tell;
  gpointer data;
  TmControlServer *server;
  GMutex turn; /* held by a request that begins or ends a session, until it has its answer */
};

typedef struct {
  TmMessage message;
  int file;
  TmFinished *closed; /* the session that the request ended, or NULL */
  gboolean has_lent;
} Answer;

typedef gboolean Handler(TmRemote *remote, const TmClientCall *call, Answer *answer,
                         GError **error);

static gboolean refuse(const char *reason, GError **error)
{
  g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE, reason);
  return FALSE;
}

static TmMessageKind greet(gpointer data)
{
  const TmRemote *remote = data;
  TmSequenceState state = tm_sequence_get_state(remote->sequence);
  return state == TM_SEQUENCE_RECORDING ? TM_GREETING_RECORDING
         : state == TM_SEQUENCE_LENT    ? TM_GREETING_LENT
         : state == TM_SEQUENCE_OVER    ? TM_GREETING_OVER
         : remote->launch->attach_to    ? TM_GREETING_WAITING
                                        : TM_GREETING_STANDING_BY;
}

static gboolean refuse_without_session(const TmRemote *remote, GError **error)
{
  TmSequenceState state = tm_sequence_get_state(remote->sequence);
  return refuse(
      state == TM_SEQUENCE_LENT ? _("Another Tidemark is recording the program. Use that one.")
      : state == TM_SEQUENCE_OVER
          ? _("Recording has ended. To record the program again, use “tidemark-cli attach”.")
          : _("The program is not being recorded. Begin a session with “start”."),
      error);
}

static TmSettings *read_settings(const TmLaunch *launch, GError **error)
{
  return launch->read_settings ? launch->read_settings(launch->settings_data, error)
                               : tm_settings_copy(launch->settings);
}

/* A session that nobody joined is ended, so that a failure leaves the program as it was. */
static gboolean begin(TmRemote *remote, const TmSessionOrder *order, Answer *answer, GError **error)
{
  if (!tm_sequence_begin(remote->sequence, order, error))
    return FALSE;
  g_autofree char *path = tm_sequence_get_path(remote->sequence);
  g_strlcpy(answer->message.path, path ? path : "", sizeof answer->message.path);
  g_autofree char *warning = NULL;
  if (!tm_await_join(remote->sequence, &warning, error)) {
    g_autoptr(TmFinished) nothing G_GNUC_UNUSED = tm_sequence_end(remote->sequence, NULL);
    return FALSE;
  }
  g_strlcpy(answer->message.text, warning ? warning : "", sizeof answer->message.text);
  return TRUE;
}

/* Only then is writing to the client's path no more than the client could do. A service often has
 * a /tmp of its own, or may not write where its user can. */
static gboolean shares_view(const TmClientCall *call)
{
  g_autofree char *folder = g_path_get_dirname(call->request.text);
  struct stat theirs, ours;
  return call->user == geteuid() && fstat(call->file, &theirs) == 0 &&
         lstat(call->request.text, &ours) == 0 && theirs.st_dev == ours.st_dev &&
         theirs.st_ino == ours.st_ino && eaccess(folder, W_OK) == 0;
}

static gboolean is_clients_own(const TmClientCall *call)
{
  struct stat file;
  return call->user == 0 || call->user == geteuid() ||
         (fstat(call->file, &file) == 0 && file.st_uid == call->user);
}

static gboolean start(TmRemote *remote, const TmClientCall *call, Answer *answer, GError **error)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&remote->turn);
  if (call->file >= 0 && !is_clients_own(call))
    return refuse(_("The file for the session must belong to you"), error);
  g_autoptr(TmSettings) settings = read_settings(remote->launch, error);
  if (!settings)
    return FALSE;
  gboolean is_by_path = call->file >= 0 && shares_view(call);
  g_autofree char *display = g_filename_display_name(call->request.path);
  g_autofree char *name = tm_printable_text(display);
  TmDestination destination = {call->file, name};
  TmSessionOrder order = {settings, is_by_path ? call->request.path : NULL,
                          call->file >= 0 && !is_by_path ? &destination : NULL};
  answer->message.flags = is_by_path ? TM_FLAG_BY_PATH : 0;
  return begin(remote, &order, answer, error);
}

static gboolean enclose(const TmFinished *finished, const TmClientCall *call, Answer *answer,
                        GError **error)
{
  g_strlcpy(answer->message.path, finished->path, sizeof answer->message.path);
  answer->file = finished->file >= 0 ? fcntl(finished->file, F_DUPFD_CLOEXEC, 0) : -1;
  if (answer->file >= 0 || !(call->request.flags & TM_FLAG_WANTS_FILE))
    return TRUE;
  g_set_error(error, TM_ERROR, TM_ERROR_UNAVAILABLE,
              _("The session went to “%s”, and cannot be read back from there"), finished->path);
  return FALSE;
}

static gboolean end(TmRemote *remote, const TmClientCall *call, Answer *answer, GError **error)
{
  g_autoptr(GError) problem = NULL;
  answer->closed = tm_sequence_end(remote->sequence, &problem);
  answer->message.flags = TM_FLAG_CLOSED;
  if (answer->closed)
    return enclose(answer->closed, call, answer, error);
  return problem ? refuse(problem->message, error) : refuse_without_session(remote, error);
}

static gboolean stop(TmRemote *remote, const TmClientCall *call, Answer *answer, GError **error)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&remote->turn);
  return end(remote, call, answer, error);
}

typedef struct {
  TmExcerpt *excerpt;
  char *folder;
  GError **error;
} Saving;

static void save_capture(TmCapture *capture, gpointer data)
{
  Saving *saving = data;
  if (tm_capture_count_joined(capture) == 0)
    tm_capture_drain(capture);
  if (tm_capture_count_joined(capture) == 0)
    refuse(_("The session holds nothing yet, because no Ruby has joined it"), saving->error);
  else
    saving->excerpt = tm_capture_excerpt(capture);
  saving->folder = g_strdup(tm_capture_get_folder(capture)->path);
}

/* Copying takes a while, so it is done where it does not hold up the session. */
static gboolean enclose_excerpt(const Saving *saving, Answer *answer)
{
  g_autofree char *folder = saving->folder;
  g_autoptr(TmExcerpt) excerpt = saving->excerpt;
  g_autofree char *temporary = NULL;
  if (!excerpt)
    return FALSE;
  answer->file = tm_reopen_for_reading(tm_excerpt_write_beside(excerpt, folder, &temporary));
  gboolean is_enclosed = answer->file >= 0 || refuse(g_strerror(errno), saving->error);
  if (temporary)
    unlink(temporary);
  return is_enclosed;
}

static gboolean save(TmRemote *remote, const TmClientCall *call, Answer *answer, GError **error)
{
  Saving saving = {.error = error};
  g_autofree char *path = tm_sequence_get_path(remote->sequence);
  if (tm_sequence_visit(remote->sequence, save_capture, &saving)) {
    g_strlcpy(answer->message.path, path ? path : "", sizeof answer->message.path);
    return enclose_excerpt(&saving, answer);
  }
  g_autoptr(TmFinished) last = tm_sequence_get_last(remote->sequence);
  if (!last || tm_sequence_get_state(remote->sequence) == TM_SEQUENCE_LENT)
    return refuse_without_session(remote, error);
  gboolean is_enclosed = enclose(last, call, answer, error);
  answer->message.path[0] = '\0';
  return is_enclosed;
}

static gboolean snapshot(TmRemote *remote, const TmClientCall *call, Answer *answer, GError **error)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&remote->turn);
  if (tm_sequence_get_state(remote->sequence) != TM_SEQUENCE_READY || remote->launch->attach_to) {
    g_clear_pointer(&locker, g_mutex_locker_free);
    if (!tm_take_heap_snapshots(remote->sequence))
      return refuse_without_session(remote, error);
    return !(call->request.flags & TM_FLAG_WANTS_FILE) || save(remote, call, answer, error);
  }
  g_autoptr(TmSettings) settings = tm_settings_new();
  settings->mode = TM_MODE_GC;
  settings->requests = FALSE;
  if (!begin(remote, &(TmSessionOrder){settings, .is_brief = TRUE}, answer, error))
    return FALSE;
  tm_take_heap_snapshots(remote->sequence);
  return end(remote, call, answer, error);
}

/* The processes open the folder with their own rights, and some of them may have ours. */
static gboolean lend(TmRemote *remote, const TmClientCall *call, Answer *answer, GError **error)
{
  const TmMessage *request = &call->request;
  if (call->user != 0 && call->user != geteuid())
    return refuse(_("Another user started the program, so it cannot record into your folder. Use "
                    "“tidemark-cli control” instead."),
                  error);
  if (!tm_launch_stands_by(remote->launch) || !g_path_is_absolute(request->path) ||
      strlen(request->text) >= TM_PASS_SIZE)
    return refuse(g_strerror(EINVAL), error);
  answer->has_lent = tm_sequence_lend(remote->sequence, request->path, request->text,
                                      &answer->message.n_processes, error);
  return answer->has_lent;
}

static void await_taking(const TmRemote *remote, const TmClientCall *call, const TmFinished *closed)
{
  TmMessage message;
  if (!tm_message_receive(call->socket, &message, NULL, TAKE_PATIENCE_MS, NULL) ||
      message.kind != TM_REQUEST_TAKE || !tm_finished_discard(closed))
    return;
  g_autofree char *name = g_filename_display_name(message.path);
  g_autofree char *shown = tm_printable_text(name);
  g_autofree char *text = g_strdup_printf(_("The session has been moved to %s"), shown);
  remote->tell(remote->data, text);
}

static void serve(gpointer data, const TmClientCall *call)
{
  static Handler *const handlers[] = {[TM_REQUEST_START] = start,
                                      [TM_REQUEST_STOP] = stop,
                                      [TM_REQUEST_SAVE] = save,
                                      [TM_REQUEST_SNAPSHOT] = snapshot,
                                      [TM_REQUEST_BORROW] = lend};
  TmRemote *remote = data;
  if (call->request.kind >= G_N_ELEMENTS(handlers) || !handlers[call->request.kind])
    return;
  Answer answer = {{TM_ANSWER_DONE}, -1};
  g_autoptr(GError) error = NULL;
  if (!handlers[call->request.kind](remote, call, &answer, &error)) {
    answer.message.kind = TM_ANSWER_FAILED;
    g_strlcpy(answer.message.text, error->message, sizeof answer.message.text);
  }
  tm_message_send(call->socket, &answer.message, answer.file);
  if (answer.file >= 0)
    close(answer.file);
  g_autoptr(TmFinished) closed = answer.closed;
  if (closed && !error && closed->is_spare && call->request.flags & TM_FLAG_WANTS_FILE)
    await_taking(remote, call, closed);
  if (answer.has_lent) {
    tm_message_receive(call->socket, &answer.message, NULL, -1, NULL);
    tm_sequence_take_back(remote->sequence);
  }
}

TmRemote *tm_remote_open(TmSequence *sequence, const TmLaunch *launch, GPid program, TmTell *tell,
                         gpointer data)
{
  static const TmService service = {greet, serve};
  TmRemote *remote = g_new(TmRemote, 1);
  *remote = (TmRemote){sequence, launch, tell, data};
  g_mutex_init(&remote->turn);
  remote->server = tm_control_server_open(program, &service, remote);
  int code = errno;
  if (launch->standby && tm_sequence_get_state(sequence) != TM_SEQUENCE_OVER) {
    g_autofree char *text =
        remote->server
            ? g_strdup_printf(_("Standing by. To record, run: tidemark-cli control %d start"),
                              program)
            : g_strdup_printf(_("Nothing can be recorded, because Tidemark cannot listen on a "
                                "local socket: %s"),
                              g_strerror(code));
    tell(data, text);
  }
  return remote;
}

void tm_remote_close(TmRemote *remote)
{
  g_clear_pointer(&remote->server, tm_control_server_close);
  g_mutex_clear(&remote->turn);
  g_free(remote);
}
