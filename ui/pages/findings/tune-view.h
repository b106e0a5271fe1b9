/* Runs a program under candidate GC settings, and shows what helps. */
#pragma once

#include "analysis/sheet.h"
#include "ui/widgets/workspace.h"

#define TM_TYPE_TUNE_VIEW (tm_tune_view_get_type())
G_DECLARE_FINAL_TYPE(TmTuneView, tm_tune_view, TM, TUNE_VIEW, GtkBox)

/* Offers the command of the workspace's session, or else that of its Record page. */
void tm_tune_view_follow(TmTuneView *self, TmWorkspace *workspace);

/* NULL until tuning has finished. */
const TmSheet *tm_tune_view_get_result(TmTuneView *self);
