/* Turns the bytes of a session file into a session, a piece at a time. Private to core/reader. */
#pragma once

#include "core/progress.h"
#include "core/reader/heap-snapshots.h"
#include "core/session.h"
#include "format/frame.h"

typedef struct {
  TmSession *session;   /* has `settings` once its first frame is read */
  goffset offset;       /* of the first byte that it has not taken */
  gboolean has_stopped; /* at the end marker, or at damage */
  gboolean is_chunked;
  gboolean is_part; /* the file's first chunk was not the recording's */
  guint n_frames;

  /* Private. */
  GPtrArray *images;
  GHashTable *images_by_number;
  TmArrivals *arrivals;
  GBytes *about; /* the SESSION frame's payload */
  guint n_settings_warnings;
  GPtrArray *problems, *saves; /* GBytes: their frames' payloads */
  gboolean has_keep;
  guint64 chunk;
  double first_chunk_start, chunk_start;
  gboolean wants_signature, is_skipping, is_published;
  guint n_gaps;        /* runs of chunks that were skipped, or that the file lacks */
  double paused_since; /* NAN while collecting */
  guint n_sorts;
  guint n_pauses; /* that have ended */
  gboolean has_end;
  TmCommandEnd end;
} TmReader;

TmReader *tm_reader_new(void);
void tm_reader_free(TmReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmReader, tm_reader_free)

/* Takes as many whole frames as there are, until it has `max_frames` in all. Nobody else may hold
 * the session. */
gboolean tm_reader_take(TmReader *reader, TmFields *bytes, guint max_frames, GError **error);

/* The next bytes are the ledger of a chunk, of which it has read the first two frames at most. */
void tm_reader_skip_to_ledger(TmReader *reader, goffset ledger);

/* Whether an image in this ledger has yet to end a collector's call that began in this time. */
gboolean tm_reader_awaits_call(const TmReader *reader, TmFields ledger, TmInterval times);

/* Returns a reference to the session, as it would be if the file ended here. That takes time in
 * proportion to what is new. */
TmSession *tm_reader_publish(TmReader *reader, gboolean growing, GError **error);
