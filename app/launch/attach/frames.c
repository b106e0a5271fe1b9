/* From high addresses to low, the stack gets: the red zone, untouched; the vector registers; the
 * frame that resumes the program; and a frame for each call, the first lowest. Each call returns to
 * libc's signal return, which loads every register from the frame above it. */
#include "launch/attach/frames.h"

#ifdef __x86_64__
#include <cpuid.h>
#include <elf.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/ucontext.h>
#include <sys/uio.h>

enum {
  RED_ZONE = 128,
  ROOM_FOR_CALLS = 32 << 10, /* also for a signal that comes before the first one blocks them */
  MAX_VECTORS_SIZE = 32 << 10,
  VECTORS_ALIGNMENT = 64,

  /* In XSAVE's layout. */
  DESCRIPTION_OFFSET = 464,
  IN_USE_OFFSET = 512,
  TILE_SETTINGS = 17,
  TILE_DATA = 18,

  HAS_VECTORS_AND_STACK_SEGMENT = 7, /* a frame's flags */
  TRAP_AND_DIRECTION = 0x500,        /* the processor's */
  NO_SUCH_STACK_MODE = SS_ONSTACK | SS_DISABLE,
};

/* Linux's rt_sigframe, as far as rt_sigreturn reads it. */
typedef struct {
  guint64 return_address, flags, link;
  stack_t signal_stack;
  mcontext_t machine;
  guint64 blocked;
  guint64 padding;
} Frame;
G_STATIC_ASSERT(offsetof(Frame, blocked) == 304 && sizeof(Frame) % 16 == 0);

/* A thread has no room for AMX's tiles until it uses them. Linux drops all but the SSE registers
 * from a frame that is larger than the thread's own. */
static gsize size_for_thread(const guint8 *vectors, gsize size, guint64 features)
{
  guint64 in_use;
  memcpy(&in_use, vectors + IN_USE_OFFSET, sizeof in_use);
  if (!(features >> TILE_DATA & 1) || in_use >> TILE_DATA & 1)
    return size;
  unsigned length, offset, unused[2];
  __cpuid_count(0xd, TILE_SETTINGS, length, offset, unused[0], unused[1]);
  return MIN(size, offset + length);
}

/* Turns ptrace's form of them into a signal frame's. Returns their size, or 0. */
static gsize read_vectors(GPid pid, guint8 *vectors)
{
  const guint32 end_mark = FP_XSTATE_MAGIC2;
  struct iovec all = {vectors, MAX_VECTORS_SIZE - VECTORS_ALIGNMENT};
  if (ptrace(PTRACE_GETREGSET, pid, (void *)NT_X86_XSTATE, &all) != 0)
    return 0;
  guint64 features;
  memcpy(&features, vectors + DESCRIPTION_OFFSET, sizeof features);
  gsize size = size_for_thread(vectors, all.iov_len, features);
  struct _fpx_sw_bytes description = {FP_XSTATE_MAGIC1, (guint32)(size + sizeof end_mark), features,
                                      (guint32)size};
  memcpy(vectors + DESCRIPTION_OFFSET, &description, sizeof description);
  /* Some kernels look for the mark at the thread's own size, which may be either. */
  memcpy(vectors + size, &end_mark, sizeof end_mark);
  memcpy(vectors + all.iov_len, &end_mark, sizeof end_mark);
  return all.iov_len + sizeof end_mark;
}

/* rt_sigreturn passes over signal stack settings that are invalid, so the thread keeps its own. */
static Frame make_frame(const TmRubyImage *image, const TmRegisters *with, guint64 vectors_at)
{
  Frame frame = {.return_address = image->signal_return,
                 .flags = HAS_VECTORS_AND_STACK_SEGMENT,
                 .signal_stack.ss_flags = NO_SUCH_STACK_MODE,
                 .machine.fpregs = (fpregset_t)vectors_at,
                 .blocked = G_MAXUINT64};
  const guint64 values[NGREG] = {
      [REG_R8] = with->r8,      [REG_R9] = with->r9,   [REG_R10] = with->r10,
      [REG_R11] = with->r11,    [REG_R12] = with->r12, [REG_R13] = with->r13,
      [REG_R14] = with->r14,    [REG_R15] = with->r15, [REG_RDI] = with->rdi,
      [REG_RSI] = with->rsi,    [REG_RBP] = with->rbp, [REG_RBX] = with->rbx,
      [REG_RDX] = with->rdx,    [REG_RAX] = with->rax, [REG_RCX] = with->rcx,
      [REG_RSP] = with->rsp,    [REG_RIP] = with->rip, [REG_CSGSFS] = with->cs | with->ss << 48,
      [REG_EFL] = with->eflags,
  };
  memcpy(frame.machine.gregs, values, sizeof values);
  return frame;
}

static TmRegisters set_up(const TmRubyImage *image, const TmCall *call, TmRegisters registers,
                          guint64 next_frame)
{
  registers.rip = call->function ? call->function : image->system_call;
  registers.rsp = next_frame;
  registers.rax = call->number;
  registers.rdi = call->arguments[0];
  registers.rsi = call->arguments[1];
  registers.rdx = call->arguments[2];
  registers.rcx = registers.r10 = call->arguments[3];
  registers.r8 = call->arguments[4];
  registers.r9 = call->arguments[5];
  registers.eflags &= ~(guint64)TRAP_AND_DIRECTION;
  registers.orig_rax = G_MAXUINT64; /* Linux must not restart a system call here */
  return registers;
}

/* Unlike the `mem` file, these calls stop at a guard page. */
static gboolean has_room(GPid pid, guint64 bottom, guint64 top)
{
  gsize size = top - bottom;
  g_autofree void *copy = g_malloc(size);
  return process_vm_readv(pid, &(struct iovec){copy, size}, 1,
                          &(struct iovec){(void *)bottom, size}, 1, 0) == (gssize)size;
}

static gboolean write_to(GPid pid, guint64 address, void *bytes, gsize size)
{
  return process_vm_writev(pid, &(struct iovec){bytes, size}, 1,
                           &(struct iovec){(void *)address, size}, 1, 0) == (gssize)size;
}

TmDetourResult tm_frames_write(const TmRubyImage *image, const TmCall *calls, gsize n_calls,
                               const TmRegisters *resumed, TmRegisters *entry)
{
  GPid pid = image->process.pid;
  errno = 0;
  g_autofree guint8 *vectors = g_malloc0(MAX_VECTORS_SIZE);
  gsize vectors_size = read_vectors(pid, vectors);
  if (vectors_size == 0)
    return TM_DETOUR_REFUSED;
  guint64 vectors_at = (resumed->rsp - RED_ZONE - vectors_size) & -(guint64)VECTORS_ALIGNMENT;
  /* A function expects its return address 8 bytes below a multiple of 16. */
  guint64 last_at = vectors_at - sizeof(guint64) - sizeof(Frame);
  guint64 first_at = last_at - n_calls * sizeof(Frame);

  g_autofree Frame *frames = g_new(Frame, n_calls + 1);
  for (gsize i = 0; i < n_calls; i++) {
    TmRegisters registers = set_up(image, &calls[i], *resumed, first_at + (i + 1) * sizeof(Frame));
    frames[i] = make_frame(image, &registers, vectors_at);
  }
  frames[n_calls] = make_frame(image, resumed, vectors_at);

  /* The thread itself puts its mask in the last frame. Before Linux 5.1, ptrace would give us the
   * temporary one of ppoll() and its kin. */
  const TmCall block_signals = {.number = SYS_rt_sigprocmask,
                                .arguments = {SIG_SETMASK, first_at + offsetof(Frame, blocked),
                                              last_at + offsetof(Frame, blocked), sizeof(guint64)}};
  *entry = set_up(image, &block_signals, *resumed, first_at);

  if (has_room(pid, first_at - ROOM_FOR_CALLS, resumed->rsp) &&
      write_to(pid, vectors_at, vectors, vectors_size) &&
      write_to(pid, first_at, frames, (n_calls + 1) * sizeof(Frame)))
    return TM_DETOUR_BEGUN;
  return errno == EPERM || errno == ENOSYS ? TM_DETOUR_REFUSED : TM_DETOUR_NO_STACK;
}
#endif
