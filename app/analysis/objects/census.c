#include "analysis/objects/census.h"

#include "analysis/objects/node-sites.h"
#include "analysis/objects/weighing.h"
#include "analysis/profile/sampling-error.h"
#include "core/heap-snapshot.h"

static GPtrArray *new_arrays(guint count, guint element_size)
{
  GPtrArray *arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  for (guint i = 0; i < count; i++)
    g_ptr_array_add(arrays, g_array_new(FALSE, TRUE, element_size));
  return arrays;
}

static void add_census(const TmSession *session, GPtrArray *all, guint32 process, TmCensus census)
{
  if (!(census.time >= tm_session_process(session, process)->followed_until))
    g_array_append_val(all->pdata[process], census);
}

/* Until the next GC starts, only the major frees objects. */
static void add_majors(const TmSession *session, GPtrArray *all)
{
  const TmGcTable *gcs = &session->gcs;
  g_autofree double *next_starts = g_new(double, all->len + 1);
  for (guint i = 0; i < all->len; i++)
    next_starts[i] = INFINITY;
  for (guint32 row = gcs->length; row-- > 0;) {
    const TmGc *gc = &gcs->rows[row];
    double start = tm_gc_table_get(gcs, row, TM_GC_START);
    if (gc->major == TM_YES && !gc->unfinished)
      add_census(session, all, gc->process, (TmCensus){start, next_starts[gc->process], start});
    next_starts[gc->process] = start;
  }
}

static gint compare_censuses(gconstpointer a, gconstpointer b)
{
  double left = ((const TmCensus *)a)->time;
  double right = ((const TmCensus *)b)->time;
  return (left > right) - (left < right);
}

/* A snapshot that follows a major before the next GC frees objects too, and so takes its place. */
static void drop_overtaken(GArray *censuses)
{
  guint kept = 0;
  for (guint i = 0; i < censuses->len; i++) {
    const TmCensus *census = tm_census_at(censuses, i);
    if (i == 0 || i + 1 == censuses->len || census->settled <= census[1].time)
      g_array_index(censuses, TmCensus, kept++) = *census;
    else
      g_array_index(censuses, TmCensus, i + 1).since = census->since;
  }
  g_array_set_size(censuses, kept);
}

GPtrArray *tm_censuses_new(const TmSession *session)
{
  GPtrArray *all = new_arrays(session->processes->len, sizeof(TmCensus));
  add_majors(session, all);
  for (guint32 row = 0; row < session->heap_snapshots->len; row++) {
    const TmHeapSnapshot *snapshot = tm_session_heap_snapshot(session, row);
    add_census(session, all, snapshot->process,
               (TmCensus){snapshot->time, nextafter(snapshot->time, INFINITY), snapshot->time});
  }
  for (guint32 process = 0; process < all->len; process++) {
    g_array_sort(all->pdata[process], compare_censuses);
    double start = fmax(tm_session_process(session, process)->start, session->start);
    TmCensus first = {start, start, start};
    g_array_prepend_val(all->pdata[process], first);
    drop_overtaken(all->pdata[process]);
  }
  return all;
}

/* The first from `low` on that is too late to count the object. */
static guint first_without(const GArray *censuses, guint low, const TmObjectSample *object)
{
  guint high = censuses->len;
  while (low < high) {
    guint middle = low + (high - low) / 2;
    if (tm_census_counts(tm_census_at(censuses, middle), object))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* Until sum_up(), a point holds what changes at it, with a variance for its error. */
static void add_change(GArray *points, guint index, const TmAlivePoint *change, double sign)
{
  if (index >= points->len)
    return;
  TmAlivePoint *point = &g_array_index(points, TmAlivePoint, index);
  point->objects += sign * change->objects;
  point->bytes += sign * change->bytes;
  point->bytes_error += sign * change->bytes_error;
}

static void add_from(GArray *points, const GArray *censuses, const TmObjectSample *object,
                     double time, const TmAlivePoint *change)
{
  guint first = tm_count_before(censuses->data, sizeof(TmCensus), censuses->len, time);
  guint end = first_without(censuses, first, object);
  if (first == end)
    return;
  add_change(points, first, change, 1);
  add_change(points, end, change, -1);
}

static void sum_up(GArray *points, const GArray *censuses)
{
  TmAlivePoint sum = {0};
  for (guint i = 0; i < points->len; i++) {
    TmAlivePoint *point = &g_array_index(points, TmAlivePoint, i);
    sum.objects += point->objects;
    sum.bytes += point->bytes;
    sum.bytes_error += point->bytes_error;
    *point =
        (TmAlivePoint){tm_census_at(censuses, i)->time, fmax(sum.objects, 0), fmax(sum.bytes, 0),
                       TM_ERROR_DEVIATIONS * sqrt(fmax(sum.bytes_error, 0))};
  }
}

GPtrArray *tm_alive_series_new(const TmSession *session)
{
  g_autoptr(GPtrArray) censuses = tm_censuses_new(session);
  g_autofree guint32 *process_of = tm_node_processes_new(session);
  GPtrArray *series = new_arrays(censuses->len, sizeof(TmAlivePoint));
  for (guint i = 0; i < series->len; i++)
    g_array_set_size(series->pdata[i], ((GArray *)censuses->pdata[i])->len);

  g_autofree float *sizes = g_new(float, session->object_samples->len + 1);
  for (guint row = 0; row < session->object_samples->len; row++) {
    const TmObjectSample *object = tm_object_sample_at(session, row);
    guint32 process = process_of[object->node];
    double size = sizes[row] = tm_object_first_size(object);
    add_from(series->pdata[process], censuses->pdata[process], object, object->born,
             &(TmAlivePoint){0, object->weight, object->weight * size,
                             tm_object_variance(object, size)});
  }
  for (guint i = 0; i < session->object_resizes->len; i++) {
    const TmObjectResize *resize = &g_array_index(session->object_resizes, TmObjectResize, i);
    const TmObjectSample *object = tm_object_sample_at(session, resize->sample);
    guint32 process = process_of[object->node];
    double before = tm_object_variance(object, sizes[resize->sample]);
    sizes[resize->sample] += resize->change;
    add_from(series->pdata[process], censuses->pdata[process], object, resize->time,
             &(TmAlivePoint){0, 0, (double)object->weight * resize->change,
                             tm_object_variance(object, sizes[resize->sample]) - before});
  }
  for (guint i = 0; i < series->len; i++)
    sum_up(series->pdata[i], censuses->pdata[i]);
  return series;
}
