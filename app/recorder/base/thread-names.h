/* Writes the threads' names: Ruby's where it can be asked, and otherwise the system's. */
#pragma once

#include "recorder/base/threads.h"

void tm_thread_names_prepare(void);

/* Runs Ruby code. */
void tm_thread_take_name(VALUE object, uint32_t number);

/* These need the lock. The last is for runs that are killed or still going. */
void tm_thread_write_name(const TmRubyThread *thread, const char *name);
void tm_thread_take_system_name(TmRubyThread *thread);
void tm_thread_names_flush(void);
