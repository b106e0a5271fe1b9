#include "core/reader/image.h"

static double take_figure(TmFields *fields)
{
  return (double)tm_take_number(fields);
}

/* An item that goes back in time is damage. */
static void append_in_order(TmImage *image, GArray *items, gconstpointer item)
{
  double time = *(const double *)item;
  if (tm_count_until(items, time) < items->len)
    return;
  g_array_append_vals(items, item, 1);
  tm_image_reach(image, time);
}

static void read_resident(TmImage *image, TmFields *fields, GArray *items)
{
  TmResident reading = {tm_take_seconds(fields)};
  reading.bytes = take_figure(fields);
  reading.cpu = tm_take_seconds(fields);
  /* It is the difference of two clocks, which are not read at one instant. */
  if (items->len > 0)
    reading.cpu = fmax(reading.cpu, g_array_index(items, TmResident, items->len - 1).cpu);
  append_in_order(image, items, &reading);
}

static void read_heap(TmImage *image, TmFields *fields, GArray *items)
{
  TmHeapReading reading = {tm_take_seconds(fields)};
  reading.allocations = take_figure(fields);
  reading.buffers = take_figure(fields);
  reading.heap_bytes = take_figure(fields);
  reading.loaded_files = take_figure(fields);
  reading.unprotected = take_figure(fields);
  reading.gc_disabled = tm_take_number(fields) != 0;
  append_in_order(image, items, &reading);
}

static void read_pool(TmFields *fields, GArray *items)
{
  TmPool pool = {take_figure(fields)};
  pool.slots = take_figure(fields);
  pool.allocations = tm_take_optional(fields);
  pool.old_objects = take_figure(fields);
  g_array_append_val(items, pool);
}

static void read_finalizers(TmImage *image, TmFields *fields, GArray *items)
{
  TmFinalizerBatch batch = {.thread = tm_image_thread(image, tm_take_number(fields))};
  batch.start = tm_take_seconds(fields);
  batch.duration = tm_take_seconds(fields);
  batch.cpu = tm_take_seconds(fields);
  batch.objects = take_figure(fields);
  if (batch.thread != TM_NONE)
    append_in_order(image, items, &batch);
}

void tm_image_read_memory(TmImage *image, TmRecordType type, TmFields *fields)
{
  TmProcess *process = tm_session_process(image->session, image->process);
  if (!process->memory)
    process->memory = tm_memory_readings_new();
  if (type == TM_RECORD_RESIDENT)
    read_resident(image, fields, process->memory->resident);
  else if (type == TM_RECORD_HEAP)
    read_heap(image, fields, process->memory->heap);
  else if (type == TM_RECORD_POOL)
    read_pool(fields, process->memory->pools);
  else
    read_finalizers(image, fields, process->memory->finalizers);
}
