/* Reads what is new in a session file while its recording goes on. */
#pragma once

#include "core/session.h"

/* Signal: "grown" (TmSession *session, const char *path). The last session is not `growing`. */
#define TM_TYPE_FOLLOWER (tm_follower_get_type())
G_DECLARE_FINAL_TYPE(TmFollower, tm_follower, TM, FOLLOWER, GObject)

TmFollower *tm_follower_new(void);

/* NULL stops following. */
void tm_follower_set_path(TmFollower *self, const char *path);

/* Whether a recording is still writing to the file that it follows. */
gboolean tm_follower_is_growing(TmFollower *self);
