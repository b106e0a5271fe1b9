#include "core/counters.h"

#include <math.h>

const char *const TM_KNOWN_COUNTER_NAMES[] = {
    [TM_COUNTER_RESIDENT] = "resident_bytes",
    [TM_COUNTER_CPU] = "cpu_seconds",
    [TM_COUNTER_ALLOCATIONS] = "allocated_objects",
    [TM_COUNTER_BUFFERS] = "allocated_buffer_bytes",
    [TM_COUNTER_HEAP_BYTES] = "heap_bytes",
    [TM_COUNTER_LOADED_FILES] = "loaded_files",
    [TM_COUNTER_UNPROTECTED] = "unprotected_objects",
    [TM_COUNTER_GC_DISABLED] = "gc_disabled",
    [TM_COUNTER_USED_SLOT_BYTES] = "used_slot_bytes",
    [TM_COUNTER_FREE_SLOT_BYTES] = "free_slot_bytes",
    [TM_COUNTER_MALLOC_USED] = "malloc_used_bytes",
    [TM_COUNTER_MALLOC_FREE] = "malloc_free_bytes",
    [TM_COUNTER_SHARED] = "shared_bytes",
    [TM_COUNTER_PRIVATE] = "private_bytes",
    [TM_COUNTER_PROPORTIONAL] = "proportional_bytes",
    [TM_COUNTER_SWAPPED] = "swapped_bytes",
    [TM_COUNTER_SWEPT_BUFFERS] = "swept_buffers",
    [TM_COUNTER_LIVE_SLOTS] = "heap_live_slots",
    [TM_COUNTER_FREE_SLOTS] = "heap_free_slots",
    [TM_COUNTER_OLD_OBJECTS] = "old_objects",
    [TM_COUNTER_GCS] = "count",
    [TM_COUNTER_MAJOR_GCS] = "major_gc_count",
};

static void clear_counter(gpointer counter)
{
  g_array_unref(((TmCounter *)counter)->points);
}

static GArray *add_counter(GArray **counters, guint32 name)
{
  if (!*counters) {
    *counters = g_array_new(FALSE, FALSE, sizeof(TmCounter));
    g_array_set_clear_func(*counters, clear_counter);
  }
  TmCounter counter = {name, g_array_new(FALSE, FALSE, sizeof(TmPoint))};
  g_array_append_val(*counters, counter);
  return counter.points;
}

gboolean tm_counters_add(GArray **counters, guint32 name, double time, double value)
{
  GArray *points = tm_counters_find(*counters, name);
  if (!points)
    points = add_counter(counters, name);
  else if (time < tm_point_at(points, points->len - 1)->time)
    return FALSE;
  TmPoint point = {time, value};
  g_array_append_val(points, point);
  return TRUE;
}

GArray *tm_counters_find(const GArray *counters, guint32 name)
{
  for (guint i = 0; counters && i < counters->len; i++)
    if (g_array_index(counters, TmCounter, i).name == name)
      return g_array_index(counters, TmCounter, i).points;
  return NULL;
}

double tm_counters_value(const GArray *counters, guint32 name, double time)
{
  const GArray *points = tm_counters_find(counters, name);
  return points ? tm_point_until(points, time)->value : NAN;
}

guint tm_count_before(gconstpointer rows, gsize row_size, guint length, double time)
{
  guint low = 0;
  guint high = length;
  while (low < high) {
    guint middle = low + (high - low) / 2;
    if (tm_row_time(rows, row_size, middle) < time)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

guint tm_count_until(const GArray *rows, double time)
{
  return tm_count_before(rows->data, g_array_get_element_size((GArray *)rows), rows->len,
                         nextafter(time, INFINITY));
}
