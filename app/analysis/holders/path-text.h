/* Paths as a Ruby programmer would write them. They are the same in every language. */
#pragma once

#include "analysis/holders/holders-private.h"

/* The path of all threads that have not ended. */
#define TM_THREADS_PATH "(live threads)"

/* A long one loses its middle, and a recursive one has its steps once, and then "…". */
char *tm_path_text(const TmHolders *holders, guint32 path);

/* Its last step alone. */
char *tm_path_step_text(const TmHolders *holders, guint32 path);

/* Whether it starts at one of Ruby's own roots, or at none. */
gboolean tm_path_is_internal(const TmHolders *holders, guint32 path);
