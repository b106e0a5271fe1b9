#include "import/stat/stat-keys.h"

#include "core/counters.h"

#include <string.h>

#define LONGEST_NAME 64

/* Today's name, and then those of Ruby 2.1 and earlier. GC.stat's "time" is left out, since in a
 * log it cannot be told from a clock's. */
static const char *const FIGURES[TM_N_STAT_FIGURES] = {
    [TM_STAT_RSS] = ("rss vmrss vm_rss resident resident_memory resident_set_size rss_memory "
                     "memory_rss mem_rss memory mem"),
    [TM_STAT_COUNT] = "count",
    [TM_STAT_MAJORS] = "major_gc_count",
    [TM_STAT_MINORS] = "minor_gc_count",
    [TM_STAT_ALLOCATED] = "total_allocated_objects total_allocated_object",
    [TM_STAT_FREED] = "total_freed_objects total_freed_object",
    [TM_STAT_LIVE] = "heap_live_slots heap_live_slot heap_live_num live_slots",
    [TM_STAT_FREE] = "heap_free_slots heap_free_slot heap_free_num free_slots",
    [TM_STAT_AVAILABLE] = "heap_available_slots",
    "old_objects old_object",
    "old_objects_limit old_object_limit",
    "heap_allocated_pages heap_used",
    "heap_sorted_length heap_length",
    "heap_allocatable_pages heap_increment",
    "heap_allocatable_slots",
    "heap_allocatable_bytes",
    "heap_empty_pages",
    "heap_final_slots heap_final_slot heap_final_num",
    "heap_marked_slots",
    "heap_swept_slots heap_swept_slot",
    "heap_eden_pages heap_eden_page_length",
    "heap_tomb_pages heap_tomb_page_length",
    "total_allocated_pages",
    "total_freed_pages",
    "malloc_increase_bytes malloc_increase",
    "malloc_increase_bytes_limit malloc_limit",
    "oldmalloc_increase_bytes oldmalloc_increase",
    "oldmalloc_increase_bytes_limit oldmalloc_limit",
    "remembered_wb_unprotected_objects remembered_shady_object",
    "remembered_wb_unprotected_objects_limit remembered_shady_object_limit",
    "compact_count",
    "read_barrier_faults",
    "total_moved_objects",
    "marking_time",
    "sweeping_time",
    "weak_references_count",
    "retained_weak_references_count",
    "total_malloc_bytes",
    "total_free_bytes",
};

/* Other programs log these too. */
static const char *const COMMON_NAMES[] = {"count", "heap_used", "heap_length", "free_slots", NULL};

static const struct {
  TmStatKeyKind kind;
  const char *names;
} OTHERS[] = {
    {TM_STAT_KEY_PID, "pid process_id worker_pid"},
    {TM_STAT_KEY_SOURCE, "host hostname"},
    {TM_STAT_KEY_SOURCE, "pod pod_name dyno container container_id"},
    {TM_STAT_KEY_SOURCE, "worker worker_id worker_index"},
    {TM_STAT_KEY_TIME, "time"},
    {TM_STAT_KEY_TIME, "timestamp time_stamp timestamp_ms"},
    {TM_STAT_KEY_TIME, "ts t at"},
    {TM_STAT_KEY_TIME, "date datetime date_time logged_at recorded_at"},
    {TM_STAT_KEY_TIME, "epoch epoch_ms unix_time time_ms now"},
    {TM_STAT_KEY_ELAPSED, "elapsed_s elapsed_sec elapsed_seconds time_s seconds uptime_s "
                          "uptime_seconds"},
};

static void add_names(GHashTable *keys, const char *list, TmStatKey key)
{
  g_auto(GStrv) names = g_strsplit(list, " ", -1);
  for (char **name = names; *name; name++) {
    key.is_own = key.kind == TM_STAT_KEY_FIGURE && key.id != TM_STAT_RSS &&
                 !g_strv_contains(COMMON_NAMES, *name);
    key.is_vague = g_str_equal(*name, "memory") || g_str_equal(*name, "mem");
    g_hash_table_insert(keys, g_strdup(*name), g_memdup2(&key, sizeof key));
  }
}

static gpointer index_names(gpointer unused)
{
  G_STATIC_ASSERT(TM_N_STAT_FIGURES + G_N_ELEMENTS(OTHERS) <= 64);
  GHashTable *keys = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < TM_N_STAT_FIGURES; i++)
    add_names(keys, FIGURES[i], (TmStatKey){TM_STAT_KEY_FIGURE, i});
  for (guint i = 0; i < G_N_ELEMENTS(OTHERS); i++)
    add_names(keys, OTHERS[i].names, (TmStatKey){OTHERS[i].kind, TM_N_STAT_FIGURES + i});
  return keys;
}

static TmStatKey look_up(const char *name)
{
  static GOnce once = G_ONCE_INIT;
  const TmStatKey *key = g_hash_table_lookup(g_once(&once, index_names, NULL), name);
  return key ? *key : (TmStatKey){0};
}

/* ps, /proc and the gems that read them all count in 1,024s. */
double tm_stat_unit_bytes(const char *name, gsize length)
{
  static const struct {
    const char *name;
    double bytes;
  } UNITS[] = {{"b", 1},           {"bytes", 1},     {"kb", 0x1p10},   {"kib", 0x1p10},
               {"kbytes", 0x1p10}, {"k_b", 0x1p10},  {"ki_b", 0x1p10}, {"mb", 0x1p20},
               {"mib", 0x1p20},    {"mi_b", 0x1p20}, {"gb", 0x1p30},   {"gib", 0x1p30}};
  for (gsize i = 0; i < G_N_ELEMENTS(UNITS); i++)
    if (strlen(UNITS[i].name) == length && g_ascii_strncasecmp(name, UNITS[i].name, length) == 0)
      return UNITS[i].bytes;
  return 0;
}

/* Changes `name` and puts it back. */
static TmStatKey find_with_unit(char *name)
{
  TmStatKey key = look_up(name);
  for (char *bar = name; !key.kind && (bar = strchr(bar + 1, '_'));) {
    double scale = tm_stat_unit_bytes(bar + 1, strlen(bar + 1));
    if (scale <= 0)
      continue;
    *bar = '\0';
    TmStatKey measured = look_up(name);
    *bar = '_';
    if (measured.kind == TM_STAT_KEY_FIGURE && measured.id == TM_STAT_RSS)
      key = (TmStatKey){TM_STAT_KEY_FIGURE, TM_STAT_RSS, scale, .is_vague = measured.is_vague};
  }
  return key;
}

TmStatKey tm_stat_key_find(const char *name, gsize length)
{
  static const char *const PREFIXES[] = {"process_", "ruby_", "gc_", "stat_", "stats_"};
  char lower[LONGEST_NAME + 1];
  if (length == 0 || length > LONGEST_NAME)
    return (TmStatKey){0};
  for (gsize i = 0; i < length; i++)
    lower[i] = g_ascii_tolower(name[i]);
  lower[length] = '\0';

  TmStatKey key = find_with_unit(lower);
  char *rest = lower;
  for (gsize i = 0; !key.kind && i < G_N_ELEMENTS(PREFIXES); i++) {
    if (!g_str_has_prefix(rest, PREFIXES[i]) || !rest[strlen(PREFIXES[i])])
      continue;
    key = find_with_unit(rest += strlen(PREFIXES[i]));
    if (key.kind != TM_STAT_KEY_FIGURE)
      key = (TmStatKey){0};
    else if (key.id != TM_STAT_RSS && !key.is_own)
      key = strstr(lower, "gc_") ? (TmStatKey){key.kind, key.id, 0, TRUE} : (TmStatKey){0};
  }
  return key;
}

const char *tm_stat_counter_name(TmStatFigure figure)
{
  if (figure == TM_STAT_RSS || figure == TM_STAT_ALLOCATED)
    return TM_KNOWN_COUNTER_NAMES[figure == TM_STAT_RSS ? TM_COUNTER_RESIDENT
                                                        : TM_COUNTER_ALLOCATIONS];
  g_autofree char *name = g_strndup(FIGURES[figure], strcspn(FIGURES[figure], " "));
  return g_str_equal(name, "remembered_wb_unprotected_objects")
             ? TM_KNOWN_COUNTER_NAMES[TM_COUNTER_UNPROTECTED]
             : g_intern_string(name);
}
