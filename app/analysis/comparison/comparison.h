/* Compares base runs with new ones. */
#pragma once

#include "analysis/comparison/change.h"
#include "analysis/sheet.h"

typedef enum {
  TM_SIDE_BASE,
  TM_SIDE_NEW,
  TM_N_SIDES
} TmSide;

typedef struct {
  TmMetric metric;
  const char *collector; /* for latencies; else NULL */
  TmChange change;
} TmMetricChange;

typedef struct {
  const char *name;
  TmChange figures[TM_N_METHOD_FIGURES];
} TmMethodChange;

typedef struct {
  GPtrArray *runs[TM_N_SIDES]; /* TmRun */
  GArray *metrics;             /* TmMetricChange; by TmMetric up to the latencies */
  GArray *methods;             /* TmMethodChange, largest first; NULL if they cannot be compared */
  char *mismatch;              /* why times are not compared, or NULL */
  GPtrArray *warnings;
  gboolean collected_differently; /* differing collectors, or a pause, left some GCs out */
  gboolean ended_differently;     /* one failed, and another did not end the same way */
  gboolean is_cut_by_range;       /* so that counts depend on each run's speed */
  gboolean is_fair;               /* if not, no figure is called better or worse in words */
  const char *names[TM_N_SIDES];  /* "Base" and "New", unless named after their runs */
  const char *answer;             /* "better", "worse", "mixed", "same" or "unknown" */
  const char *title;              /* that, as a sentence */
  GString *text;
} TmComparison;

/* Takes a reference to both arrays, neither of which may be empty. */
TmComparison *tm_comparison_new(GPtrArray *base, GPtrArray *new, const TmScope *scope);
void tm_comparison_free(TmComparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmComparison, tm_comparison_free)

/* Calls the sides by their runs' names, if each has one run and the names differ. */
void tm_comparison_name_sides(TmComparison *comparison);

/* Counts through the base runs and then the new ones; NULL after the last. */
const TmRun *tm_comparison_run(const TmComparison *comparison, guint index);

/* Whether every run says what a sample of that figure weighs, or is not sampled. */
gboolean tm_comparison_knows_error(const TmComparison *comparison, TmMethodFigure figure);

/* Whether identical runs give the same figure, so that one run a side is enough. */
gboolean tm_comparison_is_exact(const TmComparison *comparison, TmMetric metric);

char *tm_metric_change_label(const TmMetricChange *row);

/* Sets `is_fair`, `answer`, `title` and `text`. */
void tm_comparison_conclude(TmComparison *comparison);

/* These three make up the whole report. Histograms count per run. */
void tm_comparison_describe_metrics(const TmComparison *comparison, TmSheet *sheet);
void tm_comparison_describe_histograms(const TmComparison *comparison, TmSheet *sheet);
void tm_comparison_describe_methods(const TmComparison *comparison, TmSheet *sheet);

/* Writes members of the open object. */
void tm_comparison_write_json(const TmComparison *comparison, TmJson *json);
