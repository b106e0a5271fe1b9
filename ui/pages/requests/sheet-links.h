/* The ways from the page's sheets to the timeline, the source and the methods. */
#pragma once

#include "ui/widgets/sheets/sheet-view.h"
#include "ui/widgets/workspace.h"

/* Makes rows lead to their time, or to their line with the figures of the `requests` that the sheet
 * is about. Those and the workspace must outlive the view. */
void tm_sheet_links_attach(TmSheetView *view, TmWorkspace *workspace, TmRequestChoice *requests);

/* Dims a button that leads to Methods, with the reason, where they cannot be told by request. */
void tm_offer_methods(GtkWidget *button, const TmSession *session);
