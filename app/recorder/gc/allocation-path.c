#include "recorder/gc/allocation-path.h"

#include "recorder/base/readable.h"
#include "recorder/base/vm.h"

/* The leading fields of rb_objspace_t. */
typedef struct {
  size_t malloc_limit, malloc_increase;
  uint32_t flags;
  uint32_t hook_events;
} ObjectSpace;

enum {
  FLAG_HAS_HOOK = 1 << 8,
  VM_WORDS_TO_SEARCH = 256, /* rb_vm_t is several times as large */
};

static ObjectSpace *space;

void tm_allocation_path_find(void)
{
  if (ruby_api_version[0] != 3 || ruby_api_version[1] > 2 || !&ruby_current_vm_ptr)
    return;
  size_t malloc_limit = rb_gc_stat(tm_symbol("malloc_increase_bytes_limit"));
  for (int i = 0; !space && i < VM_WORDS_TO_SEARCH; i++) {
    ObjectSpace *candidate = ruby_current_vm_ptr[i];
    if (tm_is_readable(candidate, sizeof *candidate) && candidate->malloc_limit == malloc_limit &&
        !candidate->hook_events && !(candidate->flags & FLAG_HAS_HOOK))
      space = candidate;
  }
}

void tm_allocation_path_confirm(uint32_t events)
{
  if (space && (space->hook_events != events || !(space->flags & FLAG_HAS_HOOK)))
    space = NULL;
}

void tm_allocation_path_keep_fast(void)
{
  if (space && !(space->hook_events & RUBY_EVENT_NEWOBJ))
    space->flags &= ~(uint32_t)FLAG_HAS_HOOK;
}
