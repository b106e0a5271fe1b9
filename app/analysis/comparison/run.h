/* What a comparison needs of one run. It is small, so that a session can be freed once measured. */
#pragma once

#include "analysis/comparison/run-labels.h"
#include "analysis/comparison/run-stacks.h"
#include "analysis/histogram.h"
#include "core/progress.h"
#include "core/scope.h"

/* Counts come first: they vary least from run to run. Less is better in all. */
typedef enum {
  TM_METRIC_GC_COUNT,
  TM_METRIC_MAJOR_COUNT,
  TM_METRIC_ALLOCATIONS,
  TM_METRIC_GC_TIME,
  TM_METRIC_MARK_TIME,
  TM_METRIC_SWEEP_TIME,
  TM_METRIC_PAUSE_P99,
  TM_METRIC_PAUSE_MAX,
  TM_METRIC_CPU_P99,
  TM_METRIC_RUN_TIME,
  TM_METRIC_PEAK_RSS,
  TM_METRIC_RETAINED_BYTES, /* this and the next need data on the heap */
  TM_METRIC_GROWTH_PER_REQUEST,
  TM_METRIC_LATENCY_P50, /* this and the next are per collector */
  TM_METRIC_LATENCY_P99,
  TM_N_METRICS
} TmMetric;

/* Indexed by TmMetric and NULL-ended. */
extern const char *const TM_METRIC_IDS[];

const char *tm_metric_label(TmMetric metric);
TmUnit tm_metric_unit(TmMetric metric);

typedef struct {
  char *collector;
  TmDistribution latency;
  double p99_without_gc;
  TmHistogram histogram;
} TmRunLatency;

typedef enum {
  TM_METHOD_FIGURE_SELF,
  TM_METHOD_FIGURE_CALLS,
  TM_METHOD_FIGURE_ALLOCATIONS,
  TM_N_METHOD_FIGURES
} TmMethodFigure;

typedef struct {
  double time; /* since the run or the range began */
  double cost;
} TmRunPoint;

typedef struct {
  gboolean was_recorded;  /* it followed objects, or has a heap snapshot */
  gboolean is_from_end;   /* the snapshot that gave its retained bytes */
  gboolean clearly_leaks; /* so that an identical run would grow too */
  double growth_error;    /* bytes per request, from sampling */
  gboolean grows;
  char *verdict; /* its title; NULL where none was sought */
} TmRunMemory;

/* What to measure of a run. The zero value is all of it, without its stacks. */
typedef struct {
  const char *label;   /* only these requests, with methods' figures per request; may be NULL */
  TmStateChoice state; /* of the methods' time */
  gboolean keep_stacks;
} TmRunChoice;

typedef struct {
  char *name;
  double values[TM_METRIC_LATENCY_P50]; /* NAN where unavailable */
  GArray *latencies;                    /* TmRunLatency, by the time in their calls */
  GHashTable *labels;                   /* label → TmRunLabel */
  char *only_label;                     /* as chosen, or NULL */
  double n_served;                      /* web requests and jobs */
  TmRunMemory memory;

  /* Translated. Times compare only between runs that have the same `method`. */
  char *method;
  char *ruby;       /* or NULL */
  char *collectors; /* the initial state and the enabled collectors; NULL if imported */
  GArray *set_up;   /* TmSetUpFact; NULL if imported */
  const char *flaw; /* why its figures are too low, or NULL */
  guint left_out;   /* uncollected GCs that the figures omit */
  gboolean was_paused;
  gboolean is_cut_by_range;
  gboolean is_sequential; /* known to have had one thread, and to have served no requests */
  int exit_status;
  TmClock clock;
  TmGcField cost;

  TmHistogram histogram; /* of `cost` */
  GArray *outline;       /* TmRunPoint: the costliest GC of each short stretch */
  double length;         /* of the timeline that the outline lies on */

  GHashTable *methods;   /* name → double[TM_N_METHOD_FIGURES]; NULL without a profile */
  char *methods_problem; /* why the choice left no methods, or NULL */
  TmRunStacks *stacks;   /* NULL unless kept */
  TmStateChoice state;
  double method_scale; /* what the methods' figures were multiplied by */
  gboolean has_figure[TM_N_METHOD_FIGURES];
  double sample_sizes[TM_N_METHOD_FIGURES]; /* 0 where not sampled, NAN where unknown */
  double sampled_extent;
  gboolean times_gc; /* among its methods, exactly */
  TmProfileKind profile;
  TmWeightUnit weight_unit;
} TmRun;

/* Fails, with the reason, for input that holds nothing to compare. */
gboolean tm_run_check_session(const TmSession *session, GError **error);

/* The scope's process and thread are ignored. `filters` may be NULL. Fails only when cancelled. */
TmRun *tm_run_new_chosen(TmSession *session, const char *name, const TmScope *scope,
                         const TmSettings *filters, const TmRunChoice *choice, TmProgress *progress,
                         GError **error);

static inline TmRun *tm_run_new(TmSession *session, const char *name, const TmScope *scope,
                                const TmSettings *filters, TmProgress *progress, GError **error)
{
  return tm_run_new_chosen(session, name, scope, filters, &(TmRunChoice){0}, progress, error);
}

void tm_run_free(TmRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmRun, tm_run_free)

/* NULL if the run has no latencies for that collector. */
const TmRunLatency *tm_run_find_latency(const TmRun *run, const char *collector);

/* NULL if the run has no requests of that label. */
static inline const TmRunLabel *tm_run_find_label(const TmRun *run, const char *label)
{
  return g_hash_table_lookup(run->labels, label);
}

/* `collector` is for the latency metrics. */
double tm_run_value(const TmRun *run, TmMetric metric, const char *collector);
