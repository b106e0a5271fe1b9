#include "recorder/snapshots/walk/layout.h"

#include "recorder/base/readable.h"
#include "recorder/base/source.h"
#include "recorder/code/bodies.h"
#include "recorder/code/method-tables.h"

#include <link.h>

enum {
  WORDS_TO_SEARCH = 16,
  N_MEMO_TYPES = 16,
  LOWEST_ADDRESS = 4096,
  STORAGE_AFTER_LOCALS = 3, /* words of a context */
};

/* rb_const_entry_t */
typedef struct {
  int flags, line;
  VALUE value;
} Constant;

/* rb_global_variable and rb_global_entry */
typedef struct {
  int counter, is_tracing;
  VALUE *data;
  TmFunction *getter, *setter;
  void (*marker)(VALUE *);
} Variable;

typedef struct {
  const Variable *variable;
  ID name;
} Global;

TmHeapLayout tm_layout;

static struct {
  ID known_constant, known_global;
  const VALUE *statics, *statics_end; /* Ruby's variables that start as zero */
  const TmIdTable *globals;
  /* In words; 0 where unknown. */
  size_t constants_in_class, context_in_thread, locals_in_context;
  size_t context_in_fiber; /* in bytes */
  VALUE (*thread_name)(VALUE thread);
} found;

static const TmIdTable *const *tables_of(VALUE module)
{
  return (const TmIdTable *const *)(tm_ruby_is_before(3, 2) ? tm_word_of(module, 3) : module);
}

static void find_constants(void)
{
  const TmIdTable *const *tables = tables_of(rb_cObject);
  for (size_t i = 1; i < WORDS_TO_SEARCH && !found.constants_in_class; i++) {
    if (!tm_is_readable(&tables[i], sizeof(VALUE)) || !tm_is_id_table(tables[i]))
      continue;
    const Constant *constant = tm_id_table_find(tables[i], found.known_constant);
    if (tm_is_readable(constant, sizeof *constant) && constant->value == rb_cModule)
      found.constants_in_class = i;
  }
}

static void find_globals(void)
{
  for (const VALUE *word = found.statics; word < found.statics_end && !found.globals; word++) {
    if (!tm_is_id_table((const void *)*word))
      continue;
    const Global *global = tm_id_table_find((const TmIdTable *)*word, found.known_global);
    if (tm_is_readable(global, sizeof *global) && global->name == found.known_global &&
        tm_is_readable(global->variable, sizeof(Variable)) &&
        global->variable->marker == rb_gvar_var_marker)
      found.globals = (const TmIdTable *)*word;
  }
}

static uint32_t find_memo_type(const char *name)
{
  uint32_t type = 0;
  while (type < N_MEMO_TYPES && strcmp(rb_imemo_name((int)type), name) != 0)
    type++;
  return type;
}

void tm_layout_complete(void)
{
  find_constants();
  find_globals();
  tm_layout.environment = find_memo_type("env");
  tm_layout.call_cache = find_memo_type("callcache");
  tm_layout.constant_cache = find_memo_type("constcache");
  tm_layout.fields = tm_ruby_is_before(4, 0) ? N_MEMO_TYPES : find_memo_type("fields");
}

void tm_each_global(TmNamedVisitor *visit)
{
  for (int i = 0; found.globals && i < found.globals->capacity; i++) {
    const TmIdItem *item = &found.globals->items[i];
    const Variable *variable = item->key ? ((const Global *)item->value)->variable : NULL;
    if (variable && variable->marker == rb_gvar_val_marker)
      visit(tm_id_item_symbol(item), (VALUE)variable->data);
    else if (variable && variable->marker == rb_gvar_var_marker && variable->data)
      visit(tm_id_item_symbol(item), *variable->data);
  }
}

static const TmIdTable *constants_of(VALUE module)
{
  return found.constants_in_class ? tables_of(module)[found.constants_in_class] : NULL;
}

void tm_each_constant(VALUE module, TmNamedVisitor *visit)
{
  const TmIdTable *table = constants_of(module);
  for (int i = 0; table && i < table->capacity; i++)
    if (table->items[i].key)
      visit(tm_id_item_symbol(&table->items[i]), ((const Constant *)table->items[i].value)->value);
}

VALUE tm_top_constant(ID name)
{
  const Constant *constant = tm_id_table_find(constants_of(rb_cObject), name);
  return constant ? constant->value : 0;
}

static const TmContext *if_alive(const TmContext *context)
{
  return context && context->stack && context->frame ? context : NULL;
}

const TmContext *tm_context_of_thread(VALUE thread)
{
  const VALUE *data = tm_data_of(thread);
  return data && found.context_in_thread
             ? if_alive((const TmContext *)data[found.context_in_thread])
             : NULL;
}

const TmContext *tm_context_of_fiber(VALUE fiber)
{
  const char *data = (const char *)tm_data_of(fiber);
  const TmContext *context = data ? (const TmContext *)(data + found.context_in_fiber) : NULL;
  return context && found.context_in_fiber && context->fiber == data ? if_alive(context) : NULL;
}

void tm_each_fiber_local(const TmContext *context, TmNamedVisitor *visit)
{
  const TmIdTable *table = ((const TmIdTable *const *)context)[found.locals_in_context];
  if (!tm_is_id_table(table))
    return;
  for (int i = 0; i < table->capacity; i++)
    if (table->items[i].key)
      visit(tm_id_item_symbol(&table->items[i]), (VALUE)table->items[i].value);
}

VALUE tm_fiber_storage(const TmContext *context)
{
  return tm_ruby_is_before(3, 2)
             ? 0
             : tm_word_of((VALUE)context, found.locals_in_context + STORAGE_AFTER_LOCALS);
}

VALUE tm_thread_name_of(VALUE thread)
{
  return found.thread_name ? found.thread_name(thread) : tm_vm.nil;
}

/* Ruby is known by a function, since an exported variable could be a copy in the program. */
static int find_statics(struct dl_phdr_info *library, size_t size, void *data)
{
  bool is_ruby = false;
  for (int i = 0; i < library->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
    uintptr_t start = library->dlpi_addr + segment->p_vaddr, end = start + segment->p_memsz;
    if (segment->p_type != PT_LOAD)
      continue;
    is_ruby |= start <= (uintptr_t)rb_gvar_var_marker && (uintptr_t)rb_gvar_var_marker < end;
    if (is_ruby && segment->p_memsz > segment->p_filesz) {
      found.statics = (const VALUE *)((start + segment->p_filesz) & -sizeof(VALUE));
      found.statics_end = (const VALUE *)(end & -sizeof(VALUE));
    }
  }
  return is_ruby;
}

static void find_contexts(const TmContext *context)
{
  for (size_t i = 1; i < WORDS_TO_SEARCH && !found.context_in_thread; i++)
    if (tm_word_of((VALUE)context->thread, i) == (VALUE)context)
      found.context_in_thread = i;
  if ((const VALUE *)context->thread != tm_data_of(context->thread->object))
    found.context_in_thread = 0;

  size_t distance = (size_t)((const char *)context - (const char *)context->fiber);
  found.context_in_fiber = distance < WORDS_TO_SEARCH * sizeof(VALUE) ? distance : 0;

  /* Ruby 4.0 has serial numbers before the locals. */
  size_t at = sizeof *context / sizeof(VALUE);
  while (tm_word_of((VALUE)context, at) && tm_word_of((VALUE)context, at) < LOWEST_ADDRESS)
    at++;
  found.locals_in_context = at;
}

static VALUE learn(VALUE native, VALUE probe)
{
  if (tm_layout.members)
    return tm_vm.nil;
  tm_layout = (TmHeapLayout){
      .members = rb_intern("__members__"),
      .thread_variables = rb_intern("locals"),
      .set_table = rb_intern("@hash"),
      .set = rb_intern("Set"),
      .top_binding = rb_intern("TOPLEVEL_BINDING"),
      .has_locals = tm_bodies_check_layout(probe),
  };
  found.known_constant = rb_intern("Module");
  found.known_global = rb_intern("$/");
  dl_iterate_phdr(find_statics, NULL);
  find_contexts(tm_vm_current_context());
  if (tm_method_tables_check_layout())
    found.thread_name = (VALUE(*)(VALUE))tm_own_method(rb_cThread, rb_intern("name")).function;
  return tm_vm.nil;
}

static void prepare(VALUE native)
{
  rb_define_singleton_method(native, "learn_heap_layout", RUBY_METHOD(learn), 1);
}

const TmSource tm_heap_layout_source = {.prepare = prepare};
