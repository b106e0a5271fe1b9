/* Offers names beneath an entry while someone types in it. */
#pragma once

#include <gtk/gtk.h>

/* The names for the entry's present text, or NULL. */
typedef GStrv TmSuggest(gpointer data);

void tm_completion_attach(GtkEntry *entry, TmSuggest *suggest, gpointer data);

/* Asks for the names again, unless the user has not typed, or has closed the list or moved in it.
 */
void tm_completion_update(GtkEntry *entry);
