/* The chosen label: its latency over time, its slowest requests, and why they are slow. In a narrow
 * window these take turns. */
#pragma once

#include "ui/pages/requests/answer.h"
#include "ui/widgets/workspace.h"

#define TM_TYPE_LABEL_VIEW (tm_label_view_get_type())
G_DECLARE_FINAL_TYPE(TmLabelView, tm_label_view, TM, LABEL_VIEW, GtkBox)

void tm_label_view_follow(TmLabelView *self, TmWorkspace *workspace);

/* `answer` is borrowed until the next call, and may be NULL. */
void tm_label_view_show(TmLabelView *self, const TmRequestsAnswer *answer);

/* Gives the keyboard to the plot. */
void tm_label_view_focus(TmLabelView *self);
