/* A native gem whose function for an object's size must not run in a GC, nor before the object is
 * whole; and a tool that starts a GC inside a hook, where Ruby announces none. */
#include "recorder/base/ruby-api.h"

#include <stdlib.h>

void rb_add_event_hook2(RubyHook *hook, uint32_t events, VALUE data, int flags);
int rb_remove_event_hook(RubyHook *hook);
VALUE rb_define_class(const char *name, VALUE superclass);
void rb_undef_alloc_func(VALUE klass);
int rb_during_gc(void);
void rb_gc(void);

static VALUE sized_class;

static size_t size_of(const void *data)
{
  if (rb_during_gc() || *(const size_t *)data == 0)
    abort();
  return *(const size_t *)data;
}

static VALUE make_sized(VALUE self)
{
  static const RubyDataType type = {"sized", .size = size_of};
  size_t *size = ruby_xcalloc(1, sizeof *size);
  volatile VALUE object = rb_data_typed_object_wrap(sized_class, size, &type);
  rb_gc();
  *size = 50000;
  return object;
}

static void collect(VALUE data, const TmEvent *event)
{
  rb_gc();
}

static VALUE collect_inside_hook(VALUE self)
{
  rb_add_event_hook2(collect, RUBY_EVENT_NEWOBJ, self, RUBY_HOOK_SAFE | RUBY_HOOK_RAW_ARG);
  rb_ary_new();
  rb_remove_event_hook(collect);
  return self;
}

void Init_sized_native(void);

void Init_sized_native(void)
{
  sized_class = rb_define_class("Sized", rb_cObject);
  rb_undef_alloc_func(sized_class);
  rb_define_private_method(rb_cObject, "make_sized", RUBY_METHOD(make_sized), 0);
  rb_define_private_method(rb_cObject, "collect_inside_hook", RUBY_METHOD(collect_inside_hook), 0);
}
