/* A drop-down of users' names, whose first item stands for all of them. */
#pragma once

#include <gtk/gtk.h>

/* `name` is translated, for the tooltip and the screen reader. */
GtkDropDown *tm_choice_list_new(const char *name);

/* Shows the list only if it has at least `least` items. `labels` gains a NULL. */
void tm_choice_list_fill(GtkDropDown *drop_down, GPtrArray *labels, guint selected, guint least);
