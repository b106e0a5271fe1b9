#include "core/memory-readings.h"

TmMemoryReadings *tm_memory_readings_new(void)
{
  TmMemoryReadings *readings = g_new(TmMemoryReadings, 1);
  readings->resident = g_array_new(FALSE, FALSE, sizeof(TmResident));
  readings->heap = g_array_new(FALSE, FALSE, sizeof(TmHeapReading));
  readings->finalizers = g_array_new(FALSE, FALSE, sizeof(TmFinalizerBatch));
  readings->pools = g_array_new(FALSE, FALSE, sizeof(TmPool));
  return readings;
}

void tm_memory_readings_free(TmMemoryReadings *readings)
{
  g_array_unref(readings->resident);
  g_array_unref(readings->heap);
  g_array_unref(readings->finalizers);
  g_array_unref(readings->pools);
  g_free(readings);
}

static gconstpointer item_at(const GArray *items, guint index)
{
  return items->data + (gsize)index * g_array_get_element_size((GArray *)items);
}

guint tm_count_until(const GArray *items, double time)
{
  guint low = 0;
  guint high = items->len;
  while (low < high) {
    guint middle = low + (high - low) / 2;
    if (*(const double *)item_at(items, middle) <= time)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static gconstpointer item_at_time(const GArray *items, double time)
{
  guint count = tm_count_until(items, time);
  return items->len > 0 ? item_at(items, MAX(count, 1) - 1) : NULL;
}

const TmResident *tm_resident_at(const TmMemoryReadings *readings, double time)
{
  return item_at_time(readings->resident, time);
}

const TmHeapReading *tm_heap_reading_at(const TmMemoryReadings *readings, double time)
{
  return item_at_time(readings->heap, time);
}
