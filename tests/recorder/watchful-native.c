/* Native code that notices if anything about its thread changes under it. Each method returns nil,
 * or the name of what changed. */
#include "recorder/base/ruby-api.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <time.h>

VALUE rb_str_new_cstr(const char *text);
VALUE rb_eval_string(const char *code);

enum {
  SPINS = 2000000,
  WAIT_MS = 10,
  N_VECTORS = 16,
};

static VALUE nil;

#ifdef __x86_64__
#define GENERAL(DO) DO(rbx) DO(rcx) DO(rdx) DO(r8) DO(r9) DO(r10) DO(r11) DO(r12) DO(r13) DO(r14)
#define FILL(name) "mov %%rax, %%" #name "; inc %%rax;"
#define CHECK(name) "dec %%rax; xor %%rax, %%" #name "; or %%" #name ", %%rsi;"
#define BACKWARDS(DO) DO(r14) DO(r13) DO(r12) DO(r11) DO(r10) DO(r9) DO(r8) DO(rdx) DO(rcx) DO(rbx)
#define NAME(name) #name,
#define EACH_VECTOR(code) ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15;" code ";.endr;"

/* Fills the registers, the red zone's far end and two flags, spins, and looks at them again. The
 * vectors come back in the second half of their array. */
static const char *spin(unsigned char vectors[2][N_VECTORS][32])
{
  unsigned long changed = SPINS, flags = 0x1234567890;
  // clang-format off
  __asm__ volatile("sub $256, %%rsp;" EACH_VECTOR("vmovdqu \\n*32(%%rdi), %%ymm\\n")
                   GENERAL(FILL) "mov %%rax, -128(%%rsp); std; stc;"
                   "1: dec %%rsi; jnz 1b;"
                   "mov -128(%%rsp), %%rsi; pushf; cld; xor %%rax, %%rsi;" BACKWARDS(CHECK)
                   EACH_VECTOR("vmovdqu %%ymm\\n, 512+\\n*32(%%rdi)")
                   "pop %%rax; add $256, %%rsp; vzeroupper"
                   : "+S"(changed), "+a"(flags) : "D"(vectors)
                   : GENERAL(NAME) "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",
                     "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "memory");
  // clang-format on
  return changed ? "registers" : (flags & 0x401) != 0x401 ? "flags" : NULL;
}

static const char *watch_processor(void)
{
  unsigned char vectors[2][N_VECTORS][32];
  for (size_t i = 0; i < sizeof vectors[0]; i++)
    vectors[0][i / 32][i % 32] = (unsigned char)(i * 7 + 1);
  unsigned usual = __builtin_ia32_stmxcsr(), rounding_up = usual | 0x4000;
  __builtin_ia32_ldmxcsr(rounding_up);
  const char *fault = spin(vectors);
  unsigned after = __builtin_ia32_stmxcsr();
  __builtin_ia32_ldmxcsr(usual);
  if (memcmp(vectors[0], vectors[1], sizeof vectors[0]) != 0)
    return "vectors";
  return after != rounding_up ? "rounding" : fault;
}
#else
static const char *watch_processor(void)
{
  return NULL;
}
#endif

static double now_ms(void)
{
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static const char *watch_waits(void)
{
  const struct timespec length = {0, WAIT_MS * 1000000};
  sigset_t all;
  sigfillset(&all);
  double start = now_ms();
  if (nanosleep(&length, NULL) != 0 || poll(NULL, 0, WAIT_MS) != 0 ||
      ppoll(NULL, 0, &length, &all) != 0)
    return "a wait's result";
  return now_ms() - start < 3 * WAIT_MS ? "a wait's length" : NULL;
}

/* Up to 3.2, Ruby's own timer may end any native wait with SIGVTALRM. */
static VALUE watch(const char *(*work)(void))
{
  sigset_t some, before, during, after;
  sigemptyset(&some);
  sigemptyset(&during);
  sigemptyset(&after);
  sigaddset(&some, SIGVTALRM);
  sigaddset(&some, SIGURG);
  pthread_sigmask(SIG_BLOCK, &some, &before);
  pthread_sigmask(SIG_BLOCK, NULL, &during);
  stack_t stacks[2];
  sigaltstack(NULL, &stacks[0]);
  *(volatile int *)&errno = EXDEV;

  const char *fault = work();
  if (!fault && *(volatile int *)&errno != EXDEV)
    fault = "errno";
  sigaltstack(NULL, &stacks[1]);
  pthread_sigmask(SIG_SETMASK, &before, &after);
  if (memcmp(&during, &after, sizeof(uint64_t)) != 0)
    fault = "the signal mask";
  if (stacks[0].ss_sp != stacks[1].ss_sp || stacks[0].ss_size != stacks[1].ss_size)
    fault = "the signal stack";
  return fault ? rb_str_new_cstr(fault) : nil;
}

static VALUE hold_registers(VALUE self)
{
  return watch(watch_processor);
}

static VALUE wait_natively(VALUE self)
{
  return watch(watch_waits);
}

void Init_watchful_native(void);

void Init_watchful_native(void)
{
  nil = rb_eval_string("nil");
  rb_define_private_method(rb_cObject, "hold_registers", RUBY_METHOD(hold_registers), 0);
  rb_define_private_method(rb_cObject, "wait_natively", RUBY_METHOD(wait_natively), 0);
}
