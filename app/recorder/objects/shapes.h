/* An object's class and size. None of this makes a Ruby object. */
#pragma once

#include "recorder/base/vm.h"

enum {
  TM_TYPE_MEMO = 0x1a
};

static inline unsigned tm_object_type(VALUE object)
{
  return *(const VALUE *)object & 0x1f;
}

/* Which kind of Ruby's internal objects it is. 0 for a closure's variables, and for all others. */
static inline unsigned tm_object_internal_kind(VALUE object)
{
  return tm_object_type(object) == TM_TYPE_MEMO ? *(const VALUE *)object >> 12 & 0xf : 0;
}

/* Its class's name, without any singleton class. Others are in brackets: "(anonymous Struct)" after
 * the nearest superclass with a name, "(hidden Array)", "(imemo env)". Works from the moment that
 * the object is announced. Good until the next call. */
const char *tm_object_class_name(VALUE object);

/* Whether Ruby works its size out from plain fields, which are in order even in garbage that waits
 * to be swept. Any other object may be half built, or have a native gem's function for its size. */
bool tm_object_has_plain_size(VALUE object);

/* Without what it owns. */
size_t tm_object_slot_size(VALUE object);
