/* The end of a hidden command's output, for when it fails. */
#pragma once

#include <glib.h>

enum {
  TM_LAST_WORDS_SIZE = 600
};

/* Appends UTF-8, and drops all but the end. */
void tm_last_words_add(GString *words, const char *text);

/* Adds them to the message, on lines of their own. */
void tm_last_words_quote(const GString *words, GError **error);
