#include "recorder/base/spare-stack.h"

#include <stdatomic.h>

#if defined(__x86_64__) || defined(__aarch64__)

/* Only the pages that are used take memory. Signal handlers run here too. */
static _Alignas(16) char stack[256 << 10];
static atomic_flag in_use = ATOMIC_FLAG_INIT;

/* swapcontext() would make two system calls each time. */
#ifdef __x86_64__
__attribute__((naked, noinline)) static void call_on(void *data, void (*work)(void *), char *top)
{
  __asm__("push %rbp\n"
          "mov %rsp, %rbp\n"
          "mov %rdx, %rsp\n"
          "call *%rsi\n"
          "leave\n"
          "ret");
}
#else
/* Never inlined, so its callers expect to lose every register that any function may change. */
__attribute__((noipa)) static void call_on(void *data, void (*work)(void *), char *top)
{
  register void *argument __asm__("x0") = data;
  __asm__ volatile("mov x19, sp\n"
                   "mov sp, %2\n"
                   "blr %1\n"
                   "mov sp, x19"
                   : "+r"(argument)
                   : "r"(work), "r"(top)
                   : "x19", "x30", "memory");
}
#endif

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
