#include "recorder/objects/marks.h"

#include <string.h>

enum {
  MAX_FLAGS = 8
};

static ID marked, old;
static VALUE state_key, marking, majors_key;

typedef struct {
  bool is_marked, is_old;
} Flags;

static void note_flag(Flags *flags, ID name)
{
  flags->is_marked |= name == marked;
  flags->is_old |= name == old;
}

static Flags read_flags(VALUE object)
{
  ID names[MAX_FLAGS];
  Flags flags = {0};
  for (size_t i = rb_obj_gc_flags(object, names, MAX_FLAGS); i-- > 0;)
    note_flag(&flags, names[i]);
  return flags;
}

/* Ruby would also look up the object's id, if its shape says that it has one, and that must not be
 * done to garbage. So the shape, which is the upper half of the flags, is put aside meanwhile. */
static Flags read_metadata(VALUE object)
{
  volatile VALUE *header = (VALUE *)object;
  VALUE whole = *header;
  *header = whole & UINT32_MAX;
  const RubyMetadata *entry = rb_gc_object_metadata(object);
  *header = whole;
  Flags flags = {0};
  for (; entry->name; entry++)
    note_flag(&flags, entry->name);
  return flags;
}

TmMark tm_mark_of(VALUE object)
{
  if (rb_objspace_marked_object_p)
    return rb_objspace_marked_object_p(object) ? TM_MARK_SET : TM_MARK_NONE;
  Flags flags = rb_obj_gc_flags ? read_flags(object) : read_metadata(object);
  return !flags.is_marked ? TM_MARK_NONE : flags.is_old ? TM_MARK_OLD : TM_MARK_SET;
}

size_t tm_marks_count_markings(void)
{
  return rb_gc_count() - (rb_gc_latest_gc_info(state_key) == marking);
}

size_t tm_marks_count_majors(void)
{
  return rb_gc_stat(majors_key);
}

/* Ruby allocates on the first use of each query, and that would abort it inside a hook. */
bool tm_marks_init(void)
{
  if ((!rb_objspace_marked_object_p && !rb_obj_gc_flags && !rb_gc_object_metadata) ||
      (rb_gc_active_gc_name && strcmp(rb_gc_active_gc_name(), "default") != 0))
    return false;
  marked = rb_intern("marked");
  old = rb_intern("old");
  state_key = tm_symbol("state");
  marking = tm_symbol("marking");
  majors_key = tm_symbol("major_gc_count");
  tm_mark_of(rb_ary_new());
  tm_marks_count_markings();
  tm_marks_count_majors();
  return true;
}
