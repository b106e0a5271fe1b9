/* One GC as a parser found it, and the keys under which its parts are written. */
#pragma once

#include "core/gc-table.h"

/* A key is a TmGcField or one of these. */
enum {
  TM_KEY_PROCESS = TM_GC_N_FIELDS,
  TM_KEY_PID,
  TM_KEY_MAJOR, /* from here, true or false */
  TM_KEY_COLLECTED,
  TM_KEY_COMPACTED,
  TM_KEY_UNFINISHED,
  TM_KEY_IS_MARKED,
  TM_KEY_HAVE_FINALIZER,
  TM_KEY_IMMEDIATE_SWEEP,
  TM_KEY_MAJOR_BY, /* from here, words */
  TM_KEY_GC_BY,
  TM_KEY_RUBY,
  TM_KEY_FLAGS, /* holds other keys */
  TM_N_KEYS,
  TM_NO_KEY = -1,
};

#define TM_KEY_BIT(key) (G_GUINT64_CONSTANT(1) << (key))
G_STATIC_ASSERT(TM_N_KEYS <= 64);

/* The keys that Ruby puts inside GC_FLAGS. */
#define TM_FLAG_KEYS                                                                            \
  (TM_KEY_BIT(TM_KEY_MAJOR_BY) | TM_KEY_BIT(TM_KEY_GC_BY) | TM_KEY_BIT(TM_KEY_HAVE_FINALIZER) | \
   TM_KEY_BIT(TM_KEY_IMMEDIATE_SWEEP) | TM_KEY_BIT(TM_GC_WEAK_REFERENCES) |                     \
   TM_KEY_BIT(TM_GC_RETAINED_WEAK_REFERENCES))

/* A record needs one of these. */
#define TM_COST_KEYS (TM_KEY_BIT(TM_GC_CPU) | TM_KEY_BIT(TM_GC_WALL) | TM_KEY_BIT(TM_GC_PAUSE))

/* Keys in lower case also name other things, such as a request's gc_time: they need one of these.
 */
#define TM_TELLING_KEYS                                                     \
  (TM_KEY_BIT(TM_GC_INVOKE_CPU) | TM_KEY_BIT(TM_GC_INVOKE_WALL) |           \
   TM_KEY_BIT(TM_GC_HEAP_USED_BYTES) | TM_KEY_BIT(TM_GC_HEAP_TOTAL_BYTES) | \
   TM_KEY_BIT(TM_KEY_FLAGS))

#define TM_WORD_SIZE 24

typedef struct {
  guint64 known;    /* a TM_KEY_BIT for each key with a value; zero this and `damaged` to reuse */
  gboolean damaged; /* a value made no sense */
  double numbers[TM_KEY_MAJOR_BY];                          /* true is 1 and false is 0 */
  char words[TM_KEY_FLAGS - TM_KEY_MAJOR_BY][TM_WORD_SIZE]; /* nil is "" */
} TmGcRecord;

/* Ignores letter case. Returns TM_NO_KEY for any other name. */
int tm_gc_key_find(const char *name, gsize length);

static inline gboolean tm_gc_record_has(const TmGcRecord *record, int key)
{
  return (record->known & TM_KEY_BIT(key)) != 0;
}

static inline double tm_gc_record_get(const TmGcRecord *record, int key)
{
  return tm_gc_record_has(record, key) ? record->numbers[key] : NAN;
}

/* NULL for nil and where unknown. */
const char *tm_gc_record_get_word(const TmGcRecord *record, int key);

void tm_gc_record_set(TmGcRecord *record, int key, double number);

/* Takes any value that is no number: a name, or true, false or nil as any format spells them. */
void tm_gc_record_set_word(TmGcRecord *record, int key, const char *word, gsize length);

/* Takes a member of the Array that GC_FLAGS was while Ruby 2.1 was in development. */
void tm_gc_record_add_flag(TmGcRecord *record, const char *flag, gsize length);

void tm_gc_record_copy_flags(TmGcRecord *record, const TmGcRecord *from);
