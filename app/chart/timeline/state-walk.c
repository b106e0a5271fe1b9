#include "chart/timeline/state-walk.h"

typedef struct {
  const TmSlice *call;
  guint32 row;
  GList in_thread, in_deciding;
} Open;

static GQueue *deciding_queue(TmStateWalk *walk, const Open *open)
{
  return &walk->deciding[tm_settings_collector(walk->session->settings, open->call->collector)
                             ->status];
}

static guint16 latest_collector(GQueue *deciding)
{
  return ((const Open *)g_queue_peek_tail(deciding))->call->collector;
}

static TmBandState current_state(TmStateWalk *walk)
{
  const GArray *pauses = walk->pauses;
  GQueue *on = &walk->deciding[TM_STATUS_COLLECT];
  GQueue *off = &walk->deciding[TM_STATUS_DONT_COLLECT];
  gboolean normally_on = walk->normally_on;

  if (walk->now < walk->band->life.start || walk->now >= walk->band->life.end)
    return (TmBandState){TM_BAND_ABSENT, TM_NO_COLLECTOR};
  if (walk->next_pause < pauses->len &&
      g_array_index(pauses, TmInterval, walk->next_pause).start <= walk->now)
    return (TmBandState){TM_BAND_PAUSED, TM_NO_COLLECTOR};
  if (on->length > 0)
    return (TmBandState){TM_BAND_ON, latest_collector(on)};
  if (walk->now >= walk->first_drop)
    return (TmBandState){TM_BAND_UNKNOWN, TM_NO_COLLECTOR};
  if (off->length > 0)
    return (TmBandState){normally_on && off->length < walk->band->n_threads ? TM_BAND_PARTLY_OFF
                                                                            : TM_BAND_OFF,
                         latest_collector(off)};
  return (TmBandState){normally_on ? TM_BAND_ON : TM_BAND_OFF, TM_NO_COLLECTOR};
}

static void note_state(TmStateWalk *walk)
{
  TmStateBand *band = walk->band;
  TmBandState state = current_state(walk);
  if (state.kind == TM_BAND_OFF && walk->normally_on)
    band->first_all_off = MIN(band->first_all_off, walk->now);
  if (band->changes.length > 0) {
    TmBandState last = tm_state_band_state(band, band->changes.length - 1);
    if (last.kind == state.kind && last.collector == state.collector)
      return;
  }
  *(TmBandChange *)tm_paged_array_append(&band->changes) = (TmBandChange){walk->now, state};
}

/* A thread's innermost call alone decides its state. */
static void set_deciding(TmStateWalk *walk, GQueue *thread_calls, gboolean deciding)
{
  Open *innermost = g_queue_peek_tail(thread_calls);
  if (innermost && deciding)
    g_queue_push_tail_link(deciding_queue(walk, innermost), &innermost->in_deciding);
  else if (innermost)
    g_queue_unlink(deciding_queue(walk, innermost), &innermost->in_deciding);
}

static gint compare_ends(gconstpointer a, gconstpointer b, gpointer unused)
{
  const Open *left = a, *right = b;
  if (left->call->end != right->call->end)
    return left->call->end < right->call->end ? -1 : 1;
  return (left->row > right->row) - (left->row < right->row);
}

void tm_state_walk_enter(TmStateWalk *walk, guint32 row)
{
  const TmSlice *call = tm_slice_at(walk->session->slices[TM_SLICE_CALL], row);
  Open *open = g_new(Open, 1);
  *open = (Open){call, row, {open}, {open}};
  GQueue *calls = &walk->thread_calls[call->thread];
  set_deciding(walk, calls, FALSE);
  g_queue_push_tail_link(calls, &open->in_thread);
  set_deciding(walk, calls, TRUE);
  g_sequence_insert_sorted(walk->endings, open, compare_ends, NULL);
}

static Open *next_to_end(TmStateWalk *walk)
{
  return g_sequence_is_empty(walk->endings)
             ? NULL
             : g_sequence_get(g_sequence_get_begin_iter(walk->endings));
}

static void leave_until(TmStateWalk *walk, double time)
{
  for (Open *open; (open = next_to_end(walk)) && open->call->end <= time;) {
    GQueue *calls = &walk->thread_calls[open->call->thread];
    set_deciding(walk, calls, FALSE);
    g_queue_unlink(calls, &open->in_thread);
    set_deciding(walk, calls, TRUE);
    g_sequence_remove(g_sequence_get_begin_iter(walk->endings));
  }
}

/* When the state could next change, other than by a new call. */
static double next_change(TmStateWalk *walk)
{
  const GArray *pauses = walk->pauses;
  const Open *open = next_to_end(walk);
  TmInterval pause = walk->next_pause < pauses->len
                         ? g_array_index(pauses, TmInterval, walk->next_pause)
                         : (TmInterval){INFINITY, INFINITY};
  double times[] = {walk->band->life.start,
                    walk->band->life.end,
                    walk->first_drop,
                    pause.start,
                    pause.end,
                    open ? open->call->end : INFINITY};
  double next = INFINITY;
  for (gsize i = 0; i < G_N_ELEMENTS(times); i++)
    if (times[i] > walk->now && times[i] < next)
      next = times[i];
  return next;
}

void tm_state_walk_advance(TmStateWalk *walk, double time)
{
  const GArray *pauses = walk->pauses;
  while (walk->now < time) {
    leave_until(walk, walk->now);
    while (walk->next_pause < pauses->len &&
           g_array_index(pauses, TmInterval, walk->next_pause).end <= walk->now)
      walk->next_pause++;
    note_state(walk);
    double next = next_change(walk);
    walk->now = MIN(next, time);
  }
}

void tm_state_walk_save(const TmStateWalk *walk, GArray *rows)
{
  for (gsize status = 0; status < G_N_ELEMENTS(walk->deciding); status++)
    for (const GList *innermost = walk->deciding[status].head; innermost;
         innermost = innermost->next) {
      guint32 thread = ((const Open *)innermost->data)->call->thread;
      for (const GList *open = walk->thread_calls[thread].head; open; open = open->next)
        g_array_append_val(rows, ((const Open *)open->data)->row);
    }
}
