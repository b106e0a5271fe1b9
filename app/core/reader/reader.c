#include "core/reader/reader.h"

#include "core/error.h"
#include "core/reader/session-warnings.h"
#include "core/settings-text.h"

#include <glib/gi18n.h>

TmReader *tm_reader_new(void)
{
  TmReader *reader = g_new0(TmReader, 1);
  reader->session = tm_session_new();
  reader->session->format = g_strdup(_("Tidemark recording"));
  reader->session->recorded = TRUE;
  reader->images = g_ptr_array_new_with_free_func((GDestroyNotify)tm_image_free);
  reader->images_by_number = g_hash_table_new(NULL, NULL);
  reader->problems = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  reader->saves = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  reader->arrivals = tm_arrivals_new();
  reader->wants_signature = TRUE;
  reader->paused_since = NAN;
  return reader;
}

void tm_reader_free(TmReader *reader)
{
  tm_session_unref(reader->session);
  g_ptr_array_unref(reader->images);
  g_hash_table_unref(reader->images_by_number);
  g_ptr_array_unref(reader->problems);
  g_ptr_array_unref(reader->saves);
  tm_arrivals_free(reader->arrivals);
  g_clear_pointer(&reader->about, g_bytes_unref);
  g_free(reader);
}

static GBytes *keep(TmFields fields)
{
  return g_bytes_new(fields.at, (gsize)(fields.end - fields.at));
}

static TmFields fields_of(GBytes *bytes)
{
  gsize size = 0;
  const guint8 *data = g_bytes_get_data(bytes, &size);
  return (TmFields){data, size ? data + size : data};
}

static void apply_settings(TmSession *session)
{
  const TmSettings *settings = session->settings;
  session->has_gc_data = settings->gc_data;
  session->profile = settings->mode == TM_MODE_SAMPLE  ? TM_PROFILE_SAMPLED
                     : settings->mode == TM_MODE_TRACE ? TM_PROFILE_TRACED
                                                       : TM_PROFILE_NONE;
  session->has_allocations = settings->allocations && session->profile != TM_PROFILE_NONE;
  session->follows_objects = settings->heap;
  session->has_objects = settings->heap;
  for (guint i = 0; i < settings->collectors->len; i++) {
    const char *name = tm_settings_collector(settings, i)->name;
    TmCollectorResult result = {.label = tm_string_table_intern(&session->strings, name),
                                .first_drop = INFINITY};
    g_array_append_val(session->collector_results, result);
  }
}

static void read_session(TmReader *reader, TmFields fields)
{
  TmSession *session = reader->session;
  reader->about = keep(fields);
  session->started_at = (gint64)(tm_take_number(&fields) & G_MAXINT64);
  session->working_folder = tm_take_string(&fields);
  TmFields text = tm_take_text(&fields);
  session->settings = tm_settings_from_session_text((const char *)text.at,
                                                    (gsize)(text.end - text.at), session->warnings);
  reader->n_settings_warnings = session->warnings->len;
  apply_settings(session);

  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  for (guint64 left = tm_take_number(&fields); left > 0 && fields.at < fields.end; left--) {
    g_autofree char *argument = tm_take_string(&fields);
    g_strv_builder_add(command, argument ? argument : "");
  }
  session->command = g_strv_builder_end(command);
  session->host_name = tm_take_string(&fields);
}

static void set_paused(TmReader *reader, double time, gboolean paused)
{
  if (!paused && time >= reader->paused_since) {
    TmInterval pause = {reader->paused_since, time};
    reader->n_pauses = g_array_append_val(reader->session->pauses, pause)->len;
  }
  reader->paused_since = paused ? fmin(reader->paused_since, time) : NAN;
}

/* FALSE if it does not follow the chunk before. */
static gboolean begin_chunk(TmReader *reader, TmFields fields)
{
  guint64 number = tm_take_number(&fields);
  if (reader->n_frames > 1 && number != reader->chunk)
    return FALSE;
  reader->session->last_chunk = number;
  if (reader->n_frames > 1)
    return TRUE;
  reader->session->first_chunk = reader->chunk = number;
  reader->is_chunked = TRUE;
  reader->is_part = number > 0;
  reader->n_gaps = reader->is_part;
  reader->first_chunk_start = reader->chunk_start = tm_take_seconds(&fields);
  set_paused(reader, reader->chunk_start, tm_take_number(&fields) != 0);
  return TRUE;
}

/* Sorting chunk by chunk keeps it in the processor's cache, and its cost linear. */
static void settle(TmReader *reader)
{
  tm_session_settle(reader->session);
  reader->n_sorts++;
}

/* Only when it is next needed, since most images of a long recording may have ended. */
static TmImage *with_rows_found(const TmReader *reader, TmImage *image)
{
  if (image->n_sorts != reader->n_sorts)
    tm_image_find_rows(image);
  image->n_sorts = reader->n_sorts;
  return image;
}

static void end_chunk(TmReader *reader, TmFields fields)
{
  for (int skipped = 0; skipped < 3; skipped++)
    tm_take_number(&fields);
  reader->chunk_start = tm_take_seconds(&fields);
  if (!reader->is_skipping)
    settle(reader);
  reader->chunk++;
  reader->wants_signature = TRUE;
  reader->is_skipping = FALSE;
}

/* Takes an image's number. In a whole file they appear in order, and others are damage. */
static TmImage *take_image(TmReader *reader, TmFields *fields, gboolean *is_new)
{
  guint64 number = tm_take_number(fields);
  TmImage *image = g_hash_table_lookup(reader->images_by_number, GSIZE_TO_POINTER(number));
  *is_new = !image;
  if (image)
    return with_rows_found(reader, image);
  if (!reader->is_part && number != reader->images->len)
    return NULL;
  image = tm_image_new(reader->session);
  image->n_gaps = reader->n_gaps;
  image->n_sorts = reader->n_sorts;
  image->reads_heap_by_chunk = reader->has_keep;
  image->entered_chunk = G_MAXUINT64;
  g_ptr_array_add(reader->images, image);
  g_hash_table_insert(reader->images_by_number, GSIZE_TO_POINTER(number), image);
  return image;
}

static TmImageCounts take_counts(TmFields *fields)
{
  TmImageCounts counts = {tm_take_number(fields)};
  counts.methods = tm_take_number(fields);
  counts.nodes = tm_take_number(fields);
  counts.gcs = tm_take_number(fields);
  counts.last_gc = tm_take_number(fields);
  return counts;
}

/* What a chunk restates is news only in an image's first chunk after a gap. */
static void read_restated(TmReader *reader, TmImage *image, gboolean is_new, TmFrame frame)
{
  TmImageCounts counts = take_counts(&frame.payload);
  if (is_new || image->n_gaps != reader->n_gaps) {
    image->n_gaps = reader->n_gaps;
    image->entered_chunk = reader->chunk;
    tm_image_enter(image, &counts);
  }
  if (image->entered_chunk != reader->chunk)
    return;
  if (frame.type == TM_FRAME_UNDER_WAY) {
    image->is_restating = TRUE;
    tm_image_read(image, frame.payload);
    image->is_restating = FALSE;
  } else if (reader->is_part) {
    tm_image_join(image, reader->chunk_start, &counts, frame.payload);
  }
}

static void read_about_image(TmReader *reader, TmFrame frame)
{
  gboolean is_new;
  TmImage *image = take_image(reader, &frame.payload, &is_new);
  if (!image)
    return;
  if (frame.type == TM_FRAME_RECORDS) {
    tm_image_read(image, frame.payload);
  } else if (frame.type == TM_FRAME_DEFINITIONS) {
    tm_image_read_definitions(image, frame.payload);
  } else if (frame.type == TM_FRAME_LEDGER_IMAGE) {
    TmImageCounts counts = take_counts(&frame.payload);
    tm_image_read(image, frame.payload);
    tm_image_count_gcs(image, &counts);
    image->n_gaps = 0;
  } else {
    read_restated(reader, image, is_new, frame);
  }
}

static void read_end(TmReader *reader, TmFields fields)
{
  reader->end.exit_status = (int)(tm_take_number(&fields) & 0x1ff) - 1;
  reader->end.pid = (int)(tm_take_number(&fields) & G_MAXINT32);
  reader->end.signal = (int)(tm_take_number(&fields) & 0x7f);
  reader->session->exit_status = reader->end.exit_status;
  reader->has_end = reader->has_stopped = TRUE;
}

static gboolean concerns(const TmReader *reader, const TmFrame *frame)
{
  if (frame->version < 2)
    return frame->type <= TM_FRAME_END;
  if (frame->type == TM_FRAME_LEDGER_IMAGE || frame->type == TM_FRAME_LEDGER_PAUSE)
    return reader->is_skipping;
  if (frame->type >= TM_FRAME_FACTS && frame->type <= TM_FRAME_DEFINITIONS)
    return reader->n_gaps > 0;
  return TRUE;
}

/* FALSE if it is of another recording, or out of its place. */
static gboolean read_frame(TmReader *reader, TmFrame frame)
{
  switch (frame.type) {
  case TM_FRAME_SESSION:
    if (!reader->about)
      read_session(reader, frame.payload);
    return frame.version < 2 || tm_fields_equal(frame.payload, fields_of(reader->about));
  case TM_FRAME_CHUNK:
    return begin_chunk(reader, frame.payload);
  case TM_FRAME_CHUNK_END:
    end_chunk(reader, frame.payload);
    break;
  case TM_FRAME_RECORDS:
  case TM_FRAME_FACTS:
  case TM_FRAME_UNDER_WAY:
  case TM_FRAME_DEFINITIONS:
  case TM_FRAME_LEDGER_IMAGE:
    read_about_image(reader, frame);
    break;
  case TM_FRAME_PAUSE:
  case TM_FRAME_LEDGER_PAUSE: {
    double time = tm_take_seconds(&frame.payload);
    set_paused(reader, time, tm_take_number(&frame.payload) != 0);
    break;
  }
  case TM_FRAME_PROBLEM:
    g_ptr_array_add(reader->problems, keep(frame.payload));
    break;
  case TM_FRAME_END:
    read_end(reader, frame.payload);
    break;
  case TM_FRAME_HEAP_PIECE:
    tm_arrivals_take_piece(reader->arrivals, frame.payload, reader->offset);
    break;
  case TM_FRAME_HEAP_END:
    tm_arrivals_take_end(reader->arrivals, frame.payload, reader->images);
    break;
  case TM_FRAME_KEEP:
    reader->has_keep = tm_take_number(&frame.payload) > 0;
    reader->session->is_kept = TRUE;
    break;
  case TM_FRAME_SAVED:
    g_ptr_array_add(reader->saves, keep(frame.payload));
    reader->session->is_kept = TRUE;
    break;
  case TM_FRAME_SPOOL:
    break;
  }
  return TRUE;
}

static void reopen(TmReader *reader)
{
  if (!reader->is_published)
    return;
  reader->is_published = FALSE;
  reader->session->complete = TRUE;
  g_ptr_array_set_size(reader->session->warnings, (gint)reader->n_settings_warnings);
  g_array_set_size(reader->session->pauses, reader->n_pauses);
  for (guint i = 0; i < reader->images->len; i++)
    tm_image_reopen(reader->images->pdata[i]);
}

gboolean tm_reader_take(TmReader *reader, TmFields *bytes, guint max_frames, GError **error)
{
  reopen(reader);
  while (reader->n_frames < max_frames && !reader->has_stopped) {
    TmFields rest = *bytes;
    TmFrame frame;
    TmFrameState state =
        reader->wants_signature ? tm_take_signature(&rest) : tm_take_frame(&rest, &frame);
    if (state != TM_FRAME_STATE_GOOD) {
      reader->has_stopped = state == TM_FRAME_STATE_DAMAGED;
      break;
    }
    if (reader->wants_signature) {
      reader->wants_signature = FALSE;
    } else if (frame.version > TM_FORMAT_VERSION && frame.type <= TM_FRAME_CHUNK_END) {
      g_set_error(error, TM_ERROR, TM_ERROR_TOO_NEW,
                  _("This session has format version %u, which needs a newer Tidemark"),
                  frame.version);
      return FALSE;
    } else if ((!reader->about && frame.type != TM_FRAME_SESSION) ||
               (concerns(reader, &frame) && !read_frame(reader, frame))) {
      reader->has_stopped = TRUE;
      break;
    } else {
      reader->n_frames++;
    }
    reader->offset += rest.at - bytes->at;
    *bytes = rest;
  }
  return TRUE;
}

void tm_reader_skip_to_ledger(TmReader *reader, goffset ledger)
{
  reader->offset = ledger;
  reader->wants_signature = FALSE;
  reader->is_skipping = reader->session->partly_read = TRUE;
  reader->n_gaps++;
}

gboolean tm_reader_awaits_call(const TmReader *reader, TmFields ledger, TmInterval times)
{
  for (TmFrame frame; tm_take_frame(&ledger, &frame) == TM_FRAME_STATE_GOOD;) {
    if (frame.type != TM_FRAME_LEDGER_IMAGE)
      continue;
    guint64 number = tm_take_number(&frame.payload);
    const TmImage *image = g_hash_table_lookup(reader->images_by_number, GSIZE_TO_POINTER(number));
    if (image && (tm_image_awaits_call(image, times) || tm_image_awaits_request(image, times)))
      return TRUE;
  }
  return FALSE;
}

static void warn(TmReader *reader)
{
  TmSession *session = reader->session;
  for (guint i = 0; i < reader->saves->len; i++)
    tm_warn_of_save(session, fields_of(reader->saves->pdata[i]));
  for (guint i = 0; i < reader->problems->len; i++) {
    TmFields fields = fields_of(reader->problems->pdata[i]);
    TmProblem problem = (TmProblem)(tm_take_number(&fields) & 0xff);
    g_autofree char *text = tm_take_string(&fields);
    tm_warn_of_problem(session, problem, text ? text : "");
  }
  gboolean ends_with_chunk = reader->wants_signature && !reader->has_stopped && !session->growing;
  if (!reader->has_end && !ends_with_chunk)
    tm_warn_of_bad_end(session, reader->offset, reader->has_stopped);
  tm_warn_of_images(session, reader->images, reader->has_end ? &reader->end : NULL,
                    reader->saves->len > 0);
  tm_warn_of_collectors(session);
  tm_arrivals_warn(reader->arrivals, session, reader->images);
  if (reader->is_part && session->is_kept && !ends_with_chunk)
    tm_warn_of_kept_part(session, reader->first_chunk_start);
  else if (reader->is_part || ends_with_chunk)
    tm_warn_of_part(session, reader->first_chunk_start,
                    ends_with_chunk ? reader->chunk_start : session->end);
}

TmSession *tm_reader_publish(TmReader *reader, gboolean growing, GError **error)
{
  TmSession *session = reader->session;
  if (!session->settings) {
    g_set_error_literal(
        error, TM_ERROR, TM_ERROR_BAD_INPUT,
        reader->wants_signature
            ? _("This session file is cut short, or was changed by being copied as text")
            : _("This session file is cut short or damaged at its very start"));
    return NULL;
  }
  reopen(reader);
  reader->is_published = TRUE;
  session->growing = growing && !reader->has_end;
  tm_arrivals_match(reader->arrivals, reader->images);
  for (guint i = 0; i < reader->images->len; i++)
    tm_image_publish(with_rows_found(reader, reader->images->pdata[i]));
  tm_images_choose_nearest(reader->images, session);
  settle(reader);
  if (session->end >= reader->paused_since)
    g_array_append_vals(session->pauses, &(TmInterval){reader->paused_since, session->end}, 1);
  warn(reader);
  if (!session->growing)
    tm_session_finish(session);
  return tm_session_ref(session);
}
