/* A hook can run with the program's machine stack all but full. Ruby would take an overflow there
 * for the program's: it aborts during a GC, and otherwise jumps out past our locks. */
#pragma once

/* Calls `work` on a stack of the recorder's own. It must not allocate a Ruby object, raise or run
 * Ruby code: Ruby scans and unwinds only the stack that it knows. */
void tm_on_spare_stack(void (*work)(void *data), void *data);
