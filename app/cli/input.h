/* Opens a command's input. */
#pragma once

#include "core/session.h"

/* As tm_load_range(), for commands about other things than memory: data that tells of memory alone
 * gets a first warning that names the command for it. */
TmSession *tm_cli_load(const char *path, TmInterval times, GError **error);
