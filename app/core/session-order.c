/* Keeps a session's tables in time order as they grow, at a cost in proportion to what is new. */
#include "core/session.h"

#define MAX_MEAN_MOVES 40

/* Also compares any struct that begins with its start time. */
static gint compare_times(gconstpointer a, gconstpointer b, gpointer unused)
{
  double left = *(const double *)a;
  double right = *(const double *)b;
  return (left > right) - (left < right);
}

static gint compare_rows(gconstpointer a, gconstpointer b, gpointer starts)
{
  return compare_times((double *)starts + *(const guint32 *)a,
                       (double *)starts + *(const guint32 *)b, NULL);
}

/* The first item that has to move, where those before `settled` are in order; else `length`. */
static guint32 first_out_of_place(gconstpointer items, gsize size, guint32 settled, guint32 length)
{
  guint32 first = MIN(MAX(settled, 1), length);
  while (first < length && tm_row_time(items, size, first - 1) <= tm_row_time(items, size, first))
    first++;
  double earliest = INFINITY;
  for (guint32 i = first; i < length; i++)
    earliest = MIN(earliest, tm_row_time(items, size, i));
  while (first > 0 && tm_row_time(items, size, first - 1) > earliest)
    first--;
  return first;
}

static void sort_by_start(GArray *array, guint32 *settled)
{
  gsize size = g_array_get_element_size(array);
  guint32 first = first_out_of_place(array->data, size, *settled, array->len);
  if (first < array->len)
    g_qsort_with_data(array->data + first * size, (gint)(array->len - first), size, compare_times,
                      NULL);
  *settled = array->len;
}

/* Processes report in turns, so a row is rarely far from its place. Gives up if many are. */
static gboolean sort_by_insertion(guint32 *order, guint32 length, const double *starts)
{
  guint64 moves = 0;
  for (guint32 i = 1; i < length; i++) {
    guint32 row = order[i];
    guint32 place = i;
    for (; place > 0 && starts[order[place - 1]] > starts[row]; place--)
      order[place] = order[place - 1];
    order[place] = row;
    moves += i - place;
    if (moves > (guint64)length * MAX_MEAN_MOVES)
      return FALSE;
  }
  return TRUE;
}

static void sort_gcs(TmGcTable *gcs, guint32 *settled)
{
  double *starts = gcs->columns[TM_GC_START];
  guint32 first = first_out_of_place(starts, sizeof *starts, *settled, gcs->length);
  guint32 count = gcs->length - first;
  *settled = gcs->length;
  if (count == 0)
    return;
  g_autofree guint32 *order = g_new(guint32, count);
  for (guint32 i = 0; i < count; i++)
    order[i] = first + i;
  if (!sort_by_insertion(order, count, starts))
    g_qsort_with_data(order, (gint)count, sizeof *order, compare_rows, starts);
  tm_gc_table_reorder(gcs, first, order);
}

/* Every comparison with NAN is false, so an unknown time changes nothing. */
static inline void cover(TmInterval *extent, double start, double end)
{
  extent->start = start < extent->start ? start : extent->start;
  extent->end = start > extent->end ? start : extent->end;
  extent->end = end > extent->end ? end : extent->end;
}

static void measure_extent(TmSession *session)
{
  TmInterval extent = session->settled.extent;
  for (guint i = 0; i < session->processes->len; i++)
    cover(&extent, tm_session_process(session, i)->start, tm_session_process(session, i)->end);

  const TmGcTable *gcs = &session->gcs;
  TmGcField length = gcs->columns[TM_GC_SPAN] ? TM_GC_SPAN : tm_session_cost_field(session);
  for (guint32 row = session->settled.gcs; row < gcs->length; row++) {
    double start = tm_gc_table_get(gcs, row, TM_GC_START);
    cover(&extent, start,
          session->clock == TM_CLOCK_ORDER ? start : start + tm_gc_table_get(gcs, row, length));
  }
  for (guint i = session->settled.samples; i < session->samples->len; i++) {
    const TmSample *sample = &g_array_index(session->samples, TmSample, i);
    cover(&extent, sample->start,
          session->weight_unit == TM_WEIGHT_SECONDS ? sample->start + sample->weight : NAN);
  }
  session->settled.extent = extent;
  session->start = extent.start < INFINITY ? extent.start : 0;
  session->end = extent.start < INFINITY ? extent.end : 0;
}

void tm_session_settle(TmSession *session)
{
  measure_extent(session);
  sort_gcs(&session->gcs, &session->settled.gcs);
  for (int kind = 0; kind < TM_N_SLICE_KINDS; kind++)
    sort_by_start(session->slices[kind], &session->settled.slices[kind]);
  sort_by_start(session->samples, &session->settled.samples);
  sort_by_start(session->allocation_samples, &session->settled.allocation_samples);
  sort_by_start(session->heap_snapshots, &session->settled.heap_snapshots);
}
