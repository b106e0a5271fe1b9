/* Words and JSON for groups of requests, and for one request. */
#pragma once

#include "analysis/latency/contrast.h"
#include "analysis/sheet.h"

/* Wall time against CPU time, for all requests; NULL without requests that have states. */
char *tm_request_groups_sum_up(const TmRequestGroups *groups);

/* A row for each group. */
void tm_request_groups_describe(const TmRequestGroups *groups, TmSheet *sheet);

/* Members of the open object: the figures of one group. */
void tm_request_group_write_json(const TmRequestGroup *group, TmJson *json);

/* The tables by state, line, query and other thread, without the verdict. */
void tm_contrast_describe(const TmContrast *contrast, TmSheet *sheet);
void tm_contrast_write_json(const TmContrast *contrast, TmJson *json);

/* The queries and GC stalls of the request in that row of TM_SLICE_REQUEST, in order and linked to
 * their times; then its figures. */
void tm_request_describe(const TmSession *session, guint32 row, TmSheet *sheet);
