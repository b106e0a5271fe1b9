#include "import/gc/processes.h"

/* More clocks than this, or runs shorter than this, mean that the order was changed. */
#define MAX_GUESSED_PROCESSES 256
#define MIN_MEAN_RUN 3

#define PID_LIMIT (1 << 22)

/* A report rounds its times, which must not look like a clock that goes back. */
#define ROUNDING 0.00051

typedef struct {
  double time;       /* of its latest GC */
  guint32 batch;     /* that added to it last */
  guint32 first_row; /* that the batch added */
} Clock;

struct TmProcessFinder {
  TmSession *session;
  GArray *clocks;    /* Clock, by process */
  GHashTable *named; /* processes, by the number and pid that records give */
  guint32 latest;    /* process */
  guint32 jumps;
  gboolean gave_up;
};

TmProcessFinder *tm_process_finder_new(TmSession *session)
{
  TmProcessFinder *finder = g_new0(TmProcessFinder, 1);
  finder->session = session;
  finder->clocks = g_array_new(FALSE, FALSE, sizeof(Clock));
  finder->named = g_hash_table_new_full(g_double_hash, g_double_equal, g_free, NULL);
  return finder;
}

void tm_process_finder_free(TmProcessFinder *finder)
{
  g_array_unref(finder->clocks);
  g_hash_table_unref(finder->named);
  g_free(finder);
}

static Clock *clock_of(const TmProcessFinder *finder, guint32 process)
{
  return &g_array_index(finder->clocks, Clock, process);
}

static guint32 add_process(TmProcessFinder *finder)
{
  Clock clock = {-INFINITY};
  g_array_append_val(finder->clocks, clock);
  return tm_session_add_process(finder->session);
}

static guint32 find_named(TmProcessFinder *finder, const TmGcRecord *record)
{
  double pid = fmax(tm_gc_record_get(record, TM_KEY_PID), 0);
  double name = fmax(tm_gc_record_get(record, TM_KEY_PROCESS), 0) * PID_LIMIT + pid;
  gpointer found = NULL;
  if (g_hash_table_lookup_extended(finder->named, &name, NULL, &found))
    return GPOINTER_TO_UINT(found);

  guint32 index = add_process(finder);
  TmProcess *process = tm_session_process(finder->session, index);
  const char *ruby = tm_gc_record_get_word(record, TM_KEY_RUBY);
  process->pid = (gint64)pid;
  process->ruby = ruby ? g_utf8_make_valid(ruby, -1) : NULL;
  g_hash_table_insert(finder->named, g_memdup2(&name, sizeof name), GUINT_TO_POINTER(index));
  return index;
}

/* The process that was last seen shortly before `time`, or a new one. */
static guint32 find_earlier(TmProcessFinder *finder, double time)
{
  guint32 best = TM_NONE;
  for (guint32 i = 0; i < finder->clocks->len; i++)
    if (clock_of(finder, i)->time <= time &&
        (best == TM_NONE || clock_of(finder, i)->time > clock_of(finder, best)->time))
      best = i;
  return best == TM_NONE ? add_process(finder) : best;
}

/* A dump that began in the middle of another's is not of the same process after all. */
static void part_from_intruder(TmProcessFinder *finder, guint32 process)
{
  TmGcTable *gcs = &finder->session->gcs;
  guint32 other = add_process(finder);
  *clock_of(finder, other) = *clock_of(finder, process);
  for (guint32 row = clock_of(finder, process)->first_row; row < gcs->length; row++)
    if (gcs->rows[row].process == process)
      gcs->rows[row].process = other;
  clock_of(finder, process)->time = -INFINITY;
}

static guint32 guess(TmProcessFinder *finder, const TmGcBatch *batch, double time)
{
  const TmGcTable *gcs = &finder->session->gcs;
  finder->gave_up |= finder->clocks->len >= MAX_GUESSED_PROCESSES;
  if (finder->clocks->len == 0)
    return add_process(finder);
  guint32 process = batch->length ? gcs->rows[batch->last_row].process : finder->latest;
  if (finder->gave_up)
    return process;
  if (batch->length && clock_of(finder, process)->batch > batch->id)
    part_from_intruder(finder, process);
  if (!(time < clock_of(finder, process)->time))
    return process;
  finder->jumps++;
  return find_earlier(finder, time);
}

guint32 tm_process_finder_find(TmProcessFinder *finder, const TmGcBatch *batch,
                               const TmGcRecord *record)
{
  if (tm_gc_record_has(record, TM_KEY_PROCESS) || tm_gc_record_has(record, TM_KEY_PID))
    return find_named(finder, record);

  double time = tm_gc_record_get(
      record, tm_gc_record_has(record, TM_GC_INVOKE_CPU) ? TM_GC_INVOKE_CPU : TM_GC_INVOKE_WALL);
  finder->latest = guess(finder, batch, time);
  Clock *clock = clock_of(finder, finder->latest);
  if (clock->batch != batch->id)
    *clock = (Clock){clock->time, batch->id, finder->session->gcs.length};
  if (!isnan(time))
    clock->time = time - ROUNDING;
  return finder->latest;
}

void tm_process_finder_finish(TmProcessFinder *finder, TmGcNotes *notes)
{
  TmSession *session = finder->session;
  if (g_hash_table_size(finder->named) > 0)
    return;
  notes->unordered = finder->gave_up || (finder->jumps > MIN_MEAN_RUN &&
                                         session->gcs.length / finder->jumps < MIN_MEAN_RUN);
  if (notes->unordered) {
    g_array_set_size(session->processes, 1);
    for (guint32 row = 0; row < session->gcs.length; row++)
      session->gcs.rows[row].process = 0;
  }
  notes->guessed_processes = session->processes->len;
}
