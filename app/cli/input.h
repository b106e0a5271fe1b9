/* Opens a command's input. */
#pragma once

#include "core/session.h"

/* The operands that follow the command's name in `arguments`, which must be at least one. */
const char *const *tm_cli_files(char **arguments, GError **error);

/* As tm_load_range(), for commands about other things than memory: data that tells of memory alone
 * gets a first warning that names the command for it. */
TmSession *tm_cli_load(const char *path, TmInterval times, GError **error);

/* Likewise for one file or several, which are read whole and make one session. */
TmSession *tm_cli_load_all(const char *const *paths, TmInterval times, GError **error);
