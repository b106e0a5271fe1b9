/* The second stage: lines of text, without what logs, strings and terminals put around them.
 * Line prefixes stay, since only a parser can tell where its own data begins. */
#pragma once

#include "import/decode/input.h"

typedef struct {
  const char *text; /* ends with a NUL and holds no other */
  gsize length;
  guint64 number;
  gboolean continues; /* a very long line comes in pieces, divided between values */
  gboolean last;      /* the input ends here, without a line end */
  /* The rest of a JSON log's entry, before and after the message that begins here; else NULL. */
  const char *envelope[2];
} TmTextLine;

typedef gboolean (*TmLineFunc)(const TmTextLine *line, gpointer data, GError **error);

/* Calls `func` for each line. Errors get the line's number. */
gboolean tm_unwrap_lines(TmInput *input, TmLineFunc func, gpointer data, GError **error);
