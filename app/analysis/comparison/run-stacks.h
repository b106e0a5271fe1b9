/* One run's call tree, kept without its session. */
#pragma once

#include "analysis/profile/profile.h"

typedef struct {
  guint32 parent; /* comes before it; TM_NONE for the root */
  guint32 method; /* in TmRunStacks.methods */
  float self;
} TmRunNode;

typedef struct {
  GArray *nodes;      /* TmRunNode */
  GArray *methods;    /* TmMethod, beginning with those that every session has */
  GByteArray *is_own; /* for each of those, whether it is known to be the program's own code */
} TmRunStacks;

/* `profile` must have a tree. Its weights are multiplied by `scale`. */
TmRunStacks *tm_run_stacks_new(const TmProfile *profile, double scale);
void tm_run_stacks_free(TmRunStacks *stacks);
