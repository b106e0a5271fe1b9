/* Follows the brackets around records, in text whose other lines have brackets of their own. */
#pragma once

#include <glib.h>

typedef struct {
  gint64 braces;  /* open; other text can make this drift, so only differences count */
  gint64 lists;   /* open square brackets that begin lists of Hashes */
  gint64 others;  /* other square brackets open on this line, such as a prefix's */
  gint64 nesting; /* of all kinds, on this line and those that led into it */
} TmBrackets;

/* `at` is at "{" or "[". Fails past the nesting limit. */
gboolean tm_brackets_open(TmBrackets *brackets, const char *at, GError **error);
void tm_brackets_close(TmBrackets *brackets, char bracket);
void tm_brackets_end_line(TmBrackets *brackets, const char *text, gsize length);
