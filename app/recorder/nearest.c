#include "recorder/nearest.h"

#include "recorder/recorder.h"
#include "recorder/regions.h"
#include "recorder/spool-writer.h"

#include <string.h>

typedef struct {
  const TmPattern *pattern;
  unsigned distance;
  char label[TM_TEXT_MAX];
} Search;

static unsigned least(unsigned a, unsigned b)
{
  return a < b ? a : b;
}

/* Edits that turn `glob` into `text`, in halves: a change of letter case is one half. A wildcard
 * stands for anything at no cost. Gives up at `limit`. */
static unsigned distance(const char *glob, const char *text, unsigned limit)
{
  unsigned row[TM_PATTERN_MAX + 1] = {0};
  size_t length = strlen(glob);
  for (size_t i = 1; i <= length; i++)
    row[i] = row[i - 1] + (glob[i - 1] == '*' ? 0 : 2);

  for (; *text; text++) {
    unsigned diagonal = row[0];
    unsigned best = row[0] += 2;
    for (size_t i = 1; i <= length; i++) {
      char letter = glob[i - 1];
      unsigned change = letter == *text ? 0 : (letter | 0x20) == (*text | 0x20) ? 1 : 2;
      unsigned gap = least(row[i], row[i - 1]);
      unsigned above = row[i];
      row[i] = letter == '*' ? gap : least(diagonal + change, gap + 2);
      diagonal = above;
      best = least(best, row[i]);
    }
    if (best >= limit)
      return limit;
  }
  return row[length];
}

static unsigned owner_distance(const Search *search, const char *name)
{
  const char *owner = search->pattern->owner;
  if (!owner[0])
    return 0;
  /* Leaving out the namespace is one slip, however long it is. */
  unsigned best = distance(owner, name, search->distance);
  for (const char *at = strstr(name, "::"); at; at = strstr(at + 2, "::"))
    best = least(best, 1 + distance(owner, at + 2, search->distance));
  return best;
}

static void try_names(Search *search, VALUE holder, VALUE names, unsigned base)
{
  VALUE symbol;
  for (long i = 0; base < search->distance && (symbol = rb_ary_entry(names, i)) != tm_vm.nil; i++) {
    const char *name = tm_string_text(rb_sym2str(symbol));
    unsigned total = base + distance(search->pattern->method, name, search->distance - base);
    if (total < search->distance) {
      search->distance = total;
      tm_method_label(search->label, sizeof search->label, holder, name);
    }
  }
}

static void try_holder(Search *search, VALUE holder, unsigned base, bool with_inherited)
{
  if (base >= search->distance)
    return;
  VALUE inherited = tm_boolean(with_inherited);
  try_names(search, holder, rb_class_instance_methods(1, &inherited, holder), base);
  try_names(search, holder, rb_class_private_instance_methods(1, &inherited, holder), base);
}

static void try_module(Search *search, VALUE module)
{
  const char *name = tm_module_name(module);
  if (!name || strncmp(name, "TidemarkRecorder", strlen("TidemarkRecorder")) == 0)
    return;
  const TmPattern *pattern = search->pattern;
  unsigned base = owner_distance(search, name);
  unsigned as_instance = base + (pattern->kind == TM_PATTERN_SINGLETON);
  unsigned as_singleton = base + (pattern->kind == TM_PATTERN_INSTANCE);
  VALUE attached;
  bool has_singleton = tm_singleton_object(tm_class_of(module), &attached);

  /* An inherited method is a likely meaning only of the right class, and less so than its own. */
  unsigned passes = base == 0 && pattern->owner[0] ? 2 : 1;
  for (unsigned inherited = 0; inherited < passes; inherited++) {
    try_holder(search, module, as_instance + inherited, inherited);
    if (has_singleton)
      try_holder(search, tm_class_of(module), as_singleton + inherited, inherited);
  }
}

static VALUE all_modules(void)
{
  VALUE space = rb_const_get(rb_cObject, rb_intern("ObjectSpace"));
  return rb_funcallv(rb_funcallv(space, rb_intern("each_object"), 1, &rb_cModule),
                     rb_intern("to_a"), 0, NULL);
}

void tm_nearest_report(void)
{
  const TmControl *control = tm_recorder.control;
  volatile VALUE modules = 0; /* on the stack, where the GC sees it */
  for (uint32_t i = 0; i < control->n_collectors; i++) {
    if (tm_regions_has_matched(i))
      continue;
    modules = modules ? modules : all_modules();
    const TmPattern *pattern = &control->collectors[i].pattern;
    /* Further than this, more of the name would be wrong than right. */
    Search search = {pattern, (unsigned)(strlen(pattern->owner) + strlen(pattern->method)) + 3};
    VALUE module;
    for (long m = 0; (module = rb_ary_entry(modules, m)) != tm_vm.nil; m++)
      try_module(&search, module);

    tm_lock();
    if (search.label[0])
      tm_spool_write(TM_RECORD_NEAREST, TM_NUMBERS(control->collectors[i].row, search.distance),
                     search.label, NULL);
    tm_unlock();
  }
}
