/* The part of CRuby's C API that the recorder calls, declared here because Ruby's own headers
 * inline constants and object layouts that differ between the supported versions. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uintptr_t VALUE;
typedef uintptr_t ID;
typedef struct TmEvent TmEvent;

enum {
  RUBY_EVENT_LINE = 0x1,
  RUBY_EVENT_END = 0x4,
  RUBY_EVENT_CALL = 0x8,
  RUBY_EVENT_RETURN = 0x10,
  RUBY_EVENT_C_CALL = 0x20,
  RUBY_EVENT_C_RETURN = 0x40,
  RUBY_EVENT_B_CALL = 0x100,
  RUBY_EVENT_B_RETURN = 0x200,
  RUBY_EVENT_THREAD_BEGIN = 0x400,
  RUBY_EVENT_THREAD_END = 0x800,
  RUBY_EVENT_FIBER_SWITCH = 0x1000,
  RUBY_EVENT_NEWOBJ = 0x100000,
  RUBY_EVENT_GC_START = 0x400000,
  RUBY_EVENT_GC_END_MARK = 0x800000,
  RUBY_EVENT_GC_END_SWEEP = 0x1000000,
  RUBY_EVENT_GC_ENTER = 0x2000000,
  RUBY_EVENT_GC_EXIT = 0x4000000,
};

enum {
  RUBY_TYPE_ARRAY = 0x07,
  RUBY_TYPE_SYMBOL = 0x14,
  RUBY_STATIC_SYMBOL_TAG = 0x0c,
  RUBY_HOOK_SAFE = 1,
  RUBY_HOOK_DELETED = 2,
  RUBY_HOOK_RAW_ARG = 4,
  RUBY_UNBLOCK_IS_SIGNAL_SAFE = 2,
  RUBY_THREAD_EVENT_READY = 2,
  RUBY_THREAD_EVENT_RESUMED = 4,
  RUBY_THREAD_EVENT_SUSPENDED = 8,
  RUBY_THREAD_EVENT_EXITED = 16,
};

typedef struct {
  const char *name;
  void (*mark)(void *data);
  void (*free)(void *data);
  size_t (*size)(const void *data);
  void (*compact)(void *data);
  void *unused[27]; /* Ruby 4.0 reads four of these, and 4.1 is to read more */
} RubyDataType;

typedef struct {
  ID name; /* 0 after the last */
  VALUE value;
} RubyMetadata;

typedef struct {
  void (*character_length)(void);
  const char *name;
} RubyEncoding;

typedef void RubyHook(VALUE data, const TmEvent *event);
typedef void RubyJob(void *data);

extern VALUE rb_cBasicObject, rb_cClass, rb_cModule, rb_cObject, rb_cSymbol, rb_cThread;
extern VALUE rb_mGC, rb_mKernel, rb_mProcess;
extern const int ruby_api_version[3];
extern const char ruby_version[];
/* Not exported after 3.2. */
extern void *const *ruby_current_vm_ptr __attribute__((weak));
extern const bool mjit_call_p __attribute__((weak));
extern volatile uint32_t ruby_vm_event_flags __attribute__((weak));
uint32_t rb_iseq_event_flags(VALUE code, size_t position) __attribute__((weak));

VALUE rb_tracepoint_new(VALUE thread, uint32_t events, void (*hook)(VALUE tracepoint, void *data),
                        void *data);
const TmEvent *rb_tracearg_from_tracepoint(VALUE tracepoint);
VALUE rb_tracearg_lineno(TmEvent *event);
VALUE rb_tracearg_self(const TmEvent *event);
VALUE rb_profile_frame_absolute_path(VALUE frame);
VALUE rb_profile_frame_first_lineno(VALUE frame);
VALUE rb_profile_frame_label(VALUE frame);
VALUE rb_profile_frame_path(VALUE frame);
int rb_profile_frames(int start, int limit, VALUE *frames, int *lines);

size_t rb_gc_count(void);
VALUE rb_gc_disable(void);
VALUE rb_gc_enable(void);
VALUE rb_gc_latest_gc_info(VALUE key);
size_t rb_gc_stat(VALUE key);
void rb_gc_mark(VALUE object);
void rb_gc_register_mark_object(VALUE object);
VALUE rb_data_typed_object_wrap(VALUE klass, void *data, const RubyDataType *type);
VALUE rb_define_finalizer(VALUE object, VALUE proc);

VALUE rb_ary_entry(VALUE array, long index);
VALUE rb_ary_new(void);
VALUE rb_ary_push(VALUE array, VALUE item);
VALUE rb_attr_get(VALUE object, ID name);
VALUE rb_class_get_superclass(VALUE klass);
VALUE rb_class_inherited_p(VALUE module, VALUE ancestor);
VALUE rb_class_path_cached(VALUE klass);
VALUE rb_class_real(VALUE klass);
VALUE rb_const_get(VALUE module, ID name);
VALUE rb_const_get_at(VALUE module, ID name);
int rb_const_defined_at(VALUE module, ID name);
VALUE rb_autoload_p(VALUE module, ID name);
VALUE rb_define_module(const char *name);
VALUE rb_define_module_under(VALUE outer, const char *name);
void rb_define_private_method(VALUE klass, const char *name, void (*function)(void), int arity);
void rb_define_singleton_method(VALUE object, const char *name, void (*function)(void), int arity);
VALUE rb_ensure(VALUE (*body)(VALUE), VALUE argument, VALUE (*cleanup)(VALUE), VALUE data);
VALUE rb_equal(VALUE a, VALUE b);
void rb_error_arity(int argc, int min, int max);
void rb_ext_ractor_safe(bool safe);
VALUE rb_f_exec(int argc, const VALUE *argv);
VALUE rb_fiber_current(void);
VALUE rb_fiber_scheduler_get(void);
VALUE rb_funcallv(VALUE receiver, ID name, int argc, const VALUE *argv);
VALUE rb_gv_get(const char *name);
VALUE rb_hash_lookup(VALUE hash, VALUE key);
const char *rb_id2name(ID id);
VALUE rb_id2sym(ID id);
VALUE rb_int2inum(intptr_t number);
ID rb_intern(const char *name);
long rb_num2int(VALUE number);
long rb_num2long(VALUE number);
VALUE rb_obj_alloc(VALUE klass);
VALUE rb_obj_class(VALUE object);
VALUE rb_obj_method(VALUE object, VALUE name);
VALUE rb_proc_new(VALUE (*body)(VALUE, VALUE, int, const VALUE *, VALUE), VALUE data);
VALUE rb_rescue(VALUE (*body)(VALUE), VALUE argument, VALUE (*rescue)(VALUE, VALUE), VALUE data);
char *rb_string_value_ptr(volatile VALUE *string);
ID rb_sym2id(VALUE symbol);
VALUE rb_sym2str(VALUE symbol);
void *rb_thread_call_without_gvl(void *(*function)(void *), void *data, void (*unblock)(void *),
                                 void *unblock_data);
void *rb_nogvl(void *(*function)(void *), void *data, void (*unblock)(void *), void *unblock_data,
               int flags);
int rb_thread_alone(void);
VALUE rb_thread_current(void);
VALUE rb_thread_main(void);
VALUE rb_thread_local_aref(VALUE thread, ID name);
VALUE rb_errinfo(void);
void rb_set_errinfo(VALUE error);
void rb_postponed_job_flush(const void *vm) __attribute__((weak));
_Noreturn void rb_jump_tag(int tag);
int rb_postponed_job_register_one(unsigned flags, RubyJob *job, void *data) __attribute__((weak));

extern VALUE rb_cRactor, rb_eSysStackError;
RubyEncoding *rb_enc_get(VALUE string);
RubyEncoding *rb_utf8_encoding(void);
VALUE rb_hash_aset(VALUE hash, VALUE key, VALUE value);
void rb_define_alias(VALUE klass, const char *name, const char *original);
VALUE rb_singleton_class(VALUE object);
void rb_undef_method(VALUE klass, const char *name);
VALUE rb_hash_new(void);
VALUE rb_id2str(ID id);
VALUE rb_method_iseq(VALUE method) __attribute__((weak));
VALUE rb_iseq_label(VALUE code);
void rb_iseq_trace_set(VALUE code, uint32_t global_events);
VALUE rb_method_call_with_block_kw(int argc, const VALUE *argv, VALUE method, VALUE block,
                                   int has_keywords);
VALUE rb_obj_hide(VALUE object);
void rb_objspace_each_objects(int (*visit)(void *start, void *end, size_t stride, void *data),
                              void *data);
VALUE rb_proc_get_iseq(VALUE proc, int *is_proc);
void rb_remove_method_id(VALUE module, ID name);
VALUE *rb_ruby_verbose_ptr(void);
int rb_st_delete(void *table, VALUE *key, VALUE *value);
int rb_st_insert(void *table, VALUE key, VALUE value);
int rb_st_lookup(void *table, VALUE key, VALUE *value);
VALUE rb_st_numhash(VALUE key);
VALUE rb_tracepoint_disable(VALUE tracepoint);
VALUE rb_tracepoint_enabled_p(VALUE tracepoint);
_Noreturn void rb_raise(VALUE klass, const char *format, ...);
int ruby_stack_check(void);
void *ruby_xcalloc(size_t count, size_t size);

ID rb_frame_this_func(void);
VALUE rb_funcallv_kw(VALUE receiver, ID name, int argc, const VALUE *argv, int has_keywords);
VALUE rb_iseqw_new(VALUE code);
VALUE rb_obj_is_proc(VALUE object);
VALUE rb_protect(VALUE (*body)(VALUE), VALUE argument, int *failed);
void rb_set_end_proc(void (*function)(VALUE), VALUE data);
int ruby_native_thread_p(void);
int ruby_thread_has_gvl_p(void);

extern VALUE rb_cBinding, rb_cEnumerator, rb_cMethod, rb_cProc, rb_cTime;
VALUE rb_gc_location(VALUE object);
const char *rb_imemo_name(int type);
size_t rb_obj_memsize_of(VALUE object);

/* Each Ruby has one of these, or the first two: up to 3.3, up to 3.4, and from 4.0. */
int rb_objspace_marked_object_p(VALUE object) __attribute__((weak));
size_t rb_obj_gc_flags(VALUE object, ID *names, size_t limit) __attribute__((weak));
const RubyMetadata *rb_gc_object_metadata(VALUE object) __attribute__((weak));

/* Not exported after 3.3. */
void rb_objspace_each_objects_without_setup(int (*visit_page)(void *, void *, size_t, void *),
                                            void *data) __attribute__((weak));

/* Null before the version named. */
VALUE rb_class_attached_object(VALUE klass) __attribute__((weak)); /* 3.2 */
void *rb_internal_thread_add_event_hook(void (*hook)(uint32_t, const VALUE *thread, void *),
                                        uint32_t events, void *data)
    __attribute__((weak));                                                   /* 3.2 */
bool rb_internal_thread_remove_event_hook(void *hook) __attribute__((weak)); /* 3.2 */
unsigned rb_postponed_job_preregister(unsigned flags, RubyJob *job, void *data)
    __attribute__((weak));                                            /* 3.3 */
VALUE rb_gc_disable_no_rest(void) __attribute__((weak));              /* 3.3 */
void rb_postponed_job_trigger(unsigned handle) __attribute__((weak)); /* 3.3 */
int rb_objspace_garbage_object_p(VALUE object) __attribute__((weak)); /* 3.4 */
size_t rb_gc_obj_slot_size(VALUE object) __attribute__((weak));       /* 3.2 */
const char *rb_gc_active_gc_name(void) __attribute__((weak));         /* 3.4 */

/* Ruby calls a method's function with as many arguments as its arity says. */
#define RUBY_METHOD(function) ((void (*)(void))(function))
