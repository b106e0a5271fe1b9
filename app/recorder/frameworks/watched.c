#include "recorder/frameworks/watched.h"

#include "recorder/base/recorder.h"
#include "recorder/base/requests.h"
#include "recorder/base/spare-stack.h"
#include "recorder/code/bodies.h"
#include "recorder/code/code-hooks.h"

#include <stdlib.h>
#include <string.h>

/* Nothing here keeps a body alive. Its first words, which are its size and the address of its
 * instructions, tell it from a later one in its place. */
typedef struct {
  const VALUE *body;
  VALUE first_words[2];
  const TmHandler *handler;
  int argument;
} Entry;

static Entry *entries;
static size_t n_entries, capacity;

/* The body's own entry, or the free one for it. */
static Entry *entry_for(const VALUE *body)
{
  size_t at = tm_hash_words((uintptr_t)body, 0) & (capacity - 1);
  while (entries[at].body && entries[at].body != body)
    at = (at + 1) & (capacity - 1);
  return &entries[at];
}

static bool make_room(void)
{
  if (n_entries < capacity / 2)
    return true;
  size_t old_capacity = capacity, new_capacity = capacity ? 2 * capacity : 64;
  Entry *old = entries, *grown = tm_grow(NULL, 0, new_capacity * sizeof *grown);
  if (!grown)
    return false;
  entries = grown;
  capacity = new_capacity;
  for (size_t i = 0; i < old_capacity; i++)
    if (old[i].body)
      *entry_for(old[i].body) = old[i];
  free(old);
  return true;
}

void tm_watched_add(VALUE code, const TmHandler *handler, int argument)
{
  if (!make_room())
    return;
  const VALUE *body = tm_body_of(code);
  Entry *entry = entry_for(body);
  n_entries += !entry->body;
  *entry = (Entry){body, {body[0], body[1]}, handler, argument};
  tm_code_hook(code);
}

static const Entry *find(VALUE code)
{
  const VALUE *body = tm_body_of(code);
  const Entry *entry = entries ? entry_for(body) : NULL;
  return entry && entry->body && memcmp(entry->first_words, body, sizeof entry->first_words) == 0
             ? entry
             : NULL;
}

/* Reloaded code often lands exactly where the old was. */
const TmHandler *tm_watched_handler(VALUE code)
{
  const Entry *entry = tm_is_memo(code, TM_MEMO_CODE) ? find(code) : NULL;
  return entry && tm_code_is_hooked(code) ? entry->handler : NULL;
}

void tm_watched_on_event(VALUE data, const TmEvent *event)
{
  TmRubyThread *thread = tm_recording() ? tm_thread_of(event) : NULL;
  const Entry *entry = thread && !thread->own_code ? find(event->frame->iseq) : NULL;
  if (!entry)
    return;
  TmWatchedCall call = {thread, event, tm_event_level(event), tm_vm.nil};
  if (!tm_event_is_ruby_call(event)) {
    if (entry->handler->leave)
      entry->handler->leave(&call);
  } else if (entry->handler->enter) {
    tm_raise_if_stack_is_full();
    call.argument = tm_frame_local(event->frame, entry->argument);
    entry->handler->enter(&call);
  }
}

void tm_watched_meet_call(const TmRunningCall *running)
{
  const TmVmFrame *frame = running->frame;
  const TmHandler *handler = entries ? tm_watched_handler(frame->iseq) : NULL;
  if (!handler || !handler->is_replayed)
    return;
  TmEvent event = {RUBY_EVENT_CALL, running->fiber->context, frame, frame->self};
  VALUE argument = tm_frame_local(frame, find(frame->iseq)->argument);
  tm_requests_replay(running->fiber);
  handler->enter(&(TmWatchedCall){running->thread, &event, (TmLevel)frame, argument});
  tm_requests_replay(NULL);
}

void tm_watched_clear(void)
{
  free(entries);
  entries = NULL;
  n_entries = capacity = 0;
}

void tm_watched_end_request(const TmWatchedCall *call)
{
  tm_request_end(call->thread, call->level);
}
