/* The innermost frames of a running thread, copied by the ticker as they change.
 *
 * A copy can be torn or stale. So the ticker reads only within the thread's stack, and every
 * address in a copy is checked before a Ruby thread follows it. What a copy names stays alive until
 * the next GC has marked, and the copy must not be revived after that. */
#pragma once

#include "recorder/base/vm.h"

enum {
  TM_MAX_FRAME_COPIES = 64 /* for one tick */
};

typedef struct {
  const void *pc;
  VALUE iseq;
  VALUE flags;        /* 0 if its variables were not on the stack */
  VALUE method;       /* its own, or that of the code around a block */
  const VALUE *outer; /* where the search for `method` left the stack, or NULL */
} TmFrameCopy;

/* A frame again, as far as vm.h and methods.h can tell. It points into itself. */
typedef struct {
  TmVmFrame frame;
  VALUE env[3];
} TmRevivedFrame;

/* Copies at most `limit` frames from `top` outwards, and returns how many. */
uint32_t tm_frames_copy(const TmContext *context, TmLevel top, TmFrameCopy *copies, uint32_t limit);

/* Whether `frame`, which is on a stack now, runs the code that was copied. */
bool tm_frame_is_as_copied(const TmVmFrame *frame, const TmFrameCopy *copy);

/* False if the copy is not that of a whole frame. */
bool tm_frame_revive(const TmFrameCopy *copy, TmRevivedFrame *revived);
