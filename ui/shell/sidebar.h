/* The list of pages, in its sections. */
#pragma once

#include <adwaita.h>

/* Adds a row per page. Selecting one runs the window's "page" action. */
void tm_sidebar_fill(GtkListBox *list);

/* Tab would step through the rows, changing the page on the way. This sends it on to `next`, and
 * Shift+Tab to `previous`. */
void tm_sidebar_pass_focus(GtkListBox *list, GtkWidget *previous, GtkWidget *next);

/* A sidebar that covers the page closes once a page is chosen. */
void tm_sidebar_fold_with(GtkListBox *list, AdwFlap *flap);
