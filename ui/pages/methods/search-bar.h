/* A search entry with the count of matches, and buttons and keys to go through them. */
#pragma once

#include "ui/widgets/matches.h"

#include <gtk/gtk.h>

/* Signals: "changed" (), and "step" (int), with 1 for the next match and -1 for the previous. */
#define TM_TYPE_SEARCH_BAR (tm_search_bar_get_type())
G_DECLARE_FINAL_TYPE(TmSearchBar, tm_search_bar, TM, SEARCH_BAR, GtkWidget)

/* As tm_search_prepare() gives it. */
char *tm_search_bar_get_search(TmSearchBar *self);

void tm_search_bar_clear(TmSearchBar *self);

void tm_search_bar_show_matches(TmSearchBar *self, TmMatches matches);
