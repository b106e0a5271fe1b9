#include "analysis/memory/kept-bytes.h"

#include "analysis/common.h"
#include "analysis/memory/course.h"
#include "analysis/objects/node-sites.h"
#include "analysis/objects/weighing.h"
#include "analysis/profile/sampling-error.h"
#include "core/heap-snapshot.h"

/* Of a line's objects at the census before the last. With fewer left, the rest were let go. */
#define LET_GO_PART 0.25
#define MAX_ENDING_CENSUSES 8
/* Its multiples spread evenly between whole numbers. */
#define GOLDEN_RATIO 1.618033988749895

static guint first_census_from(const GArray *censuses, guint length, double time)
{
  return tm_count_before(censuses->data, sizeof(TmCensus), length, time);
}

/* The last of the first `length` censuses that counts it; one before `first` if none does. */
static guint last_census_with(const GArray *censuses, guint first, guint length,
                              const TmObjectSample *object)
{
  while (first < length) {
    guint middle = first + (length - first) / 2;
    if (tm_census_counts(tm_census_at(censuses, middle), object))
      first = middle + 1;
    else
      length = middle;
  }
  return first - 1;
}

/* It outlived the census after its birth, or every GC before the last census. */
static gboolean may_be_kept(const GArray *censuses, const TmObjectSample *object)
{
  guint next = first_census_from(censuses, censuses->len, object->born);
  return object->freed >= tm_census_at(censuses, MIN(next, censuses->len - 1))->since &&
         (next < censuses->len || isinf(object->freed));
}

static void free_line(gpointer line)
{
  g_array_unref(((TmLineObjects *)line)->rows);
  g_free(line);
}

static void group_by_line(TmKeptObjects *objects)
{
  const TmSession *session = objects->session;
  g_autofree guint32 *process_of = tm_node_processes_new(session);
  g_autofree TmNodeSite *sites = tm_node_sites_new(session);
  g_autoptr(GPtrArray) indexes = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
  for (guint i = 0; i < session->processes->len; i++) {
    g_ptr_array_add(indexes, g_hash_table_new(NULL, NULL));
    g_ptr_array_add(objects->lines, g_ptr_array_new_with_free_func(free_line));
  }
  for (guint32 row = 0; row < session->object_samples->len; row++) {
    const TmObjectSample *object = tm_object_sample_at(session, row);
    guint32 process = process_of[object->node];
    if (!may_be_kept(objects->censuses->pdata[process], object))
      continue;
    gpointer key = GUINT_TO_POINTER(sites[object->node].line);
    TmLineObjects *line = g_hash_table_lookup(indexes->pdata[process], key);
    if (!line) {
      line = g_new(TmLineObjects, 1);
      *line = (TmLineObjects){sites[object->node].line, g_array_new(FALSE, FALSE, sizeof(guint32))};
      g_hash_table_insert(indexes->pdata[process], key, line);
      g_ptr_array_add(objects->lines->pdata[process], line);
    }
    g_array_append_val(line->rows, row);
  }
}

static void link_resizes(TmKeptObjects *objects)
{
  const TmSession *session = objects->session;
  objects->first_resize = g_new(guint32, session->object_samples->len + 1);
  objects->next_resize = g_new(guint32, session->object_resizes->len + 1);
  for (guint32 row = 0; row < session->object_samples->len; row++)
    objects->first_resize[row] = TM_NONE;
  for (guint32 row = session->object_resizes->len; row-- > 0;) {
    guint32 sample = g_array_index(session->object_resizes, TmObjectResize, row).sample;
    objects->next_resize[row] = objects->first_resize[sample];
    objects->first_resize[sample] = row;
  }
}

TmKeptObjects *tm_kept_objects_new(const TmSession *session)
{
  TmKeptObjects *objects = g_new(TmKeptObjects, 1);
  *objects = (TmKeptObjects){session, tm_censuses_new(session),
                             g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
  group_by_line(objects);
  link_resizes(objects);
  return objects;
}

void tm_kept_objects_free(TmKeptObjects *objects)
{
  g_ptr_array_unref(objects->censuses);
  g_ptr_array_unref(objects->lines);
  g_free(objects->first_resize);
  g_free(objects->next_resize);
  g_free(objects);
}

/* When it ceased to be kept, by the first `length` censuses; NAN if it never was. An old object
 * waits for a major, so all that is known is between which two it died. */
static double find_end(const GArray *censuses, guint length, const TmObjectSample *object,
                       guint32 row)
{
  double horizon = length < censuses->len ? tm_census_at(censuses, length)->since : INFINITY;
  double freed = object->freed >= horizon ? INFINITY : object->freed;
  guint next = first_census_from(censuses, length, object->born);
  if (next == length)
    return isinf(freed) ? INFINITY : NAN;
  guint last = last_census_with(censuses, next, length, object);
  if (last + 1 == next)
    return NAN;
  if (last + 1 == length)
    return freed;
  double earliest = tm_census_at(censuses, last)->time;
  double latest = fmin(freed, tm_census_at(censuses, last + 1)->time);
  return earliest + (latest - earliest) * fmod(row * GOLDEN_RATIO, 1);
}

static void add_change(GArray *changes, const TmObjectSample *object, double time, double bytes,
                       double end)
{
  TmKeptChange change = {time, object->weight * bytes, tm_object_variance(object, bytes),
                         isinf(end)};
  g_array_append_val(changes, change);
}

/* What it held all through `steady` it keeps afterwards: each thread that a server stops gives up a
 * megabyte of stack, which would cancel out a leak. */
static void add_object(const TmKeptObjects *objects, guint32 row, double end, TmInterval steady,
                       GArray *changes)
{
  const TmObjectSample *object = tm_object_sample_at(objects->session, row);
  double size = tm_object_first_size(object), counted = size;
  double held = object->born <= steady.start ? size : 0;
  add_change(changes, object, object->born, size, end);
  for (guint32 at = objects->first_resize[row]; at != TM_NONE; at = objects->next_resize[at]) {
    const TmObjectResize *resize =
        &g_array_index(objects->session->object_resizes, TmObjectResize, at);
    if (resize->time > end)
      break;
    size += resize->change;
    if (resize->time < steady.end)
      held = resize->time <= steady.start ? size : fmin(held, size);
    double change = fmax(size, held) - counted;
    if (change == 0)
      continue;
    add_change(changes, object, resize->time, change, end);
    g_array_index(changes, TmKeptChange, changes->len - 1).is_resize = TRUE;
    counted += change;
  }
  if (isfinite(end))
    add_change(changes, object, end, -counted, end);
}

gboolean tm_ends_with_snapshot(const TmSession *session, guint32 process, double time)
{
  if (tm_session_process(session, process)->runs_on)
    return FALSE;
  for (guint32 row = session->heap_snapshots->len; row-- > 0;) {
    const TmHeapSnapshot *snapshot = tm_session_heap_snapshot(session, row);
    if (snapshot->process == process)
      return snapshot->reason == TM_SNAPSHOT_AT_END && snapshot->time == time;
  }
  return FALSE;
}

static double bytes_at(const TmKeptObjects *objects, const TmLineObjects *line,
                       const TmCensus *census)
{
  double bytes = 0;
  for (guint i = 0; i < line->rows->len; i++) {
    guint32 row = tm_row_at(line->rows, i);
    const TmObjectSample *object = tm_object_sample_at(objects->session, row);
    bytes += tm_census_counts(census, object) ? object->weight * tm_object_first_size(object) : 0;
  }
  return bytes;
}

/* A shutdown may have majors and snapshots of its own before the last. */
guint tm_kept_objects_find_letting_go(const TmKeptObjects *objects, const TmLife *life,
                                      const TmLineObjects *line)
{
  const GArray *censuses = objects->censuses->pdata[life->process];
  const TmCensus *last = tm_census_at(censuses, censuses->len - 1);
  if (censuses->len < 3 || !tm_ends_with_snapshot(objects->session, life->process, last->time))
    return 0;
  double ending = tm_life_ending(life);
  double left = bytes_at(objects, line, last);
  for (guint count = 1; count + 2 <= censuses->len && count <= MAX_ENDING_CENSUSES; count++) {
    if (left < LET_GO_PART * bytes_at(objects, line, last - count))
      return count;
    if ((last - count)->time < ending)
      break;
  }
  return 0;
}

void tm_kept_objects_add_changes(const TmKeptObjects *objects, const TmLife *life,
                                 const TmLineObjects *line, guint let_go, GArray *changes)
{
  const GArray *censuses = objects->censuses->pdata[life->process];
  TmInterval steady = {tm_life_warm(life), tm_life_ending(life)};
  for (guint i = 0; i < line->rows->len; i++) {
    guint32 row = tm_row_at(line->rows, i);
    double end =
        find_end(censuses, censuses->len - let_go, tm_object_sample_at(objects->session, row), row);
    if (!isnan(end))
      add_object(objects, row, end, steady, changes);
  }
}

static gint compare_changes(gconstpointer a, gconstpointer b)
{
  return tm_compare_falling(((const TmKeptChange *)b)->time, ((const TmKeptChange *)a)->time);
}

GArray *tm_kept_changes_sum_up(GArray *changes, TmInterval span)
{
  g_array_sort(changes, compare_changes);
  GArray *points = tm_points_new();
  double sum = 0;
  tm_points_add(points, span.start, 0);
  for (guint i = 0; i < changes->len; i++) {
    const TmKeptChange *change = &g_array_index(changes, TmKeptChange, i);
    sum += change->bytes;
    tm_points_add(points, fmin(fmax(change->time, span.start), span.end), fmax(sum, 0));
  }
  tm_points_add(points, span.end, fmax(sum, 0));
  return points;
}

double tm_kept_changes_error(const GArray *changes, double from, double to)
{
  double variance = 0;
  for (guint i = 0; i < changes->len; i++) {
    const TmKeptChange *change = &g_array_index(changes, TmKeptChange, i);
    variance += change->time > from && change->time <= to ? change->variance : 0;
  }
  return TM_ERROR_DEVIATIONS * sqrt(variance);
}
