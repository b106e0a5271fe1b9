#pragma once

#include "ui/shell/pages.h"

/* Offers the reports, exports and charts of the open session, as it is now. */
void tm_export_dialog_present(GtkWindow *parent, TmWorkspace *workspace, const TmPage *page);
