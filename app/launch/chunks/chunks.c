#include "launch/chunks/chunks.h"

#include "launch/chunks/state.h"

#include <math.h>

enum {
  FRAME_TARGET = 1024, /* damage costs one frame and all after it, so frames are small */

  /* A chunk ends at this size. It ends sooner once it is a minute old and restating has become a
   * small part of it. */
  FULL_CHUNK_RECORDS = 8 << 20,
  RECORDS_PER_RESTATED = 8,
};
#define USUAL_AGE_NS G_GUINT64_CONSTANT(60000000000)

static GByteArray *begin_frame(TmChunks *chunks)
{
  return g_byte_array_set_size(chunks->payload, 0);
}

static void end_frame(TmChunks *chunks, TmFrameType type)
{
  tm_append_frame(chunks->output, type, chunks->payload);
  chunks->length += TM_FRAME_HEADER_SIZE + chunks->payload->len;
}

static void put_frame(TmChunks *chunks, TmFrameType type, TmFields payload)
{
  tm_append_bytes(begin_frame(chunks), payload);
  end_frame(chunks, type);
}

/* Writes one frame or more. */
static void put_records(TmChunks *chunks, TmStream *stream, TmFrameType type, TmFields records)
{
  gboolean has_counts = type != TM_FRAME_RECORDS && type != TM_FRAME_DEFINITIONS;
  const TmImageCounts *counts = &stream->counts;
  const guint64 leading[] = {stream->number, counts->threads, counts->methods,
                             counts->nodes,  counts->gcs,     counts->last_gc};
  do {
    const guint8 *first = records.at;
    while (records.at < records.end && records.at - first < FRAME_TARGET) {
      if (type == TM_FRAME_DEFINITIONS)
        tm_take_number(&records);
      tm_take_record(&records, &(TmRecordType){0}, &(TmFields){0});
    }
    begin_frame(chunks);
    for (gsize i = 0; i < (has_counts ? G_N_ELEMENTS(leading) : 1); i++)
      tm_append_number(chunks->payload, leading[i]);
    tm_append_bytes(chunks->payload, (TmFields){first, records.at});
    end_frame(chunks, type);
  } while (records.at < records.end);
}

static void put_definitions(TmChunks *chunks, TmStream *stream)
{
  if (chunks->due->len > 0)
    put_records(chunks, stream, TM_FRAME_DEFINITIONS, tm_fields_of(chunks->due));
  g_byte_array_set_size(chunks->due, 0);
}

static void put_keep(TmChunks *chunks)
{
  if (!chunks->pace.age)
    return;
  tm_append_number(begin_frame(chunks), chunks->pace.keep);
  end_frame(chunks, TM_FRAME_KEEP);
}

static void put_spool(TmChunks *chunks, const TmStream *stream)
{
  tm_append_number(begin_frame(chunks), stream->number);
  tm_append_text(chunks->payload, stream->spool_name);
  if (stream->taken > 0)
    tm_append_number(chunks->payload, stream->taken);
  end_frame(chunks, TM_FRAME_SPOOL);
}

static void begin_chunk(TmChunks *chunks, guint64 now)
{
  g_byte_array_append(chunks->output, (const guint8 *)TM_SIGNATURE, TM_SIGNATURE_SIZE);
  chunks->length = TM_SIGNATURE_SIZE;
  chunks->records_length = 0;
  chunks->start = now;
  chunks->earliest = now;
  put_frame(chunks, TM_FRAME_SESSION, tm_fields_of(chunks->session));
  tm_append_number(begin_frame(chunks), chunks->number);
  tm_append_number(chunks->payload, now);
  tm_append_number(chunks->payload, chunks->paused);
  end_frame(chunks, TM_FRAME_CHUNK);
  put_keep(chunks);
}

static void free_stream(gpointer data)
{
  TmStream *stream = data;
  g_clear_pointer(&stream->definitions, tm_definitions_free);
  tm_standing_free(stream->standing);
  g_byte_array_unref(stream->threads);
  g_free(stream->spool_name);
  g_free(stream);
}

TmChunks *tm_chunks_new(TmFields session, GByteArray *output)
{
  TmChunks *chunks = g_new0(TmChunks, 1);
  chunks->output = output;
  chunks->session = g_byte_array_new();
  tm_append_bytes(chunks->session, session);
  chunks->payload = g_byte_array_new();
  chunks->due = g_byte_array_new();
  chunks->streams = g_hash_table_new_full(NULL, NULL, free_stream, NULL);
  chunks->active = g_ptr_array_new();
  chunks->pauses = g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref);
  const char *seconds = g_getenv("TIDEMARK_CHUNK_SECONDS");
  chunks->fixed_age =
      seconds ? (guint64)(fmin(fmax(g_ascii_strtod(seconds, NULL), 0), 1e9) * 1e9) : 0;
  begin_chunk(chunks, 0);
  return chunks;
}

void tm_chunks_free(TmChunks *chunks)
{
  g_byte_array_unref(chunks->session);
  g_byte_array_unref(chunks->payload);
  g_byte_array_unref(chunks->due);
  g_hash_table_unref(chunks->streams);
  g_ptr_array_unref(chunks->active);
  g_ptr_array_unref(chunks->pauses);
  g_free(chunks);
}

void tm_chunks_set_pace(TmChunks *chunks, TmChunkPace pace)
{
  chunks->pace = pace;
  put_keep(chunks);
}

TmChunkState tm_chunks_get_state(const TmChunks *chunks)
{
  return (TmChunkState){chunks->number, chunks->start, chunks->length, chunks->latest};
}

void tm_chunks_skip_streams(TmChunks *chunks, guint64 n_streams)
{
  chunks->n_streams = n_streams;
}

TmStream *tm_chunks_resume_stream(TmChunks *chunks, guint64 number)
{
  TmStream *stream = g_new0(TmStream, 1);
  stream->number = number;
  stream->chunk = chunks->number;
  stream->definitions = tm_definitions_new(chunks->due);
  stream->standing = tm_standing_new();
  stream->threads = g_byte_array_new();
  g_hash_table_add(chunks->streams, stream);
  g_ptr_array_add(chunks->active, stream);
  return stream;
}

TmStream *tm_chunks_begin_stream(TmChunks *chunks, const char *spool_name)
{
  TmStream *stream = tm_chunks_resume_stream(chunks, chunks->n_streams++);
  stream->spool_name = g_strdup(spool_name);
  put_spool(chunks, stream);
  return stream;
}

void tm_chunks_end_stream(TmChunks *chunks, TmStream *stream)
{
  g_clear_pointer(&stream->definitions, tm_definitions_free);
  if (stream->chunk != chunks->number)
    g_hash_table_remove(chunks->streams, stream);
}

guint64 tm_chunks_count_streams(const TmChunks *chunks)
{
  return chunks->n_streams;
}

gboolean tm_chunks_are_of(const TmChunks *chunks, TmFields session)
{
  return tm_fields_equal(session, tm_fields_of(chunks->session));
}

/* Returns the record's time, or G_MAXUINT64 if it has none. */
static guint64 follow_mentions(TmStream *stream, TmRecordType type, TmFields fields)
{
  guint64 time = G_MAXUINT64;
  for (const char *role = TM_RECORD_RULES[type].roles; role && *role; role++) {
    if (*role == 's' || *role == 'S') {
      tm_take_text(&fields);
      continue;
    }
    guint64 number = tm_take_number(&fields);
    if (*role == 'n' || *role == 'N')
      tm_definitions_mention_node(stream->definitions, number);
    else if (*role == 't' || *role == 'T')
      tm_definitions_mention_thread(stream->definitions, number);
    else if (*role == 'x')
      tm_definitions_mention_text(stream->definitions, number);
    else if (*role == 'w' || *role == 'W')
      time = number;
  }
  return time;
}

static void restate(TmChunks *chunks, TmStream *stream)
{
  stream->chunk = chunks->number;
  g_ptr_array_add(chunks->active, stream);
  tm_definitions_begin_chunk(stream->definitions);
  if (chunks->pace.keep)
    put_spool(chunks, stream);
  g_autoptr(GByteArray) records = g_byte_array_new();
  tm_standing_list(stream->standing, TM_RECORD_KIND_FACT, 0, records);
  put_records(chunks, stream, TM_FRAME_FACTS, tm_fields_of(records));

  tm_standing_list(stream->standing, TM_RECORD_KIND_OPEN, 0, g_byte_array_set_size(records, 0));
  TmRecordType type;
  for (TmFields rest = tm_fields_of(records), fields; tm_take_record(&rest, &type, &fields);)
    follow_mentions(stream, type, fields);
  put_definitions(chunks, stream);
  if (records->len > 0)
    put_records(chunks, stream, TM_FRAME_UNDER_WAY, tm_fields_of(records));
}

static void note_record(TmChunks *chunks, TmStream *stream, TmRecordType type, TmFields fields)
{
  guint64 time = follow_mentions(stream, type, fields);
  tm_definitions_note(stream->definitions, type, fields);
  tm_standing_note(stream->standing, type, fields, chunks->number);
  if (type == TM_RECORD_THREAD) {
    tm_append_record(stream->threads, type, fields);
  } else if (type == TM_RECORD_GC_BEGIN) {
    stream->counts.gcs++;
    stream->counts.last_gc = tm_take_number(&fields);
    stream->gc_start = time;
  } else if (type == TM_RECORD_GC_STALL || type == TM_RECORD_GC_END) {
    time = stream->gc_start;
  } else if (type == TM_RECORD_PROGRESS) {
    guint64 now = tm_take_number(&fields);
    chunks->latest = MAX(chunks->latest, now);
  }
  chunks->earliest = MIN(chunks->earliest, time);
}

gsize tm_chunks_add_records(TmChunks *chunks, TmStream *stream, TmFields records)
{
  if (stream->chunk != chunks->number)
    restate(chunks, stream);
  TmRecordType type;
  TmFields rest = records, fields;
  while (tm_take_record(&rest, &type, &fields))
    note_record(chunks, stream, type, fields);
  tm_definitions_count(stream->definitions, &stream->counts);
  put_definitions(chunks, stream);

  guint64 length_before = chunks->length;
  if (rest.at > records.at)
    put_records(chunks, stream, TM_FRAME_RECORDS, (TmFields){records.at, rest.at});
  chunks->records_length += chunks->length - length_before;
  stream->taken += (gsize)(rest.at - records.at);
  return (gsize)(rest.at - records.at);
}

void tm_chunks_add_frame(TmChunks *chunks, TmFrameType type, TmFields payload)
{
  guint64 length_before = chunks->length;
  put_frame(chunks, type, payload);
  if (type == TM_FRAME_HEAP_PIECE || type == TM_FRAME_HEAP_END)
    chunks->records_length += chunks->length - length_before;
  if (type == TM_FRAME_HEAP_END) {
    tm_take_number(&payload);
    guint64 time = tm_take_number(&payload);
    chunks->earliest = MIN(chunks->earliest, time);
  }
  if (type != TM_FRAME_PAUSE)
    return;
  GByteArray *copy = g_byte_array_new();
  tm_append_bytes(copy, payload);
  g_ptr_array_add(chunks->pauses, copy);
  tm_take_number(&payload);
  chunks->paused = tm_take_number(&payload) != 0;
}

gboolean tm_chunks_is_due(const TmChunks *chunks, guint64 now)
{
  guint64 age = now - chunks->start;
  guint64 restated = chunks->length - chunks->records_length;
  if (chunks->records_length == 0)
    return FALSE;
  if (chunks->records_length >= FULL_CHUNK_RECORDS)
    return TRUE;
  if (chunks->pace.age)
    return age >= chunks->pace.age || chunks->length >= chunks->pace.size;
  if (chunks->fixed_age)
    return age >= chunks->fixed_age;
  return age >= USUAL_AGE_NS && chunks->records_length >= RECORDS_PER_RESTATED * restated;
}

static void put_ledger(TmChunks *chunks)
{
  for (guint i = 0; i < chunks->active->len; i++) {
    TmStream *stream = chunks->active->pdata[i];
    tm_standing_list(stream->standing, TM_RECORD_KIND_FACT, chunks->number, stream->threads);
    put_records(chunks, stream, TM_FRAME_LEDGER_IMAGE, tm_fields_of(stream->threads));
    g_byte_array_set_size(stream->threads, 0);
    if (!stream->definitions)
      g_hash_table_remove(chunks->streams, stream);
  }
  for (guint i = 0; i < chunks->pauses->len; i++)
    put_frame(chunks, TM_FRAME_LEDGER_PAUSE, tm_fields_of(chunks->pauses->pdata[i]));
  g_ptr_array_set_size(chunks->active, 0);
  g_ptr_array_set_size(chunks->pauses, 0);
}

void tm_chunks_cut(TmChunks *chunks, guint64 now)
{
  guint64 ledger_start = chunks->length;
  put_ledger(chunks);
  guint8 end[TM_CHUNK_END_PAYLOAD] = {0}, *at = end;
  const guint64 fields[] = {chunks->length, chunks->length - ledger_start, chunks->earliest, now};
  for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
    at = tm_put_number(at, fields[i]);
  put_frame(chunks, TM_FRAME_CHUNK_END, (TmFields){end, end + sizeof end});
  chunks->number++;
  begin_chunk(chunks, now);
  g_autoptr(GList) live = chunks->pace.age ? tm_chunks_list_live(chunks) : NULL;
  for (const GList *link = live; link; link = link->next)
    restate(chunks, link->data);
}
