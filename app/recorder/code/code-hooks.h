/* Puts the recorder's hook on the body of one method.
 *
 * A targeted TracePoint does that too, but each one allocates, throws away all of YJIT's code and,
 * on Ruby 4.0, keeps the method and its class alive. So the hook goes straight into the list that
 * Ruby has for the body. */
#pragma once

#include "recorder/base/vm.h"

/* Once, outside any hook. `probe` is a Proc that has never run and that uses a variable from
 * outside itself. */
void tm_code_hooks_check_layout(VALUE probe);

/* Nothing else here or in method-tables.h may be used unless this returns true.
 *
 * Two sources may call this in a session. Each `listener` hears of every hooked body, the first one
 * outermost: before the other at a call, and after it at a return. */
bool tm_code_hooks_listen(RubyHook *listener);

/* `code` is an instruction sequence. The hook gets its call and return events, or a block's. */
void tm_code_hook(VALUE code);
bool tm_code_is_hooked(VALUE code);

/* Those of hooks on all code, for which Ruby has rewritten the body. */
uint32_t tm_code_global_events(VALUE code);

static inline bool tm_event_is_ruby_call(const TmEvent *event)
{
  return event->kind & (RUBY_EVENT_CALL | RUBY_EVENT_B_CALL);
}

/* Call after hooking. If a JIT has compiled one of those bodies, this discards its code, and for
 * that runs Ruby code of Ruby's own. */
void tm_code_hooks_commit(void);

/* Unhooks every body and forgets the listeners. tm_code_hooks_commit() must follow. */
void tm_code_hooks_remove_all(void);
