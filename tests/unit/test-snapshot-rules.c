#include "recorder/snapshots/schedule.h"
#include "recorder/snapshots/spare-memory.h"

#include <glib.h>

#define SECOND G_GUINT64_CONSTANT(1000000000)
#define DAY (86400 * SECOND)

typedef struct {
  guint all, in_middle;
} Counts;

/* Of one process that lives from `born` to `end`, whose every snapshot costs `cost`. */
static Counts live(TmControl *control, guint64 born, guint64 end, guint64 cost)
{
  TmSchedule schedule;
  tm_schedule_start(&schedule, born, born > 0);
  Counts counts = {0};
  for (guint64 now = born; now < end; now += (end - born) / 200) {
    if (!tm_schedule_is_due(&schedule, control, now))
      continue;
    tm_schedule_advance(&schedule, control, now);
    tm_schedule_rest(control, now, cost);
    counts.all++;
    counts.in_middle += now >= end / 5 && now <= end / 100 * 65;
  }
  if (tm_schedule_wants_last(&schedule, control, end)) {
    tm_schedule_advance(&schedule, control, end);
    counts.all++;
  }
  return counts;
}

static void test_any_run_has_some_in_its_middle_and_few_in_all(void)
{
  for (guint64 end = SECOND; end < 30 * DAY; end += end / 3) {
    Counts counts = live(&(TmControl){0}, 0, end, SECOND / 100);
    g_assert_cmpuint(counts.in_middle, >=, 1);
    g_assert_cmpuint(counts.all, <=, 30);
  }
}

static void test_costly_ones_are_rare(void)
{
  g_assert_cmpuint(live(&(TmControl){0}, 0, 60 * SECOND, 2 * SECOND).all, ==, 3);
}

static void test_short_lived_children_share_an_allowance(void)
{
  TmControl control = {0};
  guint all = 0, on_last_day = 0;
  for (guint64 born = SECOND; born < 4 * DAY; born += 20 * SECOND) {
    guint count = live(&control, born, born + SECOND, SECOND / 100).all;
    all += count;
    on_last_day += born > 3 * DAY ? count : 0;
  }
  g_assert_cmpuint(all, <=, 200);
  g_assert_cmpuint(on_last_day, >, 0);
  /* They have not used up a lasting worker's. */
  g_assert_cmpuint(live(&control, SECOND, 4 * DAY, SECOND).in_middle, >=, 1);
}

static void put(const char *name, const char *text)
{
  g_autofree char *path = g_build_filename(g_get_user_cache_dir(), name, NULL);
  g_autofree char *folder = g_path_get_dirname(path);
  g_mkdir_with_parents(folder, 0700);
  g_assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static void test_spare_memory_is_the_least_of_all_limits(void)
{
  const char *root = g_get_user_cache_dir();
  g_assert_cmpuint(tm_spare_memory(root), ==, G_MAXUINT64);
  put("proc/meminfo", "MemTotal: 900 kB\nMemAvailable:     100 kB\n");
  put("proc/self/cgroup", "0::/app/web\n");
  put("sys/fs/cgroup/app/web/memory.max", "max\n");
  g_assert_cmpuint(tm_spare_memory(root), ==, 102400);

  put("sys/fs/cgroup/app/memory.max", "9000\n");
  put("sys/fs/cgroup/app/memory.current", "8000\n");
  put("sys/fs/cgroup/app/memory.stat", "anon 5000\ninactive_file 2000\nactive_file 500\n");
  g_assert_cmpuint(tm_spare_memory(root), ==, 3500);

  put("sys/fs/cgroup/app/web/memory.high", "100\n");
  put("sys/fs/cgroup/app/web/memory.current", "200\n");
  g_assert_cmpuint(tm_spare_memory(root), ==, 0);

  /* The older hierarchy, as a container sees it. */
  put("proc/self/cgroup", "5:cpu:/other\n4:memory:/docker/1a2b\n");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n");
  put("sys/fs/cgroup/memory/memory.usage_in_bytes", "3000\n");
  g_assert_cmpuint(tm_spare_memory(root), ==, 4000);

  put("proc/meminfo", "MemAvailable: 100 kB\nCommitLimit: 50 kB\nCommitted_AS: 40 kB\n");
  put("proc/self/status", "VmSize: 90 kB\nVmData:\t  8 kB\n");
  g_assert_cmpuint(tm_spare_memory(root), ==, 4000);
  put("proc/sys/vm/overcommit_memory", "2\n");
  g_assert_cmpuint(tm_spare_memory(root), ==, 2048);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func("/snapshot-rules/any-run", test_any_run_has_some_in_its_middle_and_few_in_all);
  g_test_add_func("/snapshot-rules/costly", test_costly_ones_are_rare);
  g_test_add_func("/snapshot-rules/short-lived", test_short_lived_children_share_an_allowance);
  g_test_add_func("/snapshot-rules/spare-memory", test_spare_memory_is_the_least_of_all_limits);
  return g_test_run();
}
