/* The list of pages, in its two groups. */
#pragma once

#include <gtk/gtk.h>

typedef struct {
  const char *name;
  const char *title; /* untranslated */
  const char *icon;
  gboolean shows_results;
} TmPageInfo;

/* In the sidebar's order, ending with a NULL name. */
extern const TmPageInfo TM_PAGES[];

/* The index of the page in TM_PAGES, or -1. */
int tm_find_page(const char *name);

const char *tm_page_title(const TmPageInfo *page);

/* Adds a row per page. Selecting one runs the window's "page" action. */
void tm_sidebar_fill(GtkListBox *list);

/* Tab would step through the rows, changing the page on the way. This sends it on to `next`, and
 * Shift+Tab to `previous`. */
void tm_sidebar_pass_focus(GtkListBox *list, GtkWidget *previous, GtkWidget *next);
