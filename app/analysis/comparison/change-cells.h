/* A change as cells of a table. */
#pragma once

#include "analysis/comparison/comparison.h"

/* "better", or only "lower" where the runs cannot be compared fairly, and so on. */
const char *tm_comparison_word_outcome(const TmComparison *comparison, const TmChange *change);

/* Gives the table's last cell the tone that the change deserves. */
void tm_comparison_mark_cell(const TmComparison *comparison, TmBlock *table,
                             const TmChange *change);

/* Four cells: base, new, change and outcome. */
void tm_comparison_add_change(const TmComparison *comparison, TmBlock *table,
                              const TmChange *change, TmUnit unit);
