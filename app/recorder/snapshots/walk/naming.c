#include "recorder/snapshots/walk/naming.h"

#include "recorder/code/bodies.h"
#include "recorder/code/method-tables.h"
#include "recorder/snapshots/walk/layout.h"
#include "recorder/snapshots/walk/links.h"
#include "recorder/snapshots/walk/references.h"

enum {
  ID_SCOPE_MASK = 0xe,
  ID_OF_INSTANCE_VARIABLE = 0x2,
  ID_OF_CLASS_VARIABLE = 0xc,

  ENV_IS_CAPTURED = 0x4,
  ENV_OBJECT = 1, /* an index from a frame's `env` */

  ARRAY_IS_EMBEDDED = 1 << 13,
  EMBEDDED_LENGTH_SHIFT = 15,
};

/* rb_env_t: the variables that a closure has captured. */
typedef struct {
  VALUE flags, code;
  const VALUE *end, *values;
  unsigned size;
} Environment;

static bool is_held(VALUE value)
{
  return tm_references_name(value, TM_PLAIN_LINK) != NULL;
}

/* A name is looked at only once it is known to lead to an object. */
static void name(TmHeapLinkKind kind, VALUE symbol, VALUE value)
{
  if (is_held(value))
    tm_references_name(value, tm_link_named(kind, symbol));
}

static bool give_role(VALUE hash, TmRole role)
{
  TmReached *reached = tm_references_name(hash, TM_PLAIN_LINK);
  if (!reached || tm_object_type(hash) != RUBY_TYPE_HASH)
    return false;
  reached->role = (uint8_t)role;
  return true;
}

/* Before Ruby 4.0, a Set keeps its elements as the keys of a Hash. */
static bool is_set(VALUE object)
{
  VALUE set = tm_top_constant(tm_layout.set);
  return tm_is_module(set) && tm_is_true(rb_class_inherited_p(rb_obj_class(object), set));
}

static int name_variable(ID id, VALUE value, VALUE holder)
{
  ID scope = id & ID_SCOPE_MASK;
  if (id == tm_layout.set_table && is_set(holder) && give_role(value, TM_ROLE_SET))
    return 0;
  if (scope == ID_OF_INSTANCE_VARIABLE || scope == ID_OF_CLASS_VARIABLE)
    name(TM_LINK_VARIABLE, rb_id2sym(id), value);
  return 0;
}

static void name_constant(VALUE symbol, VALUE value)
{
  tm_links_note_constant(value);
  name(TM_LINK_CONSTANT, symbol, value);
}

static long length_of(VALUE array)
{
  VALUE flags = tm_word_of(array, 0);
  VALUE mask = tm_ruby_is_before(3, 2) ? 0x3 : 0x7f;
  return (long)(flags & ARRAY_IS_EMBEDDED ? flags >> EMBEDDED_LENGTH_SHIFT & mask
                                          : tm_word_of(array, 2));
}

static void name_elements(VALUE array)
{
  for (long i = 0, length = length_of(array); i < length; i++)
    tm_references_name(rb_ary_entry(array, i), TM_ELEMENT_LINK);
}

static int name_pair(VALUE key, VALUE value, VALUE role)
{
  tm_references_name(key, role == TM_ROLE_SET ? TM_ELEMENT_LINK : TM_KEY_LINK);
  if (role == TM_ROLE_LOCALS && tm_is_symbol(key))
    name(TM_LINK_THREAD_LOCAL, key, value);
  else
    tm_references_name(value, TM_ELEMENT_LINK);
  return 0;
}

/* rb_struct_members() would copy the list into a subclass, which allocates. A Range has none. */
static void name_members(VALUE object)
{
  VALUE members = tm_vm.nil;
  for (VALUE link = tm_class_of(object); link && members == tm_vm.nil; link = tm_chain_next(link))
    if (tm_is_module(link))
      members = rb_attr_get(link, tm_layout.members);
  long count = tm_has_type(members, RUBY_TYPE_ARRAY) ? rb_num2long(rb_struct_size(object)) : 0;
  for (long i = 0; i < count; i++)
    name(TM_LINK_MEMBER, rb_ary_entry(members, i), rb_struct_aref(object, rb_int2inum(i)));
}

static void name_locals(VALUE code, const VALUE *values, size_t n_values)
{
  int count;
  const ID *names = tm_body_locals(code, &count);
  for (size_t i = 0; names && i < (size_t)count && i < n_values; i++)
    if (is_held(values[i]) && rb_id2str(names[i]))
      name(TM_LINK_LOCAL, rb_id2sym(names[i]), values[i]);
}

static bool has_locals(VALUE code)
{
  return tm_layout.has_locals && is_held(code) && tm_is_memo(code, TM_MEMO_CODE);
}

static void name_self(VALUE self)
{
  tm_references_name(self, tm_link_with_text(TM_LINK_LOCAL, "self"));
}

static void name_captured(const Environment *environment)
{
  if (has_locals(environment->code))
    name_locals(environment->code, environment->values, environment->size);
}

/* Captured variables have moved into an environment, though the stack may still have copies. */
static void name_frame(const TmContext *context, const TmVmFrame *frame)
{
  if (!frame->pc || !has_locals(frame->iseq))
    return;
  name_self(frame->self);
  if (frame->env[TM_ENV_FLAGS] & ENV_IS_CAPTURED) {
    if (is_held(frame->env[ENV_OBJECT]))
      name_captured((const Environment *)frame->env[ENV_OBJECT]);
    return;
  }
  int count;
  tm_body_locals(frame->iseq, &count);
  const VALUE *values = frame->env + TM_ENV_METHOD - count;
  if (values >= context->stack && frame->env < context->stack + context->stack_size)
    name_locals(frame->iseq, values, (size_t)count);
}

static void name_fiber_local(VALUE symbol, VALUE value)
{
  name(TM_LINK_THREAD_LOCAL, symbol, value);
}

static void name_context(const TmContext *context)
{
  if (!context)
    return;
  tm_each_fiber_local(context, name_fiber_local);
  give_role(tm_fiber_storage(context), TM_ROLE_LOCALS);
  for (TmLevel level = (TmLevel)context->frame; level < tm_context_bottom(context);
       level += tm_vm.frame_size)
    name_frame(context, (const TmVmFrame *)level);
}

static void name_set_elements(void)
{
  size_t count;
  const TmPackedReference *references = tm_references(&count);
  for (size_t i = 0; i < count; i++)
    if (references[i].link == TM_PLAIN_LINK)
      tm_references_name(tm_reached(references[i].target)->address, TM_ELEMENT_LINK);
}

static void name_data(VALUE object)
{
  const char *type = tm_data_name(object);
  if (strcmp(type, "VM/thread") == 0) {
    give_role(rb_attr_get(object, tm_layout.thread_variables), TM_ROLE_LOCALS);
    name_context(tm_context_of_thread(object));
  } else if (strcmp(type, "fiber") == 0) {
    name_context(tm_context_of_fiber(object));
  } else if (strcmp(type, "set") == 0) {
    name_set_elements();
  } else if ((strcmp(type, "proc") == 0 || strcmp(type, "binding") == 0) && tm_data_of(object)) {
    name_self(*tm_data_of(object));
  }
}

static void name_memo(VALUE memo)
{
  if (tm_memo_type_of(memo) == TM_MEMO_CODE)
    tm_links_note_code(memo);
  else if (tm_memo_type_of(memo) == tm_layout.environment)
    name_captured((const Environment *)memo);
}

void tm_name_references(VALUE holder, TmRole role)
{
  bool is_visible = !tm_is_hidden(holder);
  if (is_visible) {
    tm_references_name(tm_class_of(holder), TM_CLASS_LINK);
    rb_ivar_foreach(holder, name_variable, holder);
  }
  uint32_t type = tm_object_type(holder);
  if (type == RUBY_TYPE_ARRAY)
    name_elements(holder);
  else if (type == RUBY_TYPE_HASH)
    rb_hash_stlike_foreach(holder, name_pair, role);
  else if (type == RUBY_TYPE_MEMO)
    name_memo(holder);
  else if (type == RUBY_TYPE_STRUCT && is_visible)
    name_members(holder);
  else if (type == RUBY_TYPE_DATA && is_visible)
    name_data(holder);
  else if (tm_is_module(holder))
    tm_each_constant(holder, name_constant);
}
