#include "recorder/snapshots/heap-walk.h"

#include "recorder/base/names.h"
#include "recorder/objects/followed.h"
#include "recorder/snapshots/walk/classes.h"
#include "recorder/snapshots/walk/finalizer-table.h"
#include "recorder/snapshots/walk/layout.h"
#include "recorder/snapshots/walk/links.h"
#include "recorder/snapshots/walk/naming.h"
#include "recorder/snapshots/walk/references.h"
#include "recorder/snapshots/walk/scratch.h"

_Static_assert((size_t)TM_PACKER_PIECE_SIZE <= TM_WALK_PIECE_MAX, "a piece must fit the sink");

enum {
  FIXED_SCRATCH = 4 << 20,
  /* An object's row, its number by place, and its reference if one Array holds them all. */
  SCRATCH_PER_OBJECT = sizeof(TmReached) + 8 + sizeof(VALUE) + sizeof(TmPackedReference),
  FETCHED_AHEAD = 4,
};

typedef struct {
  const char *name;
  VALUE object;
} Root;

static TM_LIST_OF(Root) roots;
static TM_LIST_OF(uint32_t) unreached;
static uint32_t n_packed;
static uint64_t total_bytes;

size_t tm_heap_walk_scratch_size(size_t live_slots)
{
  return FIXED_SCRATCH + live_slots * SCRATCH_PER_OBJECT;
}

static void add_root(VALUE object, uint32_t link)
{
  uint32_t number = tm_reach(object);
  if (!number)
    return;
  tm_reached(number)->is_root = true;
  tm_pack_root((TmPackedReference){number, link});
}

static void add_global(VALUE symbol, VALUE value)
{
  if (tm_reach(value))
    add_root(value, tm_link_named(TM_LINK_GLOBAL, symbol));
}

static void add_if_living_thread(VALUE object)
{
  if (strcmp(tm_data_name(object), "VM/thread") != 0 || !tm_context_of_thread(object))
    return;
  const char *name = tm_name_of_string(tm_thread_name_of(object));
  const char *kept = name ? strdup(name) : object == tm_vm_main_thread()->object ? "main" : "";
  add_root(object, tm_link_with_text(TM_LINK_THREAD, kept));
}

/* Packs every object that has been found, and so all that those lead to. */
static void drain(void)
{
  while (n_packed < tm_reached_count()) {
    TmReached object = *tm_reached(++n_packed);
    if (n_packed + FETCHED_AHEAD <= tm_reached_count())
      __builtin_prefetch((const void *)tm_reached(n_packed + FETCHED_AHEAD)->address);
    add_if_living_thread(object.address);
    uint64_t bytes = tm_references_gather(n_packed);
    tm_name_references(object.address, object.role);
    size_t count;
    const TmPackedReference *references = tm_references(&count);
    tm_pack_object(tm_packed_class_of(object.address, object.role), bytes, references, count);
    total_bytes += bytes;
  }
}

static void add_named_roots(void)
{
  add_root(rb_cObject, tm_link_with_text(TM_LINK_CONSTANT, "Object"));
  tm_each_global(add_global);
  VALUE binding = tm_top_constant(tm_layout.top_binding);
  if (tm_has_type(binding, RUBY_TYPE_DATA) && strcmp(tm_data_name(binding), "binding") == 0)
    add_root(*tm_data_of(binding), tm_link_with_text(TM_LINK_GLOBAL, "main"));
}

static void note_root(const char *name, VALUE object, void *unused)
{
  TM_LIST_ADD(roots, (Root){name, object});
}

static void note_finalizers(VALUE finalizers)
{
  note_root("finalizers", finalizers, NULL);
}

static bool is_machine_stack(const Root *root)
{
  return strcmp(root->name, "machine_context") == 0;
}

static void add_rubys_roots(void)
{
  for (const Root *root = roots.rows; root < roots.rows + roots.count; root++) {
    uint32_t number = tm_reached_number(root->object);
    if (!is_machine_stack(root) && !(number && tm_reached(number)->is_root))
      add_root(root->object, tm_link_with_text(TM_LINK_ROOT, root->name));
  }
}

/* For pointers that merely happen to be there, and explain only what nothing else does. */
static void add_last_resort(VALUE object, const char *name)
{
  if (tm_reached_number(object))
    return;
  add_root(object, tm_link_with_text(TM_LINK_ROOT, name));
  drain();
}

static void add_cached(void)
{
  for (VALUE object; (object = tm_references_next_cached());)
    add_last_resort(object, "inline cache");
}

static void walk(void)
{
  rb_objspace_reachable_objects_from_root(note_root, NULL);
  tm_each_unlisted_finalizer(note_finalizers);
  tm_layout_complete();
  tm_links_start();
  add_named_roots();
  drain();
  add_rubys_roots();
  drain();
  add_cached();
  for (const Root *root = roots.rows; root < roots.rows + roots.count; root++)
    if (is_machine_stack(root))
      add_last_resort(root->object, root->name);
  add_cached();
}

static void pack_followed(void)
{
  size_t count;
  const TmFollowed *followed = tm_followed_objects(&count);
  for (size_t i = 0; i < count; i++) {
    uint32_t number = tm_reached_number(followed[i].object);
    if (number)
      tm_pack_sampled(number, followed[i].id);
    else
      TM_LIST_ADD(unreached, followed[i].id);
  }
}

TmWalkOutcome tm_heap_walk(TmWalkSink *sink, void *data, TmWalkTotals *totals)
{
  switch (setjmp(tm_walk_escape)) {
  case TM_ESCAPE_NO_MEMORY:
    return TM_WALK_OUT_OF_MEMORY;
  case TM_ESCAPE_SINK_FAILED:
    return TM_WALK_SINK_FAILED;
  default:
    break;
  }
  tm_names_stop_converting();
  tm_pack_start(sink, data);
  walk();
  pack_followed();
  tm_links_pack();
  tm_pack_end(n_packed);
  *totals = (TmWalkTotals){n_packed, total_bytes, unreached.rows, unreached.count};
  return TM_WALK_DONE;
}
