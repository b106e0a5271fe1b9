/* The one place where bytes become UTF-8. */
#pragma once

#include <glib.h>

/* Each kind may be UTF-8, with a byte-order mark or without, and otherwise only what is listed. */
typedef enum {
  TM_TEXT_SOURCE,   /* nothing: other bytes become U+FFFD */
  TM_TEXT_SETTINGS, /* UTF-16 with a mark, or Windows-1252 */
  TM_TEXT_IMPORT,   /* UTF-16 or UTF-32, with a mark or without */
  TM_TEXT_LOG_LINE, /* UTF-16LE, which PowerShell's >> appends to a file in any encoding */
  TM_TEXT_TITLE,    /* Latin-1, for a spreadsheet's “µs” */
} TmTextKind;

/* NULL if the bytes are not text of that kind. `text_length` may be NULL. */
char *tm_text_from_bytes(const char *bytes, gsize length, TmTextKind kind, gsize *text_length);

/* Its first step, for input that is streamed or seldom needs a copy: the name of the UTF-16 or
 * UTF-32 that the bytes begin in, or NULL. `start` is where the text begins, after any mark. */
const char *tm_text_wide_encoding(const char *bytes, gsize length, TmTextKind kind, gsize *start);

/* The columns that UTF-8 takes in a font of fixed width. */
int tm_text_columns(const char *text);
