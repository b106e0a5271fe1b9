#include "settings/settings-faults.h"

#include "format/method-pattern.h"

#include <glib/gi18n.h>
#include <string.h>

static const char *const FAULTS[] = {
    [TM_PATTERN_EMPTY] = N_("Type a name, such as Cart#total"),
    [TM_PATTERN_TOO_LONG] = N_("A name can be at most 255 bytes long"),
    [TM_PATTERN_INNER_SPACE] = N_("A name cannot contain spaces"),
    [TM_PATTERN_ARGUMENTS] = N_("Leave out the arguments and their brackets"),
    [TM_PATTERN_NO_CLASS] = N_("The class is missing before the # or dot"),
    [TM_PATTERN_BAD_CLASS] =
        N_("A class name starts with a capital letter, as in Shop::Cart#total"),
    [TM_PATTERN_NO_METHOD] = N_("The method is missing after the class; * stands for any"),
    [TM_PATTERN_BAD_METHOD] = N_("The method’s part is not a Ruby method name"),
    [TM_PATTERN_NO_LABEL] = N_("The label is missing after “request:”; * stands for any"),
};

static const char *name_fault(const char *name, TmPatternFault (*parse)(const char *, TmPattern *))
{
  TmPattern pattern;
  if (!g_utf8_validate(name, -1, NULL))
    return _("A name must be UTF-8 text");
  TmPatternFault fault = parse(name, &pattern);
  return fault == TM_PATTERN_OK ? NULL : _(FAULTS[fault]);
}

const char *tm_collector_name_fault(const char *name)
{
  return name_fault(name, tm_collector_parse);
}

const char *tm_filter_fault(const char *pattern, TmFilterKind kind)
{
  if (kind == TM_FILTER_METHOD || !g_utf8_validate(pattern, -1, NULL))
    return name_fault(pattern, tm_pattern_parse);

  g_autofree char *text = g_strstrip(g_strdup(pattern));
  if (kind == TM_FILTER_FILE)
    return *text ? NULL : _("Type a path, such as lib/logging.rb or vendor/*");
  if (kind == TM_FILTER_GEM)
    return *text && !strpbrk(text, " /#:") ? NULL : _("Type a gem’s name, such as activesupport");
  g_autofree char *any_method = g_strconcat(text, "#*", NULL);
  return name_fault(any_method, tm_pattern_parse) ? _("Type a class or module, such as Shop::Cart")
                                                  : NULL;
}

static gboolean can_switch_on(const TmSettings *settings, const TmCollector *collector)
{
  TmPattern pattern;
  return collector->enabled && collector->status == TM_STATUS_COLLECT &&
         tm_collector_parse(collector->name, &pattern) == TM_PATTERN_OK &&
         (settings->requests || pattern.kind != TM_PATTERN_LABEL);
}

const char *tm_settings_warning(const TmSettings *settings)
{
  if (settings->mode == TM_MODE_GC && !settings->gc_data && !settings->allocations &&
      !settings->heap)
    return _("Nothing will be collected: GC data and method profiling are both off.");
  if (settings->initially_on)
    return NULL;
  for (guint i = 0; i < settings->collectors->len; i++)
    if (can_switch_on(settings, tm_settings_collector(settings, i)))
      return NULL;
  return _("Nothing will be collected: collection is normally OFF, and no enabled Collect "
           "switches it on.");
}
