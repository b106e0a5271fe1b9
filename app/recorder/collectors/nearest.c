#include "recorder/collectors/nearest.h"

#include "recorder/base/names.h"
#include "recorder/base/recorder.h"
#include "recorder/base/regions.h"
#include "recorder/base/spool-writer.h"
#include "recorder/code/method-tables.h"
#include "recorder/collectors/targets.h"

#include <string.h>

typedef struct {
  const TmPattern *pattern;
  unsigned distance;
  char label[TM_TEXT_MAX];
} Search;

static unsigned owner_distance(const Search *search, const char *name)
{
  const char *owner = search->pattern->owner;
  if (!owner[0])
    return 0;
  /* Leaving out the namespace is one slip, however long it is. */
  unsigned best = tm_glob_distance(owner, name, search->distance);
  for (const char *at = strstr(name, "::"); at; at = strstr(at + 2, "::")) {
    unsigned inner = 1 + tm_glob_distance(owner, at + 2, search->distance);
    best = inner < best ? inner : best;
  }
  return best;
}

static void try_table(Search *search, VALUE holder, const TmVmMethodTable *table, unsigned base)
{
  TmDefinition method;
  for (int at = 0; base < search->distance && tm_table_next(table, &at, &method);) {
    const char *name = tm_name_of_id(method.name);
    if (!name)
      continue;
    unsigned total =
        base + tm_glob_distance(search->pattern->method, name, search->distance - base);
    if (total < search->distance) {
      search->distance = total;
      tm_method_label(search->label, sizeof search->label, holder, name);
    }
  }
}

static void try_holder(VALUE holder, void *data)
{
  Search *search = data;
  VALUE module = holder;
  bool is_singleton = tm_singleton_object(holder, &module);
  const char *name = tm_name_of_module(module);
  if (!name || tm_is_own_module(name))
    return;
  const TmPattern *pattern = search->pattern;
  unsigned base = owner_distance(search, name);
  unsigned own =
      base + (pattern->kind == (is_singleton ? TM_PATTERN_INSTANCE : TM_PATTERN_SINGLETON));
  try_table(search, holder, tm_table_of_module(holder), own);

  /* An inherited method is a likely meaning only of the right class, and less so than its own. */
  if (base == 0 && pattern->owner[0])
    for (VALUE link = tm_chain_next(holder); link; link = tm_chain_next(link))
      try_table(search, holder, tm_table_of_link(link), own + 1);
}

void tm_nearest_report(void)
{
  const TmControl *control = tm_recorder.control;
  tm_targets_audit();
  for (uint32_t i = 0; i < control->n_collectors; i++) {
    if (tm_regions_has_matched(i))
      continue;
    const TmPattern *pattern = &control->collectors[i].pattern;
    /* Further than this, more of the name would be wrong than right. */
    Search search = {pattern, (unsigned)(strlen(pattern->owner) + strlen(pattern->method)) + 3};
    tm_each_module(try_holder, &search);

    tm_lock();
    if (search.label[0])
      tm_spool_write(TM_RECORD_NEAREST, TM_NUMBERS(control->collectors[i].row, search.distance),
                     search.label, NULL);
    tm_unlock();
  }
}
