#include "import/gc/repeats.h"

/* Keeps each search short, however alike the input's records are. */
#define MAX_CANDIDATES 64

#define ANY_COST (-1.0)

typedef struct {
  guint32 batch;    /* that showed the row last */
  guint32 previous; /* the row before it there, or TM_NONE */
} Place;

typedef struct {
  guint32 row;
  guint32 next; /* the entry with the same key that was added before, from 1 */
} Entry;

struct TmRepeats {
  const TmGcTable *gcs;
  GArray *places; /* Place, by row */
  double latest;

  /* Built only once a record is no later than all before it, which most files never have. */
  GHashTable *newest_entries; /* by key, from 1 */
  GArray *entries;
};

/* What identifies a GC. */
typedef struct {
  double time, cost, heap;
  gboolean unfinished;
} Print;

static const TmGcField TIMES[] = {TM_GC_INVOKE_CPU, TM_GC_INVOKE_WALL, TM_GC_SEQUENCE};
static const TmGcField COSTS[] = {TM_GC_CPU, TM_GC_WALL, TM_GC_PAUSE};

TmRepeats *tm_repeats_new(const TmGcTable *gcs)
{
  TmRepeats *repeats = g_new0(TmRepeats, 1);
  repeats->gcs = gcs;
  repeats->places = g_array_new(FALSE, FALSE, sizeof(Place));
  repeats->entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  repeats->latest = -INFINITY;
  return repeats;
}

void tm_repeats_free(TmRepeats *repeats)
{
  g_array_unref(repeats->places);
  g_array_unref(repeats->entries);
  g_clear_pointer(&repeats->newest_entries, g_hash_table_unref);
  g_free(repeats);
}

gboolean tm_time_is_coarse(double seconds)
{
  double milliseconds = fabs(seconds) * 1e3 + 1e-7;
  return milliseconds < 1e15 && milliseconds - (double)(gint64)milliseconds < 2e-7;
}

static double uncertainty(double time)
{
  return tm_time_is_coarse(time) ? 0.000500001 : 1e-10;
}

static Print print_of_record(const TmGcRecord *record)
{
  Print print = {NAN, NAN, tm_gc_record_get(record, TM_GC_HEAP_USED_BYTES),
                 tm_gc_record_get(record, TM_KEY_UNFINISHED) > 0};
  for (gsize i = 0; i < G_N_ELEMENTS(TIMES) && isnan(print.time); i++)
    print.time = tm_gc_record_get(record, TIMES[i]);
  for (gsize i = 0; i < G_N_ELEMENTS(COSTS) && isnan(print.cost); i++)
    print.cost = tm_gc_record_get(record, COSTS[i]);
  return print;
}

static Print print_of_row(const TmGcTable *gcs, guint32 row)
{
  Print print = {NAN, NAN, tm_gc_table_get(gcs, row, TM_GC_HEAP_USED_BYTES),
                 gcs->rows[row].unfinished};
  for (gsize i = 0; i < G_N_ELEMENTS(TIMES) && isnan(print.time); i++)
    print.time = tm_gc_table_get(gcs, row, TIMES[i]);
  for (gsize i = 0; i < G_N_ELEMENTS(COSTS) && isnan(print.cost); i++)
    print.cost = tm_gc_table_get(gcs, row, COSTS[i]);
  return print;
}

/* Rounds as far as a report does, so that its rows meet the records of raw_data. */
static gpointer key_of(double time, double cost)
{
  double milliseconds = rint(time * 1e3) + 0.0, nanoseconds = rint(cost * 1e9) + 0.0;
  return GUINT_TO_POINTER(g_double_hash(&milliseconds) * 2654435761u + g_double_hash(&nanoseconds));
}

static void add_entry(TmRepeats *repeats, gpointer key, guint32 row)
{
  Entry entry = {row, GPOINTER_TO_UINT(g_hash_table_lookup(repeats->newest_entries, key))};
  if (entry.next && g_array_index(repeats->entries, Entry, entry.next - 1).row == row)
    return;
  g_array_append_val(repeats->entries, entry);
  g_hash_table_insert(repeats->newest_entries, key, GUINT_TO_POINTER(repeats->entries->len));
}

/* An unfinished GC's cost still grows, so it is also filed by its time alone. */
static void index_row(TmRepeats *repeats, guint32 row)
{
  Print print = print_of_row(repeats->gcs, row);
  add_entry(repeats, key_of(print.time, print.cost), row);
  add_entry(repeats, key_of(print.time, ANY_COST), row);
}

static gboolean is_copy(const TmRepeats *repeats, const TmGcBatch *batch, const Print *new,
                        guint32 row)
{
  Print old = print_of_row(repeats->gcs, row);
  const Place *place = &g_array_index(repeats->places, Place, row);
  gboolean coarse = tm_time_is_coarse(old.time) || tm_time_is_coarse(new->time);
  if (!(fabs(old.time - new->time) <= fmax(uncertainty(old.time), uncertainty(new->time))))
    return FALSE;
  /* On a coarse clock, neighbours in one dump can be alike in every figure. */
  if (coarse && place->batch == batch->id && row <= batch->last_row &&
      print_of_row(repeats->gcs, batch->last_row).time == new->time)
    return FALSE;

  gboolean same_heap = old.heap == new->heap || isnan(old.heap) || isnan(new->heap);
  if (fabs(old.cost - new->cost) < 1e-10)
    return same_heap;
  gboolean same_place = place->previous == (batch->length ? batch->last_row : TM_NONE);
  if (coarse && !same_place)
    return FALSE;
  if (new->cost > old.cost)
    return old.unfinished || (!coarse && old.heap == new->heap);
  return new->unfinished;
}

/* Of several copies the oldest comes next in a repeated dump. */
static guint32 search(const TmRepeats *repeats, const TmGcBatch *batch, const Print *print,
                      double cost)
{
  guint32 found = TM_NONE;
  guint32 next =
      GPOINTER_TO_UINT(g_hash_table_lookup(repeats->newest_entries, key_of(print->time, cost)));
  for (int tried = 0; next && tried < MAX_CANDIDATES; tried++) {
    const Entry *entry = &g_array_index(repeats->entries, Entry, next - 1);
    if (entry->row < found && is_copy(repeats, batch, print, entry->row))
      found = entry->row;
    next = entry->next;
  }
  return found;
}

guint32 tm_repeats_find(TmRepeats *repeats, const TmGcBatch *batch, const TmGcRecord *record)
{
  Print print = print_of_record(record);

  if (isnan(print.time) || print.time - uncertainty(print.time) > repeats->latest)
    return TM_NONE;

  guint32 successor = batch->length ? batch->last_row + 1 : 0;
  if (successor < repeats->gcs->length && is_copy(repeats, batch, &print, successor))
    return successor;

  if (!repeats->newest_entries) {
    repeats->newest_entries = g_hash_table_new(NULL, NULL);
    for (guint32 row = 0; row < repeats->gcs->length; row++)
      index_row(repeats, row);
  }
  guint32 row = search(repeats, batch, &print, print.cost);
  return row != TM_NONE ? row : search(repeats, batch, &print, ANY_COST);
}

void tm_repeats_note(TmRepeats *repeats, const TmGcBatch *batch, guint32 row)
{
  Place place = {batch->id, batch->length ? batch->last_row : TM_NONE};
  gboolean is_new = row == repeats->places->len;
  if (is_new)
    g_array_append_val(repeats->places, place);
  else
    g_array_index(repeats->places, Place, row).batch = batch->id;

  double time = print_of_row(repeats->gcs, row).time;
  if (time + uncertainty(time) > repeats->latest)
    repeats->latest = time + uncertainty(time);
  if (repeats->newest_entries && is_new)
    index_row(repeats, row);
}
