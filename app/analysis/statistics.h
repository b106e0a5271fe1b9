/* What GC cost in a scope, by kind of GC and by process. NAN is unavailable. */
#pragma once

#include "analysis/sheet.h"
#include "analysis/stops.h"

typedef enum {
  TM_KIND_ALL,
  TM_KIND_MINOR,
  TM_KIND_MAJOR,
  TM_N_KINDS
} TmKind;

#define TM_N_WINDOWS 3
extern const double TM_WINDOW_WIDTHS[TM_N_WINDOWS];

typedef struct {
  guint count;
  double run_share;
  TmDistribution costs;     /* of TmStatistics.cost */
  TmDistribution stalls;    /* those that touch count as one */
  TmDistribution intervals; /* from one start to the next in the same process */
  TmHistogram cost_histogram, stall_histogram;
  TmWorstWindow windows[TM_N_WINDOWS]; /* in any one process */
} TmKindStatistics;

typedef struct {
  TmAnswer major;
  guint16 gc_by, major_by;
  guint count;
  double cost;
} TmCause;

/* The first, last and largest of a series. */
typedef struct {
  guint count;
  double first, last, max;
} TmTrend;

typedef struct {
  guint32 process;
  GArray *rows;    /* guint32: its GCs in the scope */
  TmInterval run;  /* its life within the range; imported, from its first GC to its last */
  double run_time; /* the length of that; NAN where it says nothing */
  double cost;
  double run_cost;    /* the GC time that lies within `run`, on the same clock */
  TmTrend live_slots; /* after majors */
  TmTrend live_bytes; /* likewise */
  TmTrend rss;
} TmProcessStatistics;

typedef struct {
  const TmSession *session; /* borrowed */
  TmScope scope;
  GArray *rows;
  guint left_out;
  TmGcField cost;
  gboolean has_stalls;
  double run_time; /* added up over the processes */

  guint n_kinds; /* 1 where the source does not tell minors from majors */
  TmKindStatistics kinds[TM_N_KINDS];
  GArray *causes;    /* TmCause, costliest first */
  GArray *processes; /* TmProcessStatistics, costliest first */

  /* Objects a second in one process, over the intervals that end in the scope's GCs. */
  double allocation_rate;
  double promotion_rate; /* over those that end in minors: a major counts old objects afresh */
  double promoted_share; /* of what was allocated in those */
} TmStatistics;

TmStatistics *tm_statistics_new(const TmSession *session, const TmScope *scope);
void tm_statistics_free(TmStatistics *statistics);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmStatistics, tm_statistics_free)

/* The process that spent longest in GC; NULL if the scope has none. */
const TmProcessStatistics *tm_statistics_busiest(const TmStatistics *statistics);

/* The share of a process's run time that GC took. */
double tm_process_run_share(const TmProcessStatistics *process);

void tm_statistics_describe(const TmStatistics *statistics, TmSheet *sheet);
void tm_statistics_write_json(const TmStatistics *statistics, const char *key, TmJson *json);
