/* Compares runs from before and after a change. */
#pragma once

#include "ui/widgets/workspace.h"

#define TM_TYPE_COMPARE_PAGE (tm_compare_page_get_type())
G_DECLARE_FINAL_TYPE(TmComparePage, tm_compare_page, TM, COMPARE_PAGE, GtkBox)

GtkWidget *tm_compare_page_new(TmWorkspace *workspace);
