/* Tables and JSON of a comparison's labels. */
#pragma once

#include "analysis/comparison/comparison.h"

/* A row for each label in tables of their own; nothing if there are no labels. */
void tm_labels_describe(const TmComparison *comparison, TmSheet *sheet);

/* The one label to which the comparison is narrowed, as rows of its table of metrics. */
void tm_label_describe_alone(const TmComparison *comparison, TmBlock *table, TmSheet *sheet);

void tm_labels_write_json(const TmComparison *comparison, const char *key, TmJson *json);
