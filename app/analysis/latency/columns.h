/* The window's table of labels: its cells, its orders and its search. */
#pragma once

#include "analysis/latency/groups.h"

typedef enum {
  TM_LABEL_COLUMN_NAME,
  TM_LABEL_COLUMN_COUNT,
  TM_LABEL_COLUMN_STATES, /* sorts by the share of time not spent running */
  TM_LABEL_COLUMN_P50,
  TM_LABEL_COLUMN_P95,
  TM_LABEL_COLUMN_P99,
  TM_LABEL_COLUMN_MAX,
  TM_LABEL_COLUMN_TOTAL,
  TM_LABEL_COLUMN_ALLOCATIONS,
  TM_LABEL_COLUMN_QUERIES,
  TM_LABEL_COLUMN_KIND,
  TM_N_LABEL_COLUMNS,
} TmLabelColumn;

/* A dash where the figure is unavailable. */
char *tm_label_cell(const TmRequestGroup *group, TmLabelColumn column);

/* The groups, borrowed, whose names contain `typed` in any letter case. Names run from A to Z and
 * figures from the largest, unless `reversed`; unavailable ones always come last. */
GPtrArray *tm_list_labels(const TmRequestGroups *groups, const char *typed, TmLabelColumn order,
                          gboolean reversed);

/* A round share of the group's requests, about as many as count as its slowest. */
double tm_round_slowest_share(const TmRequestGroup *group);
