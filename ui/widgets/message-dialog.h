/* Questions and error messages. libadwaita has changed its way of showing them; only this file
 * knows it. Text is plain, not markup. */
#pragma once

#include <adwaita.h>

typedef struct {
  const char *id;
  const char *label; /* translated, with a mnemonic */
  AdwResponseAppearance appearance;
} TmReply;

typedef void TmReplied(gpointer owner, const char *id);

/* `replies` ends with {NULL}; closing the dialog gives the first. `owner` is a widget of the window
 * that asks; `replied` may be NULL, and is not called if the owner is gone. */
void tm_ask(GtkWidget *owner, const char *heading, const char *body, const TmReply *replies,
            TmReplied *replied);

/* Shows nothing for G_IO_ERROR_CANCELLED. */
void tm_show_error(GtkWidget *owner, const char *heading, const GError *error);
