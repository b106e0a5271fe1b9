/* Where the wait of a thread whose time slice has run out belongs.
 *
 * Ruby stops such a thread at its next interrupt check, often the return of some trivial method,
 * and the wait belongs to the code that was running before that. The recorder's job arrives by the
 * same checks, and so learns which code leads to each. */
#pragma once

#include "recorder/base/threads.h"

enum {
  TM_MAX_PLACES = 15
};

/* Stacks that share a wait equally. */
typedef struct {
  uint32_t count;
  TmNodeId nodes[TM_MAX_PLACES];
} TmPlaces;

/* Call on a Ruby thread. It lets go of the GVL for a moment. */
void tm_preemption_init(void);

/* Whether it has the GVL or was made to give it up, as opposed to blocking. True where Ruby's word
 * for that cannot be found. Safe from the ticker. */
bool tm_preemption_is_runnable(const TmRubyThread *thread);

/* A tick saw `running`, and its job ran at `check`. */
void tm_preemption_learn(TmNodeId check, TmNodeId running);
void tm_preemption_forget(void);

/* For a thread without the GVL, whose stack is `node`. That is the one place of its wait, unless it
 * was preempted. */
TmPlaces tm_preemption_places_of_wait(const TmRubyThread *thread, TmNodeId node);
