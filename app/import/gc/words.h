/* A line of a text table, divided at spaces. */
#pragma once

#include <glib.h>

typedef struct {
  const char *text; /* within the line */
  guint32 length;
  int decimals;  /* digits after the point or comma: 0 for a whole number, -1 for other words */
  double number; /* NAN for other words */
} TmWord;

/* Replaces the contents of `words`. Quotes and the bars of a Markdown table count as spaces. */
void tm_split_words(const char *line, GArray *words);

/* Makes a whole number of a word that ends with one, as "web.1:10000" does. */
void tm_word_drop_prefix(TmWord *word);

/* `shape` has a letter per word: i for a whole number, d for a decimal one. */
gboolean tm_words_match(const GArray *words, gssize first, const char *shape);
