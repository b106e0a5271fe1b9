/* RUBY_GC_* variables that the process had, to no effect. */
#include "analysis/common.h"
#include "analysis/findings/findings.h"
#include "analysis/gc-variables.h"

#include <glib/gi18n.h>

static void explain(const TmProcess *process, const char *name, const char *item, GString *text)
{
  if (tm_gc_value_is_refused(process, name)) {
    tm_say(text,
           tm_gc_variable_is_size(name)
               ? _("Ruby %s ignores %s: it takes a whole number above zero, which k, m or g may "
                   "follow.")
               : _("Ruby %s ignores %s: that is no number within the bounds that it allows."),
           process->ruby, item);
    return;
  }
  tm_say(text, _("Ruby %s ignores %s."), process->ruby, name);
  if (g_str_equal(name, "RUBY_GC_HEAP_INIT_SLOTS"))
    tm_say(text, "%s",
           _("It has a variable for each size pool, from RUBY_GC_HEAP_0_INIT_SLOTS to "
             "RUBY_GC_HEAP_4_INIT_SLOTS."));
}

void tm_find_ignored_settings(TmAnalysis *analysis)
{
  const TmProcessStatistics *busiest = tm_statistics_busiest(analysis->statistics);
  if (!busiest)
    return;
  const TmProcess *process = tm_session_process(analysis->session, busiest->process);
  TmFinding *finding = NULL;
  for (char **item = process->tuning; item && *item; item++) {
    g_autofree char *name = g_strndup(*item, strcspn(*item, "="));
    if (!g_str_has_prefix(name, "RUBY_GC_") ||
        (tm_ruby_honours(process->ruby, name) != TM_NO && !tm_gc_value_is_refused(process, name)))
      continue;
    if (!finding)
      finding = tm_finding_add(analysis, "ignored-setting", _("A GC setting has no effect"),
                               TM_WEIGHTLESS(NAN, NAN));
    explain(process, name, *item, finding->text);
  }
}
