/* What Ruby exports for walking its heap, and the first words of its objects. */
#pragma once

#include "recorder/code/values.h"
#include "recorder/objects/shapes.h"

enum {
  RUBY_TYPE_NONE = 0x00,
  RUBY_TYPE_STRUCT = 0x09,
  RUBY_TYPE_MEMO = 0x1a,
  RUBY_TYPE_INCLUDED_MODULE = 0x1c,
  RUBY_TYPE_ZOMBIE = 0x1d,
  RUBY_TYPE_MOVED = 0x1e,
};

/* Each visitor returns 0 to go on. */
int rb_hash_stlike_foreach(VALUE hash, int (*visit)(VALUE key, VALUE value, VALUE data),
                           VALUE data);
void rb_ivar_foreach(VALUE object, int (*visit)(ID name, VALUE value, VALUE data), VALUE data);

void rb_objspace_reachable_objects_from(VALUE object, void (*visit)(VALUE, void *), void *data);
void rb_objspace_reachable_objects_from_root(void (*visit)(const char *root, VALUE, void *),
                                             void *data);
size_t rb_obj_memsize_of(VALUE object);
const char *rb_objspace_data_type_name(VALUE object);
const char *rb_imemo_name(int type);
VALUE rb_struct_aref(VALUE object, VALUE index);
VALUE rb_struct_size(VALUE object);
void rb_gvar_val_marker(VALUE *value);
void rb_gvar_var_marker(VALUE *variable);
int rb_objspace_markable_object_p(VALUE object) __attribute__((weak)); /* up to 3.3 */

static inline VALUE tm_word_of(VALUE object, size_t index)
{
  return ((const VALUE *)object)[index];
}

static inline uint32_t tm_memo_type_of(VALUE memo)
{
  return tm_word_of(memo, 0) >> 12 & 0xf;
}

/* Ruby code cannot see it. */
static inline bool tm_is_hidden(VALUE object)
{
  return tm_object_type(object) >= RUBY_TYPE_MEMO || !tm_word_of(object, 1);
}

/* What a C extension, or Ruby, calls the structure that it wraps. Empty if there is no name. */
static inline const char *tm_data_name(VALUE object)
{
  const char *name =
      tm_object_type(object) == RUBY_TYPE_DATA ? rb_objspace_data_type_name(object) : NULL;
  return name ? name : "";
}

/* That structure, unless it is embedded. */
static inline const VALUE *tm_data_of(VALUE object)
{
  return (const VALUE *)tm_word_of(object, 4);
}
