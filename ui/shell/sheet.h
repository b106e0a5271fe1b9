/* Small windows of reading matter: help, shortcuts and a session's details. */
#pragma once

#include <adwaita.h>

/* Shows an empty sheet over the window of `owner`, and returns the page to fill. */
AdwPreferencesPage *tm_sheet_present(GtkWidget *owner, const char *title);

/* All text is plain. `title` may be NULL. */
AdwPreferencesGroup *tm_sheet_add_group(AdwPreferencesPage *page, const char *title);

/* A row with `term` beside `text`; with no `term`, a paragraph. */
void tm_sheet_add_row(AdwPreferencesGroup *group, const char *term, const char *text);

/* Makes a dialog no larger than its window, which may fill a small screen. */
void tm_dialog_fit_parent(GtkWindow *dialog);
