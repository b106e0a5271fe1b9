#include "core/analysis/gc-variables.h"

#include "core/analysis/common.h"

#define MIB (1024.0 * 1024.0)
#define N_POOLS 5
/* About 200 MB of the smallest slots: more is not a default to suggest to anyone. */
#define MAX_EXTRA_SLOTS 5e6

/* Versions are 100 × major + minor. The table comes from running each of these Rubies. */
#define OLDEST 301
#define NEWEST 400

static const struct {
  const char *name;
  int first, last;
} VARIABLES[] = {
    {"RUBY_GC_HEAP_INIT_SLOTS", OLDEST, 302},
    {"RUBY_GC_HEAP_0_INIT_SLOTS", 303, NEWEST},
    {"RUBY_GC_HEAP_1_INIT_SLOTS", 303, NEWEST},
    {"RUBY_GC_HEAP_2_INIT_SLOTS", 303, NEWEST},
    {"RUBY_GC_HEAP_3_INIT_SLOTS", 303, NEWEST},
    {"RUBY_GC_HEAP_4_INIT_SLOTS", 303, NEWEST},
    {"RUBY_GC_HEAP_REMEMBERED_WB_UNPROTECTED_OBJECTS_LIMIT_RATIO", 303, NEWEST},
    {"RUBY_GC_HEAP_FREE_SLOTS", OLDEST, NEWEST},
    {"RUBY_GC_HEAP_FREE_SLOTS_MIN_RATIO", OLDEST, NEWEST},
    {"RUBY_GC_HEAP_FREE_SLOTS_GOAL_RATIO", OLDEST, NEWEST},
    {"RUBY_GC_HEAP_FREE_SLOTS_MAX_RATIO", OLDEST, NEWEST},
    {"RUBY_GC_HEAP_GROWTH_FACTOR", OLDEST, NEWEST},
    {"RUBY_GC_HEAP_GROWTH_MAX_SLOTS", OLDEST, NEWEST},
    {"RUBY_GC_HEAP_OLDOBJECT_LIMIT_FACTOR", OLDEST, NEWEST},
    {"RUBY_GC_MALLOC_LIMIT", OLDEST, NEWEST},
    {"RUBY_GC_MALLOC_LIMIT_MAX", OLDEST, NEWEST},
    {"RUBY_GC_MALLOC_LIMIT_GROWTH_FACTOR", OLDEST, NEWEST},
    {"RUBY_GC_OLDMALLOC_LIMIT", OLDEST, NEWEST},
    {"RUBY_GC_OLDMALLOC_LIMIT_MAX", OLDEST, NEWEST},
    {"RUBY_GC_OLDMALLOC_LIMIT_GROWTH_FACTOR", OLDEST, NEWEST},
    {"RUBY_GC_LIBRARY", 304, NEWEST},
};

static int parse_version(const char *ruby)
{
  char *end = NULL;
  guint64 major = ruby ? g_ascii_strtoull(ruby, &end, 10) : 0;
  guint64 minor = end && *end == '.' ? g_ascii_strtoull(end + 1, NULL, 10) : 0;
  return major < 100 && minor < 100 ? (int)(major * 100 + minor) : 0;
}

TmAnswer tm_ruby_honours(const char *ruby, const char *variable)
{
  int version = parse_version(ruby);
  if (version < OLDEST || version > NEWEST)
    return TM_UNKNOWN;
  for (gsize i = 0; i < G_N_ELEMENTS(VARIABLES); i++)
    if (g_str_equal(variable, VARIABLES[i].name))
      return version >= VARIABLES[i].first && version <= VARIABLES[i].last ? TM_YES : TM_NO;
  return TM_NO;
}

/* What the process ran with, or Ruby's default. */
static double current_value(const TmProcess *process, const char *name, double standard)
{
  const char *text = process->tuning ? g_environ_getenv(process->tuning, name) : NULL;
  double value = text ? g_ascii_strtod(text, NULL) : 0;
  return value > 0 && value < 1e15 ? value : standard;
}

static void suggest(const TmProcess *process, const char *name, double value, GPtrArray *lines)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  if (tm_ruby_honours(process->ruby, name) == TM_YES && value < 1e15)
    g_ptr_array_add(lines, g_strconcat(name, "=", tm_exact_number(digits, value), NULL));
}

/* Up to two significant digits. */
static double round_up(double value)
{
  double step = pow(10, MAX(floor(log10(value)) - 1, 0));
  return ceil(value / step) * step;
}

void tm_suggest_initial_heap(const TmStatistics *statistics, const TmProcessStatistics *process,
                             double headroom, GPtrArray *lines)
{
  const TmGcTable *gcs = &statistics->session->gcs;
  double peak = tm_gc_distribution(gcs, process->rows, TM_GC_HEAP_TOTAL_SLOTS).max;
  double live = tm_gc_distribution(gcs, process->rows, TM_GC_HEAP_LIVE_SLOTS).max;
  double between = tm_gc_distribution(gcs, process->rows, TM_GC_ALLOCATIONS).p50;
  if (!(peak > 0))
    return;
  double slots = round_up(fmin(fmax(peak, live + headroom * between), peak + MAX_EXTRA_SLOTS));

  const TmProcess *about = tm_session_process(statistics->session, process->process);
  suggest(about, "RUBY_GC_HEAP_INIT_SLOTS", slots, lines);
  /* Any pool that fills starts a collection, so each gets as many bytes as the first. Ruby only
   * takes the memory as a pool comes to use it. */
  for (int pool = 0; pool < N_POOLS; pool++) {
    g_autofree char *name = g_strdup_printf("RUBY_GC_HEAP_%d_INIT_SLOTS", pool);
    double pool_slots = round_up(slots / (1 << pool));
    if (pool_slots > current_value(about, name, 10000))
      suggest(about, name, pool_slots, lines);
  }
}

void tm_suggest_free_ratios(const TmStatistics *statistics, const TmProcessStatistics *process,
                            GPtrArray *lines)
{
  const TmProcess *about = tm_session_process(statistics->session, process->process);
  if (current_value(about, "RUBY_GC_HEAP_FREE_SLOTS_MIN_RATIO", 0.2) >= 0.5)
    return;
  suggest(about, "RUBY_GC_HEAP_FREE_SLOTS_MIN_RATIO", 0.5, lines);
  suggest(about, "RUBY_GC_HEAP_FREE_SLOTS_GOAL_RATIO", 0.7, lines);
  suggest(about, "RUBY_GC_HEAP_FREE_SLOTS_MAX_RATIO", 0.85, lines);
}

void tm_suggest_malloc_limits(const TmStatistics *statistics, const TmProcessStatistics *process,
                              GPtrArray *lines)
{
  static const struct {
    const char *name;
    double standard;
  } limits[] = {
      {"RUBY_GC_MALLOC_LIMIT", 16 * MIB},
      {"RUBY_GC_MALLOC_LIMIT_MAX", 32 * MIB},
      {"RUBY_GC_OLDMALLOC_LIMIT", 16 * MIB},
      {"RUBY_GC_OLDMALLOC_LIMIT_MAX", 128 * MIB},
  };
  const TmProcess *about = tm_session_process(statistics->session, process->process);
  for (gsize i = 0; i < G_N_ELEMENTS(limits); i++)
    suggest(about, limits[i].name,
            4 * round(current_value(about, limits[i].name, limits[i].standard)), lines);
}

void tm_suggest_old_object_limit(const TmStatistics *statistics, const TmProcessStatistics *process,
                                 GPtrArray *lines)
{
  const char *name = "RUBY_GC_HEAP_OLDOBJECT_LIMIT_FACTOR";
  const TmProcess *about = tm_session_process(statistics->session, process->process);
  suggest(about, name, 2 * current_value(about, name, 2), lines);
}

char *tm_export_lines(const GPtrArray *lines)
{
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < lines->len; i++)
    g_string_append_printf(text, "%sexport %s", i ? "\n" : "", (const char *)lines->pdata[i]);
  return g_string_free(text, FALSE);
}
