/* Makes one session of recordings from several hosts: see core/hosts.h. */
#pragma once

#include "core/progress.h"
#include "core/session.h"

typedef struct {
  TmSession *session; /* a recording that nobody else holds */
  char *path;
  char *name; /* of its host; the merge sets it */
} TmMergeInput;

/* An empty array of TmMergeInput, which owns their members. */
GArray *tm_merge_inputs_new(void);

/* Uses the inputs up, freeing each one's tables once they are copied. What only some have is left
 * out with a warning, or is an error. What several hold counts once; if they are all of
 * one stretch of one recording, the result is an ordinary session. */
TmSession *tm_sessions_merge(GArray *inputs, TmProgress *progress, GError **error);
