#include "chart/timeline/state-band.h"

#include <glib/gi18n.h>

/* A walk through one process's time. Calls on different fibers of a thread need not nest. */
typedef struct {
  const TmSession *session;
  TmStateBand *band;
  double start, end, first_drop;
  guint n_threads;
  GSequence *endings;   /* Open, by end */
  GQueue *thread_calls; /* Open, innermost last; one queue for each thread of the session */
  GQueue deciding[2];   /* each thread's innermost Open, latest last; by TmStatus */
  guint next_pause;     /* the first of the session's pauses that has not ended */
  double now;
} Sweep;

typedef struct {
  const TmSlice *call;
  GList in_thread, in_deciding;
} Open;

static GQueue *deciding_queue(Sweep *sweep, const Open *open)
{
  return &sweep->deciding[tm_settings_collector(sweep->session->settings, open->call->collector)
                              ->status];
}

static guint16 latest_collector(GQueue *deciding)
{
  return ((const Open *)g_queue_peek_tail(deciding))->call->collector;
}

static TmBandState current_state(Sweep *sweep)
{
  const GArray *pauses = sweep->session->pauses;
  GQueue *on = &sweep->deciding[TM_STATUS_COLLECT];
  GQueue *off = &sweep->deciding[TM_STATUS_DONT_COLLECT];
  gboolean normally_on = sweep->session->settings->initially_on;

  if (sweep->now < sweep->start || sweep->now >= sweep->end)
    return (TmBandState){TM_BAND_ABSENT, TM_NO_COLLECTOR};
  if (sweep->next_pause < pauses->len &&
      g_array_index(pauses, TmInterval, sweep->next_pause).start <= sweep->now)
    return (TmBandState){TM_BAND_PAUSED, TM_NO_COLLECTOR};
  if (on->length > 0)
    return (TmBandState){TM_BAND_ON, latest_collector(on)};
  if (sweep->now >= sweep->first_drop)
    return (TmBandState){TM_BAND_UNKNOWN, TM_NO_COLLECTOR};
  if (off->length > 0)
    return (TmBandState){normally_on && off->length < sweep->n_threads ? TM_BAND_PARTLY_OFF
                                                                       : TM_BAND_OFF,
                         latest_collector(off)};
  return (TmBandState){normally_on ? TM_BAND_ON : TM_BAND_OFF, TM_NO_COLLECTOR};
}

static void note_state(Sweep *sweep)
{
  TmStateBand *band = sweep->band;
  TmBandState state = current_state(sweep);
  if (band->states->len > 0) {
    TmBandState last = tm_state_band_state(band, band->states->len - 1);
    if (last.kind == state.kind && last.collector == state.collector)
      return;
  }
  g_array_append_val(band->starts, sweep->now);
  g_array_append_val(band->states, state);
}

/* A thread's innermost call alone decides its state. */
static void set_deciding(Sweep *sweep, GQueue *thread_calls, gboolean deciding)
{
  Open *innermost = g_queue_peek_tail(thread_calls);
  if (innermost && deciding)
    g_queue_push_tail_link(deciding_queue(sweep, innermost), &innermost->in_deciding);
  else if (innermost)
    g_queue_unlink(deciding_queue(sweep, innermost), &innermost->in_deciding);
}

static gint compare_ends(gconstpointer a, gconstpointer b, gpointer unused)
{
  double left = ((const Open *)a)->call->end;
  double right = ((const Open *)b)->call->end;
  return (left > right) - (left < right);
}

static void enter(Sweep *sweep, const TmSlice *call)
{
  Open *open = g_new(Open, 1);
  *open = (Open){call, {open}, {open}};
  GQueue *calls = &sweep->thread_calls[call->thread];
  set_deciding(sweep, calls, FALSE);
  g_queue_push_tail_link(calls, &open->in_thread);
  set_deciding(sweep, calls, TRUE);
  g_sequence_insert_sorted(sweep->endings, open, compare_ends, NULL);
}

static Open *next_to_end(Sweep *sweep)
{
  return g_sequence_is_empty(sweep->endings)
             ? NULL
             : g_sequence_get(g_sequence_get_begin_iter(sweep->endings));
}

static void leave_until(Sweep *sweep, double time)
{
  for (Open *open; (open = next_to_end(sweep)) && open->call->end <= time;) {
    GQueue *calls = &sweep->thread_calls[open->call->thread];
    set_deciding(sweep, calls, FALSE);
    g_queue_unlink(calls, &open->in_thread);
    set_deciding(sweep, calls, TRUE);
    g_sequence_remove(g_sequence_get_begin_iter(sweep->endings));
  }
}

/* When the state could next change, other than by a new call. */
static double next_change(Sweep *sweep)
{
  const GArray *pauses = sweep->session->pauses;
  const Open *open = next_to_end(sweep);
  TmInterval pause = sweep->next_pause < pauses->len
                         ? g_array_index(pauses, TmInterval, sweep->next_pause)
                         : (TmInterval){INFINITY, INFINITY};
  double times[] = {sweep->start, sweep->end, sweep->first_drop,
                    pause.start,  pause.end,  open ? open->call->end : INFINITY};
  double next = INFINITY;
  for (gsize i = 0; i < G_N_ELEMENTS(times); i++)
    if (times[i] > sweep->now && times[i] < next)
      next = times[i];
  return next;
}

static void advance_to(Sweep *sweep, double time)
{
  const GArray *pauses = sweep->session->pauses;
  while (sweep->now < time) {
    leave_until(sweep, sweep->now);
    while (sweep->next_pause < pauses->len &&
           g_array_index(pauses, TmInterval, sweep->next_pause).end <= sweep->now)
      sweep->next_pause++;
    note_state(sweep);
    double next = next_change(sweep);
    sweep->now = MIN(next, time);
  }
}

static double earliest_drop(const TmSession *session)
{
  double earliest = INFINITY;
  for (guint i = 0; i < session->collector_results->len; i++) {
    const TmCollectorResult *result =
        &g_array_index(session->collector_results, TmCollectorResult, i);
    if (result->dropped_calls > 0)
      earliest = fmin(earliest, result->first_drop);
  }
  return earliest;
}

static void clear_band(gpointer data)
{
  TmStateBand *band = data;
  g_array_unref(band->starts);
  g_array_unref(band->states);
}

GArray *tm_state_bands_new(const TmSession *session)
{
  guint n_processes = session->processes->len;
  GArray *bands = g_array_new(FALSE, TRUE, sizeof(TmStateBand));
  g_array_set_clear_func(g_array_set_size(bands, n_processes), clear_band);
  g_autofree Sweep *sweeps = g_new(Sweep, n_processes);
  g_autofree GQueue *thread_calls = g_new0(GQueue, session->threads->len);
  double first_drop = earliest_drop(session);

  for (guint i = 0; i < n_processes; i++) {
    const TmProcess *process = tm_session_process(session, i);
    TmStateBand *band = &g_array_index(bands, TmStateBand, i);
    band->starts = g_array_new(FALSE, FALSE, sizeof(double));
    band->states = g_array_new(FALSE, FALSE, sizeof(TmBandState));
    sweeps[i] = (Sweep){.session = session,
                        .band = band,
                        .start = isnan(process->start) ? session->start : process->start,
                        .end = isnan(process->end) ? session->end : process->end,
                        .first_drop = first_drop,
                        .endings = g_sequence_new(g_free),
                        .thread_calls = thread_calls,
                        .now = -INFINITY};
  }
  for (guint i = 0; i < session->threads->len; i++)
    sweeps[tm_session_thread(session, i)->process].n_threads++;

  for (guint i = 0; i < session->slices[TM_SLICE_CALL]->len; i++) {
    const TmSlice *call = tm_slice_at(session->slices[TM_SLICE_CALL], i);
    if (call->thread >= session->threads->len ||
        call->collector >= session->settings->collectors->len || !(call->end > call->start))
      continue;
    Sweep *sweep = &sweeps[tm_session_thread(session, call->thread)->process];
    advance_to(sweep, call->start);
    enter(sweep, call);
  }
  for (guint i = 0; i < n_processes; i++) {
    advance_to(&sweeps[i], INFINITY);
    g_sequence_free(sweeps[i].endings);
  }
  return bands;
}

guint tm_state_band_find(const TmStateBand *band, double time, guint guess)
{
  const double *starts = (const double *)band->starts->data;
  guint length = band->starts->len;
  guint low = MIN(guess, length - 1);
  guint high = low + 1;
  for (guint step = 1; low > 0 && starts[low] > time; step *= 2) {
    high = low;
    low -= MIN(step, low);
  }
  for (guint step = 1; high < length && starts[high] <= time; step *= 2) {
    low = high;
    high = MIN(high + step, length);
  }
  while (high - low > 1) {
    guint middle = low + (high - low) / 2;
    if (starts[middle] <= time)
      low = middle;
    else
      high = middle;
  }
  return low;
}

char *tm_band_state_describe(TmBandState state, const TmSession *session)
{
  const char *name = state.collector == TM_NO_COLLECTOR
                         ? NULL
                         : tm_settings_collector(session->settings, state.collector)->name;
  switch ((TmBandKind)state.kind) {
  case TM_BAND_ON:
    return name ? g_strdup_printf(_("ON through %s"), name) : g_strdup(_("ON"));
  case TM_BAND_OFF:
    return name ? g_strdup_printf(_("OFF through %s"), name) : g_strdup(_("OFF"));
  case TM_BAND_PARTLY_OFF:
    return g_strdup_printf(_("OFF in some threads through %s"), name);
  case TM_BAND_PAUSED:
    return g_strdup(_("Paused"));
  case TM_BAND_UNKNOWN:
    return g_strdup(_("Short calls not stored"));
  case TM_BAND_ABSENT:
    break;
  }
  return g_strdup(_("Not running"));
}
