#include "recorder/base/spare-stack.h"

#include <stdatomic.h>

#ifdef __x86_64__

/* Only the pages that are used take memory. Signal handlers run here too. */
static _Alignas(16) char stack[256 << 10];
static atomic_flag in_use = ATOMIC_FLAG_INIT;

/* swapcontext() would make two system calls each time. */
__attribute__((naked, noinline)) static void call_on(void *data, void (*work)(void *), char *top)
{
  __asm__("push %rbp\n"
          "mov %rsp, %rbp\n"
          "mov %rdx, %rsp\n"
          "call *%rsi\n"
          "leave\n"
          "ret");
}

void tm_on_spare_stack(void (*work)(void *data), void *data)
{
  /* Then this thread is on it already, or another Ractor's is. */
  if (atomic_flag_test_and_set_explicit(&in_use, memory_order_acquire)) {
    work(data);
    return;
  }
  call_on(data, work, stack + sizeof stack);
  atomic_flag_clear_explicit(&in_use, memory_order_release);
}

#else

void tm_on_spare_stack(void (*work)(void *data), void *data)
{
  work(data);
}

#endif
