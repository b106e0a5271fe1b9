#include "core/error.h"
#include "launch/flight/ring.h"
#include "launch/flight/save-schedule.h"
#include "launch/flight/triggers.h"

#include "core/reader/live-file.h"

#include <glib/gstdio.h>
#include <math.h>
#include <signal.h>
#include <sys/resource.h>

#define SECOND G_GUINT64_CONSTANT(1000000000)

static void test_triggers(void)
{
  static const struct {
    const char *text;
    TmSaveMetric metric;
    double limit;
  } good[] = {
      {"latency:500ms", TM_SAVE_ON_LATENCY, 0.5},
      {"request:250", TM_SAVE_ON_LATENCY, 0.25},
      {"Request_Latency:1.5 s", TM_SAVE_ON_LATENCY, 1.5},
      {"gc:800us", TM_SAVE_ON_PAUSE, 0.0008},
      {"gc-pause:.5", TM_SAVE_ON_PAUSE, 0.0005},
      {"rss:2GB", TM_SAVE_ON_RSS, 2e9},
      {"memory:512MiB", TM_SAVE_ON_RSS, 536870912},
      {"rss:300", TM_SAVE_ON_RSS, 3e8},
      {"rss:1.5G", TM_SAVE_ON_RSS, 1.5e9},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(good); i++) {
    double limits[TM_N_SAVE_METRICS] = {0};
    g_assert_true(tm_trigger_parse(good[i].text, limits, NULL));
    g_assert_cmpfloat_with_epsilon(limits[good[i].metric] / good[i].limit, 1, 1e-12);
    g_assert_cmpfloat(limits[0] + limits[1] + limits[2], ==, limits[good[i].metric]);
  }

  static const char *const bad[] = {"",        ":",        "latency",     "latency:", "cpu:5",
                                    "pause:0", "pause:-1", "pause:1.2.3", "pause:.",  "pause:5MB",
                                    "rss:5ms", "rss:inf",  "rss:0x10",    "rss:1,5G", "\xff:1"};
  for (gsize i = 0; i < G_N_ELEMENTS(bad); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_false(tm_trigger_parse(bad[i], (double[TM_N_SAVE_METRICS]){0}, &error));
    g_assert_error(error, TM_ERROR, TM_ERROR_USAGE);
  }

  double limits[TM_N_SAVE_METRICS] = {0};
  g_assert_true(tm_trigger_parse("pause:1s", limits, NULL));
  g_assert_true(tm_trigger_parse("pause:2s", limits, NULL));
  g_assert_cmpfloat(limits[TM_SAVE_ON_PAUSE], ==, 1);
}

static void add_event(TmSaveSchedule *schedule, TmSaveMetric metric, double start, double end)
{
  tm_save_schedule_add(schedule, &(TmSaveEvent){metric, 1, start, end - start, .end = end});
}

static gboolean begins_save(TmSaveSchedule *schedule, TmSaveMetric metric, double time)
{
  add_event(schedule, metric, time, time);
  g_autoptr(TmSave) save = g_steal_pointer(&schedule->pending);
  return save != NULL;
}

static void test_rate(void)
{
  TmSaveSchedule schedule = {{.gap = 60, .n_saves = 2}, .span = 30};
  g_assert_true(begins_save(&schedule, TM_SAVE_ON_PAUSE, 1));
  g_assert_false(begins_save(&schedule, TM_SAVE_ON_PAUSE, 60));
  g_assert_true(begins_save(&schedule, TM_SAVE_ON_PAUSE, 61));
  g_assert_true(begins_save(&schedule, TM_SAVE_ON_RSS, 70));
  g_assert_false(begins_save(&schedule, TM_SAVE_ON_PAUSE, 5000));
  g_assert_cmpuint(schedule.n_passed_over, ==, 2);
}

static void test_joining(void)
{
  TmSaveSchedule schedule = {{.gap = 60, .n_saves = 1}, .span = 30};
  add_event(&schedule, TM_SAVE_ON_PAUSE, 99, 100);
  g_assert_cmpfloat(schedule.pending->from, ==, 70);
  add_event(&schedule, TM_SAVE_ON_LATENCY, 20, 101);
  for (int i = 0; i < 10; i++)
    add_event(&schedule, TM_SAVE_ON_PAUSE, 102, 102);
  tm_save_schedule_amend(&schedule, &(TmSaveEvent){TM_SAVE_ON_PAUSE, 1, 99, .figure = 7});

  g_autoptr(TmSave) save = schedule.pending;
  g_assert_cmpfloat(save->from, ==, 20 - TM_SAVE_LEAD);
  g_assert_cmpfloat(save->due, ==, 100 + TM_SAVE_AFTERMATH);
  g_assert_cmpuint(save->events->len + save->n_unnamed, ==, 12);
  g_assert_cmpfloat(g_array_index(save->events, TmSaveEvent, 0).figure, ==, 7);
  g_assert_cmpuint(schedule.n_passed_over, ==, 0);
}

/* A ring of three seconds, with one process and a chunk for each second. */
typedef struct {
  char *folder, *path;
  GByteArray *output;
  TmChunks *chunks;
  TmStream *stream;
  TmTape *tape;
  TmRing *ring;
  guint64 seconds;
} Flight;

static void add_record(Flight *flight, TmRecordType type, guint64 first, guint64 second,
                       const char *text)
{
  g_autoptr(GByteArray) fields = g_byte_array_new();
  g_autoptr(GByteArray) record = g_byte_array_new();
  tm_append_number(fields, first);
  if (text)
    tm_append_text(fields, text);
  else
    tm_append_number(fields, second);
  tm_append_record(record, type, tm_fields_of(fields));
  tm_chunks_add_records(flight->chunks, flight->stream, tm_fields_of(record));
}

static void ignore_move(gpointer unused)
{
}

static void take_off(Flight *flight, gconstpointer unused)
{
  flight->folder = g_dir_make_tmp(NULL, NULL);
  flight->path = g_build_filename(flight->folder, "ring", NULL);
  flight->output = g_byte_array_new();
  static const guint8 about[] = {0, 0, 0, 0};
  flight->chunks = tm_chunks_new((TmFields){about, about + sizeof about}, flight->output);
  tm_chunks_set_pace(flight->chunks, tm_ring_pace(3 * SECOND));
  flight->stream = tm_chunks_begin_stream(flight->chunks, "spool");
  flight->tape = tm_tape_new();
  flight->ring = tm_ring_new(flight->tape, flight->path, ignore_move, NULL);
  add_record(flight, TM_RECORD_PROCESS, 7, 1, NULL);
}

static void land(Flight *flight, gconstpointer unused)
{
  tm_ring_free(flight->ring);
  tm_tape_free(flight->tape);
  tm_chunks_free(flight->chunks);
  g_byte_array_unref(flight->output);
  g_unlink(flight->path);
  g_assert_cmpint(g_rmdir(flight->folder), ==, 0);
  g_free(flight->path);
  g_free(flight->folder);
}

/* Each second has one GC, and `padding` bytes of a frame that readers do not know. */
static void fly(Flight *flight, guint seconds, guint padding)
{
  g_autofree guint8 *zeros = g_malloc0(padding + 1);
  while (seconds-- > 0) {
    guint64 now = ++flight->seconds * SECOND;
    add_record(flight, TM_RECORD_GC_BEGIN, flight->seconds, now - SECOND / 2, NULL);
    add_record(flight, TM_RECORD_PROGRESS, now, flight->seconds, NULL);
    tm_chunks_add_frame(flight->chunks, 999, (TmFields){zeros, zeros + padding});
    tm_chunks_cut(flight->chunks, now);
    tm_ring_append(flight->ring, flight->output, TRUE);
    g_byte_array_set_size(flight->output, 0);
    tm_tape_mark(flight->tape, tm_chunks_get_state(flight->chunks));
    tm_ring_trim(flight->ring, now - MIN(now, 3 * SECOND));
  }
}

static void test_following(Flight *flight, gconstpointer unused)
{
  fly(flight, 1, 0);
  TmLiveFile *file = tm_live_file_open(flight->path);
  for (int i = 0; i < 12; i++) {
    fly(flight, 1, 0);
    g_assert_true(tm_live_file_has_news(file));
    g_autoptr(TmSession) session = tm_live_file_read(file, NULL, NULL);
    g_assert_true(session->growing);
    g_assert_cmpfloat(session->end, ==, flight->seconds);
    g_assert_cmpuint(session->gcs.length, >=, MIN(flight->seconds, 3));
    g_assert_cmpuint(session->gcs.length, <=, 4);
  }
  tm_live_file_unref(file);
}

/* A limit on the size of files stands for a full disk. */
static void test_full_disk(Flight *flight, gconstpointer unused)
{
  if (!g_test_subprocess()) {
    g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
    g_test_trap_assert_passed();
    return;
  }
  struct rlimit usual;
  getrlimit(RLIMIT_FSIZE, &usual);
  signal(SIGXFSZ, SIG_IGN);
  fly(flight, 5, 0);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max});
  fly(flight, 6, 15000000);
  g_assert_cmpuint(flight->tape->backlog->len, <, 32000000);
  setrlimit(RLIMIT_FSIZE, &usual);

  g_autoptr(TmExcerpt) kept = tm_tape_excerpt_since(flight->tape, 8 * SECOND);
  g_assert_cmpint(tm_ring_finish(flight->ring, kept), ==, 0);
  TmLiveFile *file = tm_live_file_open(flight->path);
  g_autoptr(TmSession) session = tm_live_file_read(file, NULL, NULL);
  tm_live_file_unref(file);
  g_assert_cmpfloat(session->start, ==, 9);
  g_assert_cmpuint(session->gcs.length, ==, 2);
  g_assert_true(g_str_has_prefix(session->warnings->pdata[0], "Less time was kept"));
}

static void test_threads_are_forgotten(Flight *flight, gconstpointer unused)
{
  for (guint64 thread = 1; thread <= 5000; thread++)
    add_record(flight, TM_RECORD_THREAD, thread, 0, "named");
  fly(flight, 6, 0);
  add_record(flight, TM_RECORD_IDLE, 1, 0, NULL);
  add_record(flight, TM_RECORD_IDLE, 40, 0, NULL);
  fly(flight, 1, 0);
  TmLiveFile *file = tm_live_file_open(flight->path);
  g_autoptr(TmSession) session = tm_live_file_read(file, NULL, NULL);
  tm_live_file_unref(file);
  g_assert_cmpuint(session->threads->len, ==, 2);
  g_assert_cmpstr(tm_session_thread(session, 0)->name, ==, "named");
  g_assert_cmpstr(tm_session_thread(session, 1)->name, ==, "thread 40");
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/flight/triggers", test_triggers);
  g_test_add_func("/flight/rate", test_rate);
  g_test_add_func("/flight/joining", test_joining);
  g_test_add("/flight/following", Flight, NULL, take_off, test_following, land);
  g_test_add("/flight/full-disk", Flight, NULL, take_off, test_full_disk, land);
  g_test_add("/flight/threads", Flight, NULL, take_off, test_threads_are_forgotten, land);
  return g_test_run();
}
