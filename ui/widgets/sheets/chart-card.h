/* A cairo chart in a card, which a screen reader can read. */
#pragma once

#include "chart/image.h"

#include <gtk/gtk.h>

/* `data` is borrowed for as long as the card lives. */
GtkWidget *tm_chart_card_new(const char *name, const char *description, TmDrawFunc *draw,
                             gpointer data);
