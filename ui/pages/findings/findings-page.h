/* The verdict and the findings, their evidence, and tuning. */
#pragma once

#include "ui/widgets/workspace.h"

#define TM_TYPE_FINDINGS_PAGE (tm_findings_page_get_type())
G_DECLARE_FINAL_TYPE(TmFindingsPage, tm_findings_page, TM, FINDINGS_PAGE, GtkBox)

GtkWidget *tm_findings_page_new(TmWorkspace *workspace);
