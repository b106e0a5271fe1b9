#include "recorder/objects/shapes.h"

#include "recorder/base/names.h"

#include <string.h>

/* ruby_value_type */
typedef enum {
  TYPE_OBJECT = 0x01,
  TYPE_CLASS,
  TYPE_MODULE,
  TYPE_FLOAT,
  TYPE_STRING,
  TYPE_REGEXP,
  TYPE_ARRAY,
  TYPE_HASH,
  TYPE_STRUCT,
  TYPE_BIGNUM,
  TYPE_FILE,
  TYPE_DATA,
  TYPE_MATCH,
  TYPE_COMPLEX,
  TYPE_RATIONAL,
  TYPE_MEMO = TM_TYPE_MEMO,
  TYPE_INCLUDED_MODULE = 0x1c,
} Type;

enum {
  ONLY_SLOT_SIZE = 40, /* in Ruby 3.1 */
  NAME_SIZE = 512,
};

static const char *memo_name(VALUE memo)
{
  const char *name = rb_imemo_name((int)tm_object_internal_kind(memo));
  return name ? name : "unknown";
}

static const char *bracketed(const char *kind, const char *name)
{
  static char text[NAME_SIZE];
  char *end = mempcpy(stpcpy(stpcpy(text, "("), kind), name, strnlen(name, NAME_SIZE - 32));
  memcpy(end, ")", sizeof ")");
  return text;
}

static const char *anonymous_name(VALUE klass)
{
  const char *name = NULL;
  while (!name && tm_is_true(klass) && (klass = rb_class_real(rb_class_get_superclass(klass))))
    name = tm_name_of_module(klass);
  return bracketed("anonymous ", name ? name : "Class");
}

const char *tm_object_class_name(VALUE object)
{
  Type type = tm_object_type(object);
  /* In these the second word is no class, or one that is still being made. */
  if (type == TYPE_MEMO)
    return bracketed("imemo ", memo_name(object));
  if (type == TYPE_INCLUDED_MODULE)
    return "(included module)";
  if (type == TYPE_CLASS)
    return "Class";

  VALUE klass = rb_class_real(tm_class_of(object));
  if (!klass)
    return bracketed("hidden ", type == TYPE_STRING  ? "String"
                                : type == TYPE_ARRAY ? "Array"
                                : type == TYPE_HASH  ? "Hash"
                                                     : "object");
  const char *name = tm_name_of_module(klass);
  return name ? name : anonymous_name(klass);
}

/* By class, since a gem may give its own type any name. No gem can allocate for these classes. */
static bool is_plain_data(VALUE object)
{
  VALUE klass = tm_class_of(object);
  return klass == rb_cProc || klass == rb_cTime || klass == rb_cMethod || klass == rb_cBinding ||
         klass == rb_cEnumerator;
}

bool tm_object_has_plain_size(VALUE object)
{
  switch ((Type)tm_object_type(object)) {
  case TYPE_CLASS:
  case TYPE_MODULE:
  case TYPE_INCLUDED_MODULE:
  case TYPE_FILE:
    return false;
  case TYPE_DATA:
    return is_plain_data(object);
  case TYPE_MEMO:
    return !tm_is_memo(object, TM_MEMO_CODE) && strcmp(memo_name(object), "ast") != 0 &&
           strcmp(memo_name(object), "fields") != 0;
  default:
    return true;
  }
}

size_t tm_object_slot_size(VALUE object)
{
  return rb_gc_obj_slot_size ? rb_gc_obj_slot_size(object) : ONLY_SLOT_SIZE;
}
