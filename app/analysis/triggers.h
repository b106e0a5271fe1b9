/* The code that started GCs, beside the code that allocated. Both go to the innermost
 * method written in Ruby that the filters leave: Class#new at the top of a list tells nothing. */
#pragma once

#include "analysis/statistics.h"
#include "core/progress.h"

typedef struct {
  guint32 method; /* in TmSession.methods */
  guint count;    /* of GCs started */
  double cost;
  guint32 stack;      /* its commonest, in TmSession.triggers; TM_NONE if it started none */
  guint stack_count;  /* of GCs with that stack */
  guint32 costliest;  /* row of its costliest GC */
  double allocations; /* objects; NAN without allocation data */
} TmTriggerCulprit;

typedef struct {
  const TmStatistics *statistics; /* borrowed */
  guint n_known;                  /* GCs in the scope that have a stack */
  double allocations;             /* in the scope; NAN without allocation data */
  GArray *by_gcs;                 /* TmTriggerCulprit, for those that started any; most first */
  GArray *by_allocations;         /* TmTriggerCulprit, likewise */
  guint32 *owners;                /* the method that each node of TmSession.triggers goes to */
} TmTriggers;

/* `filters` may be NULL. Fails only when cancelled. */
TmTriggers *tm_triggers_new(TmSession *session, const TmStatistics *statistics,
                            const TmSettings *filters, TmProgress *progress, GError **error);
void tm_triggers_free(TmTriggers *triggers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmTriggers, tm_triggers_free)

/* The method that started most of `rows`, with only its count set. That is 0 if there is none. */
TmTriggerCulprit tm_triggers_top_of(const TmTriggers *triggers, const GArray *rows);

/* "Server#parse (app.rb:5)" */
char *tm_name_with_place(const TmMethod *method);

void tm_triggers_describe(const TmTriggers *triggers, TmSheet *sheet);
void tm_triggers_write_json(const TmTriggers *triggers, TmJson *json);
