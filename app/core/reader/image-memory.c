#include "core/reader/image.h"

static double take_figure(TmFields *fields)
{
  return (double)tm_take_number(fields);
}

/* A point that goes back in time is damage. */
static void add_point(TmImage *image, guint32 counter, double time, double value)
{
  TmProcess *process = tm_session_process(image->session, image->process);
  if (tm_counters_add(&process->counters, counter, time, value))
    tm_image_reach(image, time);
}

static void read_resident(TmImage *image, TmFields *fields, const TmProcess *process)
{
  double time = tm_take_seconds(fields);
  add_point(image, TM_COUNTER_RESIDENT, time, take_figure(fields));
  /* It is the difference of two clocks, which are not read at one instant. */
  double cpu_before = tm_counters_value(process->counters, TM_COUNTER_CPU, INFINITY);
  add_point(image, TM_COUNTER_CPU, time, fmax(tm_take_seconds(fields), cpu_before));
}

static void read_heap(TmImage *image, TmFields *fields)
{
  double time = tm_take_seconds(fields);
  add_point(image, TM_COUNTER_ALLOCATIONS, time, take_figure(fields));
  add_point(image, TM_COUNTER_BUFFERS, time, take_figure(fields));
  add_point(image, TM_COUNTER_HEAP_BYTES, time, take_figure(fields));
  add_point(image, TM_COUNTER_LOADED_FILES, time, take_figure(fields));
  add_point(image, TM_COUNTER_UNPROTECTED, time, take_figure(fields));
  add_point(image, TM_COUNTER_GC_DISABLED, time, tm_take_number(fields) != 0);
}

static void read_pool(TmFields *fields, TmProcess *process)
{
  TmPool pool = {take_figure(fields)};
  pool.slots = take_figure(fields);
  pool.allocations = tm_take_optional(fields);
  pool.old_objects = take_figure(fields);
  if (!process->pools)
    process->pools = g_array_new(FALSE, FALSE, sizeof(TmPool));
  g_array_append_val(process->pools, pool);
}

static void read_finalizers(TmImage *image, TmFields *fields)
{
  TmSession *session = image->session;
  TmSlice batch = {.thread = tm_image_thread(image, tm_take_number(fields))};
  batch.start = tm_take_seconds(fields);
  if (batch.thread == TM_NONE || batch.start < image->last_batch)
    return;
  double wall = tm_take_seconds(fields);
  batch.end = batch.start + wall;
  batch.label = tm_string_table_intern(&session->strings, "(finalizers)");
  double *figures = tm_slice_figures(tm_slices_add(session->slices[TM_SLICE_FINALIZERS], &batch));
  figures[TM_FINALIZERS_WALL] = wall;
  figures[TM_FINALIZERS_CPU] = tm_take_seconds(fields);
  figures[TM_FINALIZERS_OBJECTS] = take_figure(fields);
  image->last_batch = batch.start;
  tm_image_reach(image, batch.start);
}

void tm_image_read_memory(TmImage *image, TmRecordType type, TmFields *fields)
{
  TmProcess *process = tm_session_process(image->session, image->process);
  if (type == TM_RECORD_RESIDENT)
    read_resident(image, fields, process);
  else if (type == TM_RECORD_HEAP)
    read_heap(image, fields);
  else if (type == TM_RECORD_POOL)
    read_pool(fields, process);
  else
    read_finalizers(image, fields);
}
