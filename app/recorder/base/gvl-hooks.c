#include "recorder/base/gvl-hooks.h"

#include "recorder/base/hook-lock.h"

#include <unistd.h>

enum {
  MAX_HOOKS = 4,
  MAX_SEARCHES = 4, /* another thread that is inside a hook spoils one */
};

static struct {
  TmGvlHook *function;
  void *handle;
} hooks[MAX_HOOKS];
static int n_hooks;
static bool survives_forks;
static pid_t first_process;

void tm_gvl_hooks_prepare(void)
{
  first_process = getpid();
  for (int i = 0; rb_internal_thread_add_event_hook && !survives_forks && i < MAX_SEARCHES; i++)
    survives_forks = tm_hook_lock_guard_forks();
}

void tm_gvl_hooks_add(TmGvlHook *hook, uint32_t events)
{
  for (int i = 0; i < n_hooks; i++)
    if (hooks[i].function == hook)
      return;
  if (n_hooks == MAX_HOOKS)
    return;
  hooks[n_hooks].function = hook;
  hooks[n_hooks++].handle = rb_internal_thread_add_event_hook(hook, events, NULL);
}

void tm_gvl_hooks_stop(void)
{
  while (n_hooks > 0 && (survives_forks || getpid() == first_process))
    rb_internal_thread_remove_event_hook(hooks[--n_hooks].handle);
}
