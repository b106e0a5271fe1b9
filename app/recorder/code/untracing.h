/* Undoes what a hook on all calls leaves behind. Ruby rewrites every body for such a hook, and
 * never back, which slows the interpreter and keeps YJIT from compiling anything. */
#pragma once

#include "recorder/base/vm.h"

/* `probe` is a body that the recorder has hooked. */
void tm_untracing_learn(VALUE probe);

/* Before such a hook may be needed, and outside any other. */
void tm_untracing_prepare(void);

/* The recorder has added one. Says so in the session if that cannot be undone. */
void tm_untracing_note_hook(void);

/* Once it is removed. Events that the program's own hooks need stay. Walks the whole heap. */
void tm_untracing_undo(void);
