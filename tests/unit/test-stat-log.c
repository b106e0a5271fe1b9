#include "core/memory-import.h"
#include "import/load.h"

#include <string.h>

#define TIMED "0=1000 60=2000 120=3000 "
#define ORDERED "1=1000 2=2000 3=3000 "
#define KB_TIMED "0=1024000 60=2048000 120=3072000 "

/* `entry` is written three times, with 1, 2 and 3 for "@", and quotes for apostrophes. */
typedef struct {
  const char *head, *entry, *counter, *expected;
} Case;

static const Case CASES[] = {
    {"",
     "{'gc':{'count':@,'time':5,'heap_live_slots':@000},'pid':7,'time':'2026-03-04T10:0@:00Z'}\n",
     "heap_live_slots", "7: " TIMED},
    {"", "{'count':99,'gc':{'count':@000,'old_objects':1},'count':98}\n", "count", "0: " ORDERED},
    {"", "{'gc':{'old_objects':@},'count':@}\n", "count", "0: "},
    {"", "{'message':'memory','ts':17726184@0000,'gc_count':@000}\n", "count",
     "0: 0=1000 10=2000 20=3000 "},
    {"", "{'log':'{:old_objects=\\u003e@000}\\n','time':'2026-03-04T10:0@:00.5+01:00'}\n",
     "old_objects", "0: " TIMED},
    {"[", "{'time':'2026-03-04 10:0@:00 UTC','pid':7,'gc':{'old_objects':@000}},", "old_objects",
     "7: " TIMED},
    {"",
     "{\n  'gc': {\n    'count': @000,\n    'old_objects': 1\n  },\n  'pid': 7,\n"
     "  'time': '2026-03-04 10:0@:00'\n}\n",
     "count", "7: " TIMED},
    {"",
     "I, [2026-03-04T10:0@:00.000001 #42]  INFO -- : {count: @000, time: 4, old_objects: 1}\n"
     "I, [2026-03-04T10:0@:30.000001 #43]  INFO -- : Completed 200 count=5\n",
     "count", "42: " TIMED},
    {"",
     "Mar  4 10:0@:00 web app[9]: {:count=>@000,\nMar  4 10:0@:00 web app[9]:  :old_objects=>1}\n",
     "count", "9: " TIMED},
    {"", "2026-03-04 10:0@:00 GC.stat:\n{:count=>@,\n :heap_live_num=>@000}\n", "heap_live_slots",
     "0: " TIMED},
    {"", "---\n:count: @000\n:time: 3\n:old_object: 1\n", "count", "0: " ORDERED},
    {"",
     "- time: 2026-03-04 10:0@:00.000000000 +00:00\n  pid: 7\n  gc:\n    :count: @000\n"
     "    :time: 3\n    :old_objects: 1\n",
     "count", "7: " TIMED},
    {"",
     "at=info major_gc_count=0 minor_gc_count=@,000 pid=7\nat=info major_gc_count=0 "
     "minor_gc_count=@ pid=8\n",
     "count", "7: 1=1000 3=2000 5=3000 8: 2=1 4=2 6=3 "},
    {"", "app[web.1]: sample#old_objects=@000\napp[web.2]: sample#old_objects=@\n", "old_objects",
     "0: 1=1000 3=2000 5=3000 0: 2=1 4=2 6=3 "},
    {"", "[@] old_objects=@000\n", "old_objects", "0: " ORDERED},
    {"", "elapsed_s=@ old_objects=@000\n", "old_objects", "0: 0=1000 1=2000 2=3000 "},
    {"23:59:00 old_objects=5\n", "00:0@:00 old_objects=@\n", "old_objects",
     "0: 0=5 120=1 180=2 240=3 "},
    {"gc_count=50 pid=7\n", "gc_count=@ pid=7\n", "count", "7: 1=50 7: 2=1 3=2 4=3 "},
    {"", "10:0@:00 old_objects=1 rss_kb=@000\n", "resident_bytes", "0: " KB_TIMED},
    {"", "10:0@:00 old_objects=1 VmRSS: @000 kB\n", "resident_bytes", "0: " KB_TIMED},
    {"", "10:0@:00 count=1 memory_rss=@.5MB\n", "resident_bytes",
     "0: 0=1572864 60=2621440 120=3670016 "},
    {"", "10:0@:00 old_objects=1 rss=@000\n", "resident_bytes", "0: "},
    {"Time;PID;Heap Live Slots;RSS (KiB)\n", "2026-03-04 10:0@;7;5;@.000\n", "resident_bytes",
     "7: " KB_TIMED},
    {"time,count,time,old_objects\n", "17726184@0,@000,4,\n", "count",
     "0: 0=1000 10=2000 20=3000 "},
    {"I, [2026-03-04T10:00:00 #4] INFO -- : count,old_objects\n",
     "I, [2026-03-04T10:0@:00 #4] INFO -- : @000,1\n", "count", "4: " TIMED},
    {"| count | old_objects |\n|---|---|\n", "| @ | @,000 |\n", "old_objects", "0: " ORDERED},
    {"count  old_objects\n", "   @   @000\n", "old_objects", "0: " ORDERED},
    {"at,old_objects\nTotal,6000\n", "04.03.2026 10:0@,@000\n", "old_objects", "0: " TIMED},
    {"", "[04/Mar/2026:10:0@:00 +0000] old_objects=@000\n", "old_objects", "0: " TIMED},
    {"", "04/03/2026 10:0@:00 old_objects=@000\n", "old_objects", "0: " ORDERED},
    {"", "10:0@:00 memory_mb=9 old_objects=1 rss_kb=@000 rss=4\n10:0@:30 memory=7MB\n",
     "resident_bytes", "0: " KB_TIMED},
    {"", "10:0@:00 old_objects=1\n10:0@:00 rss_kb=@000\n", "resident_bytes", "0: " KB_TIMED},
    {"heap_live_slots\n", "@000\n", "heap_live_slots", "0: " ORDERED},
};

static TmSession *load(const Case *log, int entries)
{
  GString *text = g_string_new(log->head);
  for (int i = 0; i < entries; i++) {
    g_autofree char *entry = g_strdelimit(g_strdup(log->entry), "@", (char)('1' + i % 3));
    g_string_append(text, entry);
  }
  g_strdelimit(text->str, "'", '"');
  g_autoptr(GBytes) bytes = g_string_free_to_bytes(text);
  g_autoptr(GError) error = NULL;
  TmSession *session = tm_load_bytes(bytes, NULL, &error);
  g_assert_no_error(error);
  return session;
}

static void test_layout(gconstpointer data)
{
  const Case *log = data;
  g_autoptr(TmSession) session = load(log, 3);
  g_autoptr(GString) found = g_string_new(NULL);
  for (guint i = 0; i < session->processes->len; i++) {
    const TmProcess *process = tm_session_process(session, i);
    const GArray *points =
        tm_counters_find(process->counters, tm_string_table_find(&session->strings, log->counter));
    g_string_append_printf(found, "%d: ", (int)process->pid);
    for (guint at = 0; points && at < points->len; at++)
      g_string_append_printf(found, "%.0f=%.0f ", tm_point_at(points, at)->time,
                             tm_point_at(points, at)->value);
  }
  g_test_message("%s", log->entry);
  g_assert_cmpstr(found->str, ==, log->expected);
  g_assert_true(tm_session_is_stat_log(session));
}

static void test_totals_that_keep_falling_are_no_series(void)
{
  const Case logs[] = {{"", "total_allocated_objects=@\n"}, {"", "gc_count=10@\n"}};
  for (gsize i = 0; i < G_N_ELEMENTS(logs); i++) {
    g_autoptr(TmSession) session = load(&logs[i], 30);
    g_assert_false(tm_session_is_stat_log(session));
    g_assert_nonnull(strstr(session->warnings->pdata[0], "keep falling"));
  }
}

static void test_records_of_single_gcs_win(void)
{
  Case log = {"", "{'count':@,'old_objects':1}\n{'count':@,'old_objects':1}\n"
                  "{'count':@,'old_objects':1}\n[{'GC_TIME':0.@,'GC_INVOKE_TIME':@}]\n"};
  g_autoptr(TmSession) session = load(&log, 3);
  g_assert_false(tm_session_is_stat_log(session));
  g_assert_cmpuint(session->gcs.length, ==, 3);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_set_nonfatal_assertions();
  for (guint i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *path = g_strdup_printf("/stat-log/layout/%u", i);
    g_test_add_data_func(path, &CASES[i], test_layout);
  }
  g_test_add_func("/stat-log/falling", test_totals_that_keep_falling_are_no_series);
  g_test_add_func("/stat-log/records-win", test_records_of_single_gcs_win);
  return g_test_run();
}
