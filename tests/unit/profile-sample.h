/* Builds method data for tests. */
#pragma once

#include "analysis/profile/profile.h"

/* One process with `n_threads` threads. */
TmSession *sample_profile_session(TmProfileKind kind, guint n_threads);

/* Adds to the node of a stack written as "outer;inner@FILE", and returns that node. */
guint32 sample_add_stack(TmSession *session, guint32 thread, const char *stack, double self,
                         guint64 calls);

/* The whole session, merged. `filters` may be NULL. */
TmProfile *sample_profile(TmSession *session, const TmSettings *filters);

/* The row of the method of that name, or TM_NONE. */
guint32 sample_row(const TmProfile *profile, const char *name);
