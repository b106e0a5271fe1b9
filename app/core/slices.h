/* Stretches of one thread's time. Each kind has a table of its own, sorted by start. */
#pragma once

#include "core/gc-table.h"

typedef enum {
  TM_SLICE_CALL,       /* of a collector's method. Calls on one fiber nest */
  TM_SLICE_FINALIZERS, /* one batch, with the figures below */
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

/* Only for a slice in its table. */
static inline double *tm_slice_figures(const TmSlice *slice)
{
  return (double *)(slice + 1);
}
