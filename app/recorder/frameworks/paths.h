/* Turns a request's path into a label that holds nothing a client made up. A segment stays only if
 * the application's own routes have that word. Uses libc alone. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum {
  TM_PATH_IN_APP,    /* a string in the application's code, or a mount point */
  TM_PATH_IN_REGEXP, /* the source of a regular expression there */
  TM_PATH_NEARBY,    /* a string elsewhere in its file, which may as well be a client's */
} TmPathOrigin;

/* Any literal may be offered. */
void tm_paths_learn(const char *text, size_t length, TmPathOrigin origin);

enum {
  TM_PATH_LABEL_SIZE = 256
};

/* Start it zeroed. What does not fit is left out. */
typedef struct {
  char text[TM_PATH_LABEL_SIZE];
  size_t length;
  int n_segments;
} TmPathLabel;

void tm_path_label_add_text(TmPathLabel *label, const char *text);

/* One that HTTP or WebDAV does not define becomes "OTHER". */
void tm_path_label_add_verb(TmPathLabel *label, const char *verb, size_t length);

/* Adds the known segments, and one star for each run of others. */
void tm_path_label_add_path(TmPathLabel *label, const char *path, size_t length);

/* Adds a route as the application declared it, but for segments that look like keys. */
void tm_path_label_add_route(TmPathLabel *label, const char *route, size_t length);
