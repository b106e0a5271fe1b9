#include "recorder/code/untracing.h"

#include "recorder/base/recorder.h"
#include "recorder/base/spool-writer.h"
#include "recorder/code/bodies.h"
#include "recorder/code/code-hooks.h"
#include "recorder/code/jit.h"

#include <link.h>
#include <stdlib.h>

extern uint32_t ruby_vm_event_enabled_global_flags __attribute__((weak)); /* up to 3.2 */

enum {
  CALL_EVENTS = RUBY_EVENT_CALL | RUBY_EVENT_RETURN | RUBY_EVENT_C_CALL | RUBY_EVENT_C_RETURN,
  UNUSED_EVENT = 0x8000,

  /* In the flags of an instruction sequence. */
  STATE_MASK = 0xe0000,
  STATE_RUNNABLE = 0x80000,

  MAX_SEGMENTS = 4,
  MAX_DISTANCE = 16 << 20, /* between the code of two instructions */
  INSTRUCTION_SLOTS = 1 << 10,
};

/* Ruby's writable memory. */
typedef struct {
  struct {
    char *start;
    size_t size;
  } parts[MAX_SEGMENTS];
  size_t count, size;
} Segments;

/* An instruction is the address of its code. Each has a twin that announces events first. */
static struct Twins {
  VALUE traced, plain;
} instructions[INSTRUCTION_SLOTS];
static VALUE traced_leave;

/* Ruby's variables with the events that have hooks, and those for which bodies are rewritten. */
static const volatile uint32_t *hooked_events;
static volatile uint32_t *rewritten_events;

static bool knows_instructions, is_due, has_warned;

void tm_untracing_learn(VALUE probe)
{
  size_t count;
  const VALUE *words = tm_body_words(probe, &count);
  if (count > 0 && (*(const VALUE *)probe & STATE_MASK) == STATE_RUNNABLE)
    traced_leave = words[count - 1];
}

static int find_segments(struct dl_phdr_info *library, size_t size, void *data)
{
  Segments found = {0};
  bool is_ruby = false;
  for (int i = 0; i < library->dlpi_phnum; i++) {
    const ElfW(Phdr) *part = &library->dlpi_phdr[i];
    uintptr_t start = library->dlpi_addr + part->p_vaddr, skipped = -start % sizeof(VALUE);
    if (part->p_type != PT_LOAD)
      continue;
    is_ruby |= (uintptr_t)rb_gc_count - start < part->p_memsz;
    if ((part->p_flags & PF_W) && found.count < MAX_SEGMENTS && part->p_memsz > skipped) {
      found.parts[found.count].start = (char *)start + skipped;
      found.parts[found.count].size = (part->p_memsz - skipped) & -sizeof(VALUE);
      found.size += found.parts[found.count++].size;
    }
  }
  if (is_ruby)
    *(Segments *)data = found;
  return is_ruby;
}

static long index_of_instruction(const char *name)
{
  VALUE names = tm_loaded_constant(tm_loaded_constant(rb_cObject, "RubyVM"), "INSTRUCTION_NAMES");
  for (long i = 0; tm_has_type(names, RUBY_TYPE_ARRAY) && tm_is_true(rb_ary_entry(names, i)); i++)
    if (tm_bytes_equal(tm_bytes_of(rb_ary_entry(names, i)), name))
      return i;
  return -1;
}

/* The instruction's own slot, or the free one for it. */
static struct Twins *twins_of(VALUE traced)
{
  size_t at = tm_hash_words(traced, 0) % INSTRUCTION_SLOTS;
  while (instructions[at].traced && instructions[at].traced != traced)
    at = (at + 1) % INSTRUCTION_SLOTS;
  return &instructions[at];
}

/* Two can share a twin. Those of operators all make an ordinary call, so a compiler may merge them.
 * Ruby itself uses none for the one that skips the `leave` after it. */
static bool pair_instructions(const VALUE *table, long count)
{
  long call = index_of_instruction("opt_send_without_block");
  long first_operator = index_of_instruction("opt_plus");
  long last_operator = index_of_instruction("opt_regexpmatch2");
  long shortcut = index_of_instruction("opt_invokebuiltin_delegate_leave");
  for (long i = 0; i < count; i++) {
    struct Twins *twins = twins_of(table[count + i]);
    bool is_operator =
        call >= 0 && first_operator >= 0 && i >= first_operator && i <= last_operator;
    if (i == shortcut)
      continue;
    /* An address that could also be a small Integer would be mistaken for an operand. */
    if (table[count + i] <= UINT32_MAX || (twins->traced && !is_operator))
      return false;
    *twins = (struct Twins){table[count + i], table[twins->traced ? call : i]};
  }
  return true;
}

static bool are_near_leave(const VALUE *words, long count)
{
  while (count > 0 && words[count - 1] - traced_leave + MAX_DISTANCE < 2 * MAX_DISTANCE)
    count--;
  return count == 0;
}

/* Ruby's table has all the plain ones, and then their twins in the same order. */
static bool find_instructions(const Segments *segments)
{
  long count = index_of_instruction("trace_nop"), leave = index_of_instruction("leave");
  if (leave < 0 || count <= leave || count > INSTRUCTION_SLOTS / 2 ||
      index_of_instruction("trace_leave") != count + leave)
    return false;
  const VALUE *table = NULL;
  int n_found = 0;
  for (size_t i = 0; i < segments->count; i++) {
    const VALUE *words = (const VALUE *)segments->parts[i].start;
    long n_words = (long)(segments->parts[i].size / sizeof *words);
    for (long at = 0; at + 2 * count <= n_words; at++)
      if (words[at + count + leave] == traced_leave && are_near_leave(&words[at], 2 * count) &&
          n_found++ == 0)
        table = &words[at];
  }
  return n_found == 1 && pair_instructions(table, count);
}

static void ignore_event(VALUE data, const TmEvent *event)
{
}

/* Returns how many words are their copies with UNUSED_EVENT added, and gives the first two. */
static int find_marked(const Segments *segments, const uint32_t *copy, uint32_t *marked[2])
{
  int count = 0;
  for (size_t i = 0; i < segments->count; i++) {
    uint32_t *words = (uint32_t *)segments->parts[i].start;
    for (size_t at = 0; at < segments->parts[i].size / sizeof *words; at++, copy++)
      if (words[at] != *copy && words[at] == (*copy | UNUSED_EVENT) && count++ < 2)
        marked[count - 1] = &words[at];
  }
  return count;
}

/* Both gain the event of a new hook, and one loses it again with the hook. */
static void find_events(const Segments *segments)
{
  char *copy = malloc(segments->size + 1), *end = copy;
  if (!copy)
    return;
  for (size_t i = 0; i < segments->count; i++)
    end = mempcpy(end, segments->parts[i].start, segments->parts[i].size);
  uint32_t *marked[2];
  tm_vm_add_hook(ignore_event, UNUSED_EVENT);
  int count = find_marked(segments, (const uint32_t *)copy, marked);
  tm_vm_remove_hook(ignore_event);
  free(copy);
  if (count != 2 || !((*marked[0] ^ *marked[1]) & UNUSED_EVENT))
    return;
  bool first_kept_it = *marked[0] & UNUSED_EVENT;
  hooked_events = marked[first_kept_it];
  rewritten_events = marked[!first_kept_it];
  *rewritten_events &= ~(uint32_t)UNUSED_EVENT;
}

void tm_untracing_prepare(void)
{
  static bool has_looked;
  has_warned = false;
  if (has_looked || !traced_leave || tm_vm.has_ractors)
    return;
  has_looked = true;
  Segments segments = {0};
  dl_iterate_phdr(find_segments, &segments);
  knows_instructions = find_instructions(&segments);
  hooked_events = &ruby_vm_event_flags;
  rewritten_events = &ruby_vm_event_enabled_global_flags;
  if (knows_instructions && !(hooked_events && rewritten_events))
    find_events(&segments);
}

/* Ruby does not say what other Ractors' hooks need. */
static bool is_possible(void)
{
  return knows_instructions && hooked_events && rewritten_events && !tm_vm.has_ractors;
}

void tm_untracing_note_hook(void)
{
  is_due = true;
  if (is_possible() || has_warned || !tm_recorder.is_late)
    return;
  has_warned = true;
  tm_spool_notice(TM_NOTICE_STAYS_SLOWER, 0, NULL);
}

static void untrace(VALUE code, void *dropped)
{
  if (!tm_is_memo(code, TM_MEMO_CODE) || (*(const VALUE *)code & STATE_MASK) != STATE_RUNNABLE)
    return;
  uint32_t events = tm_code_global_events(code);
  if (!(events & *(const uint32_t *)dropped))
    return;
  size_t count;
  VALUE *words = (VALUE *)tm_body_words(code, &count);
  for (size_t at = 0; at < count; at++) {
    const struct Twins *twins = twins_of(words[at]);
    if (twins->traced)
      words[at] = twins->plain;
  }
  /* This rewrites it again for the events that remain, its own hooks' among them. */
  rb_iseq_trace_set(code, events & ~*(const uint32_t *)dropped);
}

void tm_untracing_undo(void)
{
  uint32_t dropped =
      is_due && is_possible() ? *rewritten_events & ~*hooked_events & CALL_EVENTS : 0;
  if (!dropped)
    return;
  *rewritten_events &= ~dropped;
  tm_each_object(untrace, &dropped);
  tm_jit_note_stale_code();
  is_due = *rewritten_events & CALL_EVENTS;
}
