#include "recorder/code/code-hooks.h"

#include "recorder/base/readable.h"
#include "recorder/base/threads.h"
#include "recorder/code/method-tables.h"

/* rb_event_hook_t */
typedef struct Hook {
  uint32_t flags, events;
  RubyHook *function;
  VALUE data;
  struct Hook *next;
  VALUE filter[2];
} Hook;

/* rb_hook_list_t */
typedef struct {
  Hook *first;
  uint32_t events, running;
  VALUE kind;
} HookList;

/* rb_iseq_t */
typedef struct {
  VALUE flags, wrapper;
  const VALUE *body;
  union {
    struct {
      HookList *hooks;
      uint32_t global_events;
    } v3;
    struct {
      uint32_t n_hooks, global_events;
    } v4;
  };
} Code;

typedef struct {
  int (*compare)(VALUE a, VALUE b);
  VALUE (*hash)(VALUE key);
} KeyType;

/* The leading fields of st_table. */
typedef struct {
  VALUE sizes;
  const KeyType *type;
} Table;

enum {
  EVENTS = RUBY_EVENT_CALL | RUBY_EVENT_RETURN | RUBY_EVENT_B_CALL | RUBY_EVENT_B_RETURN,
  HOOKED_BIT = 1 << 30, /* in v4.n_hooks, which Ruby only tests and counts up and down */
  TYPE_MASK = 0x1f,
  TYPE_INTERNAL = 0x1a,
  CODE_MASK = 0xf000 | TYPE_MASK, /* also the kind of internal object */

  /* In words. */
  DATA_POINTER = 4,
  RACTOR_HOOK_TABLE = 5,
  FIRST_TWIN_FIELD = 34, /* on Ruby 3.1 */
  LAST_TWIN_FIELD = 38,
  CONTEXT_SEARCH_END = 32,
};

/* It ends every list that it is in. Ruby adds at the front, and frees only what it has removed. */
static Hook our_hook = {.flags = RUBY_HOOK_SAFE | RUBY_HOOK_RAW_ARG, .events = EVENTS};
static VALUE list_kind;

static struct {
  VALUE tracepoint, enable, keywords;
  size_t n_fields; /* the words after `twin_field`, which JITs write */
  bool is_stale;
} jit;

/* The word of a body that points to its twin, which a few of Ruby's own methods have for calls
 * without optional arguments. */
static size_t twin_field;

static size_t event_field; /* the word of a context that holds the event being announced */

/* Ruby 4.0 keeps the lists in a table of the Ractor, and marks its keys. A hooked body is filed
 * under the address of its malloc'd part instead, made to look like an Integer: that never moves
 * and keeps nothing alive. A dead body's list waits there for the next at its address. */
static Table *lists;
static const KeyType *address_keys;

static VALUE filed_key(VALUE key)
{
  const Code *code = (const Code *)key;
  bool is_hooked =
      !(key & 1) && (code->flags & TYPE_MASK) == TYPE_INTERNAL && (code->v4.n_hooks & HOOKED_BIT);
  return is_hooked ? (VALUE)code->body | 1 : key;
}

static int compare_keys(VALUE a, VALUE b)
{
  return filed_key(a) != filed_key(b);
}

static VALUE hash_key(VALUE key)
{
  return address_keys->hash(filed_key(key));
}

static HookList *list_of(const Code *code)
{
  VALUE list = 0;
  if (!lists)
    return code->v3.hooks;
  rb_st_lookup(lists, (VALUE)code, &list);
  return (HookList *)list;
}

/* The link that leads to our hook, or the list's last. */
static Hook **our_place(HookList *list)
{
  Hook **link = &list->first;
  while (*link && *link != &our_hook)
    link = &(*link)->next;
  return link;
}

bool tm_code_is_hooked(VALUE code)
{
  const Code *fields = (const Code *)code;
  return lists ? fields->v4.n_hooks & HOOKED_BIT : fields->v3.hooks && *our_place(fields->v3.hooks);
}

/* From Ruby's allocator, as the lists that it makes itself are. */
static HookList *new_list(void)
{
  HookList *list = ruby_xcalloc(1, sizeof *list);
  list->kind = list_kind;
  return list;
}

static HookList *file_list(Code *code)
{
  VALUE key = (VALUE)code, list = 0;
  rb_st_delete(lists, &key, &list); /* there for a TracePoint of the program's */
  key = (VALUE)code->body | 1;
  if (!list && !rb_st_lookup(lists, key, &list))
    list = (VALUE)new_list();
  rb_st_insert(lists, key, list);
  code->v4.n_hooks |= HOOKED_BIT;
  return (HookList *)list;
}

static bool any_set(const VALUE *words, size_t count)
{
  while (count > 0 && !words[count - 1])
    count--;
  return count > 0;
}

static bool jit_has_seen(const Code *code)
{
  return any_set(code->body + twin_field + 1, jit.n_fields);
}

void tm_code_hook(VALUE code)
{
  if (tm_code_is_hooked(code))
    return;
  Code *volatile fields = (Code *)code; /* on the stack, so that a GC in here cannot move it */
  if (!lists && !fields->v3.hooks) {
    HookList *list = new_list();
    fields->v3.hooks = list;
  }
  HookList *list = lists ? file_list(fields) : fields->v3.hooks;
  *our_place(list) = &our_hook;
  list->events |= EVENTS;
  /* Any change of the global events rewrites the instructions for the list's events too. */
  uint32_t global = lists ? fields->v4.global_events : fields->v3.global_events;
  rb_iseq_trace_set(code, global ^ RUBY_EVENT_THREAD_BEGIN);
  rb_iseq_trace_set(code, global);
  jit.is_stale |= jit_has_seen(fields);
  const Code *twin = (const Code *)fields->body[twin_field];
  if (twin && tm_is_readable(twin, sizeof *twin) &&
      (twin->flags & CODE_MASK) == (fields->flags & CODE_MASK))
    tm_code_hook((VALUE)twin);
}

static VALUE enable_tracepoint(VALUE unused)
{
  return rb_method_call_kw(1, &jit.keywords, jit.enable, true);
}

static const TmEvent no_event;

static VALUE leave_own_code(VALUE data)
{
  TmRubyThread *thread = tm_thread_current();
  const TmEvent **event = (const TmEvent **)data;
  rb_tracepoint_disable(jit.tracepoint);
  if (*event == &no_event)
    *event = NULL;
  if (thread)
    thread->own_code = 0;
  return tm_vm.nil;
}

/* Enabling a TracePoint is the one way to make the JITs start again. If it is enabled, another
 * thread is in this loop. */
void tm_code_hooks_commit(void)
{
  while (jit.is_stale && !rb_tracepoint_enabled_p(jit.tracepoint)) {
    jit.is_stale = false;
    TmRubyThread *thread = tm_thread_current();
    const TmContext *context = thread ? thread->context : tm_vm_current_context();
    if (thread)
      thread->own_code = (TmLevel)context->frame;
    /* Ruby announces nothing to the program's TracePoints while an event is under way. */
    const TmEvent **event = (const TmEvent **)context + event_field;
    *event = *event ? *event : &no_event;
    rb_ensure(enable_tracepoint, tm_vm.nil, leave_own_code, (VALUE)event);
  }
}

static void find_event_field(VALUE tracepoint, void *unused)
{
  const TmEvent *event = rb_tracearg_from_tracepoint(tracepoint);
  for (size_t i = 0; !event_field && i < CONTEXT_SEARCH_END; i++)
    if (((const TmEvent *const *)event->context)[i] == event)
      event_field = i;
}

static bool has_jit(void)
{
  VALUE vm = rb_const_get(rb_cObject, rb_intern("RubyVM"));
  return rb_const_defined_at(vm, rb_intern("YJIT")) || rb_const_defined_at(vm, rb_intern("ZJIT"));
}

/* A body ends with the table of its outer variables, its twin, and words that stay 0 until a JIT
 * counts a call of it. */
static bool find_last_fields(const Code *unrun)
{
  bool is_old = ruby_api_version[0] == 3 && ruby_api_version[1] <= 2;
  jit.n_fields = !has_jit() ? 0 : is_old ? 4 : 6;
  for (twin_field = FIRST_TWIN_FIELD; twin_field <= LAST_TWIN_FIELD; twin_field++)
    if (unrun->body[twin_field - 1] && !any_set(unrun->body + twin_field, 2) &&
        !jit_has_seen(unrun))
      return true;
  return false;
}

static bool find_lists(void)
{
  static const KeyType filed_keys = {compare_keys, hash_key};
  VALUE ractor = rb_funcallv(rb_cRactor, rb_intern("current"), 0, NULL);
  Table *const *words = ((Table *const *const *)ractor)[DATA_POINTER];
  if (!tm_is_readable(words, (RACTOR_HOOK_TABLE + 1) * sizeof *words) || (VALUE)words[0] != ractor)
    return false;
  Table *table = words[RACTOR_HOOK_TABLE];
  if (!tm_is_readable(table, sizeof *table) || !tm_is_readable(table->type, sizeof *table->type) ||
      table->type->hash != rb_st_numhash)
    return false;
  address_keys = table->type;
  table->type = &filed_keys;
  lists = table;
  return true;
}

static bool holds_our_tracepoint(const Code *code)
{
  const HookList *list = list_of(code);
  if (!tm_is_readable(list, sizeof *list) || !tm_is_readable(list->first, sizeof(Hook)))
    return false;
  const Hook *hook = list->first;
  list_kind = list->kind;
  return list->events == RUBY_EVENT_B_CALL && hook->events == RUBY_EVENT_B_CALL &&
         hook->flags == (RUBY_HOOK_SAFE | RUBY_HOOK_RAW_ARG) && hook->data == jit.tracepoint &&
         !hook->next && (!lists || code->v4.n_hooks == 1);
}

static VALUE keep(VALUE object)
{
  rb_gc_register_mark_object(object);
  return object;
}

static int probe_events;

static void count_probe_event(VALUE data, const TmEvent *event)
{
  probe_events++;
}

static bool check_layout(VALUE probe)
{
  VALUE code = keep(rb_proc_get_iseq(probe, NULL));
  if (!find_last_fields((const Code *)code) || (ruby_api_version[0] > 3 && !find_lists()))
    return false;
  our_hook.data = tm_vm.nil;
  jit.tracepoint = keep(rb_tracepoint_new(0, RUBY_EVENT_B_CALL, find_event_field, NULL));
  jit.enable = keep(rb_obj_method(jit.tracepoint, tm_symbol("enable")));
  jit.keywords = keep(rb_hash_new());
  rb_hash_aset(jit.keywords, tm_symbol("target"), probe);

  enable_tracepoint(tm_vm.nil);
  if (holds_our_tracepoint((const Code *)code)) {
    our_hook.function = count_probe_event;
    tm_code_hook(code);
    rb_funcallv(probe, rb_intern("call"), 0, NULL);
  }
  rb_tracepoint_disable(jit.tracepoint);
  rb_obj_hide(jit.tracepoint); /* from ObjectSpace.each_object */
  rb_obj_hide(jit.enable);
  return probe_events == 2 && event_field;
}

static RubyHook *outer_listener, *inner_listener;

static void tell_both(VALUE data, const TmEvent *event)
{
  bool is_call = tm_event_is_ruby_call(event);
  (is_call ? outer_listener : inner_listener)(data, event);
  (is_call ? inner_listener : outer_listener)(data, event);
}

bool tm_code_hooks_listen(VALUE probe, RubyHook *listener)
{
  static bool is_known;
  if (outer_listener) {
    inner_listener = listener;
    our_hook.function = tell_both;
  } else {
    is_known = tm_method_tables_check_layout() && check_layout(probe);
    our_hook.function = outer_listener = listener;
  }
  return is_known;
}
