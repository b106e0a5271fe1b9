#include "chart/timeline/state-band.h"

#include "chart/timeline/state-walk.h"
#include "core/hosts.h"

#include <glib/gi18n.h>

#define CALLS_PER_CHECKPOINT 1024
/* Checkpoints lie further apart where many calls are open, so that they stay small beside those. */
#define CALLS_PER_SAVED_CALL 64

/* The moment at which a call starts, from which the bands of a later snapshot can go on. */
typedef struct {
  guint32 call;
  guint32 first_open, end_open; /* in TmStateBands.open */
} Checkpoint;

struct TmStateBands {
  TmStateBand *bands;
  guint n_bands;
  GArray *checkpoints;
  GArray *open;       /* rows of calls, as tm_state_walk_save() gives them */
  GArray *unfinished; /* rows of the calls whose ends may yet move */
};

static const TmSlice *call_at(const TmSession *session, guint32 row)
{
  return tm_slice_at(session->slices[TM_SLICE_CALL], row);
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

/* A snapshot only ever gains calls, so all before one that has kept its place have too. */
static guint32 count_common_calls(const TmSession *older, const TmSession *newer)
{
  guint32 low = 0;
  guint32 high = MIN(older->slices[TM_SLICE_CALL]->len, newer->slices[TM_SLICE_CALL]->len);
  while (low < high) {
    guint32 row = low + (high - low) / 2;
    const TmSlice *a = call_at(older, row), *b = call_at(newer, row);
    if (a->start == b->start && a->thread == b->thread && a->collector == b->collector)
      low = row + 1;
    else
      high = row;
  }
  return low;
}

/* Brings `moment` forward to a time that has moved, if it has. */
static void note_move(double *moment, double before, double after)
{
  if (before != after)
    *moment = fmin(*moment, fmin(before, after));
}

static TmInterval pause_at(const TmSession *session, guint index)
{
  return index < session->pauses->len ? g_array_index(session->pauses, TmInterval, index)
                                      : (TmInterval){INFINITY, INFINITY};
}

/* The first moment at which a state may differ, other than through a new call. */
static double find_first_difference(const TmStateBands *bands, const TmSession *session,
                                    const TmStateBands *older_bands, const TmSession *older,
                                    guint32 n_common)
{
  double moment = INFINITY;
  note_move(&moment, earliest_drop(older), earliest_drop(session));
  for (guint i = 0; i < MAX(older->pauses->len, session->pauses->len); i++) {
    note_move(&moment, pause_at(older, i).start, pause_at(session, i).start);
    note_move(&moment, pause_at(older, i).end, pause_at(session, i).end);
  }
  for (guint i = 0; i < older_bands->n_bands; i++) {
    const TmStateBand *before = &older_bands->bands[i], *after = &bands->bands[i];
    note_move(&moment, before->life.start, after->life.start);
    note_move(&moment, before->life.end, after->life.end);
    if (before->n_threads != after->n_threads)
      moment = fmin(moment, before->first_all_off);
  }
  for (guint i = 0; i < older_bands->unfinished->len; i++) {
    guint32 row = g_array_index(older_bands->unfinished, guint32, i);
    if (row < n_common)
      note_move(&moment, call_at(older, row)->end, call_at(session, row)->end);
  }
  return moment;
}

/* The latest checkpoint of `older_bands` before anything differs, or NULL. */
static const Checkpoint *find_checkpoint(const TmStateBands *bands, const TmSession *session,
                                         const TmStateBands *older_bands, const TmSession *older)
{
  if (!older || older->reading == 0 || older->reading != session->reading ||
      older_bands->n_bands > bands->n_bands)
    return NULL;
  guint32 n_common = count_common_calls(older, session);
  double moment = find_first_difference(bands, session, older_bands, older, n_common);
  for (guint i = older_bands->checkpoints->len; i-- > 0;) {
    const Checkpoint *checkpoint = &g_array_index(older_bands->checkpoints, Checkpoint, i);
    if (checkpoint->call < n_common && call_at(older, checkpoint->call)->start < moment)
      return checkpoint;
  }
  return NULL;
}

static TmStateWalk *walk_of(TmStateWalk *walks, const TmSession *session, guint32 row)
{
  return &walks[tm_session_thread(session, call_at(session, row)->thread)->process];
}

/* Takes over all that lies before a checkpoint, and opens the calls that were open at it. */
static void resume(TmStateBands *bands, TmStateWalk *walks, const TmSession *session,
                   const TmStateBands *older_bands, const Checkpoint *checkpoint)
{
  double now = call_at(session, checkpoint->call)->start;
  for (guint i = 0; i < older_bands->n_bands; i++) {
    const TmStateBand *before = &older_bands->bands[i];
    guint last = tm_state_band_find(before, nextafter(now, -INFINITY), G_MAXUINT);
    tm_paged_array_init(&bands->bands[i].changes, sizeof(TmBandChange), &before->changes, last + 1);
    bands->bands[i].first_all_off = before->first_all_off < now ? before->first_all_off : INFINITY;
    walks[i].now = now;
  }
  const Checkpoint *first = &g_array_index(older_bands->checkpoints, Checkpoint, 0);
  g_array_append_vals(bands->checkpoints, first, checkpoint - first);
  g_array_append_vals(bands->open, older_bands->open->data, checkpoint->first_open);
  for (guint i = 0; i < older_bands->unfinished->len; i++) {
    guint32 row = g_array_index(older_bands->unfinished, guint32, i);
    if (row < checkpoint->call && call_at(session, row)->unfinished)
      g_array_append_val(bands->unfinished, row);
  }
  for (guint32 i = checkpoint->first_open; i < checkpoint->end_open; i++) {
    guint32 row = g_array_index(older_bands->open, guint32, i);
    tm_state_walk_enter(walk_of(walks, session, row), row);
  }
}

/* Returns the call at which the next is due. */
static guint64 add_checkpoint(TmStateBands *bands, TmStateWalk *walks, const TmSession *session,
                              guint32 row)
{
  Checkpoint checkpoint = {row, bands->open->len};
  for (guint i = 0; i < bands->n_bands; i++) {
    tm_state_walk_advance(&walks[i], call_at(session, row)->start);
    tm_state_walk_save(&walks[i], bands->open);
  }
  checkpoint.end_open = bands->open->len;
  g_array_append_val(bands->checkpoints, checkpoint);
  guint64 n_saved = checkpoint.end_open - checkpoint.first_open;
  return row + MAX(CALLS_PER_CHECKPOINT, bands->n_bands + n_saved * CALLS_PER_SAVED_CALL);
}

static void walk_calls(TmStateBands *bands, TmStateWalk *walks, const TmSession *session,
                       guint32 first)
{
  guint64 next_checkpoint = first;
  for (guint32 row = first; row < session->slices[TM_SLICE_CALL]->len; row++) {
    const TmSlice *call = call_at(session, row);
    if (row == next_checkpoint)
      next_checkpoint = add_checkpoint(bands, walks, session, row);
    if (call->unfinished)
      g_array_append_val(bands->unfinished, row);
    if (call->thread >= session->threads->len ||
        call->collector >= session->settings->collectors->len || !(call->end > call->start))
      continue;
    tm_state_walk_advance(walk_of(walks, session, row), call->start);
    tm_state_walk_enter(walk_of(walks, session, row), row);
  }
}

static TmStateBands *new_empty_bands(const TmSession *session)
{
  guint n_bands = session->processes->len;
  TmStateBands bands = {
      g_new0(TmStateBand, n_bands), n_bands, g_array_new(FALSE, FALSE, sizeof(Checkpoint)),
      g_array_new(FALSE, FALSE, sizeof(guint32)), g_array_new(FALSE, FALSE, sizeof(guint32))};
  for (guint i = 0; i < n_bands; i++) {
    const TmProcess *process = tm_session_process(session, i);
    TmStateBand *band = &bands.bands[i];
    tm_paged_array_init(&band->changes, sizeof(TmBandChange), NULL, 0);
    band->life = (TmInterval){isnan(process->start) ? session->start : process->start,
                              isnan(process->end) ? session->end : process->end};
    band->first_all_off = INFINITY;
  }
  for (guint i = 0; i < session->threads->len; i++)
    bands.bands[tm_session_thread(session, i)->process].n_threads++;
  return g_memdup2(&bands, sizeof bands);
}

TmStateBands *tm_state_bands_new(const TmSession *session, const TmSession *older,
                                 const TmStateBands *older_bands)
{
  TmStateBands *bands = new_empty_bands(session);
  g_autofree TmStateWalk *walks = g_new(TmStateWalk, bands->n_bands);
  g_autofree GQueue *thread_calls = g_new0(GQueue, session->threads->len);
  double first_drop = earliest_drop(session);
  for (guint i = 0; i < bands->n_bands; i++) {
    const TmHost *host = tm_process_host(session, i);
    walks[i] = (TmStateWalk){session,
                             &bands->bands[i],
                             first_drop,
                             -INFINITY,
                             thread_calls,
                             g_sequence_new(g_free),
                             host ? host->pauses : session->pauses,
                             host ? host->initially_on : session->settings->initially_on};
  }

  const Checkpoint *checkpoint = find_checkpoint(bands, session, older_bands, older);
  if (checkpoint)
    resume(bands, walks, session, older_bands, checkpoint);
  walk_calls(bands, walks, session, checkpoint ? checkpoint->call : 0);
  for (guint i = 0; i < bands->n_bands; i++) {
    tm_state_walk_advance(&walks[i], INFINITY);
    g_sequence_free(walks[i].endings);
  }
  return bands;
}

void tm_state_bands_free(TmStateBands *bands)
{
  for (guint i = 0; i < bands->n_bands; i++)
    tm_paged_array_clear(&bands->bands[i].changes);
  g_free(bands->bands);
  g_array_unref(bands->checkpoints);
  g_array_unref(bands->open);
  g_array_unref(bands->unfinished);
  g_free(bands);
}

const TmStateBand *tm_state_bands_get(const TmStateBands *bands, guint32 process)
{
  return &bands->bands[process];
}

guint tm_state_band_find(const TmStateBand *band, double time, guint guess)
{
  guint length = band->changes.length;
  guint low = MIN(guess, length - 1);
  guint high = low + 1;
  for (guint step = 1; low > 0 && tm_state_band_change(band, low)->start > time; step *= 2) {
    high = low;
    low -= MIN(step, low);
  }
  for (guint step = 1; high < length && tm_state_band_change(band, high)->start <= time;
       step *= 2) {
    low = high;
    high = MIN(high + step, length);
  }
  while (high - low > 1) {
    guint middle = low + (high - low) / 2;
    if (tm_state_band_change(band, middle)->start <= time)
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
