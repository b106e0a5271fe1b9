/* A view's figures, kept apart by line, state and request. */
#pragma once

#include "analysis/profile/stack-view.h"

typedef struct {
  guint32 thread;      /* in TmSession.threads */
  guint32 stack;       /* in TmLabelledStacks.stacks */
  TmThreadState state; /* TM_THREAD_UNKNOWN where the session has none */
  guint32 label;       /* of the innermost request, in TmSession.strings; TM_NONE for none */
  guint64 calls;
  double self, allocations;
  double running; /* the part of `self` that TM_SHOW_RUNNING shows */
} TmLabelledStack;

typedef struct {
  TmStackTable stacks; /* a node's `location` is a row of `places` */
  TmStackTable places; /* a row's `parent` is a method, and its `location` a line or 0 */
  GArray *rows;        /* TmLabelledStack, in the order of the view's nodes */
} TmLabelledStacks;

TmLabelledStacks *tm_labelled_stacks_new(const TmStackView *view);
void tm_labelled_stacks_free(TmLabelledStacks *labelled);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmLabelledStacks, tm_labelled_stacks_free)
