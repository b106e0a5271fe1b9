/* The lines of a method's source file around it, each after what it cost. */
#pragma once

#include "analysis/profile/stack-view.h"

enum {
  TM_MAX_HEAT = 4
};

typedef struct {
  guint32 number;
  int heat;      /* from 0 to TM_MAX_HEAT, beside the costliest line on show */
  char *figures; /* in words, with their errors; NULL if it has none */
} TmSourceLine;

typedef struct {
  char *text;    /* each line after its figures and its number, for a font of fixed width */
  char *heading; /* of those columns; NULL where the session has no lines */
  char *note;    /* how to read the figures, or why there are none */
  GArray *lines; /* TmSourceLine, as in `text` */
  int n_figure_characters; /* at the start of each line of `text` */
  int marked_line;         /* in `text`, from 0; -1 if the line is unknown or not in the file */
  gboolean is_newer;       /* the file has changed since the recording began */
} TmSourceFile;

/* Blocks. The method must have a file. `view` gives the figures, and may be NULL. A `line` of 0
 * marks the method's hottest, or failing that its first. */
TmSourceFile *tm_source_read(const TmSession *session, TmStackView *view, guint32 method,
                             guint32 line, TmProgress *progress, GError **error);
void tm_source_free(TmSourceFile *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmSourceFile, tm_source_free)
