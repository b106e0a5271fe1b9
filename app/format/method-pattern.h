/* Collector names: A::B#m, A::B.m, A::B::m or a bare m, with * as a wildcard; or request:LABEL. */
#pragma once

#include <stdbool.h>

#define TM_LABEL_PREFIX "request:"

enum {
  TM_PATTERN_MAX = 256
};

typedef enum {
  TM_PATTERN_EITHER,
  TM_PATTERN_INSTANCE,
  TM_PATTERN_SINGLETON,
  TM_PATTERN_LABEL, /* of web requests and jobs; its glob is in `method` */
} TmPatternKind;

typedef enum {
  TM_PATTERN_OK,
  TM_PATTERN_EMPTY,
  TM_PATTERN_TOO_LONG,
  TM_PATTERN_INNER_SPACE,
  TM_PATTERN_ARGUMENTS,
  TM_PATTERN_NO_CLASS,
  TM_PATTERN_BAD_CLASS,
  TM_PATTERN_NO_METHOD,
  TM_PATTERN_BAD_METHOD,
  TM_PATTERN_NO_LABEL,
} TmPatternFault;

typedef struct {
  TmPatternKind kind;
  char owner[TM_PATTERN_MAX]; /* empty for a bare method name */
  char method[TM_PATTERN_MAX];
} TmPattern;

/* The first takes only methods' names, as filters have them. The second takes labels too. */
TmPatternFault tm_pattern_parse(const char *text, TmPattern *pattern);
TmPatternFault tm_collector_parse(const char *text, TmPattern *pattern);

/* Writes the name of a collector for just this label. False if no name can stand for it. */
bool tm_label_to_pattern(const char *label, char name[TM_PATTERN_MAX]);

/* In `glob`, * stands for any run of characters and \* for a star. */
bool tm_glob_matches(const char *glob, const char *text);
bool tm_glob_has_wildcard(const char *glob);

/* Edits that turn `glob` into `text`, in halves: a change of letter case is one half. A wildcard
 * stands for anything at no cost. Gives up at `limit`. */
unsigned tm_glob_distance(const char *glob, const char *text, unsigned limit);
