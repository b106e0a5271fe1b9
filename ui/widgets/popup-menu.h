#pragma once

#include <gtk/gtk.h>

/* Shows `model` at a place in `parent`, which needs a layout manager. */
void tm_popup_menu(GtkWidget *parent, GMenuModel *model, double x, double y);
