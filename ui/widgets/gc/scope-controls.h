/* Chooses the process, and whether GCs that began while collection was OFF count. Each control
 * shows only where the session offers that choice. */
#pragma once

#include "ui/widgets/workspace.h"

#define TM_TYPE_SCOPE_CONTROLS (tm_scope_controls_get_type())
G_DECLARE_FINAL_TYPE(TmScopeControls, tm_scope_controls, TM, SCOPE_CONTROLS, GtkBox)

void tm_scope_controls_set_workspace(TmScopeControls *self, TmWorkspace *workspace);

/* For a page to which uncollected GCs make no difference. Call it first. */
void tm_scope_controls_offer_only_processes(TmScopeControls *self);
