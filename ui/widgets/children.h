#pragma once

#include <gtk/gtk.h>

/* Unparents all children, as a widget's dispose must. */
void tm_unparent_children(GtkWidget *widget);
