#include "recorder/collectors/matcher.h"

#include "format/record.h"
#include "recorder/base/methods.h"
#include "recorder/base/names.h"
#include "recorder/base/recorder.h"
#include "recorder/base/regions.h"
#include "recorder/code/method-tables.h"

#include <string.h>

enum {
  ANSWER_SLOTS = 1 << 10,
  NAME_SLOTS = 1 << 12,
};

static struct {
  TmCallee call;
  uint32_t epoch;
  TmMatch match;
} answers[ANSWER_SLOTS];

/* A method's name is never freed, so these need no epoch. */
static struct {
  ID name;
  bool wanted;
} names[NAME_SLOTS];

static uint32_t class_changes;

static const TmPattern *pattern_at(uint32_t index)
{
  return &tm_recorder.control->collectors[index].pattern;
}

void tm_matcher_forget(void)
{
  class_changes++;
}

void tm_matcher_clear(void)
{
  memset(answers, 0, sizeof answers);
  memset(names, 0, sizeof names);
}

bool tm_matcher_wants_id(ID name)
{
  size_t slot = tm_hash_words(name, 0) % NAME_SLOTS;
  if (names[slot].name != name) {
    names[slot].wanted = tm_method_name_is_wanted(tm_name_of_id(name));
    names[slot].name = name;
  }
  return names[slot].wanted;
}

static bool fits_kind(const TmPattern *pattern, bool is_singleton)
{
  return pattern->kind != (is_singleton ? TM_PATTERN_INSTANCE : TM_PATTERN_SINGLETON);
}

bool tm_matcher_fits_kind(uint32_t collector, VALUE holder)
{
  VALUE object;
  return fits_kind(pattern_at(collector), tm_singleton_object(holder, &object));
}

static bool names_holder(const TmPattern *pattern, VALUE holder)
{
  if (!pattern->owner[0])
    return true;
  VALUE module = holder;
  if (!fits_kind(pattern, tm_singleton_object(holder, &module)))
    return false;
  const char *name = tm_name_of_module(module);
  return tm_glob_matches(pattern->owner, name ? name : "");
}

bool tm_matcher_names(uint32_t collector, VALUE holder)
{
  return names_holder(pattern_at(collector), holder);
}

bool tm_matcher_names_holder(VALUE holder)
{
  for (uint32_t i = 0; i < tm_recorder.control->n_collectors; i++)
    if (pattern_at(i)->owner[0] && names_holder(pattern_at(i), holder))
      return true;
  return false;
}

bool tm_matcher_names_path(const char *path)
{
  for (uint32_t i = 0; i < tm_recorder.control->n_collectors; i++)
    if (tm_glob_matches(pattern_at(i)->owner, path))
      return true;
  return false;
}

bool tm_matcher_is_further_up(VALUE klass, VALUE module, VALUE other)
{
  /* A class with prepended modules is in the chain twice; its methods are at the second place. */
  bool passed_other = false;
  bool further = false;
  for (VALUE link = klass; link && module != other; link = tm_chain_next(link)) {
    if (tm_chain_module(link) == other) {
      passed_other = true;
      further = false;
    } else if (tm_chain_module(link) == module) {
      further = passed_other;
    }
  }
  return further;
}

bool tm_matcher_is_universal(VALUE module)
{
  return rb_class_inherited_p(tm_class_of(rb_cObject), module) == tm_vm.yes;
}

static bool matches_by_inheritance(const TmPattern *pattern, const TmCallee *call)
{
  /* Log#* means the logger's methods, not `class` and `puts` as well. */
  if (call->through_super ||
      (tm_glob_has_wildcard(pattern->method) && tm_matcher_is_universal(call->owner)))
    return false;
  for (VALUE link = call->receiver_class; link; link = tm_chain_next(link)) {
    VALUE holder = tm_chain_module(link);
    if (holder == call->owner)
      break;
    if (names_holder(pattern, holder) && rb_class_inherited_p(holder, call->owner) == tm_vm.yes)
      return true;
  }
  return false;
}

TmMatch tm_matcher_find_afresh(const TmCallee *call)
{
  const char *name = tm_name_of_id(call->name);
  TmMatch match = {0};
  for (uint32_t i = 0; name && i < tm_recorder.control->n_collectors; i++) {
    const TmPattern *pattern = pattern_at(i);
    if (!tm_glob_matches(pattern->method, name))
      continue;
    bool own = names_holder(pattern, call->owner);
    if (own || matches_by_inheritance(pattern, call)) {
      match = (TmMatch){.found = true, .inherited = !own, .collector = i};
      tm_regions_note_match(i);
    }
  }
  return match;
}

/* The class nearest to the receiver that the collector names, so that a wildcard keeps the heirs of
 * one method apart. */
static VALUE named_holder(const TmPattern *pattern, const TmCallee *call)
{
  VALUE object;
  if (!pattern->owner[0])
    return call->owner;
  bool is_of_module = tm_singleton_object(call->receiver_class, &object) && tm_is_module(object);
  VALUE own = is_of_module ? call->receiver_class : rb_class_real(call->receiver_class);
  if (names_holder(pattern, own) && tm_module_name(is_of_module ? object : own))
    return own;
  for (VALUE link = tm_chain_next(own); link; link = tm_chain_next(link)) {
    VALUE holder = tm_chain_module(link);
    if (holder == call->owner || (holder != own && names_holder(pattern, holder)))
      return holder;
  }
  return call->owner;
}

static TmText *label_of(const TmCallee *call, uint32_t collector)
{
  static char label[TM_TEXT_MAX];
  VALUE holder = named_holder(pattern_at(collector), call);
  tm_method_label(label, sizeof label, holder, tm_name_of_id(call->name));
  return tm_text_of_label(label);
}

TmMatch tm_matcher_find(const TmCallee *call)
{
  size_t slot = tm_hash_words(call->receiver_class ^ call->owner << 1, call->name) % ANSWER_SLOTS;
  const TmCallee *known = &answers[slot].call;
  uint32_t epoch = tm_vm_epoch() + class_changes;
  if (answers[slot].epoch != epoch || known->receiver_class != call->receiver_class ||
      known->owner != call->owner || known->name != call->name ||
      known->through_super != call->through_super) {
    TmMatch match = tm_matcher_find_afresh(call);
    if (match.found && tm_recorder.control->collectors[match.collector].collect)
      match.label = label_of(call, match.collector);
    answers[slot].match = match;
    answers[slot].call = *call;
    answers[slot].epoch = epoch;
  }
  return answers[slot].match;
}
