#pragma once

#include "ui/widgets/workspace.h"

#define TM_TYPE_FILTERS_PAGE (tm_filters_page_get_type())
G_DECLARE_FINAL_TYPE(TmFiltersPage, tm_filters_page, TM, FILTERS_PAGE, AdwBin)

GtkWidget *tm_filters_page_new(TmWorkspace *workspace);
