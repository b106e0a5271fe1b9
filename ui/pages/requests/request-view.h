/* The chosen request: its figures, its queries and GC stalls in order, and the ways on from it. */
#pragma once

#include "ui/widgets/workspace.h"

#define TM_TYPE_REQUEST_VIEW (tm_request_view_get_type())
G_DECLARE_FINAL_TYPE(TmRequestView, tm_request_view, TM, REQUEST_VIEW, GtkBox)

void tm_request_view_follow(TmRequestView *self, TmWorkspace *workspace);

/* Goes to the timeline, zoomed to the chosen request. */
void tm_request_view_show_on_timeline(TmRequestView *self);
