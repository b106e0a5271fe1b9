#include "recorder/code/bodies.h"

#include "recorder/base/readable.h"

void rb_objspace_reachable_objects_from(VALUE object, void (*visit)(VALUE, void *), void *data);
VALUE rb_iseq_path(VALUE code);
VALUE rb_iseq_realpath(VALUE code);
VALUE rb_obj_frozen_p(VALUE object);

enum {
  PROBE_LOCALS = 5,
  WORDS_TO_SEARCH = 34,
  MAX_NESTING = 16,
};

/* Places in rb_iseq_constant_body: in words, but the count's in 32-bit numbers. */
static size_t names_field, outer_field, count_field;

static bool is_code(VALUE word)
{
  return tm_is_readable((const void *)word, sizeof word) && tm_is_memo(word, TM_MEMO_CODE);
}

bool tm_bodies_check_layout(VALUE probe)
{
  const VALUE *body = tm_body_of(rb_proc_get_iseq(probe, NULL));
  ID first = rb_intern("_first");
  size_t at = 0;
  while (at < WORDS_TO_SEARCH &&
         !(tm_is_readable((const void *)body[at], sizeof first) && *(const ID *)body[at] == first))
    at++;
  names_field = at;
  while (++at < WORDS_TO_SEARCH && !(body[at] == body[at + 1] && is_code(body[at])))
    continue;
  outer_field = at; /* the next word is the method, which for the probe is the same */
  for (count_field = 2 * at; count_field < 2 * WORDS_TO_SEARCH; count_field++)
    if (((const uint32_t *)body)[count_field] == PROBE_LOCALS)
      return true;
  return false;
}

static int count_locals(VALUE code)
{
  return (int)((const uint32_t *)tm_body_of(code))[count_field];
}

const ID *tm_body_locals(VALUE code, int *count)
{
  *count = count_locals(code);
  return (const ID *)tm_body_of(code)[names_field];
}

const VALUE *tm_body_words(VALUE code, size_t *count)
{
  const VALUE *body = tm_body_of(code);
  *count = body && body[1] ? ((const uint32_t *)body)[1] : 0;
  return body ? (const VALUE *)body[1] : NULL;
}

int tm_body_find_local(VALUE code, ID name)
{
  int count;
  const ID *names = tm_body_locals(code, &count);
  for (int i = 0; name && i < count; i++)
    if (names[i] == name)
      return i;
  return -1;
}

VALUE tm_frame_local(const TmVmFrame *frame, int index)
{
  int count = count_locals(frame->iseq);
  return index >= 0 && index < count ? frame->env[TM_ENV_METHOD - count + index] : tm_vm.nil;
}

VALUE tm_body_outer(VALUE code)
{
  return tm_body_of(code)[outer_field];
}

typedef struct {
  void (*visit)(TmBytes text, bool is_regexp, void *data);
  void *data;
  VALUE code, holder;
  int nesting;
  bool is_frozen_only;
} Walk;

/* A body also refers to its file's name, and to the code around it. */
static bool lies_outside(VALUE object, VALUE code)
{
  return object == code || object == tm_body_outer(code) ||
         object == tm_body_of(code)[outer_field + 1] || object == rb_iseq_path(code) ||
         object == rb_iseq_realpath(code);
}

static bool may_enter(const Walk *walk, VALUE object)
{
  return !walk->is_frozen_only || tm_is_true(rb_obj_frozen_p(object));
}

static void walk_into(VALUE object, void *data)
{
  const Walk *walk = data;
  if (lies_outside(object, walk->code))
    return;
  bool is_inner_code = tm_is_memo(object, TM_MEMO_CODE);
  if (tm_has_type(object, RUBY_TYPE_STRING)) {
    walk->visit(tm_bytes_of(object), tm_has_type(walk->holder, RUBY_TYPE_REGEXP), walk->data);
  } else if (walk->nesting < MAX_NESTING && may_enter(walk, object) &&
             (is_inner_code || tm_has_type(object, RUBY_TYPE_ARRAY) ||
              tm_has_type(object, RUBY_TYPE_HASH) || tm_has_type(object, RUBY_TYPE_REGEXP))) {
    Walk inner = {walk->visit, walk->data,        is_inner_code ? object : walk->code,
                  object,      walk->nesting + 1, walk->is_frozen_only};
    rb_objspace_reachable_objects_from(object, walk_into, &inner);
  }
}

void tm_body_each_literal(VALUE code, void (*visit)(TmBytes text, bool is_regexp, void *data),
                          void *data)
{
  rb_objspace_reachable_objects_from(code, walk_into, &(Walk){visit, data, code, code, 0});
}

void tm_body_each_text_of(VALUE code, VALUE value,
                          void (*visit)(TmBytes text, bool is_regexp, void *data), void *data)
{
  walk_into(value, &(Walk){visit, data, code, code, .is_frozen_only = true});
}
