#include "chart/timeline/thread-index.h"

/* For each block of so many slices, a thread keeps when the first starts, which spares a search
 * most of its reads from the session, and for states the time in each before it. */
#define BLOCK_LENGTH 8

static TmSliceKind kind_of(TmThreadList list)
{
  return list == TM_THREAD_STATES    ? TM_SLICE_STATES
         : list == TM_THREAD_QUERIES ? TM_SLICE_QUERY
                                     : TM_SLICE_REQUEST;
}

static guint32 row_at(const TmPagedArray *rows, guint32 place)
{
  return *(const guint32 *)tm_paged_array_at(rows, place);
}

static const TmSlice *slice_at(const TmThreadIndex *index, const TmThreadRows *thread,
                               TmThreadList list, guint32 place)
{
  return tm_slice_at(index->session->slices[kind_of(list)], row_at(&thread->lists[list], place));
}

/* How many of a list's rows are below `row`. */
static guint32 count_below(const TmPagedArray *rows, guint32 row)
{
  guint32 low = 0;
  for (guint32 high = rows->length; low < high;) {
    guint32 middle = low + (high - low) / 2;
    if (row_at(rows, middle) < row)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* How many of a list's slices start at or before `time`. */
static guint32 count_until(const TmThreadIndex *index, const TmThreadRows *thread,
                           TmThreadList list, double time)
{
  guint32 n_blocks = 0;
  for (guint32 high = thread->starts[list].length; n_blocks < high;) {
    guint32 middle = n_blocks + (high - n_blocks) / 2;
    if (*(const double *)tm_paged_array_at(&thread->starts[list], middle) <= time)
      n_blocks = middle + 1;
    else
      high = middle;
  }
  guint32 count = n_blocks > 0 ? (n_blocks - 1) * BLOCK_LENGTH + 1 : 0;
  guint32 most = MIN(n_blocks * BLOCK_LENGTH, thread->lists[list].length);
  while (count < most && slice_at(index, thread, list, count)->start <= time)
    count++;
  return count;
}

void tm_state_sums_add(TmStateSums *sums, const TmStateSums *more, double factor)
{
  for (int state = 0; state < TM_N_THREAD_STATES; state++)
    sums->seconds[state] += factor * more->seconds[state];
}

double tm_state_sums_total(const TmStateSums *sums)
{
  double total = 0;
  for (int state = 0; state < TM_N_THREAD_STATES; state++)
    total += sums->seconds[state];
  return total;
}

static void add_slice(TmStateSums *sums, const TmSlice *slice, double until)
{
  double part = until >= slice->end ? 1 : (until - slice->start) / (slice->end - slice->start);
  for (int state = 0; state < TM_N_THREAD_STATES; state++)
    sums->seconds[state] += part * ((const TmStateSlice *)slice)->times.seconds[state];
}

static TmStateSums sum_first(const TmThreadIndex *index, const TmThreadRows *thread, guint32 count,
                             double until)
{
  if (count == 0)
    return (TmStateSums){0};
  guint32 block = (count - 1) / BLOCK_LENGTH;
  TmStateSums sums = *(const TmStateSums *)tm_paged_array_at(&thread->sums, block);
  for (guint32 place = block * BLOCK_LENGTH; place < count; place++)
    add_slice(&sums, slice_at(index, thread, TM_THREAD_STATES, place), until);
  return sums;
}

TmStateSums tm_thread_index_sums(const TmThreadIndex *index, guint32 thread, double time)
{
  const TmThreadRows *rows = &index->threads[thread];
  return sum_first(index, rows, count_until(index, rows, TM_THREAD_STATES, time), time);
}

TmSpan tm_thread_index_find(const TmThreadIndex *index, guint32 thread, TmThreadList list,
                            double time)
{
  const TmThreadRows *rows = &index->threads[thread];
  guint32 place = count_until(index, rows, list, time), length = rows->lists[list].length;
  if (place > 0 && slice_at(index, rows, list, place - 1)->end > time)
    place--;
  if (place == length)
    return (TmSpan){TM_NONE};
  const TmSlice *slice = slice_at(index, rows, list, place);
  double next = place + 1 < length ? slice_at(index, rows, list, place + 1)->start : INFINITY;
  return (TmSpan){row_at(&rows->lists[list], place), slice->start, MIN(slice->end, next)};
}

guint tm_thread_index_level(const TmThreadIndex *index, guint32 request)
{
  guint32 thread = tm_slice_at(index->session->slices[TM_SLICE_REQUEST], request)->thread;
  guint level = 0;
  for (; level + 1 < TM_N_REQUEST_LEVELS; level++) {
    const TmPagedArray *rows = &index->threads[thread].lists[level];
    if (count_below(rows, request + 1) > count_below(rows, request))
      break;
  }
  return level;
}

/* The leading rows that are the same slices in both. Snapshots may join state slices differently,
 * so each row has to be looked at. */
static guint32 count_common(const TmSession *older, const TmSession *session, TmSliceKind kind)
{
  const GArray *before = older->slices[kind], *now = session->slices[kind];
  if (older == session)
    return now->len;
  guint32 count = 0;
  for (guint32 most = MIN(before->len, now->len); count < most; count++) {
    const TmSlice *was = tm_slice_at(before, count), *is = tm_slice_at(now, count);
    if (was->start != is->start || was->thread != is->thread ||
        (was->end != is->end && !was->unfinished))
      break;
  }
  return count;
}

static void take_over(const TmThreadIndex *index, TmThreadRows *thread, const TmThreadRows *older,
                      const guint32 *n_common)
{
  for (TmThreadList list = 0; list < TM_N_THREAD_LISTS; list++) {
    const TmPagedArray *rows = older ? &older->lists[list] : NULL;
    tm_paged_array_init(&thread->lists[list], sizeof(guint32), rows,
                        rows ? count_below(rows, n_common[kind_of(list)]) : 0);
    tm_paged_array_init(&thread->starts[list], sizeof(double), older ? &older->starts[list] : NULL,
                        (thread->lists[list].length + BLOCK_LENGTH - 1) / BLOCK_LENGTH);
  }
  guint32 count = thread->lists[TM_THREAD_STATES].length;
  tm_paged_array_init(&thread->sums, sizeof(TmStateSums), older ? &older->sums : NULL,
                      thread->starts[TM_THREAD_STATES].length);
  thread->total = sum_first(index, thread, count, INFINITY);
}

static TmThreadList choose_level(const TmThreadIndex *index, const TmThreadRows *thread,
                                 const TmSlice *request)
{
  TmThreadList level = 0;
  for (; level + 1 < TM_N_REQUEST_LEVELS && thread->lists[level].length > 0; level++) {
    const TmSlice *last = slice_at(index, thread, level, thread->lists[level].length - 1);
    /* An unfinished one may yet grow. */
    if (last->end <= request->start && !(last->unfinished && index->session->growing))
      break;
  }
  return level;
}

static void add_rows(TmThreadIndex *index, TmThreadList first_list, guint32 first_row)
{
  TmSliceKind kind = kind_of(first_list);
  const GArray *slices = index->session->slices[kind];
  for (guint32 row = first_row; row < slices->len; row++) {
    const TmSlice *slice = tm_slice_at(slices, row);
    TmThreadRows *thread = &index->threads[slice->thread];
    TmThreadList list = kind == TM_SLICE_REQUEST ? choose_level(index, thread, slice) : first_list;
    if (thread->lists[list].length % BLOCK_LENGTH == 0) {
      *(double *)tm_paged_array_append(&thread->starts[list]) = slice->start;
      if (kind == TM_SLICE_STATES)
        *(TmStateSums *)tm_paged_array_append(&thread->sums) = thread->total;
    }
    if (kind == TM_SLICE_STATES)
      add_slice(&thread->total, slice, INFINITY);
    *(guint32 *)tm_paged_array_append(&thread->lists[list]) = row;
  }
}

static TmInterval find_life(const TmThreadIndex *index, const TmThreadRows *thread)
{
  TmInterval life = {INFINITY, -INFINITY};
  for (TmThreadList list = 0; list < TM_N_THREAD_LISTS; list++) {
    guint32 length = thread->lists[list].length;
    if (length > 0)
      life = (TmInterval){MIN(life.start, slice_at(index, thread, list, 0)->start),
                          MAX(life.end, slice_at(index, thread, list, length - 1)->end)};
  }
  return life;
}

TmThreadIndex *tm_thread_index_new(const TmSession *session, const TmThreadIndex *older)
{
  if (older && older->session != session &&
      (session->reading == 0 || session->reading != older->session->reading))
    older = NULL;
  guint32 n_common[TM_N_SLICE_KINDS] = {0};
  for (int kind = TM_SLICE_STATES; older && kind <= TM_SLICE_QUERY; kind++)
    n_common[kind] = count_common(older->session, session, kind);

  TmThreadIndex *index = g_new(TmThreadIndex, 1);
  *index =
      (TmThreadIndex){session, g_new(TmThreadRows, session->threads->len), session->threads->len};
  for (guint i = 0; i < index->n_threads; i++)
    take_over(index, &index->threads[i], older && i < older->n_threads ? &older->threads[i] : NULL,
              n_common);
  add_rows(index, 0, n_common[TM_SLICE_REQUEST]);
  add_rows(index, TM_THREAD_QUERIES, n_common[TM_SLICE_QUERY]);
  add_rows(index, TM_THREAD_STATES, n_common[TM_SLICE_STATES]);
  for (guint i = 0; i < index->n_threads; i++)
    index->threads[i].life = find_life(index, &index->threads[i]);
  return index;
}

void tm_thread_index_free(TmThreadIndex *index)
{
  for (guint i = 0; i < index->n_threads; i++) {
    for (TmThreadList list = 0; list < TM_N_THREAD_LISTS; list++) {
      tm_paged_array_clear(&index->threads[i].lists[list]);
      tm_paged_array_clear(&index->threads[i].starts[list]);
    }
    tm_paged_array_clear(&index->threads[i].sums);
  }
  g_free(index->threads);
  g_free(index);
}
