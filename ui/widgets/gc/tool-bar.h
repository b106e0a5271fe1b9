/* A row of controls that never makes its page wider: those that do not fit move into a popover. */
#pragma once

#include <gtk/gtk.h>

/* Its children come from a template, the most needed first. Those with a `halign` of "end" lie at
 * the far side. */
#define TM_TYPE_TOOL_BAR (tm_tool_bar_get_type())
G_DECLARE_FINAL_TYPE(TmToolBar, tm_tool_bar, TM, TOOL_BAR, GtkWidget)
