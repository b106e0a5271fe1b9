/* The signal frames of a detour, for x86-64. The thread must be in a ptrace stop. */
#pragma once

#include "launch/attach/detour.h"

#ifdef __x86_64__
#include <sys/user.h>

typedef struct user_regs_struct TmRegisters;

/* Writes them to the unused part of the thread's stack, which changes nothing for the thread. Once
 * it is given the registers in `entry`, it makes the calls and goes on with those in `resumed`. */
TmDetourResult tm_frames_write(const TmRubyImage *image, const TmCall *calls, gsize n_calls,
                               const TmRegisters *resumed, TmRegisters *entry);
#endif
