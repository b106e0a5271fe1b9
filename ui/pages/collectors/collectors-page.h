#pragma once

#include "ui/widgets/workspace.h"

#define TM_TYPE_COLLECTORS_PAGE (tm_collectors_page_get_type())
G_DECLARE_FINAL_TYPE(TmCollectorsPage, tm_collectors_page, TM, COLLECTORS_PAGE, AdwBin)

GtkWidget *tm_collectors_page_new(TmWorkspace *workspace);
