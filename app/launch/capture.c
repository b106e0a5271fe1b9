#include "launch/capture.h"

#include "core/error.h"
#include "launch/door.h"
#include "launch/lifeline.h"
#include "launch/session-writer.h"

#include <glib/gi18n.h>

typedef enum {
  FOLDER_DELETED,
  FOLDER_HOLDS_SESSION,
  FOLDER_LEFT_FOR_RECOVERY,
} FolderFate;

struct TmCapture {
  TmLaunch *launch;
  TmTell *tell;
  gpointer tell_data;
  char *path;
  TmFolder *folder;
  FolderFate fate;
  TmLifeline *lifeline; /* NULL where the processes record on without us */
  TmDoor *door;
  TmSessionWriter *writer;
};

static gboolean is_lack_of_room(const GError *error)
{
  return g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOSPC) ||
         g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_FAILED);
}

static gboolean prepare(TmCapture *capture, GError **error)
{
  const TmLaunch *launch = capture->launch;
  capture->folder = tm_folder_create(launch, error);
  if (!capture->folder)
    return FALSE;
  capture->folder->control->is_endless = launch->keep > 0;
  if (launch->attach_to || tm_launch_stands_by(launch) || launch->keep > 0)
    capture->lifeline = tm_lifeline_hold(capture->folder->control);
  capture->door = tm_door_open(capture->folder);
  capture->path =
      launch->output ? g_strdup(launch->output) : tm_folder_file(capture->folder, TM_UNSAVED_NAME);
  capture->writer =
      tm_session_writer_new(capture->folder, capture->path,
                            launch->output ? TM_WRITING_OVER_OLD : TM_WRITING_FRESH, error);
  return capture->writer != NULL;
}

TmCapture *tm_capture_begin(const TmLaunch *launch, TmTell *tell, gpointer data, GError **error)
{
  g_autoptr(TmCapture) capture = g_new(TmCapture, 1);
  *capture = (TmCapture){tm_launch_copy(launch), tell, data};
  g_autoptr(GError) failure = NULL;
  if (prepare(capture, &failure))
    return g_steal_pointer(&capture);
  if (!capture->folder || is_lack_of_room(failure))
    g_set_error_literal(error, TM_ERROR, TM_ERROR_UNAVAILABLE, failure->message);
  else
    g_propagate_error(error, g_steal_pointer(&failure));
  return NULL;
}

TmFolder *tm_capture_get_folder(const TmCapture *capture)
{
  return capture->folder;
}

const char *tm_capture_get_pass(const TmCapture *capture)
{
  return capture->door ? tm_door_get_pass(capture->door) : NULL;
}

const char *tm_capture_get_path(const TmCapture *capture)
{
  return capture->path;
}

TmEvents *tm_capture_get_events(TmCapture *capture)
{
  return tm_session_writer_get_events(capture->writer);
}

void tm_capture_drain(TmCapture *capture)
{
  tm_session_writer_drain(capture->writer);
}

guint64 tm_capture_count_joined(const TmCapture *capture)
{
  return tm_session_writer_count_images(capture->writer);
}

GError *tm_capture_explain_emptiness(const TmCapture *capture)
{
  return tm_session_writer_explain_emptiness(capture->writer, capture->launch->command, -1);
}

gboolean tm_capture_finish(TmCapture *capture, const TmCommandEnd *end, const gboolean *is_hurried,
                           GError **error)
{
  g_autoptr(TmSessionWriter) writer = g_steal_pointer(&capture->writer);
  g_autoptr(GError) failure = NULL;
  tm_session_writer_hurry_on(writer, is_hurried);
  tm_session_writer_finish(writer, end, &failure);
  GError *emptiness =
      tm_session_writer_explain_emptiness(writer, capture->launch->command, end->exit_status);
  if (emptiness) {
    g_propagate_error(error, emptiness);
    return FALSE;
  }
  if (failure) {
    capture->fate = FOLDER_LEFT_FOR_RECOVERY;
    g_set_error(error, TM_ERROR, TM_ERROR_LAUNCH,
                _("%s. The session is incomplete; once there is room, “tidemark-cli "
                  "recover” can save the rest."),
                failure->message);
    return FALSE;
  }
  if (!capture->launch->output)
    capture->fate = FOLDER_HOLDS_SESSION;
  return TRUE;
}

void tm_capture_free(TmCapture *capture)
{
  g_clear_pointer(&capture->writer, tm_session_writer_free);
  g_clear_pointer(&capture->door, tm_door_close);
  g_clear_pointer(&capture->lifeline, tm_lifeline_release);
  g_autoptr(TmFolder) folder = capture->folder;
  if (capture->fate == FOLDER_HOLDS_SESSION) {
    tm_folder_trim(folder);
    tm_unsaved_keep(g_steal_pointer(&folder));
  } else if (folder && capture->fate == FOLDER_DELETED) {
    tm_folder_delete(folder);
  }
  tm_launch_free(capture->launch);
  g_free(capture->path);
  g_free(capture);
}
