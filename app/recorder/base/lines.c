#include "recorder/base/lines.h"

#include "recorder/base/readable.h"

enum {
  LINE_SLOTS = 1 << 13,

  /* Qundef */
  UNDEFINED_BEFORE_3_2 = 0x34,
  UNDEFINED = 0x24,
};

/* rb_iseq_constant_body and rb_iseq_t */
typedef struct {
  uint32_t type, n_words;
  const VALUE *words;
} Body;

typedef struct {
  VALUE flags, wrapper;
  const Body *body;
} Code;

/* All of rb_trace_arg_t. Ruby works out the line while `path` is undefined. */
typedef struct {
  TmEvent event;
  int owner_is_known, line;
  VALUE path;
  VALUE spare[4];
} WholeEvent;

typedef struct {
  const void *pc;
  VALUE iseq;
  uint32_t epoch, line;
} Slot;

static Slot slots[LINE_SLOTS];
static bool has_lines;

static const Body *body_of(VALUE iseq)
{
  return ((const Code *)iseq)->body;
}

static bool holds_pc(const Body *body, const void *pc)
{
  return body && body->words && (uintptr_t)pc % sizeof(VALUE) == 0 &&
         (uintptr_t)pc - (uintptr_t)body->words <= body->n_words * sizeof(VALUE);
}

/* Ruby tells the line of an event, so this makes one up, on a stack of one frame. */
static uint32_t ask_ruby(VALUE iseq, const void *pc)
{
  static const VALUE flags_of_ruby_frame = TM_ENV_IS_OUTERMOST;
  TmVmFrame stack[3] = {{.pc = pc, .iseq = iseq, .env = &flags_of_ruby_frame}};
  TmContext context = {(const VALUE *)stack, sizeof stack / (sizeof(VALUE)), stack};
  WholeEvent whole = {.event = {RUBY_EVENT_LINE, &context, stack},
                      .path = tm_ruby_is_before(3, 2) ? UNDEFINED_BEFORE_3_2 : UNDEFINED};
  rb_tracearg_lineno(&whole.event);
  return whole.line > 0 ? (uint32_t)whole.line : 0;
}

/* Ruby takes `pc` to be past the running instruction. Before 3.3 it is still at one that calls no
 * method, so a literal that begins a statement would count for the statement before. */
static const void *past_instruction(VALUE iseq, const VALUE *pc)
{
  const Body *body = body_of(iseq);
  size_t position = (size_t)(pc - body->words);
  bool begins_statement = tm_ruby_is_before(3, 3) && rb_iseq_event_flags &&
                          position < body->n_words &&
                          (rb_iseq_event_flags(iseq, position) & RUBY_EVENT_LINE);
  return pc + begins_statement;
}

static uint32_t find_line(const TmVmFrame *frame, const void *pc, TmMethodId method)
{
  if (!holds_pc(body_of(frame->iseq), pc) ||
      (!tm_frame_is_plain_method(frame) && !tm_method_shares_file(method, frame->iseq)))
    return 0;
  return ask_ruby(frame->iseq, past_instruction(frame->iseq, pc));
}

static Slot *slot_of(const void *pc)
{
  return &slots[tm_hash_words((uintptr_t)pc, 0) % LINE_SLOTS];
}

void tm_lines_prefetch(const void *pc)
{
  __builtin_prefetch(slot_of(pc));
}

uint32_t tm_frame_line(const TmVmFrame *frame, const void *pc, TmMethodId method)
{
  if (!has_lines || !pc || !frame->iseq || tm_frame_is_c_method(frame))
    return 0;
  Slot *slot = slot_of(pc);
  uint32_t epoch = tm_vm_epoch();
  if (slot->pc != pc || slot->iseq != frame->iseq || slot->epoch != epoch)
    *slot = (Slot){pc, frame->iseq, epoch, find_line(frame, pc, method)};
  return slot->line;
}

void tm_lines_check_layout(void)
{
  enum {
    N_FRAMES = 4 /* the C method, then three that are written in Ruby */
  };
  VALUE entries[N_FRAMES];
  int lines[N_FRAMES];
  has_lines = rb_profile_frames(0, N_FRAMES, entries, lines) == N_FRAMES;
  for (size_t i = 1; has_lines && i < N_FRAMES; i++) {
    const TmVmFrame *frame =
        (const TmVmFrame *)((TmLevel)tm_vm_current_context()->frame + i * tm_vm.frame_size);
    const Body *body = body_of(frame->iseq);
    has_lines = tm_is_readable(body, sizeof *body) && holds_pc(body, frame->pc) && lines[i] > 0 &&
                ask_ruby(frame->iseq, frame->pc) == (uint32_t)lines[i];
  }
}
