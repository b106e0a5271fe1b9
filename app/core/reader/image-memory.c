#include "core/reader/image.h"

/* A point that goes back in time is damage. */
static void add_point(TmImage *image, guint32 counter, double time, double value)
{
  if (tm_counters_add(&tm_image_process(image)->counters, counter, time, value))
    tm_image_reach(image, time);
}

void tm_read_resident(TmImage *image, TmFields fields)
{
  double time = tm_take_seconds(&fields);
  double bytes = tm_take_figure(&fields);
  add_point(image, TM_COUNTER_RESIDENT, time, bytes);
  image->highest_resident = fmax(image->highest_resident, bytes);
  /* It is the difference of two clocks, which are not read at one instant. */
  double before = tm_counters_value(tm_image_process(image)->counters, TM_COUNTER_CPU, INFINITY);
  add_point(image, TM_COUNTER_CPU, time, fmax(tm_take_seconds(&fields), before));
}

void tm_read_heap(TmImage *image, TmFields fields)
{
  double time = tm_take_seconds(&fields);
  double allocations = tm_take_figure(&fields);
  double buffers = tm_take_figure(&fields);
  /* In a part of a recording, totals count from its first reading. */
  if (tm_image_is_joined(image) &&
      !tm_counters_find(tm_image_process(image)->counters, TM_COUNTER_BUFFERS)) {
    image->earlier_allocations = allocations;
    image->earlier_buffers = buffers;
  }
  add_point(image, TM_COUNTER_ALLOCATIONS, time, allocations - image->earlier_allocations);
  add_point(image, TM_COUNTER_BUFFERS, time, buffers - image->earlier_buffers);
  add_point(image, TM_COUNTER_HEAP_BYTES, time, tm_take_figure(&fields));
  add_point(image, TM_COUNTER_LOADED_FILES, time, tm_take_figure(&fields));
  add_point(image, TM_COUNTER_UNPROTECTED, time, tm_take_figure(&fields));
  add_point(image, TM_COUNTER_GC_DISABLED, time, tm_take_number(&fields) != 0);
  double swept = tm_take_optional(&fields);
  if (!isnan(swept))
    add_point(image, TM_COUNTER_SWEPT_BUFFERS, time, swept);
}

void tm_read_slots(TmImage *image, TmFields fields)
{
  double time = tm_take_seconds(&fields);
  add_point(image, TM_COUNTER_USED_SLOT_BYTES, time, tm_take_figure(&fields));
  add_point(image, TM_COUNTER_FREE_SLOT_BYTES, time, tm_take_figure(&fields));
}

void tm_read_malloc(TmImage *image, TmFields fields)
{
  double time = tm_take_seconds(&fields);
  add_point(image, TM_COUNTER_MALLOC_USED, time, tm_take_figure(&fields));
  add_point(image, TM_COUNTER_MALLOC_FREE, time, tm_take_figure(&fields));
}

void tm_read_sharing(TmImage *image, TmFields fields)
{
  double time = tm_take_seconds(&fields);
  add_point(image, TM_COUNTER_SHARED, time, tm_take_figure(&fields));
  add_point(image, TM_COUNTER_PRIVATE, time, tm_take_figure(&fields));
  add_point(image, TM_COUNTER_PROPORTIONAL, time, tm_take_figure(&fields));
  add_point(image, TM_COUNTER_SWAPPED, time, tm_take_figure(&fields));
}

void tm_read_pool(TmImage *image, TmFields fields)
{
  /* Its allocations are those of the process's whole life. */
  if (tm_image_is_joined(image))
    return;
  TmPool pool = {tm_take_figure(&fields)};
  pool.slots = tm_take_figure(&fields);
  pool.allocations = tm_take_optional(&fields);
  pool.old_objects = tm_take_figure(&fields);
  TmProcess *process = tm_image_process(image);
  if (!process->pools)
    process->pools = g_array_new(FALSE, FALSE, sizeof(TmPool));
  g_array_append_val(process->pools, pool);
}

void tm_read_finalizers(TmImage *image, TmFields fields)
{
  TmSession *session = image->session;
  TmSlice batch = {.thread = tm_image_thread(image, tm_take_number(&fields))};
  batch.start = tm_take_seconds(&fields);
  if (batch.thread == TM_NONE || batch.start < image->last_batch)
    return;
  double wall = tm_take_seconds(&fields);
  batch.end = batch.start + wall;
  batch.label = tm_string_table_intern(&session->strings, "(finalizers)");
  double *figures = tm_slice_figures(tm_slices_add(session->slices[TM_SLICE_FINALIZERS], &batch));
  figures[TM_FINALIZERS_WALL] = wall;
  figures[TM_FINALIZERS_CPU] = tm_take_seconds(&fields);
  figures[TM_FINALIZERS_OBJECTS] = tm_take_figure(&fields);
  image->last_batch = batch.start;
  tm_image_reach(image, batch.start);
}
