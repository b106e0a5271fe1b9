#include "analysis/profile/state-choice.h"

#include "core/error.h"

#include <glib/gi18n.h>

const char *const TM_STATE_CHOICE_IDS[] = {
    [TM_SHOW_ALL_STATES] = "all",  [TM_SHOW_RUNNING] = "running", [TM_SHOW_GVL] = "gvl",
    [TM_SHOW_BLOCKED] = "blocked", [TM_SHOW_WAITING] = "waiting", NULL,
};

static gboolean ran_on_ruby_3_1(const TmSession *session)
{
  for (guint32 i = 0; session->recorded && i < session->processes->len; i++) {
    const char *ruby = tm_session_process(session, i)->ruby;
    if (ruby && g_str_has_prefix(ruby, "3.1."))
      return TRUE;
  }
  return FALSE;
}

TmStackStates tm_session_stack_states(const TmSession *session)
{
  guint seen = 0;
  for (guint32 i = 0; i < session->locations->len; i++)
    seen |= 1U << tm_session_location(session, i)->state;
  /* A sampler that knows no states may still tell GC apart. */
  if ((seen & ~(1U << TM_THREAD_UNKNOWN | 1U << TM_THREAD_GC)) == 0)
    return TM_STACK_STATES_NONE;
  if (seen & 1U << TM_THREAD_WAITING)
    return TM_STACK_STATES_UNSPLIT;
  if (seen & (1U << TM_THREAD_GVL | 1U << TM_THREAD_BLOCKED))
    return TM_STACK_STATES_SPLIT;
  return ran_on_ruby_3_1(session) ? TM_STACK_STATES_UNSPLIT : TM_STACK_STATES_SPLIT;
}

gboolean tm_state_choice_check(TmStateChoice choice, const TmSession *session, GError **error)
{
  if (choice == TM_SHOW_ALL_STATES)
    return TRUE;
  TmStackStates detail = tm_session_stack_states(session);
  if (detail == TM_STACK_STATES_NONE) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_UNAVAILABLE,
                        _("This session’s method data does not tell running from waiting."));
    return FALSE;
  }
  if (detail == TM_STACK_STATES_UNSPLIT && (choice == TM_SHOW_GVL || choice == TM_SHOW_BLOCKED)) {
    g_set_error(error, TM_ERROR, TM_ERROR_UNAVAILABLE, "%s %s", tm_describe_unsplit_waits(),
                _("Choose “waiting” for both, or record on Ruby 3.2 or later."));
    return FALSE;
  }
  return TRUE;
}

TmStateChoice tm_state_choice_nearest(TmStateChoice wanted, TmStackStates states)
{
  if (states == TM_STACK_STATES_NONE)
    return TM_SHOW_ALL_STATES;
  if (wanted == TM_SHOW_ALL_STATES || wanted == TM_SHOW_RUNNING)
    return wanted;
  if (states == TM_STACK_STATES_UNSPLIT)
    return TM_SHOW_WAITING;
  return wanted == TM_SHOW_WAITING ? TM_SHOW_BLOCKED : wanted;
}

TmStateChoice tm_node_state_choice(const TmSession *session, const TmNode *node)
{
  const TmLocation *location = tm_session_location(session, node->location);
  switch (location->state) {
  case TM_THREAD_GVL:
    return TM_SHOW_GVL;
  case TM_THREAD_BLOCKED:
    return TM_SHOW_BLOCKED;
  case TM_THREAD_WAITING:
    return TM_SHOW_WAITING;
  case TM_THREAD_GC:
    return tm_method_is_wait(tm_session_method(session, location->method)) ? TM_SHOW_GVL
                                                                           : TM_SHOW_RUNNING;
  default:
    return TM_SHOW_RUNNING;
  }
}

gboolean tm_method_is_wait(const TmMethod *method)
{
  return !method->file &&
         (g_str_equal(method->name, TM_GVL_FRAME) || g_str_equal(method->name, TM_GC_WAIT_FRAME));
}

const char *tm_state_choice_title(TmStateChoice choice)
{
  switch (choice) {
  case TM_SHOW_RUNNING:
    return tm_thread_state_title(TM_THREAD_RUNNING);
  case TM_SHOW_GVL:
    return C_("thread state", "GVL");
  case TM_SHOW_BLOCKED:
    return tm_thread_state_title(TM_THREAD_BLOCKED);
  case TM_SHOW_WAITING:
    return tm_thread_state_title(TM_THREAD_WAITING);
  case TM_SHOW_ALL_STATES:
    break;
  }
  return C_("thread state", "All");
}

const char *tm_describe_unsplit_waits(void)
{
  return _("Ruby 3.1 does not tell waiting for the GVL from being blocked.");
}
