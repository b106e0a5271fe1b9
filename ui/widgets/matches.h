/* The matches of a search, as any view counts them. */
#pragma once

#include <glib.h>

/* Where a view's selection is among its matches. */
typedef struct {
  guint count;
  guint before;       /* the selection; all of them if there is none */
  gboolean is_on_one; /* the selection is a match */
} TmMatches;

/* The match, from 0, that a step of 1 or -1 leads to. There must be one. */
guint tm_matches_step(TmMatches matches, int step);
