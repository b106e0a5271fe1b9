/* Emits an object's signals in its own main context, from any thread. */
#pragma once

#include <glib-object.h>

/* The signal has the first so many of a text and a GError as its parameters. */
guint tm_announcement_new(GType type, const char *name, guint n_parameters);

/* Takes a reference to `object`. `text` and `problem` may be NULL. */
void tm_announce(GMainContext *context, gpointer object, guint signal, const char *text,
                 const GError *problem);
