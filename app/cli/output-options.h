/* What the report and export commands share: their options, and running with them. */
#pragma once

#include "export/export.h"

/* Parses `arguments`, loads the one file that they name, and writes it in a format from `tables`,
 * which ends with NULL. `extra` is taken over, and may be NULL. It may write to `request`, which
 * supplies all but the session, scope, shape and filters. Returns the exit status. */
int tm_cli_write_output(char ***arguments, const char *summary, const TmExportFormat *const *tables,
                        const char *default_format, GOptionGroup *extra, TmExport *request,
                        GError **error);

/* Reads --process: PID, or PID:N for a pid that occurs more than once. NULL leaves `process`. */
gboolean tm_cli_pick_process(const char *text, const TmSession *session, guint32 *process,
                             GError **error);
