/* The parts of a frame's name, such as "block in A::B#m". */
#pragma once

#include "core/session.h"
#include "format/method-pattern.h"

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

/* What a collector for just these requests is called; NULL if none can name them. */
char *tm_request_collector_name(const char *label, TmRequestKind kind);

/* With Ruby's escapes for control characters, so that it is safe on one line of a terminal. */
char *tm_printable_text(const char *text);

/* Stands for a method across reloads of a session, in which its index may change. */
guint64 tm_method_key(const TmMethod *method);

/* What a user typed, made ready for tm_method_is_found(); NULL if it is blank. */
char *tm_search_prepare(const char *typed);

/* Whether the name or file contains the prepared text, in any letter case. */
gboolean tm_method_is_found(const TmMethod *method, const char *prepared);

/* "file:line", with the file's folders or without; NULL where unknown. */
char *tm_method_location(const TmMethod *method, gboolean whole_path);
