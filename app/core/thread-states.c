#include "core/thread-states.h"

#include <glib/gi18n.h>

const char *const TM_THREAD_STATE_IDS[TM_N_THREAD_STATES] = {
    [TM_THREAD_UNKNOWN] = "unknown", [TM_THREAD_RUNNING] = "running",
    [TM_THREAD_GC] = "gc",           [TM_THREAD_DESCHEDULED] = "descheduled",
    [TM_THREAD_GVL] = "gvl",         [TM_THREAD_BLOCKED] = "blocked",
    [TM_THREAD_WAITING] = "waiting",
};

const char *tm_thread_state_title(TmThreadState state)
{
  static const char *const TITLES[TM_N_THREAD_STATES] = {
      [TM_THREAD_UNKNOWN] = NC_("thread state", "Unknown"),
      [TM_THREAD_RUNNING] = NC_("thread state", "Running"),
      [TM_THREAD_GC] = NC_("thread state", "Stalled by GC"),
      [TM_THREAD_DESCHEDULED] = NC_("thread state", "Descheduled"),
      [TM_THREAD_GVL] = NC_("thread state", "Waiting for the GVL"),
      [TM_THREAD_BLOCKED] = NC_("thread state", "Blocked"),
      [TM_THREAD_WAITING] = NC_("thread state", "Waiting"),
  };
  return g_dpgettext2(NULL, "thread state", TITLES[state]);
}
