#include "recorder/code/method-tables.h"

#include "recorder/base/readable.h"
#include "recorder/code/values.h"

#include <string.h>

VALUE rb_mod_included_modules(VALUE module);

/* The leading fields of rb_method_definition_t. */
typedef struct {
  uint32_t flags;
  union {
    VALUE code, proc;
    struct {
      TmFunction *function, *invoker;
      int arity;
    };
    const TmMethodEntry *original;
  };
  ID original_name;
} Body;

enum {
  BODY_TYPE_MASK = 0xf,
  BODY_CODE = 0,
  BODY_FUNCTION = 1,
  BODY_WRITER = 2,
  BODY_READER = 3,
  BODY_PROC = 4,
  BODY_VISIBILITY_ONLY = 5,
  BODY_ALIAS = 6,
  BODY_OPTIMIZED = 9,
  BODY_REFINED = 11,
};

static const TmVmMethodTable *const *table_field(VALUE link)
{
  const TmVmMethodTable *const *words = (const TmVmMethodTable *const *)link;
  if (tm_ruby_is_before(3, 2))
    return (const TmVmMethodTable *const *)words[3] + 2;
  return words + (ruby_api_version[0] == 3 ? 3 : 6);
}

const TmVmMethodTable *tm_table_of_link(VALUE link)
{
  return *table_field(link);
}

VALUE tm_chain_next(VALUE link)
{
  VALUE next = rb_class_get_superclass(link);
  return tm_is_true(next) ? next : 0;
}

/* With prepended modules, its methods are in a link of their own further up. */
const TmVmMethodTable *tm_table_of_module(VALUE module)
{
  for (VALUE link = tm_chain_next(module); link && !tm_is_module(link); link = tm_chain_next(link))
    if (tm_chain_module(link) == module)
      return tm_table_of_link(link);
  return tm_table_of_link(module);
}

static void describe_proc(VALUE proc, TmDefinition *method)
{
  VALUE code = rb_proc_get_iseq(proc, NULL);
  bool is_block = code && strncmp(tm_string_text(rb_iseq_label(code)), "block ", 6) == 0;
  method->kind = is_block ? TM_BODY_RUBY : TM_BODY_SILENT;
  method->code = is_block ? code : 0;
}

/* Returns false for an entry that leaves the method to an ancestor. */
static bool describe(const TmMethodEntry *entry, TmDefinition *method)
{
  if (entry)
    *method = (TmDefinition){.name = entry->called_name, .owner = entry->owner};
  while (entry && entry->definition) {
    const Body *body = (const Body *)entry->definition;
    switch (body->flags & BODY_TYPE_MASK) {
    case BODY_ALIAS:
    case BODY_REFINED:
      entry = body->original;
      continue;
    case BODY_VISIBILITY_ONLY:
      return false;
    case BODY_CODE:
      method->kind = TM_BODY_RUBY;
      method->code = body->code;
      break;
    case BODY_PROC:
      describe_proc(body->proc, method);
      break;
    case BODY_FUNCTION:
      method->kind = TM_BODY_C;
      method->function = body->function;
      method->definition = entry->definition;
      break;
    case BODY_OPTIMIZED:
      method->kind = TM_BODY_C;
      break;
    case BODY_READER:
    case BODY_WRITER:
      method->kind = TM_BODY_ATTRIBUTE;
      break;
    default:
      break;
    }
    return true;
  }
  return false;
}

bool tm_table_next(const TmVmMethodTable *table, int *position, TmDefinition *method)
{
  while (table && *position < table->capacity) {
    const TmIdItem *item = &table->items[(*position)++];
    if (item->key && describe(item->value, method) && method->kind != TM_BODY_NONE)
      return true;
  }
  return false;
}

TmDefinition tm_own_method(VALUE module, ID name)
{
  TmDefinition method;
  return describe(tm_id_table_find(tm_table_of_module(module), name), &method) ? method
                                                                               : (TmDefinition){0};
}

TmDefinition tm_visible_method(VALUE klass, ID name)
{
  TmDefinition method;
  for (VALUE link = klass; link; link = tm_chain_next(link))
    if (describe(tm_id_table_find(tm_table_of_link(link), name), &method))
      return method;
  return (TmDefinition){0};
}

TmFunction *tm_replace_function(VALUE holder, ID name, int arity, TmFunction *function)
{
  TmFunction *former = NULL;
  TmDefinition method;
  for (int at = 0; tm_table_next(tm_table_of_module(holder), &at, &method);) {
    Body *body = (Body *)method.definition;
    if (!body || body->original_name != name || body->arity != arity || body->function == function)
      continue;
    former = former ? former : body->function;
    if (body->function == former)
      body->function = function;
  }
  return former;
}

void tm_restore_function(VALUE holder, TmFunction *function, TmFunction *former)
{
  TmDefinition method;
  for (int at = 0; former && tm_table_next(tm_table_of_module(holder), &at, &method);)
    if (method.function == function)
      ((Body *)method.definition)->function = former;
}

typedef struct {
  void (*visit)(VALUE module, void *data);
  void *data;
} Visitor;

static int visit_page(void *start, void *end, size_t stride, void *data)
{
  const Visitor *visitor = data;
  for (VALUE object = (VALUE)start; object < (VALUE)end; object += stride)
    if (tm_is_module(object) && tm_class_of(object))
      visitor->visit(object, visitor->data);
  return 0;
}

void tm_each_module(void (*visit)(VALUE module, void *data), void *data)
{
  rb_objspace_each_objects(visit_page, &(Visitor){visit, data});
}

/* With boxes, a core class has several tables. */
static bool has_boxes(void)
{
  VALUE box = tm_loaded_constant(tm_loaded_constant(rb_cObject, "Ruby"), "Box");
  return ruby_api_version[0] > 3 && tm_is_module(box) &&
         tm_is_true(rb_funcallv(box, rb_intern("enabled?"), 0, NULL));
}

static bool finds_known_method(void)
{
  ID name = rb_intern("included_modules");
  VALUE origin = rb_cModule;
  for (VALUE link = tm_chain_next(origin); link && !tm_is_module(link); link = tm_chain_next(link))
    origin = tm_chain_module(link) == rb_cModule ? link : origin;
  const TmVmMethodTable *table =
      tm_is_readable(table_field(origin), sizeof table) ? tm_table_of_link(origin) : NULL;
  const TmMethodEntry *entry = tm_is_id_table(table) ? tm_id_table_find(table, name) : NULL;
  if (!tm_is_readable(entry, sizeof *entry) || entry->called_name != name ||
      entry->owner != rb_cModule || !tm_is_readable((const void *)entry->definition, sizeof(Body)))
    return false;
  const Body *body = (const Body *)entry->definition;
  return (body->flags & BODY_TYPE_MASK) == BODY_FUNCTION && body->original_name == name &&
         body->function == RUBY_METHOD(rb_mod_included_modules) && body->arity == 0;
}

bool tm_method_tables_check_layout(void)
{
  static bool is_known;
  is_known = is_known || (!has_boxes() && finds_known_method());
  return is_known;
}
