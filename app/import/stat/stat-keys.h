/* The names under which people log GC.stat's figures, and what goes with them. */
#pragma once

#include <glib.h>

typedef enum {
  TM_STAT_RSS,
  TM_STAT_COUNT,
  TM_STAT_MAJORS,
  TM_STAT_MINORS,
  TM_STAT_ALLOCATED,
  TM_STAT_FREED, /* the last of the running totals, which begin at TM_STAT_COUNT */
  TM_STAT_LIVE,
  TM_STAT_FREE,
  TM_STAT_AVAILABLE,
  TM_N_STAT_FIGURES = 39,
} TmStatFigure;

/* The ids of the keys that follow the figures. */
enum {
  TM_STAT_PID_KEY = TM_N_STAT_FIGURES,
  TM_FIRST_STAT_SOURCE_KEY,
  TM_N_STAT_SOURCE_KEYS = 3,
};

typedef enum {
  TM_STAT_KEY_NONE,
  TM_STAT_KEY_FIGURE,
  TM_STAT_KEY_TIME,    /* a date, or a number that can only be one */
  TM_STAT_KEY_ELAPSED, /* seconds */
  TM_STAT_KEY_PID,
  TM_STAT_KEY_SOURCE, /* a host or a worker */
} TmStatKeyKind;

typedef struct {
  TmStatKeyKind kind;
  guint id;          /* below 64. A TmStatFigure; other kinds have one for each name */
  double scale;      /* to bytes for TM_STAT_RSS, or 0 if the name has no unit */
  gboolean is_own;   /* it can only be GC.stat's, unlike "count" */
  gboolean is_vague; /* "memory", which is RSS only beside GC.stat and for lack of a better */
} TmStatKey;

/* In any case, and after a prefix such as "gc_". */
TmStatKey tm_stat_key_find(const char *name, gsize length);

/* The bytes in a unit such as "kB", or 0. */
double tm_stat_unit_bytes(const char *name, gsize length);

const char *tm_stat_counter_name(TmStatFigure figure);
