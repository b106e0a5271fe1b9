/* Where a program's sessions go, if nobody names them one by one. */
#pragma once

#include "launch/launch.h"

/* NULL for an unsaved session. */
char *tm_name_session(const TmLaunch *launch, gboolean is_first);

/* For a launch whose first session comes later: fails now if its output cannot be written. */
gboolean tm_check_session_name(const TmLaunch *launch, GError **error);
