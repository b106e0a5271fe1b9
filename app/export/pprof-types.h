/* What a pprof profile measures, and over which time. */
#pragma once

#include "export/export.h"
#include "export/labelled-stacks.h"

/* In the order of a sample's values. Users choose them by number too, so new ones go last. */
typedef enum {
  TM_PPROF_CALLS,
  TM_PPROF_ALLOC_OBJECTS,
  TM_PPROF_WEIGHT, /* the session's own, which pprof shows first */
  TM_PPROF_WALL,
  TM_PPROF_CPU,
  TM_PPROF_ALLOC_SPACE,
  TM_PPROF_INUSE_SPACE,
  TM_N_PPROF_TYPES,
} TmPprofType;

typedef struct {
  const char *name, *unit; /* NULL where the profile lacks the type */
  TmStackView *objects;    /* its own stacks, which weigh bytes; NULL if it has the job's */
} TmPprofTypeInfo;

typedef struct {
  const TmStackView *view;
  TmPprofTypeInfo types[TM_N_PPROF_TYPES];
  TmPprofType period_type;
  guint64 period, start, duration; /* the last two in nanoseconds; each 0 where unknown */
  double *processor_shares;        /* private */
} TmPprofTypes;

/* `stacks` are those of the job's view. */
TmPprofTypes tm_pprof_types_new(const TmExportJob *job, const TmLabelledStacks *stacks);
void tm_pprof_types_clear(TmPprofTypes *types);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmPprofTypes, tm_pprof_types_clear)

/* `row` is of `view`, which is the job's or a type's own. */
guint64 tm_pprof_value(const TmPprofTypes *types, TmPprofType type, const TmStackView *view,
                       const TmLabelledStack *row);
