#include "analysis/memory/report.h"
#include "core/heap-snapshot.h"

/* A process that lives for this many seconds, and is read once in each. */
#define LENGTH 200
#define BASE 200e6

/* What it does each second. Sizes are bytes. */
typedef struct {
  const char *path;
  TmMemoryAnswer plain, with_heap;
  double made;     /* objects that are kept, */
  double lifetime; /* for so many seconds, or 0 for good, */
  double until;    /* and are made until this time, or 0 for all along */
  double native, free, churn;
  double peak;       /* is free in malloc from a tenth of the life on */
  gboolean lets_go;  /* of all, before the last snapshot */
  gboolean jemalloc; /* so malloc cannot be read */
  gboolean no_major; /* so dead objects stay resident */
} Case;

static const Case CASES[] = {
    {"/memory/flat", TM_MEMORY_STEADY, TM_MEMORY_STEADY, .churn = 1e6},
    {"/memory/buffers", TM_MEMORY_RETAINED, TM_MEMORY_RETAINED, .made = 1e6},
    {"/memory/small-leak", TM_MEMORY_STEADY, TM_MEMORY_RETAINED, .made = 4e3},
    {"/memory/ended-thread", TM_MEMORY_STEADY, TM_MEMORY_RETAINED, .made = 4e3, .lets_go = TRUE},
    {"/memory/full-cache", TM_MEMORY_STEADY, TM_MEMORY_STEADY, .made = 1e6, .until = 120},
    {"/memory/rolling-cache", TM_MEMORY_STEADY, TM_MEMORY_STEADY, .made = 1e6, .lifetime = 70},
    {"/memory/small-rolling-cache", TM_MEMORY_STEADY, TM_MEMORY_STEADY, .made = 1e4,
     .lifetime = 70},
    {"/memory/old-garbage", TM_MEMORY_UNKNOWN, TM_MEMORY_STEADY, .made = 2e5, .lifetime = 70,
     .no_major = TRUE},
    {"/memory/much-old-garbage", TM_MEMORY_RETAINED, TM_MEMORY_STEADY, .made = 3e5, .lifetime = 70,
     .no_major = TRUE},
    {"/memory/native", TM_MEMORY_NATIVE, TM_MEMORY_NATIVE, .native = 1e6},
    {"/memory/native-in-churn", TM_MEMORY_NATIVE, TM_MEMORY_NATIVE, .native = 1e6, .churn = 1e6},
    {"/memory/native-beside-leak", TM_MEMORY_NATIVE, TM_MEMORY_NATIVE, .native = 1e6, .made = 4e3},
    {"/memory/holes", TM_MEMORY_FRAGMENTATION, TM_MEMORY_FRAGMENTATION, .free = 1e6, .churn = 1e6},
    {"/memory/peak", TM_MEMORY_FRAGMENTATION, TM_MEMORY_FRAGMENTATION, .peak = 300e6},
    {"/memory/small-peak", TM_MEMORY_STEADY, TM_MEMORY_STEADY, .peak = 100e6},
    {"/memory/jemalloc", TM_MEMORY_GROWING, TM_MEMORY_GROWING, .free = 1e6, .churn = 1e6,
     .jemalloc = TRUE},
};

/* The times of the recorder's snapshots, scaled to this life. */
static const double SNAPSHOTS[] = {9.5, 16.5, 28.5, 49.5, 86.5, 151.5, LENGTH};

static double made_by(const Case *about, double time)
{
  return about->made * CLAMP(time, 0, about->until ? about->until : LENGTH);
}

static double kept_at(const Case *about, double time)
{
  return made_by(about, time) - (about->lifetime ? made_by(about, time - about->lifetime) : 0);
}

static void add_readings(TmSession *session, const Case *about, double time)
{
  GArray **counters = &tm_session_process(session, 0)->counters;
  double held = about->no_major ? made_by(about, time) : kept_at(about, time);
  double used = BASE / 2 + held + about->native * time;
  double free = about->free * time + (time >= LENGTH / 10 ? about->peak : 0);
  double freed = about->churn * time + made_by(about, time) - held;
  tm_counters_add(counters, TM_COUNTER_RESIDENT, time, BASE / 2 + used + free);
  tm_counters_add(counters, TM_COUNTER_CPU, time, time);
  tm_counters_add(counters, TM_COUNTER_HEAP_BYTES, time, BASE / 2);
  tm_counters_add(counters, TM_COUNTER_BUFFERS, time, freed + held);
  tm_counters_add(counters, TM_COUNTER_SWEPT_BUFFERS, time, freed);
  if (!about->jemalloc) {
    tm_counters_add(counters, TM_COUNTER_MALLOC_USED, time, used);
    tm_counters_add(counters, TM_COUNTER_MALLOC_FREE, time, free);
  }
  guint32 row = tm_gc_table_append(&session->gcs);
  tm_gc_table_set(&session->gcs, row, TM_GC_START, time);
  tm_gc_table_set(&session->gcs, row, TM_GC_HEAP_LIVE_SLOTS, 1e6);
  session->gcs.rows[row].major = TM_NO;
}

/* Only a snapshot frees an old object. */
static double freed_at(const Case *about, double born)
{
  double dead = about->lets_go ? LENGTH : about->lifetime ? born + about->lifetime : INFINITY;
  for (gsize i = 0; i < G_N_ELEMENTS(SNAPSHOTS); i++)
    if (SNAPSHOTS[i] >= dead)
      return SNAPSHOTS[i];
  return INFINITY;
}

static TmObjectSample *add_kept_string(TmSession *session, guint32 line, double born, double bytes)
{
  guint32 method = tm_session_intern_method(session, "Cache#fetch", "/app/cache.rb", 1);
  guint32 node =
      tm_stack_table_child(&session->stacks, 0, tm_session_intern_location(session, method, line));
  TmObjectSample object = {
      born, INFINITY, 1, (float)bytes, node, tm_string_table_intern(&session->strings, "String")};
  g_array_append_val(session->object_samples, object);
  return &g_array_index(session->object_samples, TmObjectSample, session->object_samples->len - 1);
}

static void add_heap(TmSession *session, const Case *about)
{
  session->has_objects = session->follows_objects = TRUE;
  for (double born = 0.7; about->made && born < (about->until ? about->until : LENGTH); born++)
    add_kept_string(session, 12, born, about->made)->freed = freed_at(about, born);
  for (gsize i = 0; i < G_N_ELEMENTS(SNAPSHOTS); i++) {
    gboolean is_last = SNAPSHOTS[i] == LENGTH;
    TmHeapSnapshot snapshot = {
        SNAPSHOTS[i], 0, is_last ? TM_SNAPSHOT_AT_END : TM_SNAPSHOT_AUTOMATIC, 1e6,
        BASE / 2 + (is_last && about->lets_go ? 0 : kept_at(about, SNAPSHOTS[i]))};
    g_array_append_val(session->heap_snapshots, snapshot);
  }
}

static TmSession *begin_session(const Case *about, gboolean heap)
{
  TmSession *session = tm_session_new();
  session->recorded = session->has_gc_data = TRUE;
  TmProcess *process = tm_session_process(session, tm_session_add_process(session));
  process->start = 0;
  process->end = LENGTH;
  tm_session_add_thread(session, 0, "main");
  for (int second = 0; second <= LENGTH; second++)
    add_readings(session, about, second);
  if (heap)
    add_heap(session, about);
  for (guint32 row = 40; !heap && !about->no_major && row <= LENGTH; row += 40)
    session->gcs.rows[row].major = TM_YES;
  return session;
}

static TmSession *new_session(const Case *about, gboolean heap)
{
  TmSession *session = begin_session(about, heap);
  tm_session_finish(session);
  return session;
}

static void test_case(gconstpointer data)
{
  const Case *about = data;
  for (int heap = 0; heap < 2; heap++) {
    g_autoptr(TmSession) session = new_session(about, heap);
    g_autoptr(TmMemoryReport) report =
        tm_memory_report_new(session, &TM_SCOPE_WHOLE, TM_MEMORY_BRIEF, NULL, NULL);
    g_test_message("%s. %s", report->title, report->text);
    g_assert_cmpstr(TM_MEMORY_ANSWER_IDS[report->answer], ==,
                    TM_MEMORY_ANSWER_IDS[heap ? about->with_heap : about->plain]);
    double rate = report->answer == TM_MEMORY_RETAINED ? about->made
                                                       : about->made + about->native + about->free;
    if (tm_memory_grows(report->answer))
      g_assert_cmpfloat_with_epsilon(report->growth_per_second, rate, 0.02 * rate + 1);
    if (heap && report->answer == TM_MEMORY_RETAINED)
      g_assert_nonnull(strstr(report->title, "Strings from cache.rb:12"));
  }
}

static void test_range_and_cancelling(void)
{
  g_autoptr(TmSession) session = new_session(&CASES[1], TRUE);
  TmScope scope = TM_SCOPE_WHOLE;
  scope.from = 100;
  scope.to = 120;
  g_autoptr(TmMemoryReport) within =
      tm_memory_report_new(session, &scope, TM_MEMORY_BRIEF, NULL, NULL);
  g_assert_cmpint(within->answer, ==, TM_MEMORY_RETAINED);
  g_assert_cmpfloat_with_epsilon(within->growth, 20e6, 1e6);

  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GError) error = NULL;
  g_cancellable_cancel(cancellable);
  g_assert_null(
      tm_memory_report_new(session, &scope, TM_MEMORY_FULL, &(TmProgress){cancellable}, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

/* An object that is there from the start, and has these sizes from these times on. */
static void add_resized_object(TmSession *session, const TmPoint *sizes, gsize count)
{
  add_kept_string(session, 5, 0.1, 40);
  for (gsize i = 0; i < count; i++) {
    TmObjectResize resize = {.time = sizes[i].time,
                             .sample = session->object_samples->len - 1,
                             .change = (float)(sizes[i].value - (i ? sizes[i - 1].value : 40))};
    g_array_append_val(session->object_resizes, resize);
  }
}

/* As a subscriber's: one line of it is found only late, and the others have few samples each. */
static void test_rate_of_a_spread_leak(void)
{
  enum {
    N_LINES = 40,
    PER_LINE = 8
  };
  const double spread = 3e4, late = 2e4, late_start = 110;
  g_autoptr(TmSession) session = begin_session(&CASES[0], TRUE);
  g_array_set_size(session->heap_snapshots, 0);
  for (guint32 row = 20; row <= LENGTH; row += 20)
    session->gcs.rows[row].major = TM_YES;
  add_kept_string(session, 1, 0.1, 60e6);
  add_resized_object(session, (TmPoint[]){{1, 2e6}, {LENGTH - 1, 40}}, 2);
  for (int i = 0; i < N_LINES * PER_LINE; i++) {
    double born = (i + 0.5) * LENGTH / (N_LINES * PER_LINE);
    add_kept_string(session, 100 + i % N_LINES, born, spread * LENGTH / (N_LINES * PER_LINE));
    if (born > late_start)
      add_kept_string(session, 12, born, late * LENGTH / (N_LINES * PER_LINE));
  }
  tm_session_finish(session);
  g_autoptr(TmMemoryReport) report =
      tm_memory_report_new(session, &TM_SCOPE_WHOLE, TM_MEMORY_BRIEF, NULL, NULL);
  g_assert_cmpint(report->answer, ==, TM_MEMORY_RETAINED);
  TmInterval times = report->times;
  double truth =
      spread * (times.end - times.start) + late * (times.end - fmax(times.start, late_start));
  g_assert_cmpfloat_with_epsilon(report->growth, truth, 0.02 * truth);
}

/* `survivors` are those of six majors, in thousands above what every minor leaves. */
static TmMemoryAnswer answer_for_majors(const double *survivors)
{
  g_autoptr(TmSession) session = begin_session(&(Case){.no_major = TRUE}, FALSE);
  for (guint32 i = 0, row = 50; i < 6; i++, row += 24) {
    session->gcs.rows[row].major = TM_YES;
    tm_gc_table_set(&session->gcs, row, TM_GC_HEAP_LIVE_SLOTS, 1e6 + 1e3 * survivors[i]);
  }
  tm_session_finish(session);
  g_autoptr(TmMemoryReport) report =
      tm_memory_report_new(session, &TM_SCOPE_WHOLE, TM_MEMORY_BRIEF, NULL, NULL);
  return report->answer;
}

static void test_few_majors_on_a_saw_show_no_rise(void)
{
  g_assert_cmpint(answer_for_majors((double[]){91, 31, 106, 63, 133, 104}), ==, TM_MEMORY_STEADY);
  g_assert_cmpint(answer_for_majors((double[]){35, 31, 66, 63, 108, 104}), ==, TM_MEMORY_UNKNOWN);
}

/* No object is kept before it, so the series has no point near its start. */
static void test_rate_of_a_late_leak(void)
{
  for (int start = LENGTH * 35 / 100; start <= LENGTH * 65 / 100; start += 10) {
    g_autoptr(TmSession) session = begin_session(&CASES[0], TRUE);
    for (guint32 row = 20; row <= LENGTH; row += 20)
      session->gcs.rows[row].major = TM_YES;
    for (double born = start + 0.5; born < LENGTH; born++)
      add_kept_string(session, 12, born, 1e5);
    tm_session_finish(session);
    g_autoptr(TmMemoryReport) report =
        tm_memory_report_new(session, &TM_SCOPE_WHOLE, TM_MEMORY_BRIEF, NULL, NULL);
    g_assert_cmpint(report->answer, ==, TM_MEMORY_RETAINED);
    g_assert_cmpfloat_with_epsilon(report->growth_per_second, 1e5, 3e3);
  }
}

/* The last major frees the whole leak into malloc, which keeps it. */
static void test_freeing_at_the_end_is_no_fragmentation(void)
{
  g_autoptr(TmSession) session = begin_session(&CASES[1], FALSE);
  GArray **counters = &tm_session_process(session, 0)->counters;
  double end = tm_session_process(session, 0)->end = LENGTH + 2, leak = CASES[1].made * LENGTH;
  tm_counters_add(counters, TM_COUNTER_RESIDENT, end, BASE + leak);
  tm_counters_add(counters, TM_COUNTER_MALLOC_USED, end, BASE / 2);
  tm_counters_add(counters, TM_COUNTER_MALLOC_FREE, end, leak);
  tm_session_finish(session);
  g_autoptr(TmMemoryReport) report =
      tm_memory_report_new(session, &TM_SCOPE_WHOLE, TM_MEMORY_BRIEF, NULL, NULL);
  g_assert_cmpint(report->answer, ==, TM_MEMORY_RETAINED);
  g_assert_cmpfloat_with_epsilon(report->growth_per_second, CASES[1].made, 0.02 * CASES[1].made);
}

static void test_a_reused_buffer_is_no_leak(void)
{
  TmPoint sizes[LENGTH];
  for (int second = 0; second < LENGTH; second++)
    sizes[second] = (TmPoint){second + 0.5, second % 2 ? 40 : 2e6};
  g_autoptr(TmSession) session = begin_session(&CASES[0], TRUE);
  add_resized_object(session, sizes, LENGTH);
  tm_session_finish(session);
  g_autoptr(TmMemoryReport) report =
      tm_memory_report_new(session, &TM_SCOPE_WHOLE, TM_MEMORY_BRIEF, NULL, NULL);
  g_assert_cmpint(report->answer, ==, TM_MEMORY_STEADY);
}

/* The last snapshot but one meets a request in progress, and the last finds its like dead. */
static void test_garbage_of_requests_adds_nothing_to_a_leak(void)
{
  const Case leak = {.made = 1e5};
  for (int runs_on = 0; runs_on < 2; runs_on++) {
    g_autoptr(TmSession) session = begin_session(&leak, TRUE);
    tm_session_process(session, 0)->runs_on = runs_on;
    for (int i = 0; i < 100; i++) {
      add_kept_string(session, 20, 151 + i * 1e-3, 2e4)->freed = 153;
      add_kept_string(session, 20, 199 + i * 1e-3, 2e4)->freed = LENGTH;
    }
    tm_session_finish(session);
    g_autoptr(TmMemoryReport) report =
        tm_memory_report_new(session, &TM_SCOPE_WHOLE, TM_MEMORY_BRIEF, NULL, NULL);
    g_assert_cmpint(report->answer, ==, TM_MEMORY_RETAINED);
    g_assert_cmpfloat_with_epsilon(report->growth_per_second, leak.made, 0.03 * leak.made);
  }
}

static void test_a_glimpse_rules_out_no_leak(void)
{
  static const struct {
    gboolean runs_on;
    double length, load;
    TmMemoryAnswer answer;
  } views[] = {{TRUE, 5, 1, TM_MEMORY_UNKNOWN},
               {TRUE, LENGTH, 0.001, TM_MEMORY_UNKNOWN},
               {TRUE, LENGTH, 1, TM_MEMORY_STEADY},
               {FALSE, 5, 0.001, TM_MEMORY_STEADY}};
  for (gsize i = 0; i < G_N_ELEMENTS(views); i++) {
    g_autoptr(TmSession) session = tm_session_new();
    session->recorded = session->has_gc_data = TRUE;
    TmProcess *process = tm_session_process(session, tm_session_add_process(session));
    process->start = 0;
    process->end = views[i].length;
    process->runs_on = views[i].runs_on;
    for (int second = 0; second <= views[i].length; second++) {
      tm_counters_add(&process->counters, TM_COUNTER_RESIDENT, second, BASE);
      tm_counters_add(&process->counters, TM_COUNTER_CPU, second, second * views[i].load);
      tm_counters_add(&process->counters, TM_COUNTER_HEAP_BYTES, second, BASE / 2);
      tm_counters_add(&process->counters, TM_COUNTER_BUFFERS, second, 0);
    }
    tm_session_finish(session);
    g_autoptr(TmMemoryReport) report =
        tm_memory_report_new(session, &TM_SCOPE_WHOLE, TM_MEMORY_BRIEF, NULL, NULL);
    g_assert_cmpint(report->answer, ==, views[i].answer);
    g_assert_cmpint(strstr(report->advice, "under load") != NULL, ==,
                    report->answer == TM_MEMORY_UNKNOWN);
  }
}

static void test_empty_session(void)
{
  g_autoptr(TmSession) session = tm_session_new();
  tm_session_finish(session);
  g_autoptr(TmMemoryReport) report =
      tm_memory_report_new(session, &TM_SCOPE_WHOLE, TM_MEMORY_FULL, NULL, NULL);
  g_autoptr(TmSheet) sheet = tm_sheet_new();
  tm_memory_report_describe(report, TM_MEMORY_SHOW_ALL, sheet);
  g_assert_cmpint(report->answer, ==, TM_MEMORY_UNKNOWN);
  g_assert_true(isnan(report->growth) && isnan(report->retained_bytes));
  g_assert_nonnull(strstr(report->advice, "--heap"));
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++)
    g_test_add_data_func(CASES[i].path, &CASES[i], test_case);
  g_test_add_func("/memory/range-and-cancelling", test_range_and_cancelling);
  g_test_add_func("/memory/rate-of-a-spread-leak", test_rate_of_a_spread_leak);
  g_test_add_func("/memory/rate-of-a-late-leak", test_rate_of_a_late_leak);
  g_test_add_func("/memory/freeing-at-the-end", test_freeing_at_the_end_is_no_fragmentation);
  g_test_add_func("/memory/reused-buffer", test_a_reused_buffer_is_no_leak);
  g_test_add_func("/memory/garbage-of-requests", test_garbage_of_requests_adds_nothing_to_a_leak);
  g_test_add_func("/memory/few-majors", test_few_majors_on_a_saw_show_no_rise);
  g_test_add_func("/memory/glimpse", test_a_glimpse_rules_out_no_leak);
  g_test_add_func("/memory/empty-session", test_empty_session);
  return g_test_run();
}
