/* A dialog that lists the running Rubies, to choose one. */
#pragma once

#include "launch/attach/rubies.h"

#include <gtk/gtk.h>

/* `ruby` is borrowed. */
typedef void TmProcessChosen(gpointer owner, const TmRunningRuby *ruby);

/* `owner` is a widget of the window that asks. `chosen` is not called if the user cancels. */
void tm_choose_process(GtkWidget *owner, TmProcessChosen *chosen);
