/* Reads the program's objects without allocating or calling a method. Any of Ruby's internal
 * objects may be passed. */
#pragma once

#include "recorder/base/vm.h"

#include <string.h>

enum {
  RUBY_TYPE_OBJECT = 0x01,
  RUBY_TYPE_STRING = 0x05,
  RUBY_TYPE_REGEXP = 0x06,
  RUBY_TYPE_HASH = 0x08,
  RUBY_TYPE_DATA = 0x0c,
};

static inline bool tm_has_type(VALUE object, VALUE type)
{
  return !(object & 7) && tm_is_true(object) && (*(const VALUE *)object & 0x1f) == type;
}

static inline bool tm_is_symbol(VALUE object)
{
  return (object & 0xff) == RUBY_STATIC_SYMBOL_TAG || tm_has_type(object, RUBY_TYPE_SYMBOL);
}

/* Points into Ruby's heap, and need not end with a zero byte. */
typedef struct {
  const char *start;
  size_t length;
} TmBytes;

static inline TmBytes tm_bytes_of_text(const char *text)
{
  return (TmBytes){text, strlen(text)};
}

/* `start` is NULL unless it is a String. */
TmBytes tm_bytes_of(VALUE string);
bool tm_bytes_equal(TmBytes bytes, const char *text);

/* These give nil if there is none, or the first argument is of another type. */
VALUE tm_hash_value(VALUE hash, const char *key);
VALUE tm_instance_variable(VALUE object, ID name);

/* Also nil for a constant that `autoload` has only promised. */
VALUE tm_loaded_constant(VALUE module, const char *name);

/* 0 if the program has no such symbol. */
ID tm_existing_id(TmBytes name);

/* Visits every slot of the heap that is in use. */
void tm_each_object(void (*visit)(VALUE object, void *data), void *data);

void tm_hash_each(VALUE hash, void (*visit)(VALUE key, VALUE value));
