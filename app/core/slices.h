/* Stretches of one thread's time. Each kind has a table of its own, sorted by start. */
#pragma once

#include "core/gc-table.h"
#include "core/thread-states.h"

typedef enum {
  TM_SLICE_CALL,       /* of a collector's method. Calls on one fiber nest */
  TM_SLICE_FINALIZERS, /* one batch, with the figures below */
  TM_SLICE_STATES,     /* a TmStateSlice. A thread's do not overlap */
  TM_SLICE_REQUEST,    /* a TmRequestSlice */
  TM_SLICE_QUERY,      /* a TmQuerySlice */
  TM_N_SLICE_KINDS,
} TmSliceKind;

enum {
  TM_FINALIZERS_WALL, /* seconds as measured, which `end` holds only rounded */
  TM_FINALIZERS_CPU,
  TM_FINALIZERS_OBJECTS,
  TM_N_FINALIZERS_FIGURES,
};

/* In its table, each is followed by the figures of its kind. */
typedef struct {
  double start, end;
  guint32 thread;
  guint32 label;     /* in TmSession.strings */
  guint16 collector; /* of a call: its row in settings->collectors */
  bool unfinished;   /* its start or its end was not seen, so it is no latency */
  bool nested;       /* inside another call of the same collector, as in recursion */
} TmSlice;

/* One long stay in a state, or many short ones added up, whose order is not kept. */
typedef struct {
  TmSlice slice;
  TmStateTimes times;
} TmStateSlice;

/* The label is an endpoint, a job's class, or the method that a Collect matched. Its figures
 * include those of the requests inside it. While its fiber is suspended it counts as blocked. */
typedef struct {
  TmSlice slice;
  TmStateTimes times;
  float allocations; /* objects that it made; NAN where unknown */
  float query_time;  /* seconds; NAN where queries were not watched */
  guint32 n_queries;
  guint32 id;       /* from 1, and the same in every snapshot */
  guint8 kind;      /* TmRequestKind */
  bool uncollected; /* collection was OFF throughout it */
} TmRequestSlice;

/* The label is its text, without literals. */
typedef struct {
  TmSlice slice;
  guint32 request; /* the id of the innermost one */
  guint32 caller;  /* the stack that made it, in TmSession.triggers; TM_NONE where unknown */
} TmQuerySlice;

GArray *tm_slices_new(TmSliceKind kind);

/* Appends a copy, whose figures are 0, and returns that. Adding moves the rows. */
TmSlice *tm_slices_add(GArray *slices, const TmSlice *slice);

/* The innermost of `slices` that holds all of `child` and more, on its thread, or NULL. The child
 * may be of another kind. This searches back from it, so it suits a chosen few and not a table. */
const TmSlice *tm_slices_find_parent(const GArray *slices, const TmSlice *child);

static inline TmSlice *tm_slice_at(const GArray *slices, guint row)
{
  return (TmSlice *)(slices->data + (gsize)row * g_array_get_element_size((GArray *)slices));
}

static inline TmStateSlice *tm_state_slice_at(const GArray *slices, guint row)
{
  return &g_array_index(slices, TmStateSlice, row);
}

static inline TmRequestSlice *tm_request_slice_at(const GArray *slices, guint row)
{
  return &g_array_index(slices, TmRequestSlice, row);
}

static inline TmQuerySlice *tm_query_slice_at(const GArray *slices, guint row)
{
  return &g_array_index(slices, TmQuerySlice, row);
}

/* Only for a batch of finalizers in its table. */
static inline double *tm_slice_figures(const TmSlice *slice)
{
  return (double *)(slice + 1);
}
