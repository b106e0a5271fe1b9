#include "chart/timeline/thread-lanes.h"

#include "core/hosts.h"

#define MOST_UNSHARED 12 /* threads that each get a lane */
#define IDLE_SHARE 0.01

static gboolean wants_to_run(int state)
{
  return state >= TM_THREAD_RUNNING && state <= TM_THREAD_GVL;
}

gboolean tm_threads_are_telling(const TmSession *session)
{
  const GArray *requests = session->slices[TM_SLICE_REQUEST];
  for (guint row = 0; row < requests->len; row++)
    if (tm_request_slice_at(requests, row)->kind != TM_REQUEST_COLLECTOR)
      return TRUE;
  if (session->threads->len <= session->processes->len)
    return FALSE;

  /* Some process must have run a good while outside the thread that it began with. */
  const GArray *states = session->slices[TM_SLICE_STATES];
  g_autofree guint32 *firsts = g_new0(guint32, session->processes->len);
  for (guint32 thread = session->threads->len; thread-- > 0;)
    firsts[tm_session_thread(session, thread)->process] = thread;
  double lacking = IDLE_SHARE * tm_process_recording_length(session, 0);
  for (guint row = 0; row < states->len && lacking >= 0; row++) {
    const TmStateSlice *slice = tm_state_slice_at(states, row);
    if (slice->slice.thread != firsts[tm_session_thread(session, slice->slice.thread)->process])
      lacking -= slice->times.seconds[TM_THREAD_RUNNING];
  }
  return lacking < 0;
}

static double busy_time(const TmThreadRows *thread)
{
  double seconds = 0;
  for (int state = 0; state < TM_N_THREAD_STATES; state++)
    seconds += wants_to_run(state) ? thread->total.seconds[state] : 0;
  return seconds;
}

static gboolean is_in_scope(const TmThreadIndex *index, guint32 thread, guint32 process)
{
  const TmInterval *life = &index->threads[thread].life;
  return life->start <= life->end &&
         (process == TM_NONE || process == tm_session_thread(index->session, thread)->process);
}

/* An idle thread serves nothing, and hardly runs, for its own life and beside the busiest. */
static GArray *choose_threads(TmThreadLanes *lanes, guint32 process)
{
  const TmThreadIndex *index = lanes->index;
  double most = 0;
  for (guint32 i = 0; i < index->n_threads; i++)
    if (is_in_scope(index, i, process))
      most = MAX(most, index->threads[i].total.seconds[TM_THREAD_RUNNING]);
  GArray *chosen = g_array_new(FALSE, FALSE, sizeof(TmLaneThread));
  for (guint32 i = 0; i < index->n_threads; i++) {
    const TmThreadRows *thread = &index->threads[i];
    lanes->lane_of[i] = TM_NONE;
    if (!is_in_scope(index, i, process))
      continue;
    double life = thread->life.end - thread->life.start;
    if (thread->lists[0].length == 0 &&
        thread->total.seconds[TM_THREAD_RUNNING] < IDLE_SHARE * MIN(life, most) &&
        busy_time(thread) < life / 2)
      lanes->n_idle++;
    else
      g_array_append_vals(chosen, &(TmLaneThread){thread->life.start, i}, 1);
  }
  return chosen;
}

static gint compare_starts(gconstpointer a, gconstpointer b)
{
  const TmLaneThread *left = a, *right = b;
  return (left->start > right->start) - (left->start < right->start);
}

static const TmLaneThread *last_of(const TmThreadLane *lane)
{
  return &g_array_index(lane->threads, TmLaneThread, lane->threads->len - 1);
}

static void clear_lane(gpointer data)
{
  TmThreadLane *lane = data;
  g_array_unref(lane->threads);
  for (guint level = 0; level < TM_N_REQUEST_LEVELS; level++)
    g_array_unref(lane->serving[level]);
}

static void add_lane(TmThreadLanes *lanes)
{
  TmThreadLane lane = {g_array_new(FALSE, FALSE, sizeof(TmLaneThread))};
  for (guint level = 0; level < TM_N_REQUEST_LEVELS; level++)
    lane.serving[level] = g_array_new(FALSE, FALSE, sizeof(TmLaneThread));
  g_array_append_val(lanes->lanes, lane);
}

/* Puts it in the first lane from `first` on that is free, or else in a new one. */
static void place_thread(TmThreadLanes *lanes, TmLaneThread placed, guint first)
{
  const TmThreadRows *threads = lanes->index->threads;
  guint number = first;
  while (number < lanes->lanes->len &&
         threads[last_of(tm_thread_lane(lanes, number))->thread].life.end > placed.start)
    number++;
  if (number == lanes->lanes->len) {
    add_lane(lanes);
  } else {
    const TmLaneThread *last = last_of(tm_thread_lane(lanes, number));
    placed.before = last->before;
    tm_state_sums_add(&placed.before, &threads[last->thread].total, 1);
  }
  const TmThreadLane *lane = tm_thread_lane(lanes, number);
  g_array_append_val(lane->threads, placed);
  for (guint level = 0; level < TM_N_REQUEST_LEVELS; level++) {
    if (threads[placed.thread].lists[level].length > 0) {
      g_array_append_val(lane->serving[level], placed);
      lanes->n_levels = MAX(lanes->n_levels, level + 1);
    }
  }
  lanes->lane_of[placed.thread] = number;
  tm_state_sums_add(&lanes->total, &threads[placed.thread].total, 1);
}

TmThreadLanes *tm_thread_lanes_new(const TmSession *session, guint32 process,
                                   const TmThreadLanes *older)
{
  TmThreadLanes *lanes = g_new(TmThreadLanes, 1);
  *lanes = (TmThreadLanes){tm_thread_index_new(session, older ? older->index : NULL),
                           g_array_new(FALSE, FALSE, sizeof(TmThreadLane)),
                           g_new(guint32, session->threads->len)};
  g_array_set_clear_func(lanes->lanes, clear_lane);
  g_autoptr(GArray) chosen = choose_threads(lanes, process);
  g_array_sort(chosen, compare_starts);
  lanes->n_threads = chosen->len;
  for (int serves = TRUE; serves >= FALSE; serves--) {
    guint first = lanes->lanes->len;
    for (guint i = 0; i < chosen->len; i++) {
      TmLaneThread thread = g_array_index(chosen, TmLaneThread, i);
      if ((lanes->index->threads[thread.thread].lists[0].length > 0) == serves)
        place_thread(lanes, thread, chosen->len > MOST_UNSHARED ? first : lanes->lanes->len);
    }
  }
  return lanes;
}

void tm_thread_lanes_free(TmThreadLanes *lanes)
{
  tm_thread_index_free(lanes->index);
  g_array_unref(lanes->lanes);
  g_free(lanes->lane_of);
  g_free(lanes);
}

static guint place_at(const GArray *threads, double time)
{
  guint count = tm_count_until(threads, time);
  return MAX(count, 1) - 1;
}

const TmLaneThread *tm_thread_lane_at(const TmThreadLane *lane, double time)
{
  return &g_array_index(lane->threads, TmLaneThread, place_at(lane->threads, time));
}

TmStateSums tm_thread_lane_sums(const TmThreadLanes *lanes, const TmThreadLane *lane, double time)
{
  const TmLaneThread *thread = tm_thread_lane_at(lane, time);
  TmStateSums sums = tm_thread_index_sums(lanes->index, thread->thread, time);
  tm_state_sums_add(&sums, &thread->before, 1);
  return sums;
}

TmStateSums tm_thread_lane_between(const TmThreadLanes *lanes, const TmThreadLane *lane,
                                   TmInterval times)
{
  TmStateSums sums = tm_thread_lane_sums(lanes, lane, times.end);
  TmStateSums before = tm_thread_lane_sums(lanes, lane, times.start);
  tm_state_sums_add(&sums, &before, -1);
  return sums;
}

TmSpan tm_thread_lane_find(const TmThreadLanes *lanes, const TmThreadLane *lane, guint level,
                           double time)
{
  const GArray *threads = lane->serving[level];
  TmSpan span = {TM_NONE};
  for (guint i = place_at(threads, time); i < threads->len && span.row == TM_NONE; i++)
    span = tm_thread_index_find(lanes->index, g_array_index(threads, TmLaneThread, i).thread, level,
                                time);
  return span;
}
