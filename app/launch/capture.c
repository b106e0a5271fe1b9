#include "launch/capture.h"

#include "core/error.h"
#include "launch/door.h"
#include "launch/flight/ring.h"
#include "launch/flight/saver.h"
#include "launch/flight/wreck.h"
#include "launch/lifeline.h"
#include "launch/session-writer.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

/* In seconds. */
enum {
  SAVED_WITHOUT_KEEP = 30,
  CHUNK_WITHOUT_KEEP = 10,
  LONGEST_AWAITED_REQUEST = 600,
};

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
  TmSaver *saver; /* NULL without limits for it */
};

static gboolean is_lack_of_room(const GError *error)
{
  return g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOSPC) ||
         g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_FAILED);
}

static guint64 in_nanoseconds(double seconds)
{
  return (guint64)ceil(CLAMP(seconds, 0, 1e9) * 1e9);
}

static gboolean has_triggers(const TmLaunch *launch)
{
  for (int metric = 0; metric < TM_N_SAVE_METRICS; metric++)
    if (launch->save_when[metric] > 0)
      return TRUE;
  return FALSE;
}

static TmChunkPace choose_pace(const TmLaunch *launch)
{
  if (launch->keep > 0)
    return tm_ring_pace(in_nanoseconds(launch->keep));
  return (TmChunkPace){has_triggers(launch) ? in_nanoseconds(CHUNK_WITHOUT_KEEP) : 0, G_MAXUINT64};
}

/* Beside the session's file, or in our working folder if it has none. */
static char *choose_stem(const char *output)
{
  if (!output || g_str_has_prefix(output, "/dev/fd/") ||
      (g_file_test(output, G_FILE_TEST_EXISTS) && !g_file_test(output, G_FILE_TEST_IS_REGULAR)))
    return g_strdup("ruby");
  return g_strndup(output, strlen(output) -
                               (g_str_has_suffix(output, ".tidemark") ? strlen(".tidemark") : 0));
}

static TmSaver *start_saver(const TmCapture *capture)
{
  const TmLaunch *launch = capture->launch;
  if (!launch->settings->gc_data &&
      (launch->save_when[TM_SAVE_ON_PAUSE] > 0 || launch->save_when[TM_SAVE_ON_RSS] > 0))
    capture->tell(capture->tell_data,
                  _("GC data is off, so --save-when cannot see pauses or resident memory."));
  if (!launch->settings->requests && launch->save_when[TM_SAVE_ON_LATENCY] > 0)
    capture->tell(capture->tell_data, _("Requests are off, so --save-when sees only the latency of "
                                        "Collect methods."));
  g_autofree char *stem = choose_stem(launch->output);
  TmSaverPlan plan = {launch->save_when,
                      launch->keep > 0 ? launch->keep : SAVED_WITHOUT_KEEP,
                      stem,
                      capture->folder->started_at,
                      capture->tell,
                      capture->tell_data};
  return tm_saver_new(&plan, tm_session_writer_get_events(capture->writer));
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
  if (launch->keep > 0 && launch->output) {
    g_autofree char *stem = choose_stem(launch->output);
    g_autofree char *news = tm_wreck_set_aside(launch->output, stem);
    if (news)
      capture->tell(capture->tell_data, news);
  }
  capture->door = tm_door_open(capture->folder);
  capture->path =
      launch->output ? g_strdup(launch->output) : tm_folder_file(capture->folder, TM_UNSAVED_NAME);
  capture->writer = tm_session_writer_new(capture->folder, capture->path,
                                          launch->output ? TM_WRITING_OVER_OLD : TM_WRITING_FRESH,
                                          choose_pace(launch), error);
  if (capture->writer && has_triggers(launch))
    capture->saver = start_saver(capture);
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

static const TmSave *pending_save(const TmCapture *capture)
{
  return capture->saver ? tm_saver_get_pending(capture->saver) : NULL;
}

static void write_pending_save(TmCapture *capture, TmSessionWriter *writer)
{
  g_autoptr(GByteArray) saved = g_byte_array_new();
  tm_saver_list_events(capture->saver, saved);
  tm_saver_write(capture->saver, tm_session_writer_excerpt(
                                     writer, in_nanoseconds(pending_save(capture)->from), saved));
}

/* A ring holds on to what a save will need, and to a request that may turn out slow. */
static guint64 find_oldest_needed(const TmCapture *capture, guint64 now)
{
  guint64 oldest = tm_session_writer_get_kept_start(capture->writer);
  if (pending_save(capture))
    oldest = MIN(oldest, in_nanoseconds(pending_save(capture)->from));
  if (capture->launch->save_when[TM_SAVE_ON_LATENCY] > 0) {
    guint64 start = tm_session_writer_find_open_start(
        capture->writer, now - MIN(now, in_nanoseconds(LONGEST_AWAITED_REQUEST)));
    oldest = MIN(oldest, start - MIN(start, in_nanoseconds(TM_SAVE_LEAD)));
  }
  return oldest;
}

TmExcerpt *tm_capture_excerpt(TmCapture *capture)
{
  tm_session_writer_catch_up(capture->writer);
  g_autoptr(GByteArray) saved = g_byte_array_new();
  g_autoptr(GByteArray) no_event = g_byte_array_new();
  tm_append_frame(saved, TM_FRAME_SAVED, no_event);
  return tm_session_writer_excerpt(capture->writer,
                                   tm_session_writer_get_kept_start(capture->writer), saved);
}

void tm_capture_drain(TmCapture *capture)
{
  tm_session_writer_drain(capture->writer);
  guint64 now = tm_folder_now(capture->folder);
  if (pending_save(capture) && now >= in_nanoseconds(pending_save(capture)->due) &&
      !tm_saver_is_writing(capture->saver)) {
    tm_session_writer_catch_up(capture->writer);
    write_pending_save(capture, capture->writer);
  }
  if (capture->launch->keep > 0)
    tm_session_writer_trim(capture->writer, find_oldest_needed(capture, now));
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
  if (pending_save(capture))
    write_pending_save(capture, writer);
  g_clear_pointer(&capture->saver, tm_saver_free);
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
  g_clear_pointer(&capture->saver, tm_saver_free);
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
