#include "recorder/base/hooks.h"

#include "recorder/base/vm.h"

/* Declared here alone, so that no hook passes the list by. */
void rb_add_event_hook2(RubyHook *hook, uint32_t events, VALUE data, int flags);
int rb_remove_event_hook(RubyHook *hook);

enum {
  MAX_HOOKS = 16
};

static struct {
  RubyHook *function;
  uint32_t events;
} hooks[MAX_HOOKS];

static void install(RubyHook *hook, uint32_t events)
{
  rb_add_event_hook2(hook, events, tm_vm.nil, RUBY_HOOK_SAFE | RUBY_HOOK_RAW_ARG);
}

void tm_vm_add_hook(RubyHook *hook, uint32_t events)
{
  install(hook, events);
  for (int i = 0; i < MAX_HOOKS; i++) {
    if (!hooks[i].function) {
      hooks[i].function = hook;
      hooks[i].events = events;
      return;
    }
  }
}

bool tm_vm_remove_hook(RubyHook *hook)
{
  for (int i = 0; i < MAX_HOOKS; i++)
    if (hooks[i].function == hook)
      hooks[i].function = NULL;
  return rb_remove_event_hook(hook) > 0;
}

void tm_vm_restore_hooks(void)
{
  for (int i = 0; i < MAX_HOOKS; i++)
    if (hooks[i].function)
      rb_remove_event_hook(hooks[i].function);
  for (int i = 0; i < MAX_HOOKS; i++)
    if (hooks[i].function)
      install(hooks[i].function, hooks[i].events);
}
