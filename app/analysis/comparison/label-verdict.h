/* What the labels add to a comparison's verdict. */
#pragma once

#include "analysis/comparison/comparison.h"

/* The evidence in one direction. */
typedef struct {
  guint n_labels;           /* with a notable change */
  gboolean has_endpoints;   /* some of those are web requests or jobs */
  gboolean has_times;       /* among those changes */
  gboolean is_contradicted; /* all are counts, of labels whose latency leans the other way */
} TmLabelEvidence;

typedef struct {
  TmLabelEvidence better, worse;
  gboolean compared;
  gboolean unconfirmed; /* something moved far, but in too few runs */
} TmLabelVerdict;

TmLabelVerdict tm_label_verdict_of(const TmComparison *comparison);

/* Names the labels that changed, and how: "IssuesController#show makes 31 queries instead of 6." */
void tm_label_verdict_say_confirmed(const TmComparison *comparison, GString *text);

/* The same for large changes that are not confirmed. */
void tm_label_verdict_say_unconfirmed(const TmComparison *comparison, GString *text);
