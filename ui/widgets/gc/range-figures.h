/* Count, total, percentiles and maximum for the selected range. */
#pragma once

#include "ui/widgets/workspace.h"

#define TM_TYPE_RANGE_FIGURES (tm_range_figures_get_type())
G_DECLARE_FINAL_TYPE(TmRangeFigures, tm_range_figures, TM, RANGE_FIGURES, GtkBox)

/* With `every_time`, there is a line for each kind of time; otherwise for the cost, wall, mark and
 * sweep. */
void tm_range_figures_set_workspace(TmRangeFigures *self, TmWorkspace *workspace,
                                    gboolean every_time);
