#include "core/reader/session-file.h"

#include "core/error.h"
#include "core/reader/session-warnings.h"
#include "core/settings-text.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <string.h>
#include <unistd.h>

enum {
  USUAL_PAYLOAD = 64 << 10,
  FRAMES_PER_UPDATE = 256,
};

typedef enum {
  FRAME_GOOD,
  FRAME_MISSING, /* the input ends before or inside it */
  FRAME_DAMAGED,
} FrameState;

typedef struct {
  GInputStream *input;
  GByteArray *payload;
  goffset offset; /* of the frame being read */
  TmSession *session;
  GPtrArray *images;
  TmGcQueue *gcs;
  double paused_since; /* NAN while collecting */
  gboolean has_end;
  TmCommandEnd end;
} Reader;

gboolean tm_session_file_recognise(const guint8 *head, gsize length)
{
  /* Text may well begin with the word, but not with a control character soon after it. */
  gsize word = strlen("TIDEMARK");
  return length > word && memcmp(head, TM_SIGNATURE, word) == 0 &&
         (memcmp(head, TM_SIGNATURE, MIN(length, TM_SIGNATURE_SIZE)) == 0 ||
          memchr(head, '\032', MIN(length, TM_SIGNATURE_SIZE + 2)));
}

gboolean tm_session_file_is_growing(const char *path)
{
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return FALSE;
  int fd = open(path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return FALSE;
  struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
  gboolean locked = fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
  close(fd);
  return locked;
}

static gboolean read_bytes(Reader *reader, guint8 *bytes, gsize length, GError **error)
{
  gsize got = 0;
  return length == 0 || (g_input_stream_read_all(reader->input, bytes, length, &got, NULL, error) &&
                         got == length);
}

static FrameState read_frame(Reader *reader, TmFrameHeader *frame, GError **error)
{
  guint8 header[TM_FRAME_HEADER_SIZE];
  if (!read_bytes(reader, header, sizeof header, error))
    return FRAME_MISSING;
  *frame = tm_frame_read_header(header);
  if (frame->length > TM_FRAME_MAX_PAYLOAD)
    return FRAME_DAMAGED;
  g_byte_array_set_size(reader->payload, frame->length);
  if (!read_bytes(reader, reader->payload->data, frame->length, error))
    return FRAME_MISSING;
  return tm_frame_is_intact(header, reader->payload->data) ? FRAME_GOOD : FRAME_DAMAGED;
}

static void apply_settings(TmSession *session)
{
  const TmSettings *settings = session->settings;
  session->has_gc_data = settings->gc_data;
  session->profile = settings->mode == TM_MODE_SAMPLE  ? TM_PROFILE_SAMPLED
                     : settings->mode == TM_MODE_TRACE ? TM_PROFILE_TRACED
                                                       : TM_PROFILE_NONE;
  session->has_allocations = settings->allocations && session->profile != TM_PROFILE_NONE;
  for (guint i = 0; i < settings->collectors->len; i++) {
    const char *name = tm_settings_collector(settings, i)->name;
    TmCollectorResult result = {.label = tm_string_table_intern(&session->strings, name),
                                .first_drop = INFINITY};
    g_array_append_val(session->collector_results, result);
  }
}

static void read_session(TmSession *session, TmFields *fields)
{
  session->started_at = (gint64)(tm_take_number(fields) & G_MAXINT64);
  session->working_folder = tm_take_string(fields);
  TmFields text = tm_take_text(fields);
  session->settings = tm_settings_from_session_text((const char *)text.at,
                                                    (gsize)(text.end - text.at), session->warnings);
  apply_settings(session);

  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  for (guint64 left = tm_take_number(fields); left > 0 && fields->at < fields->end; left--) {
    g_autofree char *argument = tm_take_string(fields);
    g_strv_builder_add(command, argument ? argument : "");
  }
  session->command = g_strv_builder_end(command);
}

static void read_records(Reader *reader, TmFields *records)
{
  guint64 number = tm_take_number(records);
  if (number == reader->images->len)
    g_ptr_array_add(reader->images, tm_image_new(reader->session, reader->gcs));
  if (number >= reader->images->len)
    return;
  TmRecordType type;
  TmFields fields;
  while (tm_take_record(records, &type, &fields))
    tm_image_read(reader->images->pdata[number], type, &fields);
}

static void set_paused(Reader *reader, double time, gboolean paused)
{
  if (!paused && time >= reader->paused_since) {
    TmInterval pause = {reader->paused_since, time};
    g_array_append_val(reader->session->pauses, pause);
  }
  reader->paused_since = paused ? fmin(reader->paused_since, time) : NAN;
}

static void apply_frame(Reader *reader, TmFrameType type, TmFields *fields)
{
  if (type == TM_FRAME_RECORDS) {
    read_records(reader, fields);
  } else if (type == TM_FRAME_PAUSE) {
    double time = tm_take_seconds(fields);
    set_paused(reader, time, tm_take_number(fields) != 0);
  } else if (type == TM_FRAME_PROBLEM) {
    TmProblem problem = (TmProblem)(tm_take_number(fields) & 0xff);
    g_autofree char *text = tm_take_string(fields);
    tm_warn_of_problem(reader->session, problem, text ? text : "");
  } else if (type == TM_FRAME_END) {
    reader->end.exit_status = (int)(tm_take_number(fields) & 0x1ff) - 1;
    reader->end.pid = (int)(tm_take_number(fields) & G_MAXINT32);
    reader->end.signal = (int)(tm_take_number(fields) & 0x7f);
    reader->session->exit_status = reader->end.exit_status;
    reader->has_end = TRUE;
  }
}

static void report_bad_end(Reader *reader, FrameState state)
{
  TmSession *session = reader->session;
  g_autofree char *offset = tm_format_value((double)reader->offset, TM_UNIT_COUNT);
  session->complete = FALSE;
  if (state == FRAME_DAMAGED)
    tm_session_warn(session, _("The file is damaged at byte %s. What comes before that is shown."),
                    offset);
  else if (!session->growing)
    tm_session_warn(session,
                    _("The file is cut short after byte %s, so the session is incomplete. If "
                      "Tidemark was killed or the disk was full, “tidemark-cli recover” on that "
                      "machine may restore the rest."),
                    offset);
}

static gboolean read_frames(Reader *reader, goffset size, TmProgress *progress, GError **error)
{
  TmSession *session = reader->session;
  for (guint count = 0; !reader->has_end; count++) {
    if (count % FRAMES_PER_UPDATE == 0 &&
        !tm_progress_update(progress, size > 0 ? (double)reader->offset / (double)size : 0, error))
      return FALSE;
    TmFrameHeader frame;
    g_autoptr(GError) failure = NULL;
    FrameState state = read_frame(reader, &frame, &failure);
    if (failure && !g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT)) {
      g_propagate_error(error, g_steal_pointer(&failure));
      return FALSE;
    }
    if (!session->settings && (state != FRAME_GOOD || frame.type != TM_FRAME_SESSION)) {
      g_set_error_literal(error, TM_ERROR, TM_ERROR_BAD_INPUT,
                          _("This session file is cut short or damaged at its very start"));
      return FALSE;
    }
    if (state != FRAME_GOOD) {
      report_bad_end(reader, state);
      break;
    }
    if (frame.version > TM_FORMAT_VERSION && frame.type <= TM_FRAME_END) {
      g_set_error(error, TM_ERROR, TM_ERROR_TOO_NEW,
                  _("This session has format version %u, which needs a newer Tidemark"),
                  frame.version);
      return FALSE;
    }

    TmFields fields = {reader->payload->data, reader->payload->data + frame.length};
    if (session->settings)
      apply_frame(reader, (TmFrameType)frame.type, &fields);
    else
      read_session(session, &fields);
    reader->offset += TM_FRAME_HEADER_SIZE + frame.length;
  }
  return TRUE;
}

static void finish(Reader *reader)
{
  TmSession *session = reader->session;
  session->growing &= !reader->has_end;
  for (guint i = 0; i < reader->images->len; i++)
    tm_image_finish(reader->images->pdata[i]);
  tm_images_choose_nearest(reader->images, session);
  tm_warn_of_images(session, reader->images, reader->has_end ? &reader->end : NULL);
  tm_warn_of_collectors(session);
  g_ptr_array_set_size(reader->images, 0);
  tm_session_finish(session);
  set_paused(reader, session->end, FALSE);
}

TmSession *tm_session_file_read(GInputStream *input, goffset size, gboolean growing,
                                TmProgress *progress, GError **error)
{
  g_autoptr(TmSession) session = tm_session_new();
  g_autoptr(GByteArray) payload = g_byte_array_sized_new(USUAL_PAYLOAD);
  g_autoptr(GPtrArray) images = g_ptr_array_new_with_free_func((GDestroyNotify)tm_image_free);
  Reader reader = {input, payload, TM_SIGNATURE_SIZE, session, images, NULL, NAN};
  session->format = g_strdup(_("Tidemark recording"));
  session->recorded = TRUE;
  session->growing = growing;

  guint8 signature[TM_SIGNATURE_SIZE];
  if (!read_bytes(&reader, signature, sizeof signature, NULL) ||
      memcmp(signature, TM_SIGNATURE, sizeof signature) != 0) {
    g_set_error_literal(
        error, TM_ERROR, TM_ERROR_BAD_INPUT,
        _("This session file is cut short, or was changed by being copied as text"));
    return NULL;
  }
  reader.gcs = tm_gc_queue_new(session);
  gboolean is_read = read_frames(&reader, size, progress, error);
  for (guint i = 0; i < images->len; i++)
    tm_image_finish_gc(images->pdata[i]);
  tm_gc_queue_close(reader.gcs);
  if (!is_read)
    return NULL;
  finish(&reader);
  return g_steal_pointer(&session);
}
