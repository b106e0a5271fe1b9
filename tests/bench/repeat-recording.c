/* repeat-recording INPUT FROM TO BYTES > OUTPUT
 *
 * Makes a long session from a real recording of one process, by laying the records of the seconds
 * FROM to TO end to end until there are BYTES. The launcher's own code lays out the chunks. The
 * session's length in seconds goes to standard error. */
#include "launch/chunks/chunks.h"

#include <stdio.h>

enum {
  MAX_FIELDS = 10,
  DRAIN_PERIOD_NS = 100000000,
};
#define LONGEST_CALL_NS G_GUINT64_CONSTANT(5000000000)

/* Of the records that are repeated: which fields, from 1, hold the time and GC.count. */
static const struct {
  gboolean is_repeated;
  int time, gc_count;
} PLACES[256] = {
    [TM_RECORD_PROGRESS] = {TRUE, 1, 2}, [TM_RECORD_GC_BEGIN] = {TRUE, 2, 1},
    [TM_RECORD_GC_STALL] = {TRUE},       [TM_RECORD_GC_END] = {TRUE},
    [TM_RECORD_CALL] = {TRUE, 3},        [TM_RECORD_SAMPLE] = {TRUE, 2},
    [TM_RECORD_RESIDENT] = {TRUE, 1},    [TM_RECORD_HEAP] = {TRUE, 1},
    [TM_RECORD_CALL_OPEN] = {TRUE, 3},
};

typedef struct {
  TmChunks *chunks;
  TmStream *stream;
  GByteArray *output, *pending;
  guint64 now, drained_at, written, gc_count;
} Writer;

static void drain(Writer *writer)
{
  tm_chunks_add_records(writer->chunks, writer->stream, tm_fields_of(writer->pending));
  if (tm_chunks_is_due(writer->chunks, writer->now))
    tm_chunks_cut(writer->chunks, writer->now);
  writer->written += fwrite(writer->output->data, 1, writer->output->len, stdout);
  g_byte_array_set_size(writer->output, 0);
  g_byte_array_set_size(writer->pending, 0);
  writer->drained_at = writer->now;
}

static void repeat(Writer *writer, TmRecordType type, TmFields fields, guint64 delay)
{
  guint8 bytes[MAX_FIELDS * TM_NUMBER_MAX_SIZE], *at = bytes;
  guint64 time = 0;
  for (int place = 1; place <= MAX_FIELDS && fields.at < fields.end; place++) {
    guint64 number = tm_take_number(&fields);
    if (place == PLACES[type].time)
      time = number += delay;
    else if (place == PLACES[type].gc_count && delay > 0)
      number = writer->gc_count += type == TM_RECORD_GC_BEGIN;
    else if (place == PLACES[type].gc_count)
      writer->gc_count = MAX(writer->gc_count, number);
    else if (type == TM_RECORD_SAMPLE && place == 3)
      time += number;
    at = tm_put_number(at, number);
  }
  tm_append_record(writer->pending, type, (TmFields){bytes, at});
  writer->now = MAX(writer->now, time);
  if (writer->now > writer->drained_at + DRAIN_PERIOD_NS)
    drain(writer);
}

int main(int argc, char **argv)
{
  g_autofree guint8 *input = NULL;
  gsize size = 0;
  if (argc != 5 || !g_file_get_contents(argv[1], (char **)&input, &size, NULL))
    return 2;
  guint64 from = (guint64)(g_ascii_strtod(argv[2], NULL) * 1e9);
  guint64 to = (guint64)(g_ascii_strtod(argv[3], NULL) * 1e9);
  g_autoptr(GByteArray) output = g_byte_array_new();
  g_autoptr(GByteArray) pending = g_byte_array_new();
  g_autoptr(GByteArray) loop = g_byte_array_new();
  Writer writer = {.output = output, .pending = pending};

  TmRecordType type;
  TmFields rest = {input, input + size}, fields;
  for (TmFrame frame; writer.now < to;) {
    tm_take_signature(&rest);
    if (tm_take_frame(&rest, &frame) != TM_FRAME_STATE_GOOD)
      return 2;
    if (!writer.chunks) {
      writer.chunks = tm_chunks_new(frame.payload, output);
      writer.stream = tm_chunks_begin_stream(writer.chunks, "");
    }
    if (frame.type != TM_FRAME_RECORDS || tm_take_number(&frame.payload) != 0)
      continue;
    while (writer.now < to && tm_take_record(&frame.payload, &type, &fields)) {
      /* Its end might lie past TO, and then it would last all day. */
      if (type == TM_RECORD_CALL_OPEN && writer.now + LONGEST_CALL_NS > to)
        continue;
      if (PLACES[type].is_repeated && writer.now >= from)
        tm_append_record(loop, type, fields);
      if (PLACES[type].is_repeated)
        repeat(&writer, type, fields, 0);
      else
        tm_append_record(pending, type, fields);
    }
  }

  guint64 bytes = g_ascii_strtoull(argv[4], NULL, 10);
  for (guint64 delay = to - from; loop->len > 0 && writer.written < bytes; delay += to - from)
    for (rest = tm_fields_of(loop); tm_take_record(&rest, &type, &fields);)
      repeat(&writer, type, fields, delay);
  drain(&writer);
  tm_chunks_add_frame(writer.chunks, TM_FRAME_END, (TmFields){0});
  fwrite(output->data, 1, output->len, stdout);
  tm_chunks_free(writer.chunks);
  fprintf(stderr, "%.0f\n", (double)writer.now / 1e9);
  return 0;
}
