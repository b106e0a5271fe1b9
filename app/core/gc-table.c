#include "core/gc-table.h"

#include <glib/gi18n.h>
#include <string.h>

static const TmGcFieldInfo FIELDS[TM_GC_N_FIELDS] = {
    [TM_GC_NUMBER] = {"number", N_("GC Number"), NULL, TM_UNIT_COUNT},
    [TM_GC_START] = {"start", N_("Start"), NULL, TM_UNIT_INSTANT},
    [TM_GC_PAUSE] = {"pause", N_("Pause"), "GC_PAUSE_TIME", TM_UNIT_DURATION},
    [TM_GC_WALL] = {"wall", N_("Wall"), "GC_WALL_TIME", TM_UNIT_DURATION},
    [TM_GC_MARK] = {"mark", N_("Mark"), "GC_MARK_WALL_TIME", TM_UNIT_DURATION},
    [TM_GC_SWEEP] = {"sweep", N_("Sweep"), "GC_SWEEP_WALL_TIME", TM_UNIT_DURATION},
    [TM_GC_COMPACT] = {"compact", N_("Compact"), "GC_COMPACT_WALL_TIME", TM_UNIT_DURATION},
    [TM_GC_CPU] = {"cpu", N_("CPU"), "GC_TIME", TM_UNIT_DURATION},
    [TM_GC_SPAN] = {"span", N_("Span"), NULL, TM_UNIT_DURATION},
    [TM_GC_LONGEST_STALL] = {"longest_stall", N_("Longest Stall"), NULL, TM_UNIT_DURATION},
    [TM_GC_STOP] = {"stop", N_("Stopping"), "GC_STOP_TIME", TM_UNIT_DURATION},
    [TM_GC_STW] = {"stw", N_("World Stopped"), "GC_STW_TIME", TM_UNIT_DURATION},
    [TM_GC_MARK_CPU] = {"mark_cpu", N_("Mark CPU"), "GC_MARK_TIME", TM_UNIT_DURATION},
    [TM_GC_SWEEP_CPU] = {"sweep_cpu", N_("Sweep CPU"), "GC_SWEEP_TIME", TM_UNIT_DURATION},
    [TM_GC_PREPARE_CPU] = {"prepare_cpu", N_("Prepare CPU"), NULL, TM_UNIT_DURATION},
    [TM_GC_INVOKE_CPU] = {"invoke_cpu", N_("CPU Clock"), "GC_INVOKE_TIME", TM_UNIT_INSTANT},
    [TM_GC_INVOKE_WALL] = {"invoke_wall", N_("Wall Clock"), "GC_INVOKE_WALL_TIME", TM_UNIT_INSTANT},
    [TM_GC_SEQUENCE] = {"sequence", N_("Sequence"), "GC_SEQUENCE", TM_UNIT_COUNT},
    [TM_GC_HEAP_USED_BYTES] = {"heap_used_bytes", N_("Heap Used"), "HEAP_USE_SIZE", TM_UNIT_BYTES},
    [TM_GC_HEAP_TOTAL_BYTES] = {"heap_total_bytes", N_("Heap Total"), "HEAP_TOTAL_SIZE",
                                TM_UNIT_BYTES},
    [TM_GC_HEAP_LIVE_SLOTS] = {"heap_live_slots", N_("Live Slots"), "HEAP_LIVE_OBJECTS",
                               TM_UNIT_COUNT},
    [TM_GC_HEAP_FREE_SLOTS] = {"heap_free_slots", N_("Free Slots"), "HEAP_FREE_OBJECTS",
                               TM_UNIT_COUNT},
    [TM_GC_HEAP_TOTAL_SLOTS] = {"heap_total_slots", N_("Total Slots"), "HEAP_TOTAL_OBJECTS",
                                TM_UNIT_COUNT},
    [TM_GC_HEAP_PAGES] = {"heap_pages", N_("Heap Pages"), "HEAP_USE_PAGES", TM_UNIT_COUNT},
    [TM_GC_ALLOCATIONS] = {"allocations", N_("Allocations"), NULL, TM_UNIT_COUNT},
    [TM_GC_OLD_OBJECTS] = {"old_objects", N_("Old Objects"), "OLD_OBJECTS", TM_UNIT_COUNT},
    [TM_GC_MALLOC_INCREASE] = {"malloc_increase", N_("Malloc Growth"), "ALLOCATE_INCREASE",
                               TM_UNIT_BYTES},
    [TM_GC_MALLOC_LIMIT] = {"malloc_limit", N_("Malloc Limit"), "ALLOCATE_LIMIT", TM_UNIT_BYTES},
    [TM_GC_RSS] = {"rss", N_("RSS"), NULL, TM_UNIT_BYTES},
    [TM_GC_MOVED_OBJECTS] = {"moved_objects", N_("Moved Objects"), "MOVED_OBJECTS", TM_UNIT_COUNT},
    [TM_GC_REMOVING_OBJECTS] = {"removing_objects", N_("Freed Objects"), "REMOVING_OBJECTS",
                                TM_UNIT_COUNT},
    [TM_GC_EMPTY_OBJECTS] = {"empty_objects", N_("Empty Slots"), "EMPTY_OBJECTS", TM_UNIT_COUNT},
    [TM_GC_REMEMBERED_NORMAL] = {"remembered_normal", N_("Remembered Objects"),
                                 "REMEMBERED_NORMAL_OBJECTS", TM_UNIT_COUNT},
    [TM_GC_REMEMBERED_SHADY] = {"remembered_shady", N_("Remembered Shady Objects"),
                                "REMEMBERED_SHADY_OBJECTS", TM_UNIT_COUNT},
    [TM_GC_WEAK_REFERENCES] = {"weak_references", N_("Weak References"), NULL, TM_UNIT_COUNT},
    [TM_GC_RETAINED_WEAK_REFERENCES] = {"retained_weak_references", N_("Retained Weak References"),
                                        NULL, TM_UNIT_COUNT},
    [TM_GC_MAX_RSS] = {"max_rss", N_("Peak RSS"), NULL, TM_UNIT_BYTES},
    [TM_GC_MINOR_FAULTS] = {"minor_faults", N_("Minor Faults"), NULL, TM_UNIT_COUNT},
    [TM_GC_MAJOR_FAULTS] = {"major_faults", N_("Major Faults"), NULL, TM_UNIT_COUNT},
};

/* Real data has under twenty; the bound keeps the linear search short on any input. */
#define MAX_CAUSES 256

const TmGcFieldInfo *tm_gc_field_info(TmGcField field)
{
  return &FIELDS[field];
}

/* Large blocks all start alike within a page, so a row's values would compete for one set of the
 * processor's cache. Each column therefore starts one cache line later than the one before. */
static gsize lead_of(TmGcField field)
{
  return field * (64 / sizeof(double));
}

static double *resize_column(double *column, TmGcField field, gsize capacity)
{
  gsize lead = lead_of(field);
  return g_renew(double, column ? column - lead : NULL, lead + capacity) + lead;
}

static void free_column(double *column, TmGcField field)
{
  if (column)
    g_free(column - lead_of(field));
}

void tm_gc_table_init(TmGcTable *table)
{
  *table = (TmGcTable){.causes = g_ptr_array_new_with_free_func(g_free)};
  g_ptr_array_add(table->causes, NULL);
}

void tm_gc_table_clear(TmGcTable *table)
{
  for (int field = 0; field < TM_GC_N_FIELDS; field++)
    free_column(table->columns[field], field);
  g_free(table->rows);
  g_clear_pointer(&table->causes, g_ptr_array_unref);
  *table = (TmGcTable){0};
}

static void set_capacity(TmGcTable *table, guint32 capacity)
{
  table->capacity = capacity;
  table->rows = g_renew(TmGc, table->rows, capacity);
  for (guint i = 0; i < table->n_present; i++) {
    TmGcField field = table->present[i];
    table->columns[field] = resize_column(table->columns[field], field, capacity);
  }
}

void tm_gc_table_extend(TmGcTable *table, guint32 count)
{
  guint32 first = table->length;
  table->length += count;
  if (table->length > table->capacity)
    set_capacity(table, MAX(table->length, MAX(64, table->capacity * 2)));
  for (guint32 row = first; row < table->length; row++)
    table->rows[row] = (TmGc){.thread = TM_NONE, .trigger = TM_NONE, .collected = true};
  for (guint i = 0; i < table->n_present; i++) {
    double *column = table->columns[table->present[i]];
    for (guint32 row = first; row < table->length; row++)
      column[row] = NAN;
  }
}

guint32 tm_gc_table_append(TmGcTable *table)
{
  tm_gc_table_extend(table, 1);
  return table->length - 1;
}

void tm_gc_table_add_column(TmGcTable *table, TmGcField field)
{
  table->present[table->n_present++] = field;
  table->columns[field] = resize_column(NULL, field, table->capacity);
  for (guint32 i = 0; i < table->length; i++)
    table->columns[field][i] = NAN;
}

/* Each array is copied back where it was: fresh memory is slower to touch than to copy. */
void tm_gc_table_reorder(TmGcTable *table, guint32 first, const guint32 *order)
{
  guint32 count = table->length - first;
  g_autofree gpointer scratch = g_malloc_n(count, sizeof(TmGc));
  TmGc *rows = scratch;
  for (guint32 i = 0; i < count; i++)
    rows[i] = table->rows[order[i]];
  memcpy(table->rows + first, rows, count * sizeof(TmGc));
  double *values = scratch;
  for (guint field = 0; field < table->n_present; field++) {
    double *column = table->columns[table->present[field]];
    for (guint32 i = 0; i < count; i++)
      values[i] = column[order[i]];
    memcpy(column + first, values, count * sizeof(double));
  }
}

guint16 tm_gc_table_intern_cause(TmGcTable *table, const char *cause)
{
  if (!cause)
    return 0;
  for (guint i = 1; i < table->causes->len; i++)
    if (g_str_equal(table->causes->pdata[i], cause))
      return (guint16)i;
  if (table->causes->len == MAX_CAUSES)
    return 0;
  g_ptr_array_add(table->causes, g_utf8_make_valid(cause, -1));
  return (guint16)(table->causes->len - 1);
}

const char *tm_gc_table_cause(const TmGcTable *table, guint16 cause)
{
  return table->causes->pdata[cause];
}
