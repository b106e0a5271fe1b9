/* What one run's requests cost, label by label. */
#pragma once

#include "analysis/latency/groups.h"
#include "core/units.h"

/* Counts come first. Less is better in all. */
typedef enum {
  TM_LABEL_QUERIES, /* this and the next two are means per request, after the warm-up */
  TM_LABEL_ALLOCATIONS,
  TM_LABEL_RUNNING_TIME,
  TM_LABEL_LATENCY_P50,
  TM_LABEL_LATENCY_P95,
  TM_LABEL_LATENCY_P99,
  TM_N_LABEL_FIGURES
} TmLabelFigure;

/* Indexed by TmLabelFigure and NULL-ended. */
extern const char *const TM_LABEL_FIGURE_IDS[];

const char *tm_label_figure_title(TmLabelFigure figure);

static inline TmUnit tm_label_figure_unit(TmLabelFigure figure)
{
  return figure <= TM_LABEL_ALLOCATIONS ? TM_UNIT_COUNT : TM_UNIT_DURATION;
}

typedef struct {
  double value;     /* NAN where unavailable */
  double error;     /* its standard error, from how the run's requests differ among themselves */
  guint n_requests; /* that it rests on */
} TmEstimate;

typedef struct {
  char *label;
  guint32 id; /* of the label, in its session's strings */
  TmRequestKind kind;
  double count; /* NAN where calls were dropped */
  TmEstimate figures[TM_N_LABEL_FIGURES];
  TmRequestMean mean; /* of all its requests */
} TmRunLabel;

/* Label → TmRunLabel, for those with a finished request in the scope. With `only`, just that.
 * Fails only when cancelled. */
GHashTable *tm_run_labels_measure(TmSession *session, const TmScope *scope, const char *only,
                                  TmProgress *progress, GError **error);
