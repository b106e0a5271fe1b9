/* Answers "is it GC?", for the requests of a Collect method or a label, or else for the whole run.
 */
#pragma once

#include "analysis/requests.h"
#include "analysis/statistics.h"

typedef enum {
  TM_BLAME_UNKNOWN, /* there is too little evidence */
  TM_BLAME_NOT_GC,
  TM_BLAME_PARTLY_GC,
  TM_BLAME_GC,
} TmBlame;

typedef struct {
  TmBlame blame;
  char *title;                /* the answer in one sentence */
  char *text;                 /* its evidence */
  const TmRequests *requests; /* what was judged; NULL for the whole run. Borrowed. */
  gboolean about_tail;        /* judged by the slowest requests, not by all */

  /* Only for requests with thread states. */
  const char *label; /* whose states decided; borrowed */
  TmThreadState cause;
  gboolean is_notable; /* the slowest lose enough for a user to want that mended */
} TmVerdict;

/* Below these, GC is not worth a user's time: a share of the time, a total, and one stall. */
#define TM_NOTABLE_SHARE 0.15
#define TM_NOTABLE_TOTAL 0.05
#define TM_NOTABLE_STALL 0.05

/* Whether the calls count as requests: those of an enabled Collect collector. */
gboolean tm_requests_are_judged(const TmSession *session, const TmRequests *requests);

TmVerdict tm_judge_requests(const TmSession *session, const TmRequests *requests);
TmVerdict tm_judge_run(const TmStatistics *statistics);
void tm_verdict_clear(TmVerdict *verdict);

/* As "answer", "title" and "text" in the open object, with "label" and "cause" if it has them. */
void tm_verdict_write_json(const TmVerdict *verdict, TmJson *json);

/* Whether so many were missed that low GC figures prove nothing. */
gboolean tm_many_gcs_unseen(const TmSession *session);
