#pragma once

#include <gtk/gtk.h>

/* Sets a field's text so that Undo cannot take back what the user did not type. */
static inline void tm_fill_in(GtkEditable *field, const char *text)
{
  gtk_editable_set_enable_undo(field, FALSE);
  gtk_editable_set_text(field, text);
  gtk_editable_set_enable_undo(field, TRUE);
}
