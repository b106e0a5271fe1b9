#include "analysis/comparison/labels.h"

#include "analysis/common.h"

/* Fewer requests than this do not show how much they vary. */
#define MIN_REQUESTS_TO_CONFIRM 4
/* Caches and threads move a mean count by less than this from run to run. */
#define MIN_VARYING_COUNT_CHANGE 0.03

#define MIN_NOTABLE_COUNT_CHANGE 0.01
#define MIN_NOTABLE_TIME_CHANGE 0.1
/* Seconds. Also added to times before they are compared as factors, since they may be zero. */
#define LEAST_TIME 0.0001

/* One figure of one label, in the runs of one side that have the label. */
typedef struct {
  TmSpread spread;
  double error;     /* the largest of a run's */
  guint n_requests; /* the fewest */
  double level;     /* the median, never zero */
  double scatter;   /* the variance of the runs' logarithms */
} Side;

typedef struct {
  Side sides[TM_N_SIDES];
} Evidence;

static Side gather_side(const GPtrArray *runs, const char *label, TmLabelFigure figure)
{
  double offset = tm_label_figure_unit(figure) == TM_UNIT_COUNT ? 1 : LEAST_TIME;
  g_autofree double *values = g_new(double, runs->len);
  Side side = {.n_requests = G_MAXUINT};
  guint count = 0;
  for (guint i = 0; i < runs->len; i++) {
    const TmRunLabel *own = tm_run_find_label(runs->pdata[i], label);
    if (!own)
      continue;
    values[count++] = own->figures[figure].value;
    side.error = fmax(side.error, own->figures[figure].error);
    side.n_requests = MIN(side.n_requests, own->figures[figure].n_requests);
  }
  side.spread = tm_spread_of(values, count);
  side.level = side.spread.median + offset;
  for (guint i = 0; count > 1 && i < count; i++)
    side.scatter += pow(log((values[i] + offset) / side.level), 2) / (count - 1);
  return side;
}

static gboolean has_enough_runs(const Evidence *evidence)
{
  return tm_runs_are_enough(&evidence->sides[TM_SIDE_BASE].spread,
                            &evidence->sides[TM_SIDE_NEW].spread);
}

static double scatter_of(const Evidence *evidence)
{
  return (evidence->sides[TM_SIDE_BASE].scatter + evidence->sides[TM_SIDE_NEW].scatter) / 2;
}

/* Student's t that is as rare as `deviations` of a normal variable, by Wallace's bound. */
static double widen_for_few(double deviations, double freedom)
{
  return sqrt(freedom * expm1(deviations * deviations / (freedom - 0.5)));
}

/* As a part of the figure. The steadier side's, since a new slow tail is itself a wide error. */
static double error_within_runs(const Side *base, const Side *new)
{
  return fmin(base->error / base->level, new->error / new->level);
}

/* A few runs may agree by chance, and among many labels some will. So a change must pass either
 * the strict test that those few allow, or one that takes them to scatter at least as much as
 * their requests imply and as the `usual` label does. */
static gboolean is_beyond_runs(const Side *base, const Side *new, double scatter, double usual,
                               double deviations)
{
  double likely = fmax(fmax(scatter, usual), pow(error_within_runs(base, new), 2));
  double freedom = base->spread.n_runs + new->spread.n_runs - 2;
  double reach =
      fmin(deviations * sqrt(likely), widen_for_few(deviations, freedom) * sqrt(scatter));
  return fabs(log(new->level / base->level)) >
         reach * sqrt(1.0 / base->spread.n_runs + 1.0 / new->spread.n_runs);
}

/* Welch's test, on the requests of one run a side. */
static TmOutcome judge_count_within_runs(const Side *base, const Side *new, double deviations)
{
  if (MIN(base->n_requests, new->n_requests) < MIN_REQUESTS_TO_CONFIRM)
    return TM_OUTCOME_UNCONFIRMED;
  double rise = new->spread.median - base->spread.median;
  double variance = pow(base->error, 2) + pow(new->error, 2);
  if (variance > 0) {
    double freedom = pow(variance, 2) / (pow(base->error, 4) / (base->n_requests - 1) +
                                         pow(new->error, 4) / (new->n_requests - 1));
    if (fabs(rise) <= widen_for_few(deviations, freedom) * sqrt(variance))
      return TM_OUTCOME_NOISE;
    if (fabs(rise) < MIN_VARYING_COUNT_CHANGE * base->spread.median)
      return TM_OUTCOME_UNCONFIRMED;
  }
  /* A few requests may all agree by chance, so allow for one that would have differed by one. */
  if (fabs(rise) <= deviations * hypot(1.0 / base->n_requests, 1.0 / new->n_requests))
    return TM_OUTCOME_UNCONFIRMED;
  return rise < 0 ? TM_OUTCOME_BETTER : TM_OUTCOME_WORSE;
}

static TmChange judge(const Evidence *evidence, TmLabelFigure figure, double usual_scatter,
                      double deviations)
{
  const Side *base = &evidence->sides[TM_SIDE_BASE], *new = &evidence->sides[TM_SIDE_NEW];
  TmChange change = tm_change_of(base->spread, new->spread, FALSE);
  if (change.outcome <= TM_OUTCOME_NOISE)
    return change;
  if (has_enough_runs(evidence)) {
    if (!is_beyond_runs(base, new, scatter_of(evidence), usual_scatter, deviations))
      change.outcome = TM_OUTCOME_NOISE;
  } else if (tm_label_figure_unit(figure) == TM_UNIT_COUNT) {
    change.outcome = judge_count_within_runs(base, new, deviations);
  }
  return change;
}

/* Requests can show that a change of time may be chance, but never confirm one: the machine may
 * have slowed them all. */
static gboolean is_beyond_requests(const Evidence *evidence, double deviations)
{
  const Side *base = &evidence->sides[TM_SIDE_BASE], *new = &evidence->sides[TM_SIDE_NEW];
  return fabs(log(new->level / base->level)) > deviations * G_SQRT2 * error_within_runs(base, new);
}

static void compare_figure(GArray *labels, GPtrArray *const runs[TM_N_SIDES], TmLabelFigure figure,
                           gboolean compares)
{
  g_autofree Evidence *evidence = g_new(Evidence, labels->len);
  g_autofree double *scatters = g_new(double, labels->len);
  guint n_scatters = 0;
  for (guint i = 0; i < labels->len; i++) {
    for (TmSide side = 0; side < TM_N_SIDES; side++)
      evidence[i].sides[side] =
          gather_side(runs[side], g_array_index(labels, TmLabelChange, i).label, figure);
    if (has_enough_runs(&evidence[i]) && !isnan(scatter_of(&evidence[i])))
      scatters[n_scatters++] = scatter_of(&evidence[i]);
  }
  double usual = tm_spread_of(scatters, n_scatters).median;
  double deviations = tm_deviations_among(labels->len * TM_N_LABEL_FIGURES);
  for (guint i = 0; i < labels->len; i++) {
    TmLabelChange *label = &g_array_index(labels, TmLabelChange, i);
    TmChange *change = &label->figures[figure];
    *change = judge(&evidence[i], figure, usual, deviations);
    if (!compares)
      tm_change_set_incomparable(change);
    label->is_suspect[figure] =
        change->outcome == TM_OUTCOME_UNCONFIRMED && is_beyond_requests(&evidence[i], deviations);
  }
}

static void add_up_side(TmLabelChange *label, TmSide side, const GPtrArray *runs)
{
  g_autofree double *counts = g_new(double, runs->len);
  TmRequestMean *mean = &label->means[side];
  for (guint i = 0; i < runs->len; i++) {
    const TmRunLabel *own = tm_run_find_label(runs->pdata[i], label->label);
    counts[i] = own ? own->count : 0;
    if (!own)
      continue;
    mean->count += own->mean.count;
    mean->latency += own->mean.latency * own->count;
    for (TmThreadState state = 0; state < TM_N_THREAD_STATES; state++)
      mean->seconds[state] += own->mean.seconds[state] * own->count;
  }
  label->total += mean->latency;
  mean->latency = tm_ratio(mean->latency, mean->count);
  for (TmThreadState state = 0; state < TM_N_THREAD_STATES; state++)
    mean->seconds[state] = tm_ratio(mean->seconds[state], mean->count);
  label->counts[side] = tm_spread_of(counts, runs->len);
}

static GArray *list_labels(GPtrArray *const runs[TM_N_SIDES])
{
  GArray *labels = g_array_new(FALSE, FALSE, sizeof(TmLabelChange));
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (TmSide side = 0; side < TM_N_SIDES; side++) {
    for (guint i = 0; i < runs[side]->len; i++) {
      GHashTableIter iterator;
      g_hash_table_iter_init(&iterator, ((const TmRun *)runs[side]->pdata[i])->labels);
      for (TmRunLabel *own; g_hash_table_iter_next(&iterator, NULL, (gpointer *)&own);) {
        if (!g_hash_table_add(seen, own->label))
          continue;
        TmLabelChange label = {own->label, own->kind};
        add_up_side(&label, TM_SIDE_BASE, runs[TM_SIDE_BASE]);
        add_up_side(&label, TM_SIDE_NEW, runs[TM_SIDE_NEW]);
        g_array_append_val(labels, label);
      }
    }
  }
  return labels;
}

gboolean tm_label_figure_is_notable(const TmLabelChange *label, TmLabelFigure figure)
{
  const TmChange *change = &label->figures[figure];
  if (change->outcome < TM_OUTCOME_BETTER)
    return FALSE;
  if (tm_label_figure_unit(figure) == TM_UNIT_COUNT)
    return figure == TM_LABEL_QUERIES || fabs(change->relative) >= MIN_NOTABLE_COUNT_CHANGE;
  return fabs(change->relative) >= MIN_NOTABLE_TIME_CHANGE &&
         fabs(change->new.median - change->base.median) >= LEAST_TIME;
}

static gboolean has_notable_change(const TmLabelChange *label)
{
  for (TmLabelFigure figure = 0; figure < TM_N_LABEL_FIGURES; figure++)
    if (tm_label_figure_is_notable(label, figure))
      return TRUE;
  return FALSE;
}

static gint compare_labels(gconstpointer a, gconstpointer b)
{
  const TmLabelChange *left = a, *right = b;
  int order = has_notable_change(right) - has_notable_change(left);
  if (!order)
    order = tm_compare_falling(left->total, right->total);
  return order ? order : strcmp(left->label, right->label);
}

GArray *tm_labels_compare(GPtrArray *const runs[TM_N_SIDES], gboolean times_compare,
                          gboolean counts_compare)
{
  GArray *labels = list_labels(runs);
  for (TmLabelFigure figure = 0; labels->len > 0 && figure < TM_N_LABEL_FIGURES; figure++)
    compare_figure(labels, runs, figure,
                   tm_label_figure_unit(figure) == TM_UNIT_COUNT ? counts_compare : times_compare);
  g_array_sort(labels, compare_labels);
  return labels;
}
