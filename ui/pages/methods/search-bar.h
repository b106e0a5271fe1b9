/* A search entry with the count of matches, and buttons and keys to go through them. */
#pragma once

#include <gtk/gtk.h>

/* Where a view's selection is among its matches. */
typedef struct {
  guint count;
  guint before;       /* the selection; all of them if there is none */
  gboolean is_on_one; /* the selection is a match */
} TmMatches;

/* The match, from 0, that a step of 1 or -1 leads to. There must be one. */
guint tm_matches_step(TmMatches matches, int step);

/* Signals: "changed" (), and "step" (int), with 1 for the next match and -1 for the previous. */
#define TM_TYPE_SEARCH_BAR (tm_search_bar_get_type())
G_DECLARE_FINAL_TYPE(TmSearchBar, tm_search_bar, TM, SEARCH_BAR, GtkWidget)

/* As tm_search_prepare() gives it. */
char *tm_search_bar_get_search(TmSearchBar *self);

void tm_search_bar_clear(TmSearchBar *self);

void tm_search_bar_show_matches(TmSearchBar *self, TmMatches matches);
