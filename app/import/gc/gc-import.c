#include "import/gc/gc-import.h"

#include "import/decode/bounds.h"
#include "import/gc/explain.h"
#include "import/gc/processes.h"
#include "import/gc/repeats.h"

#define FIELD_KEYS (TM_KEY_BIT(TM_GC_N_FIELDS) - 1)

struct TmGcImport {
  TmSession *session;
  TmRepeats *repeats;
  TmGcNotes notes;
  guint32 n_batches;
  TmProcessFinder *processes;
};

TmGcImport *tm_gc_import_new(void)
{
  TmGcImport *import = g_new0(TmGcImport, 1);
  import->session = tm_session_new();
  import->session->has_gc_data = TRUE;
  import->repeats = tm_repeats_new(&import->session->gcs);
  import->processes = tm_process_finder_new(import->session);
  return import;
}

void tm_gc_import_free(TmGcImport *import)
{
  tm_repeats_free(import->repeats);
  tm_session_unref(import->session);
  tm_process_finder_free(import->processes);
  g_free(import);
}

TmGcNotes *tm_gc_import_notes(TmGcImport *import)
{
  return &import->notes;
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

static guint32 append(TmGcImport *import, const TmGcBatch *batch, const TmGcRecord *record)
{
  TmGcTable *gcs = &import->session->gcs;
  guint32 process = tm_process_finder_find(import->processes, batch, record);
  guint32 row = tm_gc_table_append(gcs);
  gcs->rows[row].process = process;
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

  import->notes.sources |= 1u << source;
  drop_unknown_heap(record);

  guint32 row = tm_repeats_find(import->repeats, batch, record);
  if (row != TM_NONE) {
    import->notes.repeats++;
    prefer_better_copy(gcs, row, record);
  } else if (gcs->length == TM_MAX_GCS) {
    return tm_refuse(TM_LIMIT_GCS, error);
  } else {
    row = append(import, batch, record);
  }
  tm_gc_import_amend(import, row, record);
  tm_repeats_note(import->repeats, batch, row);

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

TmSession *tm_gc_import_finish(TmGcImport *import)
{
  TmSession *session = import->session;
  if (session->gcs.length == 0)
    return NULL;
  choose_clock(session);
  choose_phases(session);
  tm_process_finder_finish(import->processes, &import->notes);
  tm_session_finish(session);
  tm_explain_records(session, &import->notes);
  return tm_session_ref(session);
}
