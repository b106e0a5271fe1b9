/* The divider between a view and the details beneath it, which the user may drag shut. */
#pragma once

#include <gtk/gtk.h>

/* Gives the view two thirds at first, and keeps a shrinking window from cutting off the details. */
void tm_divider_keep_placed(GtkPaned *paned);

/* Enlarges the details, or with a `step` of -1 shrinks them. */
void tm_divider_step(GtkPaned *paned, int step);
