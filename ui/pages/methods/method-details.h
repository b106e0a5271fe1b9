/* The selected method: its source, its menu, its callers and its callees. */
#pragma once

#include "analysis/profile/profile.h"
#include "ui/widgets/workspace.h"

/* Signal: "method-activated" (guint method), for a caller or callee that the user went to. */
#define TM_TYPE_METHOD_DETAILS (tm_method_details_get_type())
G_DECLARE_FINAL_TYPE(TmMethodDetails, tm_method_details, TM, METHOD_DETAILS, GtkWidget)

void tm_method_details_set_up(TmMethodDetails *self, TmWorkspace *workspace);

/* `profile` may be NULL. */
void tm_method_details_show(TmMethodDetails *self, TmProfile *profile, guint32 row);
void tm_method_details_view_source(TmMethodDetails *self);
void tm_method_details_focus(TmMethodDetails *self);
