/* A hook can run with the program's machine stack all but full. Ruby would take an overflow there
 * for the program's: it aborts during a GC, and otherwise jumps out past our locks. */
#pragma once

#include "recorder/base/ruby-api.h"

/* Calls `work` on a stack of the recorder's own. It must not allocate a Ruby object, raise or run
 * Ruby code: Ruby scans and unwinds only the stack that it knows. */
void tm_on_spare_stack(void (*work)(void *data), void *data);

/* For hooks on calls, which cannot use that. Ruby raises the same error at the same depth, but
 * checks at only some of its calls. */
static inline void tm_raise_if_stack_is_full(void)
{
  if (ruby_stack_check())
    rb_raise(rb_eSysStackError, "stack level too deep");
}
