/* Each thread's states, requests and queries, so that any moment's are found in logarithmic time.
 * It refers to the rows of one session, which it borrows. */
#pragma once

#include "chart/timeline/paged-array.h"
#include "core/session.h"

/* A request lies on the first level that is free as it starts, or else on the last. */
#define TM_N_REQUEST_LEVELS 3

/* A thread's lists of rows. They begin with one for each level of requests. */
typedef enum {
  TM_THREAD_QUERIES = TM_N_REQUEST_LEVELS,
  TM_THREAD_STATES,
  TM_N_THREAD_LISTS,
} TmThreadList;

typedef struct {
  double seconds[TM_N_THREAD_STATES];
} TmStateSums;

typedef struct {
  TmInterval life; /* from its first slice to its last; backwards if it has none */
  TmStateSums total;
  TmPagedArray lists[TM_N_THREAD_LISTS];        /* guint32 rows of the session's tables, in order */
  TmPagedArray starts[TM_N_THREAD_LISTS], sums; /* private */
} TmThreadRows;

typedef struct {
  const TmSession *session;
  TmThreadRows *threads; /* one for each of the session's */
  guint n_threads;
} TmThreadIndex;

/* `older` may be NULL. What is the same in its session is shared, and not indexed again. */
TmThreadIndex *tm_thread_index_new(const TmSession *session, const TmThreadIndex *older);
void tm_thread_index_free(TmThreadIndex *index);

/* The thread's time in each state up to `time`. A mixed slice is taken as evenly mixed. */
TmStateSums tm_thread_index_sums(const TmThreadIndex *index, guint32 thread, double time);

/* A slice as it is drawn: where those of one list overlap, each ends as the next begins. */
typedef struct {
  guint32 row; /* TM_NONE for no slice */
  double start, end;
} TmSpan;

/* The first of a list that ends after `time`. */
TmSpan tm_thread_index_find(const TmThreadIndex *index, guint32 thread, TmThreadList list,
                            double time);

/* Of a row of TM_SLICE_REQUEST. */
guint tm_thread_index_level(const TmThreadIndex *index, guint32 request);

void tm_state_sums_add(TmStateSums *sums, const TmStateSums *more, double factor);
double tm_state_sums_total(const TmStateSums *sums);
