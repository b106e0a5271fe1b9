/* Asks for local files. GTK has changed its way of doing so; only this file knows it. */
#pragma once

#include <gtk/gtk.h>

typedef enum {
  TM_CHOOSE_FILE,
  TM_CHOOSE_FILES,
  TM_CHOOSE_FOLDER,
  TM_CHOOSE_SAVE,
} TmChoice;

/* `paths` is NULL-ended. It is NULL only if the user cancelled. */
typedef void TmChosen(gpointer owner, const char *const *paths);

/* `owner` is a widget of the window that asks; `chosen` is not called if it is gone by then.
 * `suggested_name` is for saving, and may be NULL. */
void tm_choose_files(GtkWidget *owner, TmChoice choice, const char *title,
                     const char *suggested_name, TmChosen *chosen);
