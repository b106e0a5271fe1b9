/* How each label's requests differ between two sets of runs. */
#pragma once

#include "analysis/comparison/change.h"

typedef struct {
  const char *label; /* borrowed from a run */
  TmRequestKind kind;
  TmSpread counts[TM_N_SIDES];
  TmChange figures[TM_N_LABEL_FIGURES]; /* each of the runs that have the label */
  bool is_suspect[TM_N_LABEL_FIGURES];  /* unconfirmed, but beyond the spread of the requests */
  TmRequestMean means[TM_N_SIDES]; /* only their latency and seconds, over all of a side's runs */
  double total;                    /* seconds in its requests, in all runs */
} TmLabelChange;

/* TmLabelChange: those with a notable change first, then by their time. `runs` hold TmRun. */
GArray *tm_labels_compare(GPtrArray *const runs[TM_N_SIDES], gboolean times_compare,
                          gboolean counts_compare);

static inline gboolean tm_label_is_on(const TmLabelChange *label, TmSide side)
{
  return label->counts[side].max != 0;
}

static inline gboolean tm_label_is_on_both_sides(const TmLabelChange *label)
{
  return tm_label_is_on(label, TM_SIDE_BASE) && tm_label_is_on(label, TM_SIDE_NEW);
}

/* Whether the change is confirmed, and large enough for the verdict. */
gboolean tm_label_figure_is_notable(const TmLabelChange *label, TmLabelFigure figure);
