#include "launch/control/client.h"

#include "core/error.h"
#include "core/method-name.h"
#include "core/output-file.h"
#include "launch/control/copy.h"
#include "launch/control/finder.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

enum {
  FAREWELL_PATIENCE_MS = 2000
};

struct TmLoan {
  TmConnection connection;
};

TmLauncherState tm_control_ask_state(GPid pid)
{
  static const TmLauncherState states[] = {
      [TM_GREETING_FORBIDDEN] = TM_LAUNCHER_FORBIDDEN,
      [TM_GREETING_OVER] = TM_LAUNCHER_NONE,
      [TM_GREETING_LENT] = TM_LAUNCHER_RECORDING,
      [TM_GREETING_WAITING] = TM_LAUNCHER_NONE,
      [TM_GREETING_STANDING_BY] = TM_LAUNCHER_STANDING_BY,
      [TM_GREETING_RECORDING] = TM_LAUNCHER_RECORDING,
  };
  g_auto(TmConnection) connection = tm_connect_to_own_launcher(pid);
  return connection.socket < 0 ? TM_LAUNCHER_NONE : states[connection.greeting];
}

/* `message` becomes the answer. A launcher's words may be another user's, so they are made safe to
 * show. */
static gboolean ask(const TmConnection *connection, TmMessage *message, int enclosed, int *returned,
                    GCancellable *cancellable, GError **error)
{
  if (!tm_message_send(connection->socket, message, enclosed) ||
      !tm_message_receive(connection->socket, message, returned, -1, cancellable)) {
    if (!g_cancellable_set_error_if_cancelled(cancellable, error))
      g_set_error_literal(error, TM_ERROR, TM_ERROR_LAUNCH,
                          _("The program’s Tidemark hung up without an answer"));
    return FALSE;
  }
  g_autofree char *valid = g_utf8_make_valid(message->text, -1);
  g_autofree char *text = tm_printable_text(valid);
  g_strlcpy(message->text, text, sizeof message->text);
  if (message->kind != TM_ANSWER_DONE)
    g_set_error_literal(error, TM_ERROR, TM_ERROR_LAUNCH, text);
  return message->kind == TM_ANSWER_DONE;
}

/* The launcher closes its side once it has done what our leaving means. */
static void take_leave(const TmConnection *connection)
{
  shutdown(connection->socket, SHUT_WR);
  tm_message_receive(connection->socket, &(TmMessage){0}, NULL, FAREWELL_PATIENCE_MS, NULL);
}

TmLoan *tm_control_borrow(GPid pid, const char *folder, const char *pass, guint *n_woken,
                          GError **error)
{
  g_auto(TmConnection) connection = tm_connect_to_launcher(pid, error);
  TmMessage message = {TM_REQUEST_BORROW};
  g_strlcpy(message.path, folder, sizeof message.path);
  g_strlcpy(message.text, pass ? pass : "", sizeof message.text);
  if (connection.socket < 0 || !ask(&connection, &message, -1, NULL, NULL, error))
    return NULL;
  *n_woken = message.n_processes;
  TmLoan *loan = g_new(TmLoan, 1);
  loan->connection = (TmConnection){g_steal_fd(&connection.socket)};
  return loan;
}

void tm_loan_end(TmLoan *loan)
{
  take_leave(&loan->connection);
  tm_connection_close(&loan->connection);
  g_free(loan);
}

static void put_absolute(char field[PATH_MAX], const char *path)
{
  g_autofree char *here = g_get_current_dir();
  g_autofree char *absolute = g_build_filename(g_path_is_absolute(path) ? "" : here, path, NULL);
  g_strlcpy(field, absolute, PATH_MAX);
}

static gboolean start(const TmConnection *connection, TmOutputFile *output, TmMessage *message,
                      GCancellable *cancellable, GError **error)
{
  if (!output)
    return ask(connection, message, -1, NULL, cancellable, error);
  if (!output->temporary) {
    g_set_error_literal(
        error, TM_ERROR, TM_ERROR_USAGE,
        _("“start” needs an ordinary file. “stop” and “save” can write to a pipe."));
    return FALSE;
  }
  put_absolute(message->path, output->path);
  put_absolute(message->text, output->temporary);
  return ask(connection, message, fileno(output->stream), NULL, cancellable, error) &&
         (message->flags & TM_FLAG_BY_PATH || tm_output_file_commit(output, error));
}

static gboolean write_session(int file, TmOutputFile *output, GCancellable *cancellable,
                              GError **error)
{
  if (tm_copy_whole_file(file, fileno(output->stream), cancellable))
    return tm_output_file_commit(output, error);
  int code = errno;
  g_autofree char *name = g_filename_display_name(output->path);
  if (!g_cancellable_set_error_if_cancelled(cancellable, error))
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code), _("Cannot write “%s”: %s"),
                name, g_strerror(code));
  return FALSE;
}

static gboolean fetch(const TmConnection *connection, const TmMessage *answer, int file,
                      TmOutputFile *output, GCancellable *cancellable, GError **error)
{
  gboolean is_closed = (answer->flags & TM_FLAG_CLOSED) != 0;
  g_autofree char *name = g_filename_display_name(answer->path);
  g_autofree char *shown = tm_printable_text(name);
  if (!is_closed && tm_output_would_replace(output->path, answer->path)) {
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
                _("The session is still being written to “%s”. Choose another name."), shown);
    return FALSE;
  }
  g_autoptr(GError) failure = NULL;
  if (!write_session(file, output, cancellable, &failure)) {
    if (is_closed)
      g_set_error(error, failure->domain, failure->code, _("%s. The session is kept in %s"),
                  failure->message, shown);
    else
      g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
  }
  /* What went down a pipe may not have arrived. */
  if (is_closed && output->stream != stdout && g_file_test(output->path, G_FILE_TEST_IS_REGULAR)) {
    TmMessage message = {TM_REQUEST_TAKE};
    put_absolute(message.path, output->path);
    tm_message_send(connection->socket, &message, -1);
    take_leave(connection);
  }
  return TRUE;
}

TmControlResult *tm_control_request(GPid pid, TmControlAction action, const char *path,
                                    GCancellable *cancellable, GError **error)
{
  static const TmMessageKind kinds[] = {[TM_CONTROL_START] = TM_REQUEST_START,
                                        [TM_CONTROL_STOP] = TM_REQUEST_STOP,
                                        [TM_CONTROL_SNAPSHOT] = TM_REQUEST_SNAPSHOT,
                                        [TM_CONTROL_SAVE] = TM_REQUEST_SAVE};
  g_auto(TmConnection) connection = tm_connect_to_launcher(pid, error);
  if (connection.socket < 0)
    return NULL;
  /* First, so that a name that will not do leaves the recording as it is. */
  g_autoptr(TmOutputFile) output = path ? tm_output_file_open(path, 0600, error) : NULL;
  if (path && !output)
    return NULL;

  g_autoptr(TmControlResult) result = g_new(TmControlResult, 1);
  *result = (TmControlResult){.file = -1};
  TmMessage message = {kinds[action], output ? TM_FLAG_WANTS_FILE : 0};
  gboolean is_done =
      action == TM_CONTROL_START
          ? start(&connection, output, &message, cancellable, error)
          : ask(&connection, &message, -1, &result->file, cancellable, error) &&
                (!output || fetch(&connection, &message, result->file, output, cancellable, error));
  if (!is_done)
    return NULL;
  result->path = output ? g_strdup(path) : *message.path ? g_strdup(message.path) : NULL;
  result->warning = *message.text ? g_strdup(message.text) : NULL;
  return g_steal_pointer(&result);
}

void tm_control_result_free(TmControlResult *result)
{
  if (result->file >= 0)
    close(result->file);
  g_free(result->path);
  g_free(result->warning);
  g_free(result);
}

gboolean tm_control_snapshot(GPid pid, GError **error)
{
  g_autoptr(TmControlResult) result =
      tm_control_request(pid, TM_CONTROL_SNAPSHOT, NULL, NULL, error);
  return result != NULL;
}

gboolean tm_control_save(GPid pid, const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr(TmControlResult) result =
      tm_control_request(pid, TM_CONTROL_SAVE, path, cancellable, error);
  return result != NULL;
}

char *tm_control_stop(GPid pid, const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr(TmControlResult) result =
      tm_control_request(pid, TM_CONTROL_STOP, path, cancellable, error);
  return result ? g_strdup(result->path ? result->path : "") : NULL;
}
