/* The command, working folder and environment. It keeps the runner's program up to date. */
#pragma once

#include "ui/widgets/workspace.h"

/* Signal: "refused" (const char *reason), when a field keeps the program from starting, and with
 * NULL at the next edit. */
#define TM_TYPE_PROGRAM_ROWS (tm_program_rows_get_type())
G_DECLARE_FINAL_TYPE(TmProgramRows, tm_program_rows, TM, PROGRAM_ROWS, AdwBin)

/* `workspace` must outlive the rows. */
void tm_program_rows_follow(TmProgramRows *self, TmWorkspace *workspace);
