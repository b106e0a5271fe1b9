#include "recorder/snapshots/walk/classes.h"

#include "format/record.h"
#include "recorder/base/names.h"
#include "recorder/objects/shapes.h"
#include "recorder/snapshots/walk/packer.h"
#include "recorder/snapshots/walk/scratch.h"

#include <stdio.h>

/* What a key in the map is. */
enum {
  BY_CLASS,
  BY_TYPE,
  BY_MEMO_TYPE,
  BY_ROLE,
};

static TmMap numbers; /* each is one more than the packed class */

static const char *name_of(VALUE object, TmRole role)
{
  return role == TM_ROLE_SET      ? "(table of a Set)"
         : role == TM_ROLE_LOCALS ? "(locals)"
                                  : tm_object_class_name(object);
}

static uint32_t shared_class(VALUE object, TmRole role, uintptr_t key, uint32_t tag)
{
  uint32_t number = tm_map_get(&numbers, key, tag);
  if (!number)
    number = tm_map_add(&numbers, key, tag,
                        tm_pack_class(name_of(object, role), NULL, tag != BY_CLASS) + 1);
  return number - 1;
}

uint32_t tm_packed_class_of(VALUE object, TmRole role)
{
  if (role != TM_ROLE_NONE)
    return shared_class(object, role, role, BY_ROLE);
  if (tm_object_type(object) == RUBY_TYPE_MEMO)
    return shared_class(object, role, tm_memo_type_of(object), BY_MEMO_TYPE);
  if (tm_is_hidden(object))
    return shared_class(object, role, tm_object_type(object), BY_TYPE);
  if (!tm_module_name(object))
    return shared_class(object, role, rb_obj_class(object), BY_CLASS);

  char name[TM_TEXT_MAX]; /* the next name may take the same buffer */
  snprintf(name, sizeof name, "%s", tm_object_class_name(object));
  return tm_pack_class(name, tm_name_of_module(object), false);
}
