#include "recorder/collectors/targets.h"

#include "recorder/base/names.h"
#include "recorder/base/recorder.h"
#include "recorder/base/regions.h"
#include "recorder/base/spool-writer.h"
#include "recorder/code/code-hooks.h"
#include "recorder/code/method-tables.h"
#include "recorder/code/values.h"
#include "recorder/collectors/ancestors.h"
#include "recorder/collectors/matcher.h"
#include "recorder/collectors/watch.h"

#include <string.h>

enum {
  SCAN_SLOTS = 1 << 12
};

/* The tables read since the last GC, so that many heirs of one class do not each read its. */
static struct {
  const TmVmMethodTable *table;
  uint32_t collector, epoch;
  TmTie tie;
} scans[SCAN_SLOTS];

static bool has_seen_c_method; /* that a collector's class has or may inherit */

static const TmPattern *pattern_at(uint32_t collector)
{
  return &tm_recorder.control->collectors[collector].pattern;
}

static bool is_c_method(const TmDefinition *method)
{
  return method->kind == TM_BODY_C || method->kind == TM_BODY_ATTRIBUTE;
}

static bool wants(uint32_t collector, ID name)
{
  return tm_matcher_wants_id(name) &&
         tm_glob_matches(pattern_at(collector)->method, tm_name_of_id(name));
}

static bool matches(VALUE holder, const TmDefinition *method)
{
  TmCallee call = {.receiver_class = holder, .owner = method->owner, .name = method->name};
  return tm_matcher_find_afresh(&call).found;
}

/* Ruby 3.1 announces no constant, and none announces that an outer module's name has spread. */
static bool may_be_named_unannounced(VALUE holder)
{
  VALUE module = holder;
  tm_singleton_object(holder, &module);
  if (!tm_is_module(module) || tm_module_name(module))
    return false;
  return !rb_class_attached_object || tm_is_true(rb_class_path_cached(module));
}

static TmTie own_tie(VALUE holder, uint32_t collector)
{
  if (tm_matcher_names(collector, holder))
    return TM_TIE_NAMED;
  return may_be_named_unannounced(holder) && tm_matcher_fits_kind(collector, holder)
             ? TM_TIE_POSSIBLE
             : TM_TIE_NONE;
}

static TmTie tie_of(VALUE holder, uint32_t collector)
{
  TmTie own = own_tie(holder, collector);
  TmTie inherited = own == TM_TIE_NAMED ? own : tm_ancestors_find(holder, collector);
  return own > inherited ? own : inherited;
}

static bool is_new_scan(const TmVmMethodTable *table, uint32_t collector, TmTie tie)
{
  size_t slot = tm_hash_words((uintptr_t)table, collector) % SCAN_SLOTS;
  uint32_t epoch = tm_vm_epoch() + (uint32_t)rb_gc_count(); /* even if the GC hooks are cut */
  if (scans[slot].table == table && scans[slot].collector == collector &&
      scans[slot].epoch == epoch && scans[slot].tie >= tie)
    return false;
  scans[slot].table = table;
  scans[slot].collector = collector;
  scans[slot].epoch = epoch;
  scans[slot].tie = tie;
  return true;
}

static void scan(VALUE holder, const TmVmMethodTable *table, uint32_t collector, TmTie tie)
{
  TmDefinition method;
  if (!is_new_scan(table, collector, tie))
    return;
  for (int at = 0; tm_table_next(table, &at, &method);) {
    if (!wants(collector, method.name))
      continue;
    has_seen_c_method |= is_c_method(&method);
    if (tie == TM_TIE_NAMED && !tm_regions_has_matched(collector))
      matches(holder, &method);
    if (method.code)
      tm_code_hook(method.code);
  }
}

/* Watches the Ruby methods that `holder` has and inherits. */
static void adopt(VALUE holder, uint32_t collector, TmTie tie)
{
  bool is_wild = tm_glob_has_wildcard(pattern_at(collector)->method);
  for (VALUE link = holder; link; link = tm_chain_next(link)) {
    VALUE module = tm_chain_module(link);
    if (module != holder) {
      if (is_wild && (tie == TM_TIE_POSSIBLE || tm_matcher_is_universal(module)))
        continue;
      tm_ancestors_add(module, collector, tie == TM_TIE_POSSIBLE ? tie : TM_TIE_ANCESTOR);
    }
    scan(holder, tm_table_of_link(link), collector, tie);
  }
}

static bool is_visible(VALUE holder, const TmDefinition *method)
{
  return method->owner == holder || tm_visible_method(holder, method->name).owner == method->owner;
}

static void watch_c_methods(VALUE holder, bool with_inherited)
{
  TmDefinition method;
  for (VALUE link = holder; link && !tm_watch_sees_c_calls(); link = tm_chain_next(link)) {
    if (!with_inherited && tm_chain_module(link) != holder)
      continue;
    for (int at = 0; tm_table_next(tm_table_of_link(link), &at, &method);)
      if (is_c_method(&method) && tm_matcher_wants_id(method.name) && is_visible(holder, &method) &&
          matches(holder, &method))
        tm_watch_c_calls(method.owner, method.name);
  }
}

/* Whether a `class` or `module` statement for it is under way. */
static bool is_open(VALUE holder)
{
  const TmRubyThread *thread = tm_thread_current();
  VALUE module = holder;
  tm_singleton_object(holder, &module);
  if (!thread)
    return false;
  for (TmLevel level = (TmLevel)thread->context->frame; level < tm_context_bottom(thread->context);
       level += tm_vm.frame_size) {
    const TmVmFrame *frame = (const TmVmFrame *)level;
    if (frame->self != module || tm_frame_kind(frame) != TM_FRAME_KIND_BODY)
      continue;
    const char *label = tm_string_text(rb_iseq_label(frame->iseq));
    if (strstr(label, "<class:") == label || strstr(label, "<module:") == label)
      return true;
  }
  return false;
}

static void watch_c_methods_if_heir(VALUE holder, void *ancestor)
{
  if (rb_class_inherited_p(holder, (VALUE)ancestor) == tm_vm.yes && tm_matcher_names_holder(holder))
    watch_c_methods(holder, !is_open(holder));
}

/* The hook on C calls is dear, so it is worth a walk of the heap to see whether it is needed. */
static void watch_c_methods_of_heirs(VALUE ancestor)
{
  if (!tm_watch_sees_c_calls())
    tm_each_module(watch_c_methods_if_heir, (void *)ancestor);
}

/* `heirs_follow` if each of them is looked at anyway. */
static void consider_method(VALUE holder, ID name, bool heirs_follow)
{
  if (!tm_matcher_wants_id(name))
    return;
  TmTie nearest = TM_TIE_NONE;
  for (uint32_t i = 0; i < tm_recorder.control->n_collectors; i++) {
    TmTie tie = wants(i, name) ? tie_of(holder, i) : TM_TIE_NONE;
    nearest = tie > nearest ? tie : nearest;
  }
  TmDefinition method = tm_own_method(holder, name);
  has_seen_c_method |= is_c_method(&method);
  if (nearest == TM_TIE_NONE || method.kind == TM_BODY_NONE)
    return;
  if (nearest == TM_TIE_NAMED)
    matches(holder, &method);

  if (method.code)
    tm_code_hook(method.code);
  else if (is_c_method(&method) && nearest == TM_TIE_NAMED)
    tm_watch_c_calls(holder, name);
  else if (is_c_method(&method) && nearest == TM_TIE_ANCESTOR && !heirs_follow)
    watch_c_methods_of_heirs(holder);
}

void tm_targets_method_added(VALUE holder, ID name)
{
  consider_method(holder, name, false);
}

void tm_targets_rescan(VALUE holder)
{
  TmDefinition method;
  for (int at = 0; tm_table_next(tm_table_of_module(holder), &at, &method);)
    tm_targets_method_added(holder, method.name);
}

/* Returns whether it may also have a C method to watch. */
static bool adopt_if_named(VALUE holder)
{
  bool is_named = false;
  for (uint32_t i = 0; i < tm_recorder.control->n_collectors; i++) {
    TmTie tie = pattern_at(i)->owner[0] ? own_tie(holder, i) : TM_TIE_NONE;
    if (tie != TM_TIE_NONE)
      adopt(holder, i, tie);
    is_named |= tie == TM_TIE_NAMED;
  }
  return is_named && has_seen_c_method;
}

void tm_targets_holder_changed(VALUE holder, bool is_finished)
{
  if (adopt_if_named(holder))
    watch_c_methods(holder, is_finished);
}

static bool brings_c_method(VALUE mixin, uint32_t collector)
{
  TmDefinition method;
  for (VALUE link = mixin; link; link = tm_chain_next(link))
    for (int at = 0; tm_table_next(tm_table_of_link(link), &at, &method);)
      if (is_c_method(&method) && wants(collector, method.name))
        return true;
  return false;
}

void tm_targets_mixed_in(VALUE holder, VALUE mixin)
{
  if (adopt_if_named(holder))
    watch_c_methods(holder, !is_open(holder));
  for (uint32_t i = 0; i < tm_recorder.control->n_collectors; i++) {
    TmTie tie = tm_ancestors_find(holder, i);
    if (tie != TM_TIE_NONE)
      adopt(holder, i, tie);
    if (tie == TM_TIE_ANCESTOR && has_seen_c_method && brings_c_method(mixin, i))
      watch_c_methods_of_heirs(holder);
  }
}

/* RubyGems is in every process, with attributes named request, source and the like. A bare name
 * does not mean those, and should not pay for a hook on them. */
static bool came_before_program(VALUE holder)
{
  static const char *const LIBRARIES[] = {"Gem", "Bundler", "DidYouMean", "ErrorHighlight",
                                          "SyntaxSuggest"};
  VALUE module = holder;
  tm_singleton_object(holder, &module);
  const char *name = tm_module_name(module);
  size_t length = name ? strcspn(name, ":") : 0;
  for (size_t i = 0; name && i < sizeof LIBRARIES / sizeof *LIBRARIES; i++)
    if (tm_bytes_equal((TmBytes){name, length}, LIBRARIES[i]))
      return true;
  return !tm_recorder.is_late;
}

void tm_targets_scan_existing(VALUE holder)
{
  TmDefinition method;
  for (int at = 0; tm_table_next(tm_table_of_module(holder), &at, &method);)
    if (tm_matcher_wants_id(method.name) &&
        (method.kind != TM_BODY_ATTRIBUTE || !came_before_program(holder)))
      consider_method(holder, method.name, true);
  tm_targets_holder_changed(holder, true);
}

void tm_targets_clear(void)
{
  memset(scans, 0, sizeof scans);
  has_seen_c_method = false;
  tm_ancestors_clear();
}

typedef struct {
  bool has_unmatched, has_reported;
  bool has_bare_name;  /* only that matches in a class which no collector names */
  bool has_exact_name; /* a wildcard leaves out what every object inherits */
} Audit;

static bool is_watched(const TmDefinition *method)
{
  if (is_c_method(method))
    return tm_watch_sees_c_calls();
  return method->code && tm_code_is_hooked(method->code);
}

static void audit_method(Audit *audit, VALUE holder, const TmDefinition *method)
{
  bool is_missed = !audit->has_reported && !is_watched(method);
  if ((!is_missed && !audit->has_unmatched) || !is_visible(holder, method) ||
      !matches(holder, method) || !is_missed)
    return;
  char label[TM_TEXT_MAX];
  tm_method_label(label, sizeof label, holder, tm_name_of_id(method->name));
  tm_spool_notice(TM_NOTICE_WATCH_FAILED, 0, label);
  audit->has_reported = true;
}

static void audit_holder(VALUE holder, void *data)
{
  Audit *audit = data;
  TmDefinition method;
  bool is_named = tm_matcher_names_holder(holder);
  if (!is_named && !audit->has_bare_name)
    return;
  /* It may be another Ractor's, which collectors do not cover. */
  if (tm_vm.has_ractors && !is_named && !tm_module_name(holder))
    return;
  for (VALUE link = holder; link; link = is_named ? tm_chain_next(link) : 0) {
    VALUE module = tm_chain_module(link);
    if (module != holder && !audit->has_exact_name && tm_matcher_is_universal(module))
      continue;
    const TmVmMethodTable *table = is_named ? tm_table_of_link(link) : tm_table_of_module(holder);
    for (int at = 0; tm_table_next(table, &at, &method);)
      if (tm_matcher_wants_id(method.name) && (is_named || method.kind != TM_BODY_ATTRIBUTE))
        audit_method(audit, holder, &method);
  }
}

void tm_targets_audit(void)
{
  Audit audit = {0};
  for (uint32_t i = 0; i < tm_recorder.control->n_collectors; i++) {
    audit.has_unmatched |= !tm_regions_has_matched(i);
    audit.has_bare_name |= !pattern_at(i)->owner[0];
    audit.has_exact_name |= !tm_glob_has_wildcard(pattern_at(i)->method);
  }
  tm_each_module(audit_holder, &audit);
}
