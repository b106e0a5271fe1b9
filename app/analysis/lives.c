#include "analysis/lives.h"

#include "analysis/common.h"

/* What a program may still load once it has booted: a number of files, or a part of them all. */
#define LATE_FILES 30
#define LATE_PART_OF_FILES 0.1
/* Of a life after its boot. */
#define ENDING_PART 0.15

static TmLife *life_at(GArray *lives, guint32 process)
{
  return &g_array_index(lives, TmLife, process);
}

static gboolean is_request(const TmSession *session, TmSliceKind kind, const TmSlice *slice)
{
  if (kind == TM_SLICE_REQUEST)
    return ((const TmRequestSlice *)slice)->kind != TM_REQUEST_COLLECTOR;
  const TmCollector *collector = tm_settings_collector(session->settings, slice->collector);
  return !slice->nested && collector->enabled && collector->status == TM_STATUS_COLLECT;
}

const TmSlice *tm_request_walk_next(TmRequestWalk *walk, double until)
{
  const GArray *calls = walk->session->slices[TM_SLICE_CALL];
  const GArray *named = walk->session->slices[TM_SLICE_REQUEST];
  for (;;) {
    const TmSlice *call = walk->call < calls->len ? tm_slice_at(calls, walk->call) : NULL;
    const TmSlice *other = walk->named < named->len ? tm_slice_at(named, walk->named) : NULL;
    gboolean is_call = call && (!other || call->start <= other->start);
    const TmSlice *next = is_call ? call : other;
    if (!next || next->start > until)
      return NULL;
    ++*(is_call ? &walk->call : &walk->named);
    if (is_request(walk->session, is_call ? TM_SLICE_CALL : TM_SLICE_REQUEST, next))
      return next;
  }
}

gboolean tm_follows_memory(const TmProcess *process)
{
  return tm_counters_find(process->counters, TM_COUNTER_RESIDENT) &&
         tm_counters_find(process->counters, TM_COUNTER_HEAP_BYTES);
}

double tm_life_warm(const TmLife *life)
{
  return life->booted + (life->span.end - life->booted) / 4;
}

double tm_life_ending(const TmLife *life)
{
  return fmin(life->span.end - ENDING_PART * (life->span.end - life->booted), life->served);
}

static void measure_span(const TmSession *session, TmLife *life)
{
  const TmProcess *process = tm_session_process(session, life->process);
  const GArray *rows = life->rows;
  life->span = (TmInterval){process->start, process->end};
  if (rows->len > 0 && (isnan(process->start) || isnan(process->end)))
    life->span =
        (TmInterval){tm_gc_table_get(&session->gcs, tm_row_at(rows, 0), TM_GC_START),
                     tm_gc_table_get(&session->gcs, tm_row_at(rows, rows->len - 1), TM_GC_START)};
  life->booted = life->span.start;
}

static void boot_until_code_is_loaded(const TmProcess *process, TmLife *life)
{
  const GArray *files = tm_counters_find(process->counters, TM_COUNTER_LOADED_FILES);
  if (!files)
    return;
  double in_all = tm_point_at(files, files->len - 1)->value;
  double late = fmax(LATE_FILES, LATE_PART_OF_FILES * in_all);
  for (guint i = 0; tm_point_at(files, i)->value < in_all - late; i++)
    life->booted = fmax(life->booted, tm_point_at(files, i)->time);
}

static void boot_until_first_request(const TmSession *session, GArray *lives)
{
  g_autofree double *firsts = g_new0(double, lives->len + 1);
  TmRequestWalk walk = {session};
  for (const TmSlice *call; (call = tm_request_walk_next(&walk, INFINITY));) {
    TmLife *life = life_at(lives, tm_session_thread(session, call->thread)->process);
    if (life->requests++ == 0)
      firsts[life->process] = call->start;
    if (life->requests == TM_MANY_REQUESTS && !life->is_past_boot)
      life->booted = fmax(life->booted, firsts[life->process]);
  }
}

static void find_late_requests(const TmSession *session, GArray *lives)
{
  g_autofree guint *counts = g_new0(guint, lives->len + 1);
  TmRequestWalk walk = {session};
  for (const TmSlice *call; (call = tm_request_walk_next(&walk, INFINITY));) {
    TmLife *life = life_at(lives, tm_session_thread(session, call->thread)->process);
    if (life->requests >= TM_MANY_REQUESTS && counts[life->process]++ == life->requests / 4 * 3)
      life->late_request = call->start;
    if (life->requests >= TM_MANY_REQUESTS)
      life->served = call->start;
  }
}

/* A fork inherits its parent's program; a Ruby that was spawned has its own. */
static void find_forks(const TmSession *session, GArray *lives)
{
  g_autoptr(GHashTable) latest = g_hash_table_new(g_int64_hash, g_int64_equal);
  for (guint32 i = 0; i < lives->len; i++) {
    TmProcess *child = tm_session_process(session, i);
    /* Each host's processes are adjacent, and its pids are its own. */
    if (i > 0 && child->host != tm_session_process(session, i - 1)->host)
      g_hash_table_remove_all(latest);
    TmLife *parent = child->parent_pid ? g_hash_table_lookup(latest, &child->parent_pid) : NULL;
    if (parent &&
        g_strcmp0(child->program, tm_session_process(session, parent->process)->program) == 0)
      g_array_append_val(parent->forks, i);
    g_hash_table_insert(latest, &child->pid, life_at(lives, i));
  }
}

/* Workers last about as long as their parent, which waits for them. */
static void boot_until_first_worker(const TmSession *session, TmLife *life)
{
  for (guint i = 0; i < life->forks->len; i++) {
    const TmProcess *child = tm_session_process(session, tm_row_at(life->forks, i));
    double left = life->span.end - child->start;
    if (left >= 0.1 * (life->span.end - life->span.start) &&
        child->end - child->start >= left / 2) {
      life->booted = fmax(life->booted, child->start);
      return;
    }
  }
}

static void clear_life(gpointer data)
{
  TmLife *life = data;
  g_array_unref(life->rows);
  g_array_unref(life->forks);
}

GArray *tm_lives_new(const TmSession *session)
{
  GArray *lives = g_array_new(FALSE, FALSE, sizeof(TmLife));
  g_array_set_clear_func(lives, clear_life);
  for (guint32 i = 0; i < session->processes->len; i++) {
    TmLife life = {.process = i,
                   .late_request = NAN,
                   .served = NAN,
                   .rows = g_array_new(FALSE, FALSE, sizeof(guint32)),
                   .forks = g_array_new(FALSE, FALSE, sizeof(guint32))};
    g_array_append_val(lives, life);
  }
  for (guint32 row = 0; row < session->gcs.length; row++)
    g_array_append_val(life_at(lives, session->gcs.rows[row].process)->rows, row);
  find_forks(session, lives);
  for (guint32 i = 0; i < lives->len; i++) {
    const TmProcess *process = tm_session_process(session, i);
    TmLife *life = life_at(lives, i);
    measure_span(session, life);
    boot_until_code_is_loaded(process, life);
    life->is_past_boot = process->joined_late && !(life->booted > life->span.start);
    if (!life->is_past_boot)
      boot_until_first_worker(session, life);
  }
  boot_until_first_request(session, lives);
  find_late_requests(session, lives);
  return lives;
}
