/* Puts the collectors' hook on the body of one method.
 *
 * A targeted TracePoint does that too, but each one allocates, throws away all of YJIT's code and,
 * on Ruby 4.0, keeps the method and its class alive. So the hook goes straight into the list that
 * Ruby has for the body. */
#pragma once

#include "recorder/base/vm.h"

/* `probe` is a Proc that has never run and that uses a variable from outside itself. Nothing else
 * here may be used unless this returns true. */
bool tm_code_hooks_init(VALUE probe, RubyHook *hook);

/* `code` is an instruction sequence. The hook gets its call and return events, or a block's. */
void tm_code_hook(VALUE code);
bool tm_code_is_hooked(VALUE code);

/* Call after hooking. If a JIT has compiled one of those bodies, this discards its code, and for
 * that runs Ruby code of Ruby's own. */
void tm_code_hooks_commit(void);
