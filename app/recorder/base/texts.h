/* Labels, queries and classes' names, each stored once. Nothing leaves the tables, so a text stays
 * valid for the life of the process and of its children. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct TmText {
  struct TmText *same_hash;
  uint32_t number;  /* in this process's spool; 0 until it is written there */
  bool is_compared; /* with the collectors that have not matched */
  char text[];
} TmText;

/* On a Ruby thread, without the lock. Once its table is full, each gives the text that stands for
 * all the rest. NULL if out of memory. */
TmText *tm_text_of_label(const char *label);
TmText *tm_text_of_query(const char *text, size_t length);
TmText *tm_text_of_class(const char *name);
void tm_texts_prepare_classes(void); /* once, before that */

/* These need the lock. The first writes the text if the spool lacks it. */
uint32_t tm_text_number(TmText *text);
void tm_texts_after_fork(void);

/* Frees them all. */
void tm_texts_stop(void);
