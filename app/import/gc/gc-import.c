#include "import/gc/gc-import.h"

#include "import/bounds.h"
#include "import/gc/explain.h"
#include "import/gc/repeats.h"

/* More clocks than this, or this few collections on each, mean that the order was changed. */
#define MAX_GUESSED_PROCESSES 256
#define MIN_COLLECTIONS_PER_PROCESS 3

#define FIELD_KEYS (TM_KEY_BIT(TM_GC_N_FIELDS) - 1)

struct TmGcImport {
  TmSession *session;
  TmRepeats *repeats;
  TmGcNotes notes;
  guint32 n_batches;
  guint32 process;   /* of the latest record */
  GArray *clocks;    /* double, by process: its latest time */
  GHashTable *named; /* processes by the number or pid that records give */
};

TmGcImport *tm_gc_import_new(void)
{
  TmGcImport *import = g_new0(TmGcImport, 1);
  import->session = tm_session_new();
  import->session->has_gc_data = TRUE;
  import->repeats = tm_repeats_new(&import->session->gcs);
  import->clocks = g_array_new(FALSE, FALSE, sizeof(double));
  import->named = g_hash_table_new_full(g_double_hash, g_double_equal, g_free, NULL);
  return import;
}

void tm_gc_import_free(TmGcImport *import)
{
  tm_repeats_free(import->repeats);
  tm_session_unref(import->session);
  g_array_unref(import->clocks);
  g_hash_table_unref(import->named);
  g_free(import);
}

TmGcNotes *tm_gc_import_notes(TmGcImport *import)
{
  return &import->notes;
}

static guint32 add_process(TmGcImport *import)
{
  double never = -INFINITY;
  g_array_append_val(import->clocks, never);
  return tm_session_add_process(import->session);
}

static guint32 find_named_process(TmGcImport *import, const TmGcRecord *record)
{
  double pid = tm_gc_record_get(record, TM_KEY_PID);
  double name = tm_gc_record_has(record, TM_KEY_PROCESS) ? record->numbers[TM_KEY_PROCESS] : 0;
  name = name * (G_MAXINT32 + 1.0) + (isnan(pid) ? 0 : pid);
  gpointer found = NULL;
  if (g_hash_table_lookup_extended(import->named, &name, NULL, &found))
    return GPOINTER_TO_UINT(found);

  guint32 index = add_process(import);
  TmProcess *process = tm_session_process(import->session, index);
  const char *ruby = tm_gc_record_get_word(record, TM_KEY_RUBY);
  process->pid = isnan(pid) ? 0 : (gint64)pid;
  process->ruby = ruby ? g_utf8_make_valid(ruby, -1) : NULL;
  g_hash_table_insert(import->named, g_memdup2(&name, sizeof name), GUINT_TO_POINTER(index));
  return index;
}

/* A clock never goes back, so an earlier time belongs to another process: the one that was
 * last seen shortly before, or a new one. */
static guint32 guess_process(TmGcImport *import, double time)
{
  const double *clocks = (double *)import->clocks->data;
  guint32 count = import->clocks->len;
  if (count && (!(time < clocks[import->process]) || import->notes.unordered))
    return import->process;
  if (count >= MAX_GUESSED_PROCESSES) {
    import->notes.unordered = TRUE;
    return import->process;
  }
  guint32 best = TM_NONE;
  for (guint32 i = 0; i < count; i++)
    if (clocks[i] <= time && (best == TM_NONE || clocks[i] > clocks[best]))
      best = i;
  return best == TM_NONE ? add_process(import) : best;
}

static guint32 find_process(TmGcImport *import, const TmGcRecord *record)
{
  if (tm_gc_record_has(record, TM_KEY_PROCESS) || tm_gc_record_has(record, TM_KEY_PID))
    return find_named_process(import, record);
  double time = tm_gc_record_get(
      record, tm_gc_record_has(record, TM_GC_INVOKE_CPU) ? TM_GC_INVOKE_CPU : TM_GC_INVOKE_WALL);
  guint32 process = guess_process(import, time);
  /* Rounding must not look like a clock that goes back. */
  if (!isnan(time))
    g_array_index(import->clocks, double, process) = time - 0.00051;
  return process;
}

/* Ruby leaves the heap figures at zero until the sweep ends. */
static void drop_unknown_heap(TmGcRecord *record)
{
  static const int HEAP[] = {TM_GC_HEAP_USED_BYTES, TM_GC_HEAP_TOTAL_BYTES, TM_GC_HEAP_TOTAL_SLOTS,
                             TM_GC_HEAP_LIVE_SLOTS, TM_GC_HEAP_FREE_SLOTS};
  guint64 zeros = 0;
  for (gsize i = 0; i < G_N_ELEMENTS(HEAP); i++) {
    if (tm_gc_record_get(record, HEAP[i]) > 0)
      return;
    zeros |= record->known & TM_KEY_BIT(HEAP[i]);
  }
  if (zeros) {
    record->known &= ~zeros;
    tm_gc_record_set(record, TM_KEY_UNFINISHED, 1);
  }
}

static TmAnswer answer(const TmGcRecord *record, int key, TmAnswer otherwise)
{
  return !tm_gc_record_has(record, key) ? otherwise : record->numbers[key] > 0 ? TM_YES : TM_NO;
}

static void store_flags(TmGcTable *gcs, TmGc *gc, const TmGcRecord *record)
{
  if (tm_gc_record_has(record, TM_KEY_GC_BY))
    gc->gc_by = tm_gc_table_intern_cause(gcs, tm_gc_record_get_word(record, TM_KEY_GC_BY));
  if (tm_gc_record_has(record, TM_KEY_MAJOR_BY)) {
    const char *cause = tm_gc_record_get_word(record, TM_KEY_MAJOR_BY);
    gc->major_by = tm_gc_table_intern_cause(gcs, cause);
    gc->major = cause ? TM_YES : TM_NO;
  }
  if (tm_gc_record_get(record, TM_GC_COMPACT) > 0 ||
      tm_gc_record_get(record, TM_GC_MOVED_OBJECTS) > 0)
    gc->compacted = TM_YES;
  else if (tm_gc_record_has(record, TM_GC_COMPACT))
    gc->compacted = TM_NO;

  gc->major = answer(record, TM_KEY_MAJOR, gc->major);
  gc->compacted = answer(record, TM_KEY_COMPACTED, gc->compacted);
  gc->immediate_sweep = answer(record, TM_KEY_IMMEDIATE_SWEEP, gc->immediate_sweep);
  gc->have_finalizer = answer(record, TM_KEY_HAVE_FINALIZER, gc->have_finalizer);
  gc->is_marked = answer(record, TM_KEY_IS_MARKED, gc->is_marked);
  gc->collected = answer(record, TM_KEY_COLLECTED, gc->collected ? TM_YES : TM_NO) == TM_YES;
}

void tm_gc_import_amend(TmGcImport *import, guint32 row, const TmGcRecord *record)
{
  TmGcTable *gcs = &import->session->gcs;
  for (guint64 keys = record->known & FIELD_KEYS; keys; keys &= keys - 1) {
    int field = __builtin_ctzll(keys);
    tm_gc_table_set(gcs, row, field, record->numbers[field]);
  }
  store_flags(gcs, &gcs->rows[row], record);
}

/* The later copy wins, except where the earlier is finished or more exact. */
static void prefer_better_copy(TmGcTable *gcs, guint32 row, TmGcRecord *record)
{
  gboolean unfinished = tm_gc_record_get(record, TM_KEY_UNFINISHED) > 0;
  if (unfinished && !gcs->rows[row].unfinished)
    for (int field = 0; field < TM_GC_N_FIELDS; field++)
      if (!isnan(tm_gc_table_get(gcs, row, field)))
        record->known &= ~TM_KEY_BIT(field);
  if (tm_time_is_coarse(tm_gc_record_get(record, TM_GC_INVOKE_CPU)))
    record->known &= ~TM_KEY_BIT(TM_GC_INVOKE_CPU);
  gcs->rows[row].unfinished = gcs->rows[row].unfinished && unfinished;
}

static guint32 append(TmGcImport *import, const TmGcRecord *record)
{
  TmGcTable *gcs = &import->session->gcs;
  guint32 row = tm_gc_table_append(gcs);
  gcs->rows[row].process = find_process(import, record);
  gcs->rows[row].unfinished = tm_gc_record_get(record, TM_KEY_UNFINISHED) > 0;
  tm_gc_table_set(gcs, row, TM_GC_NUMBER, row + 1);
  return row;
}

gboolean tm_gc_import_add(TmGcImport *import, TmGcSource source, TmGcBatch *batch,
                          TmGcRecord *record, GError **error)
{
  TmGcTable *gcs = &import->session->gcs;
  if (batch->length == 0)
    batch->id = ++import->n_batches;
  else
    import->process = gcs->rows[batch->last_row].process;
  import->notes.sources |= 1u << source;
  drop_unknown_heap(record);

  guint32 row = tm_repeats_find(import->repeats, batch, record);
  if (row != TM_NONE) {
    import->notes.repeats++;
    prefer_better_copy(gcs, row, record);
  } else if (gcs->length == TM_MAX_COLLECTIONS) {
    return tm_refuse(TM_LIMIT_COLLECTIONS, error);
  } else {
    row = append(import, record);
  }
  tm_gc_import_amend(import, row, record);
  tm_repeats_note(import->repeats, batch, row);
  import->process = gcs->rows[row].process;
  batch->last_row = row;
  batch->length++;
  return TRUE;
}

static gboolean is_in_every_row(const TmGcTable *gcs, TmGcField field)
{
  for (guint32 row = 0; row < gcs->length; row++)
    if (isnan(tm_gc_table_get(gcs, row, field)))
      return FALSE;
  return TRUE;
}

static void copy_column(TmGcTable *gcs, TmGcField from, TmGcField to)
{
  for (guint32 row = 0; row < gcs->length; row++)
    tm_gc_table_set(gcs, row, to, tm_gc_table_get(gcs, row, from));
}

static void choose_clock(TmSession *session)
{
  TmGcTable *gcs = &session->gcs;
  if (is_in_every_row(gcs, TM_GC_INVOKE_WALL)) {
    session->clock = TM_CLOCK_WALL;
    copy_column(gcs, TM_GC_INVOKE_WALL, TM_GC_START);
  } else if (is_in_every_row(gcs, TM_GC_INVOKE_CPU)) {
    session->clock = TM_CLOCK_CPU;
    copy_column(gcs, TM_GC_INVOKE_CPU, TM_GC_START);
  } else {
    session->clock = TM_CLOCK_ORDER;
    for (guint32 row = 0; row < gcs->length; row++)
      tm_gc_table_set(gcs, row, TM_GC_START, row + 1);
  }
}

static void choose_phases(TmSession *session)
{
  TmGcTable *gcs = &session->gcs;
  session->phases_are_cpu = !gcs->columns[TM_GC_MARK] && !gcs->columns[TM_GC_SWEEP] &&
                            (gcs->columns[TM_GC_MARK_CPU] || gcs->columns[TM_GC_SWEEP_CPU]);
  if (session->phases_are_cpu) {
    copy_column(gcs, TM_GC_MARK_CPU, TM_GC_MARK);
    copy_column(gcs, TM_GC_SWEEP_CPU, TM_GC_SWEEP);
  }
}

static void check_guessed_processes(TmGcImport *import)
{
  TmSession *session = import->session;
  guint count = session->processes->len;
  if (g_hash_table_size(import->named) > 0)
    return;
  if (count > 3 && session->gcs.length < count * MIN_COLLECTIONS_PER_PROCESS)
    import->notes.unordered = TRUE;
  if (import->notes.unordered) {
    g_array_set_size(session->processes, 1);
    for (guint32 row = 0; row < session->gcs.length; row++)
      session->gcs.rows[row].process = 0;
  } else if (count > 1) {
    tm_explain_processes(session);
  }
}

TmSession *tm_gc_import_finish(TmGcImport *import)
{
  TmSession *session = import->session;
  if (session->gcs.length == 0)
    return NULL;
  choose_clock(session);
  choose_phases(session);
  check_guessed_processes(import);
  tm_session_finish(session);
  tm_explain_records(session, &import->notes);
  return tm_session_ref(session);
}
