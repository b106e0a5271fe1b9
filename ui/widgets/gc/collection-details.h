/* All that is known of the chosen GC. Hidden while none is chosen. */
#pragma once

#include "ui/widgets/workspace.h"

/* Signals: "zoom" () asks for a closer look at the GC, and "closed" () follows Close. */
#define TM_TYPE_COLLECTION_DETAILS (tm_collection_details_get_type())
G_DECLARE_FINAL_TYPE(TmCollectionDetails, tm_collection_details, TM, COLLECTION_DETAILS, GtkBox)

void tm_collection_details_set_workspace(TmCollectionDetails *self, TmWorkspace *workspace);
