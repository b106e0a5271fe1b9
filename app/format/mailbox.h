/* The memory through which `attach` hands code to a running Ruby. It stays mapped, and every later
 * attach uses it again, in forked children too. */
#pragma once

#include <limits.h>
#include <stdint.h>

/* Far from where Linux and allocators put things. */
#define TM_MAILBOX_ADDRESS UINT64_C(0x2746d0000000)
#define TM_ERRAND_LIBRARY "tidemark_errand.so"

enum {
  TM_MAILBOX_SIZE = 16 << 10,
  TM_MAILBOX_N_SIGNALS = 8,
};

/* As Linux has it. */
typedef struct {
  uint64_t handler, flags, restorer, mask;
} TmSignalAction;

typedef struct {
  /* Written by the program's main thread, once. */
  TmSignalAction actions[TM_MAILBOX_N_SIGNALS];
  uint64_t is_filled;

  /* Written by the launcher. The last byte of each stays zero. */
  char library[PATH_MAX]; /* TM_ERRAND_LIBRARY's path */
  char code[TM_MAILBOX_SIZE / 2];
} TmMailbox;
_Static_assert(sizeof(TmMailbox) <= TM_MAILBOX_SIZE, "it fits");
