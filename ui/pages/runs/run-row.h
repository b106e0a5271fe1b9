/* One run of the history. It renames and deletes the run itself, and tells the workspace. */
#pragma once

#include "launch/history/kept-run.h"
#include "ui/widgets/workspace.h"

/* Signal: "toggled" (), when its tick changes. */
#define TM_TYPE_RUN_ROW (tm_run_row_get_type())
G_DECLARE_FINAL_TYPE(TmRunRow, tm_run_row, TM, RUN_ROW, GtkListBoxRow)

/* `workspace` must outlive the row. */
TmRunRow *tm_run_row_new(TmWorkspace *workspace);

/* Takes over `run`. */
void tm_run_row_take(TmRunRow *self, TmKeptRun *run);
const TmKeptRun *tm_run_row_get(TmRunRow *self);

gboolean tm_run_row_is_ticked(TmRunRow *self);
void tm_run_row_set_ticked(TmRunRow *self, gboolean ticked);
