/* What is new in the GCs of a snapshot of a growing recording, found without going through them. */
#pragma once

#include "core/session.h"

typedef struct {
  guint32 n_kept;     /* leading rows that are the same GCs as before; 0 to start afresh */
  GArray *changed;    /* the rows (guint32) among those whose figures differ */
  GArray *unfinished; /* the rows that may differ in the next snapshot */
} TmGcChanges;

/* `older` is an earlier snapshot and `earlier` its own changes, or both are NULL. Neither is kept.
 * If any row is kept, the two snapshots have the same columns. */
void tm_gc_changes_init(TmGcChanges *changes, const TmSession *session, const TmSession *older,
                        const TmGcChanges *earlier);
void tm_gc_changes_clear(TmGcChanges *changes);
