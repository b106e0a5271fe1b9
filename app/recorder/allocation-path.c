#include "recorder/allocation-path.h"

#include "recorder/vm.h"

#include <fcntl.h>
#include <unistd.h>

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

/* Through a pipe, an address that is not readable gives an error and no fault. */
static bool copy_if_readable(const int pipe_ends[2], const ObjectSpace *from, ObjectSpace *to)
{
  ssize_t length = write(pipe_ends[1], from, sizeof *from);
  return length > 0 && read(pipe_ends[0], to, sizeof *to) == sizeof *to;
}

void tm_allocation_path_find(void)
{
  int pipe_ends[2];
  if (ruby_api_version[0] != 3 || ruby_api_version[1] > 2 || !&ruby_current_vm_ptr ||
      pipe2(pipe_ends, O_CLOEXEC | O_NONBLOCK) != 0)
    return;
  size_t malloc_limit = rb_gc_stat(tm_symbol("malloc_increase_bytes_limit"));
  for (int i = 0; !space && i < VM_WORDS_TO_SEARCH; i++) {
    ObjectSpace *candidate = ruby_current_vm_ptr[i], copy;
    if (candidate && copy_if_readable(pipe_ends, candidate, &copy) &&
        copy.malloc_limit == malloc_limit && !copy.hook_events && !(copy.flags & FLAG_HAS_HOOK))
      space = candidate;
  }
  close(pipe_ends[0]);
  close(pipe_ends[1]);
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
