/* Collector names: A::B#m, A::B.m, A::B::m or a bare m, with * as a wildcard. */
#pragma once

#include <stdbool.h>

enum {
  TM_PATTERN_MAX = 256
};

typedef enum {
  TM_PATTERN_EITHER,
  TM_PATTERN_INSTANCE,
  TM_PATTERN_SINGLETON,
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
} TmPatternFault;

typedef struct {
  TmPatternKind kind;
  char owner[TM_PATTERN_MAX]; /* empty for a bare method name */
  char method[TM_PATTERN_MAX];
} TmPattern;

TmPatternFault tm_pattern_parse(const char *text, TmPattern *pattern);

/* In `glob`, * stands for any run of characters and \* for a star. */
bool tm_glob_matches(const char *glob, const char *text);
bool tm_glob_has_wildcard(const char *glob);
