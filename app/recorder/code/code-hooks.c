#include "recorder/code/code-hooks.h"

#include "recorder/base/readable.h"
#include "recorder/code/jit.h"
#include "recorder/code/method-tables.h"
#include "recorder/code/patches.h"
#include "recorder/code/untracing.h"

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
};

/* It ends every list that it is in. Ruby adds at the front, and frees only what it has removed. */
static Hook our_hook = {.flags = RUBY_HOOK_SAFE | RUBY_HOOK_RAW_ARG, .events = EVENTS};
static VALUE list_kind;

static size_t n_jit_fields; /* the words after `twin_field`, which JITs write */

/* The word of a body that points to its twin, which a few of Ruby's own methods have for calls
 * without optional arguments. */
static size_t twin_field;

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
  return any_set(code->body + twin_field + 1, n_jit_fields);
}

uint32_t tm_code_global_events(VALUE code)
{
  const Code *fields = (const Code *)code;
  return lists ? fields->v4.global_events : fields->v3.global_events;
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
  tm_patches_apply(code, tm_code_global_events(code));
  if (jit_has_seen(fields))
    tm_jit_note_stale_code();
  const Code *twin = (const Code *)fields->body[twin_field];
  if (twin && tm_is_readable(twin, sizeof *twin) &&
      (twin->flags & CODE_MASK) == (fields->flags & CODE_MASK))
    tm_code_hook((VALUE)twin);
}

/* Ruby leaves a disabled TracePoint's hook in a list that has others. If it later cleaned out the
 * last one, it would free the list while the body still points to it. The hooks are not freed, as a
 * thread may be running them. */
static void drop_deleted_hooks(HookList *list)
{
  list->events = 0;
  list->kind = list_kind; /* this word also has the request for cleaning */
  for (Hook **link = &list->first; *link;) {
    if ((*link)->flags & RUBY_HOOK_DELETED) {
      *link = (*link)->next;
    } else {
      list->events |= (*link)->events;
      link = &(*link)->next;
    }
  }
}

/* The list stays, for the next time: a thread may be about to run it. Returns whether the body is
 * left without hooks. */
static bool unhook(VALUE code)
{
  if (!tm_code_is_hooked(code))
    return false;
  Code *volatile fields = (Code *)code;
  HookList *list = list_of(fields);
  *our_place(list) = NULL;
  drop_deleted_hooks(list);
  if (jit_has_seen(fields))
    tm_jit_note_stale_code();
  if (!lists)
    return !list->first;

  fields->v4.n_hooks &= ~(uint32_t)HOOKED_BIT;
  if (list->first) {
    VALUE key = (VALUE)fields->body | 1;
    rb_st_delete(lists, &key, NULL);
    rb_st_insert(lists, code, (VALUE)list);
  }
  return !fields->v4.n_hooks;
}

void tm_code_hooks_commit(void)
{
  tm_jit_discard_stale_code();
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
  n_jit_fields = !has_jit() ? 0 : is_old ? 4 : 6;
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

static bool holds_tracepoint(const Code *code, VALUE tracepoint)
{
  const HookList *list = list_of(code);
  if (!tm_is_readable(list, sizeof *list) || !tm_is_readable(list->first, sizeof(Hook)))
    return false;
  const Hook *hook = list->first;
  list_kind = list->kind;
  return list->events == RUBY_EVENT_B_CALL && hook->events == RUBY_EVENT_B_CALL &&
         hook->flags == (RUBY_HOOK_SAFE | RUBY_HOOK_RAW_ARG) && hook->data == tracepoint &&
         !hook->next && (!lists || code->v4.n_hooks == 1);
}

static unsigned probe_events;

static void count_probe_event(VALUE data, const TmEvent *event)
{
  probe_events++;
}

static bool check_layout(VALUE probe)
{
  VALUE code = rb_proc_get_iseq(probe, NULL);
  rb_gc_register_mark_object(code);
  if (!find_last_fields((const Code *)code) || (ruby_api_version[0] > 3 && !find_lists()))
    return false;
  our_hook.data = tm_vm.nil;
  VALUE tracepoint = tm_jit_aim_tracepoint(probe);
  if (holds_tracepoint((const Code *)code, tracepoint)) {
    our_hook.function = count_probe_event;
    tm_code_hook(code);
    tm_untracing_learn(code);
    rb_funcallv(probe, rb_intern("call"), 0, NULL);
  }
  rb_tracepoint_disable(tracepoint);
  return probe_events == 2 && tm_jit_is_understood();
}

static RubyHook *outer_listener, *inner_listener;

static void tell_both(VALUE data, const TmEvent *event)
{
  bool is_call = tm_event_is_ruby_call(event);
  RubyHook *first = is_call ? outer_listener : inner_listener;
  RubyHook *second = is_call ? inner_listener : outer_listener;
  first(data, event); /* in which the session may end */
  second(data, event);
}

static bool is_known;

void tm_code_hooks_check_layout(VALUE probe)
{
  is_known = tm_method_tables_check_layout() && check_layout(probe);
}

bool tm_code_hooks_listen(RubyHook *listener)
{
  if (outer_listener) {
    inner_listener = listener;
    our_hook.function = tell_both;
  } else {
    our_hook.function = outer_listener = listener;
  }
  return is_known;
}

void tm_code_hooks_remove_all(void)
{
  tm_patches_undo_all(unhook, tm_code_global_events);
  if (outer_listener)
    our_hook.function = count_probe_event; /* another Ractor may have it in hand */
  outer_listener = inner_listener = NULL;
}
