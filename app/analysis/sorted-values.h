/* Exact percentiles of many values, a few of which come and go. The bulk is shared between
 * versions, and sorted anew only once the differences from it have piled up. */
#pragma once

#include "core/distribution.h"

/* The values are `bulk` and `added`, less `removed`: each is a sorted array of doubles. */
typedef struct {
  GArray *bulk, *added, *removed;
  double bulk_total;
} TmSortedValues;

/* The values of `older` (or none, if NULL) with `added` and without `removed`. Those two hold no
 * NAN, and get sorted. `older` is neither changed nor needed afterwards. */
void tm_sorted_values_init(TmSortedValues *values, const TmSortedValues *older, GArray *added,
                           GArray *removed);
void tm_sorted_values_clear(TmSortedValues *values);

TmDistribution tm_sorted_values_distribution(const TmSortedValues *values);
