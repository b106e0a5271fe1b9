#include "core/reader/session-file.h"
#include "launch/chunks/chunks.h"

#include <sys/mman.h>
#include <unistd.h>

#define SECOND G_GUINT64_CONSTANT(1000000000)
#define N_CHUNKS 5

/* Five chunks of ten seconds, with one process. */
typedef struct {
  GByteArray *file;
  TmChunks *chunks;
  TmStream *stream;
  guint starts[N_CHUNKS + 1], n_cuts;
} Recording;

static GByteArray *numbers(const guint64 *values, gsize count)
{
  GByteArray *fields = g_byte_array_new();
  for (gsize i = 0; i < count; i++)
    tm_append_number(fields, values[i]);
  return fields;
}
#define NUMBERS(...) \
  numbers((guint64[]){__VA_ARGS__}, sizeof((guint64[]){__VA_ARGS__}) / sizeof(guint64))

static void add_record(Recording *recording, TmRecordType type, GByteArray *fields)
{
  g_autoptr(GByteArray) record = g_byte_array_new();
  tm_append_record(record, type, tm_fields_of(fields));
  tm_chunks_add_records(recording->chunks, recording->stream, tm_fields_of(record));
  g_byte_array_unref(fields);
}

static void add_frame(Recording *recording, TmFrameType type, GByteArray *fields)
{
  tm_chunks_add_frame(recording->chunks, type, tm_fields_of(fields));
  g_byte_array_unref(fields);
}

static void cut(Recording *recording)
{
  guint before = recording->file->len;
  guint64 now = ++recording->n_cuts * 10 * SECOND;
  add_record(recording, TM_RECORD_PROGRESS, NUMBERS(now, 0, 1000));
  tm_chunks_cut(recording->chunks, now);
  const guint8 *next = memmem(recording->file->data + before, recording->file->len - before,
                              TM_SIGNATURE, TM_SIGNATURE_SIZE);
  recording->starts[recording->n_cuts] = (guint)(next - recording->file->data);
}

/* Paused from 5 s to 25 s. A call lasts from 12 s to 38 s, and a GC from 19 s to 41 s. The
 * thread is blocked from 5 s to 42 s, and then runs for two of three seconds. */
static void record(Recording *recording, gconstpointer unused)
{
  g_autoptr(GByteArray) about = NUMBERS(1, 0);
  tm_append_text(about, "[Tidemark]\nversion=1\n[Collector 1]\nname=A#b\n");
  recording->file = g_byte_array_new();
  recording->chunks = tm_chunks_new(tm_fields_of(about), recording->file);
  recording->stream = tm_chunks_begin_stream(recording->chunks, "spool");
  add_record(recording, TM_RECORD_PROCESS, NUMBERS(7, 1, 0, 0));
  add_record(recording, TM_RECORD_THREAD, NUMBERS(1));
  add_frame(recording, TM_FRAME_PAUSE, NUMBERS(5 * SECOND, 1));
  add_record(recording, TM_RECORD_IDLE, NUMBERS(1, TM_THREAD_BLOCKED));
  add_record(recording, TM_RECORD_STATES, NUMBERS(0, 5 * SECOND, 5 * SECOND));
  cut(recording);
  for (guint64 second = 10; second < 20; second++)
    add_record(recording, TM_RECORD_STATES, NUMBERS(0, second * SECOND, SECOND));
  add_record(recording, TM_RECORD_CALL_OPEN, NUMBERS(1, 0, 12 * SECOND, 0));
  add_record(recording, TM_RECORD_GC_BEGIN, NUMBERS(1, 19 * SECOND, 0, 1));
  add_record(recording, TM_RECORD_GC_STALL, NUMBERS(0, 1000));
  cut(recording);
  add_frame(recording, TM_FRAME_PAUSE, NUMBERS(25 * SECOND, 0));
  add_record(recording, TM_RECORD_STATES, NUMBERS(0, 20 * SECOND, 10 * SECOND));
  cut(recording);
  add_record(recording, TM_RECORD_STATES, NUMBERS(0, 30 * SECOND, 10 * SECOND));
  add_record(recording, TM_RECORD_CALL,
             NUMBERS(1, 0, 12 * SECOND, TM_CALL_FLAG_OPENED, 26 * SECOND));
  cut(recording);
  add_record(recording, TM_RECORD_GC_STALL, NUMBERS(22 * SECOND, 2000));
  add_record(recording, TM_RECORD_GC_END, NUMBERS(10));
  add_record(recording, TM_RECORD_STATES, NUMBERS(0, 40 * SECOND, 2 * SECOND));
  add_record(recording, TM_RECORD_STATES, NUMBERS(1, 42 * SECOND, 3 * SECOND, 2 * SECOND));
  add_record(recording, TM_RECORD_STATES, NUMBERS(0, 45 * SECOND, SECOND));
  add_record(recording, TM_RECORD_STATES, NUMBERS(1, 43 * SECOND, SECOND, SECOND));
  add_record(recording, TM_RECORD_PROGRESS, NUMBERS(50 * SECOND, 1, 1000, 1, 1));
  add_frame(recording, TM_FRAME_END, NUMBERS(1));
  recording->starts[N_CHUNKS] = recording->file->len;
}

static void discard(Recording *recording, gconstpointer unused)
{
  tm_chunks_free(recording->chunks);
  g_byte_array_unref(recording->file);
}

static TmSession *read_chunks(const Recording *recording, guint first, guint end, TmInterval times)
{
  int fd = memfd_create("session", 0);
  gssize length = recording->starts[end] - recording->starts[first];
  g_assert_cmpint(write(fd, recording->file->data + recording->starts[first], length), ==, length);
  TmSession *session = tm_session_file_read(fd, times, NULL, NULL);
  close(fd);
  return session;
}

static void assert_one_pause(const TmSession *session, double start, double end)
{
  g_assert_cmpuint(session->pauses->len, ==, 1);
  g_assert_cmpfloat(g_array_index(session->pauses, TmInterval, 0).start, ==, start);
  g_assert_cmpfloat(g_array_index(session->pauses, TmInterval, 0).end, ==, end);
}

static void assert_one_call(const TmSession *session, double start, double end, gboolean unfinished)
{
  g_assert_cmpuint(session->slices[TM_SLICE_CALL]->len, ==, 1);
  const TmSlice *call = tm_slice_at(session->slices[TM_SLICE_CALL], 0);
  g_assert_cmpfloat(call->start, ==, start);
  g_assert_cmpfloat(call->end, ==, end);
  g_assert_cmpint(call->unfinished, ==, unfinished);
}

static void test_part(Recording *recording, gconstpointer unused)
{
  g_autoptr(TmSession) session = read_chunks(recording, 2, N_CHUNKS, TM_ALL_TIME);
  g_assert_cmpfloat(session->start, ==, 20);
  assert_one_pause(session, 20, 25);
  assert_one_call(session, 20, 38, TRUE);
  g_assert_cmpuint(g_array_index(session->collector_results, TmCollectorResult, 0).calls, ==, 0);
  g_assert_cmpuint(session->gcs.length, ==, 0);
  g_assert_cmpuint(tm_session_process(session, 0)->earlier_gcs, ==, 1);
  g_assert_true(isnan(tm_session_process(session, 0)->peak_rss));
}

static void test_range_has_what_began_in_it(Recording *recording, gconstpointer unused)
{
  g_autoptr(TmSession) session = read_chunks(recording, 0, N_CHUNKS, (TmInterval){11, 19.5});
  g_assert_true(session->partly_read && session->complete);
  assert_one_pause(session, 5, 25);
  assert_one_call(session, 12, 38, FALSE);
  g_assert_cmpuint(session->gcs.length, ==, 1);
  g_assert_cmpfloat(tm_gc_table_get(&session->gcs, 0, TM_GC_PAUSE), ==, 3000 / 1e9);
}

static void test_range_has_what_is_under_way(Recording *recording, gconstpointer unused)
{
  g_autoptr(TmSession) middle = read_chunks(recording, 0, N_CHUNKS, (TmInterval){21, 22});
  assert_one_call(middle, 12, 38, FALSE);

  g_autoptr(TmSession) late = read_chunks(recording, 0, N_CHUNKS, (TmInterval){40.5, 45});
  assert_one_pause(late, 5, 25);
  g_assert_cmpuint(late->slices[TM_SLICE_CALL]->len, ==, 0);
  g_assert_cmpuint(late->gcs.rows[0].n_stalls, ==, 1);
  g_assert_cmpfloat(g_array_index(late->stalls, TmStall, late->gcs.rows[0].first_stall).start, ==,
                    41);
  g_assert_cmpuint(tm_session_process(late, 0)->recorded_gcs, ==, 1);
  g_assert_cmpuint(tm_session_process(late, 0)->missed_gcs, ==, 0);
}

static void assert_states(const TmSession *session, guint count, double blocked_from)
{
  const GArray *slices = session->slices[TM_SLICE_STATES];
  g_assert_cmpuint(slices->len, ==, count);
  double time = blocked_from;
  for (guint row = 0; row < count - 1; row++) {
    const TmStateSlice *stay = tm_state_slice_at(slices, row);
    g_assert_cmpfloat(stay->slice.start, ==, time);
    g_assert_cmpfloat(stay->times.seconds[TM_THREAD_BLOCKED], ==, stay->slice.end - time);
    time = stay->slice.end;
  }
  g_assert_cmpfloat(time, ==, 42);
  const TmStateSlice *last = tm_state_slice_at(slices, count - 1);
  g_assert_cmpfloat(last->slice.end, ==, 45);
  g_assert_cmpfloat(last->times.seconds[TM_THREAD_RUNNING], ==, 2);
  g_assert_cmpfloat(last->times.seconds[TM_THREAD_UNKNOWN], ==, 1);
}

/* An idle thread has one slice in each chunk, however many flushes that holds. */
static void test_idle_thread(Recording *recording, gconstpointer unused)
{
  g_autoptr(TmSession) whole = read_chunks(recording, 0, N_CHUNKS, TM_ALL_TIME);
  assert_states(whole, 6, 5);
  g_autoptr(TmSession) part = read_chunks(recording, 2, N_CHUNKS, TM_ALL_TIME);
  assert_states(part, 4, 20);
  g_autoptr(TmSession) range = read_chunks(recording, 0, N_CHUNKS, (TmInterval){40.5, 45});
  assert_states(range, 2, 40);
}

static void test_when_a_chunk_is_due(Recording *recording, gconstpointer unused)
{
  g_assert_false(tm_chunks_is_due(recording->chunks, 1000 * SECOND));
  for (guint i = 0; i < 1000; i++)
    add_record(recording, TM_RECORD_PROGRESS, NUMBERS(50 * SECOND));
  g_assert_false(tm_chunks_is_due(recording->chunks, 99 * SECOND));
  g_assert_true(tm_chunks_is_due(recording->chunks, 100 * SECOND));
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add("/chunks/part", Recording, NULL, record, test_part, discard);
  g_test_add("/chunks/range/began", Recording, NULL, record, test_range_has_what_began_in_it,
             discard);
  g_test_add("/chunks/range/under-way", Recording, NULL, record, test_range_has_what_is_under_way,
             discard);
  g_test_add("/chunks/idle-thread", Recording, NULL, record, test_idle_thread, discard);
  g_test_add("/chunks/due", Recording, NULL, record, test_when_a_chunk_is_due, discard);
  return g_test_run();
}
