#include "recorder/code/patches.h"

#include "recorder/base/recorder.h"
#include "recorder/code/bodies.h"

#include <search.h>
#include <stdlib.h>

enum {
  STATE_FLAGS = 0xf0000 /* of an instruction sequence: these tell one that is being compiled */
};

typedef struct {
  size_t at;
  VALUE plain, traced;
} Patch;

typedef struct {
  const VALUE *body;
  /* These tell it from a later one in its place. */
  VALUE *words;
  size_t n_words;
  VALUE state;

  size_t n_patches;
  Patch *patches; /* in the same block */
} PatchedBody;

static void *patched_bodies; /* a tree for tsearch() */

static int compare_bodies(const void *a, const void *b)
{
  const VALUE *first = ((const PatchedBody *)a)->body, *second = ((const PatchedBody *)b)->body;
  return (first > second) - (first < second);
}

static PatchedBody describe(VALUE code)
{
  PatchedBody body = {.body = tm_body_of(code), .state = *(const VALUE *)code & STATE_FLAGS};
  body.words = (VALUE *)tm_body_words(code, &body.n_words);
  return body;
}

/* Any change of the global events rewrites the instructions for the body's own hooks too. */
void tm_patches_refresh(VALUE code, uint32_t global_events)
{
  rb_iseq_trace_set(code, global_events ^ RUBY_EVENT_THREAD_BEGIN);
  rb_iseq_trace_set(code, global_events);
}

static void remember(PatchedBody *body)
{
  PatchedBody **place = tsearch(body, &patched_bodies, compare_bodies);
  if (!place) {
    free(body);
  } else if (*place != body) {
    free(*place);
    *place = body;
  }
}

void tm_patches_apply(VALUE code, uint32_t global_events)
{
  PatchedBody now = describe(code);
  VALUE *before = tm_grow(NULL, 0, (now.n_words + 1) * sizeof *before);
  if (before)
    memcpy(before, now.words, now.n_words * sizeof *before);
  tm_patches_refresh(code, global_events);

  size_t n_changed = 0;
  for (size_t at = 0; before && at < now.n_words; at++)
    n_changed += before[at] != now.words[at];
  PatchedBody *body = tm_grow(NULL, 0, sizeof *body + n_changed * sizeof *body->patches);
  if (body) {
    *body = now;
    body->patches = (Patch *)(body + 1);
    for (size_t at = 0; body->n_patches < n_changed && at < now.n_words; at++)
      if (before[at] != now.words[at])
        body->patches[body->n_patches++] = (Patch){at, before[at], now.words[at]};
    remember(body);
  }
  free(before);
}

typedef struct {
  bool (*release)(VALUE code);
  uint32_t (*global_events)(VALUE code);
} Undoing;

static void undo(VALUE code, void *data)
{
  const Undoing *undoing = data;
  if (!tm_is_memo(code, TM_MEMO_CODE))
    return;
  PatchedBody *const *place =
      tfind(&(PatchedBody){.body = tm_body_of(code)}, &patched_bodies, compare_bodies);
  if (!place)
    return;
  const PatchedBody *body = *place, now = describe(code);
  if (now.words != body->words || now.n_words != body->n_words || now.state != body->state ||
      !undoing->release(code))
    return;
  for (const Patch *patch = body->patches; patch < body->patches + body->n_patches; patch++)
    if (body->words[patch->at] == patch->traced)
      body->words[patch->at] = patch->plain;
  /* The program may have enabled a TracePoint meanwhile. */
  tm_patches_refresh(code, undoing->global_events(code));
}

void tm_patches_undo_all(bool (*release)(VALUE code), uint32_t (*global_events)(VALUE code))
{
  if (!patched_bodies)
    return;
  tm_each_object(undo, &(Undoing){release, global_events});
  tdestroy(patched_bodies, free);
  patched_bodies = NULL;
}
