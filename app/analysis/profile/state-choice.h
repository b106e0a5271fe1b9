/* Which of a session's stacks a TmStateChoice shows, and whether the session can serve it. */
#pragma once

#include "analysis/profile/stack-shape.h"

enum {
  TM_N_STATE_CHOICES = TM_SHOW_WAITING + 1
};

/* As on the command line; indexed by TmStateChoice and NULL-ended. */
extern const char *const TM_STATE_CHOICE_IDS[];

typedef enum {
  TM_STACK_STATES_NONE,
  TM_STACK_STATES_UNSPLIT, /* some waits are not told apart, as on Ruby 3.1 */
  TM_STACK_STATES_SPLIT,
} TmStackStates;

/* Of the session's stacks. Takes time in proportion to its locations. */
TmStackStates tm_session_stack_states(const TmSession *session);

/* Fails with TM_ERROR_UNAVAILABLE, and the reason, if the stacks cannot be divided that way. */
gboolean tm_state_choice_check(TmStateChoice choice, const TmSession *session, GError **error);

/* `wanted`, or what takes its place on a switch that divides the time as finely as `states` can. */
TmStateChoice tm_state_choice_nearest(TmStateChoice wanted, TmStackStates states);

/* The narrowest choice that shows a node's own time. Time of unknown state counts as running. */
TmStateChoice tm_node_state_choice(const TmSession *session, const TmNode *node);

/* Whether `choice` includes all that `narrowest` shows. */
static inline gboolean tm_state_choice_includes(TmStateChoice choice, TmStateChoice narrowest)
{
  return choice == narrowest || choice == TM_SHOW_ALL_STATES ||
         (choice == TM_SHOW_WAITING && narrowest != TM_SHOW_RUNNING);
}

/* Whether it is TM_GVL_FRAME or TM_GC_WAIT_FRAME, and so nobody's code. */
gboolean tm_method_is_wait(const TmMethod *method);

/* Translated, and short enough for a button. */
const char *tm_state_choice_title(TmStateChoice choice);

/* A translated sentence on why waiting does not split. */
const char *tm_describe_unsplit_waits(void);
