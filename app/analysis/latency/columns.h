/* The window's table of labels: its cells, its orders and its search. */
#pragma once

#include "analysis/latency/groups.h"

typedef enum {
  TM_LABEL_NAME,
  TM_LABEL_KIND,
  TM_LABEL_COUNT,
  TM_LABEL_P50,
  TM_LABEL_P99,
  TM_LABEL_STATES, /* sorts by the share of time not spent running */
  TM_LABEL_TOTAL,
  TM_LABEL_P95,
  TM_LABEL_MAX,
  TM_LABEL_ALLOCATIONS,
  TM_LABEL_QUERIES,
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
