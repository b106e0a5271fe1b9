#include "recorder/code/values.h"

typedef int PairVisitor(VALUE key, VALUE value, VALUE data); /* returns whether to stop */

void rb_hash_foreach(VALUE hash, PairVisitor *visit, VALUE data);
long rb_str_offset(VALUE string, long characters);
ID rb_check_id_cstr(const char *name, long length, RubyEncoding *encoding);

/* Where a String keeps its length differs between versions. An offset stops at the end. */
TmBytes tm_bytes_of(VALUE string)
{
  if (!tm_has_type(string, RUBY_TYPE_STRING))
    return (TmBytes){0};
  return (TmBytes){tm_string_text(string), (size_t)rb_str_offset(string, INT32_MAX)};
}

bool tm_bytes_equal(TmBytes bytes, const char *text)
{
  return bytes.start && bytes.length == strlen(text) &&
         memcmp(bytes.start, text, bytes.length) == 0;
}

typedef struct {
  const char *key;
  VALUE value;
} Search;

static int match_key(VALUE key, VALUE value, VALUE data)
{
  Search *search = (Search *)data;
  bool matches = tm_has_type(key, RUBY_TYPE_STRING) && *tm_string_text(key) == *search->key &&
                 tm_bytes_equal(tm_bytes_of(key), search->key);
  if (matches)
    search->value = value;
  return matches;
}

/* A look-up could call the `eql?` of another key. */
VALUE tm_hash_value(VALUE hash, const char *key)
{
  Search search = {key, tm_vm.nil};
  if (tm_has_type(hash, RUBY_TYPE_HASH))
    rb_hash_foreach(hash, match_key, (VALUE)&search);
  return search.value;
}

static int visit_pair(VALUE key, VALUE value, VALUE visit)
{
  ((void (*)(VALUE, VALUE))visit)(key, value);
  return false;
}

void tm_hash_each(VALUE hash, void (*visit)(VALUE key, VALUE value))
{
  if (tm_has_type(hash, RUBY_TYPE_HASH))
    rb_hash_foreach(hash, visit_pair, (VALUE)visit);
}

VALUE tm_instance_variable(VALUE object, ID name)
{
  return tm_has_type(object, RUBY_TYPE_OBJECT) ? rb_attr_get(object, name) : tm_vm.nil;
}

/* Ruby raises on a name that is not valid in its encoding. */
ID tm_existing_id(TmBytes name)
{
  for (size_t i = 0; i < name.length; i++)
    if (name.start[i] & 0x80)
      return 0;
  return name.length ? rb_check_id_cstr(name.start, (long)name.length, rb_utf8_encoding()) : 0;
}

VALUE tm_loaded_constant(VALUE module, const char *name)
{
  ID id = tm_is_module(module) ? tm_existing_id(tm_bytes_of_text(name)) : 0;
  bool is_loaded = id && !tm_is_true(rb_autoload_p(module, id)) && rb_const_defined_at(module, id);
  return is_loaded ? rb_const_get_at(module, id) : tm_vm.nil;
}

typedef struct {
  void (*visit)(VALUE object, void *data);
  void *data;
} Visitor;

static int visit_page(void *start, void *end, size_t stride, void *data)
{
  const Visitor *visitor = data;
  for (VALUE object = (VALUE)start; object < (VALUE)end; object += stride)
    if (*(const VALUE *)object)
      visitor->visit(object, visitor->data);
  return 0;
}

void tm_each_object(void (*visit)(VALUE object, void *data), void *data)
{
  rb_objspace_each_objects(visit_page, &(Visitor){visit, data});
}
