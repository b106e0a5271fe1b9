#include "recorder/snapshots/walk/references.h"

#include "recorder/snapshots/walk/layout.h"
#include "recorder/snapshots/walk/links.h"
#include "recorder/snapshots/walk/scratch.h"

enum {
  FETCHED_AHEAD = 8
};

static TM_LIST_OF(VALUE) marked;
static TM_LIST_OF(VALUE) cached;
static TM_LIST_OF(TmPackedReference) references;

static bool is_memo(VALUE object, uint32_t type)
{
  return tm_object_type(object) == RUBY_TYPE_MEMO && tm_memo_type_of(object) == type;
}

/* A stale word of a machine stack can lead to garbage that waits to be swept, whose own
 * references may have been freed. */
static bool is_alive(VALUE object)
{
  if (object % sizeof object || !tm_is_true(object))
    return false;
  uint32_t type = tm_object_type(object);
  if (type == RUBY_TYPE_NONE || type == RUBY_TYPE_ZOMBIE || type == RUBY_TYPE_MOVED)
    return false;
  return rb_objspace_garbage_object_p ? !rb_objspace_garbage_object_p(object)
                                      : rb_objspace_markable_object_p(object);
}

static bool begins_with(const char *text, const char *start)
{
  return text && strncmp(text, start, strlen(start)) == 0;
}

static bool is_the_recorders(VALUE object)
{
  return tm_object_type(object) == RUBY_TYPE_DATA
             ? tm_is_hidden(object) && begins_with(tm_data_name(object), "tidemark")
             : begins_with(tm_module_name(object), "TidemarkRecorder");
}

uint32_t tm_reach(VALUE object)
{
  uint32_t number = tm_reached_number(object);
  if (number || !is_alive(object) || is_the_recorders(object) || is_memo(object, tm_layout.fields))
    return number;
  return tm_reached_add(object);
}

static void note_marked(VALUE object, void *unused)
{
  TM_LIST_ADD(marked, object);
}

static void note_cached(VALUE object, void *unused)
{
  if (!tm_reached_number(object))
    TM_LIST_ADD(cached, object);
}

static TmPackedReference *reference_to(uint32_t target)
{
  uint32_t position = tm_reached(target)->position;
  return position < references.count && references.rows[position].target == target
             ? &references.rows[position]
             : NULL;
}

static void add_reference(uint32_t target, uint32_t link)
{
  tm_reached(target)->position =
      (uint32_t)TM_LIST_ADD(references, (TmPackedReference){target, link});
}

/* Ruby 4.0 keeps some objects' variables in an object of their own, which names its owner. */
static bool is_part_of(VALUE object, VALUE holder)
{
  return is_alive(object) && is_memo(object, tm_layout.fields) && tm_word_of(object, 1) == holder;
}

uint64_t tm_references_gather(uint32_t holder)
{
  VALUE object = tm_reached(holder)->address;
  bool is_cache =
      is_memo(object, tm_layout.call_cache) || is_memo(object, tm_layout.constant_cache);
  marked.count = references.count = 0;
  rb_objspace_reachable_objects_from(object, is_cache ? note_cached : note_marked, NULL);

  uint64_t bytes = rb_obj_memsize_of(object);
  for (size_t i = 0; i < marked.count; i++) {
    if (i + FETCHED_AHEAD < marked.count)
      __builtin_prefetch((const void *)marked.rows[i + FETCHED_AHEAD]);
    VALUE held = marked.rows[i];
    uint32_t target = tm_reach(held);
    if (target && target != holder && !reference_to(target)) {
      add_reference(target, TM_PLAIN_LINK);
    } else if (!target && is_part_of(held, object)) {
      tm_reached_merge(held, holder);
      bytes += rb_obj_memsize_of(held);
      rb_objspace_reachable_objects_from(held, note_marked, NULL);
    }
  }
  return bytes;
}

TmReached *tm_references_name(VALUE target, uint32_t link)
{
  uint32_t number = tm_reached_number(target);
  TmPackedReference *reference = number ? reference_to(number) : NULL;
  if (!reference || tm_reached(number)->address != target)
    return NULL;
  if (reference->link == TM_PLAIN_LINK)
    reference->link = link;
  else if (link != TM_PLAIN_LINK && link != reference->link)
    add_reference(number, link);
  return tm_reached(number);
}

const TmPackedReference *tm_references(size_t *count)
{
  *count = references.count;
  return references.rows;
}

VALUE tm_references_next_cached(void)
{
  return cached.count ? cached.rows[--cached.count] : 0;
}
