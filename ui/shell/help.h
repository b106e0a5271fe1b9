#pragma once

#include <gtk/gtk.h>

/* The collector rules, with worked examples. */
void tm_help_present(GtkWidget *owner);
void tm_about_present(GtkWindow *parent);
