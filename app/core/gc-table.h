/* Every GC of a session, by column. A figure that the source lacks is NAN. */
#pragma once

#include "core/units.h"

#include <math.h>
#include <stdbool.h>

/* No such index. */
#define TM_NONE G_MAXUINT32

/* Times are in seconds and sizes in bytes. */
typedef enum {
  TM_GC_NUMBER, /* GC.count when recorded; position in the file, from 1, when imported */
  TM_GC_START,  /* on the session's clock; always available */
  TM_GC_PAUSE,
  TM_GC_WALL,
  TM_GC_MARK,
  TM_GC_SWEEP,
  TM_GC_COMPACT,
  TM_GC_CPU,
  TM_GC_SPAN,
  TM_GC_LONGEST_STALL,
  TM_GC_STOP,
  TM_GC_STW,
  TM_GC_MARK_CPU,
  TM_GC_SWEEP_CPU,
  TM_GC_PREPARE_CPU,
  TM_GC_INVOKE_CPU,
  TM_GC_INVOKE_WALL,
  TM_GC_SEQUENCE,
  TM_GC_HEAP_USED_BYTES,
  TM_GC_HEAP_TOTAL_BYTES,
  TM_GC_HEAP_LIVE_SLOTS, /* survivors */
  TM_GC_HEAP_FREE_SLOTS,
  TM_GC_HEAP_TOTAL_SLOTS,
  TM_GC_HEAP_PAGES,
  TM_GC_ALLOCATIONS, /* objects, since the process's previous GC */
  TM_GC_OLD_OBJECTS,
  TM_GC_MALLOC_INCREASE,
  TM_GC_MALLOC_LIMIT,
  TM_GC_RSS,
  TM_GC_MOVED_OBJECTS,
  TM_GC_REMOVING_OBJECTS,
  TM_GC_EMPTY_OBJECTS,
  TM_GC_REMEMBERED_NORMAL,
  TM_GC_REMEMBERED_SHADY,
  TM_GC_WEAK_REFERENCES,
  TM_GC_RETAINED_WEAK_REFERENCES,
  TM_GC_MAX_RSS,
  TM_GC_MINOR_FAULTS,
  TM_GC_MAJOR_FAULTS,
  TM_GC_N_FIELDS
} TmGcField;

typedef struct {
  const char *id;       /* stable, for machine-readable output */
  const char *label;    /* untranslated: pass through _() */
  const char *ruby_key; /* in GC::Profiler.raw_data, or NULL */
  TmUnit unit;
} TmGcFieldInfo;

const TmGcFieldInfo *tm_gc_field_info(TmGcField field);

typedef enum {
  TM_UNKNOWN,
  TM_NO,
  TM_YES,
} TmAnswer;

/* The parts of a GC that are not figures. */
typedef struct {
  guint32 process;     /* in TmSession.processes */
  guint32 thread;      /* that started it, in TmSession.threads, or TM_NONE */
  guint32 first_stall; /* in TmSession.stalls */
  guint32 n_stalls;    /* 0 when imported */
  guint32 trigger;     /* innermost frame in TmSession.triggers, or TM_NONE */
  guint16 gc_by;       /* for tm_gc_table_cause(); 0 for none */
  guint16 major_by;
  bool collected : 1;
  bool unfinished : 1; /* the data ends before its sweep did */
  unsigned major : 2;  /* this and the rest are TmAnswers */
  unsigned compacted : 2;
  unsigned immediate_sweep : 2;
  unsigned have_finalizer : 2;
  unsigned is_marked : 2; /* TM_NO for a sweep step of Ruby 1.9.3 or 2.0 */
} TmGc;

typedef struct {
  guint32 length;
  guint32 capacity;
  TmGc *rows;
  double *columns[TM_GC_N_FIELDS]; /* NULL where no GC has the field */
  guint8 present[TM_GC_N_FIELDS];  /* the fields that have a column */
  guint n_present;
  GPtrArray *causes;
} TmGcTable;

void tm_gc_table_init(TmGcTable *table);
void tm_gc_table_clear(TmGcTable *table);

/* Adds a collected row of process 0 with nothing else known, and returns its index. */
guint32 tm_gc_table_append(TmGcTable *table);
void tm_gc_table_extend(TmGcTable *table, guint32 count);

/* For tm_gc_table_set(). */
void tm_gc_table_add_column(TmGcTable *table, TmGcField field);

static inline void tm_gc_table_set(TmGcTable *table, guint32 row, TmGcField field, double value)
{
  if (!table->columns[field] && !isnan(value))
    tm_gc_table_add_column(table, field);
  if (table->columns[field])
    table->columns[field][row] = value;
}

/* `order` names every row from `first` on, once. There must be one. */
void tm_gc_table_reorder(TmGcTable *table, guint32 first, const guint32 *order);

/* Causes are Ruby's own words: "newobj", "malloc", "oldgen" and so on. NULL is 0. */
guint16 tm_gc_table_intern_cause(TmGcTable *table, const char *cause);
const char *tm_gc_table_cause(const TmGcTable *table, guint16 cause);

static inline double tm_gc_table_get(const TmGcTable *table, guint32 row, TmGcField field)
{
  return table->columns[field] ? table->columns[field][row] : NAN;
}
