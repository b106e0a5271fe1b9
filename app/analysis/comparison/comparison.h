/* Compares base runs with new ones. */
#pragma once

#include "analysis/comparison/labels.h"
#include "analysis/sheet.h"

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
  GArray *metrics;             /* TmMetricChange; by TmMetric up to peak RSS; none with `label` */
  GArray *labels;              /* TmLabelChange */
  const char *label;           /* to which the runs are narrowed, or NULL */
  GArray *methods;             /* TmMethodChange, largest first; NULL if they cannot be compared */
  char *mismatch;              /* why times are not compared, or NULL */
  GPtrArray *warnings;
  gboolean collected_differently; /* differing collectors, or a pause, left some GCs out */
  gboolean ended_differently;     /* one failed, and another did not end the same way */
  gboolean is_cut_by_range;       /* so that counts depend on each run's speed */
  gboolean is_sequential;         /* every run was, so that counts nearly repeat */
  gboolean served_differently;    /* so that totals stand for different amounts of work */
  gboolean is_fair;               /* if not, no figure is called better or worse in words */
  const char *names[TM_N_SIDES];  /* "Base" and "New", unless named after their runs */
  const char *answer;             /* "better", "worse", "mixed", "same" or "unknown" */
  const char *title;              /* that, as a sentence */
  GString *text;
} TmComparison;

/* Takes a reference to both arrays, neither of which may be empty. All the runs must have been
 * measured with one TmRunChoice. */
TmComparison *tm_comparison_new(GPtrArray *base, GPtrArray *new, const TmScope *scope);
void tm_comparison_free(TmComparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmComparison, tm_comparison_free)

/* Calls the sides by their runs' names, if each has one run and the names differ. */
void tm_comparison_name_sides(TmComparison *comparison);

/* Counts through the base runs and then the new ones; NULL after the last. */
const TmRun *tm_comparison_run(const TmComparison *comparison, guint index);

/* Whether every run says what a sample of that figure weighs, or is not sampled. */
gboolean tm_comparison_knows_error(const TmComparison *comparison, TmMethodFigure figure);

char *tm_metric_change_label(const TmMetricChange *row);

/* Sets `methods`, if they can be compared. */
void tm_comparison_compare_methods(TmComparison *comparison);

/* Sets `is_fair`, `answer`, `title` and `text`. */
void tm_comparison_conclude(TmComparison *comparison);

/* Why `methods` is NULL. */
const char *tm_comparison_explain_no_methods(const TmComparison *comparison);

/* "These are running times, per request of X."; empty if the methods' figures are plain. */
char *tm_comparison_explain_method_figures(const TmComparison *comparison);

/* These three make up the whole report. The first has the labels too. Histograms count per run. */
void tm_comparison_describe_metrics(const TmComparison *comparison, TmSheet *sheet);
void tm_comparison_describe_histograms(const TmComparison *comparison, TmSheet *sheet);
void tm_comparison_describe_methods(const TmComparison *comparison, TmSheet *sheet);

/* Writes members of the open object. */
void tm_comparison_write_json(const TmComparison *comparison, TmJson *json);
