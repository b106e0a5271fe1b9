/* The parts of a frame's name, such as "block in A::B#m". */
#pragma once

#include "format/method-pattern.h"

#include <glib.h>

typedef struct {
  char *owner;        /* NULL where the name has none */
  const char *method; /* points into the name */
  TmPatternKind kind;
} TmMethodName;

/* A block, rescue or ensure frame has the name of the method that it is written in. */
TmMethodName tm_method_name_split(const char *name);
void tm_method_name_clear(TmMethodName *parts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmMethodName, tm_method_name_clear)

gboolean tm_method_name_matches(const TmMethodName *parts, const TmPattern *pattern);

/* What a collector or filter for just this method is called; NULL if none can name it. */
char *tm_method_name_to_pattern(const char *name);

/* With Ruby's escapes for control characters, so that it is safe on one line of a terminal. */
char *tm_printable_text(const char *text);
