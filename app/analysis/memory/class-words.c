/* Words for the objects that a verdict blames, in a Ruby programmer's terms. */
#include "analysis/holders/path-text.h"
#include "analysis/memory/report-private.h"

#include <glib/gi18n.h>

/* Of the internal objects' bytes. A class with less does not stand for them. */
#define MIN_STAND_IN 0.1

static gboolean is_internal(const char *class_name)
{
  return class_name && class_name[0] == '(' && !g_str_has_prefix(class_name, "(anonymous");
}

static gboolean share_line(const TmMemorySite *a, const TmMemorySite *b)
{
  return a->line == b->line && g_strcmp0(a->file, b->file) == 0;
}

static double weigh(double growth, double bytes)
{
  return isnan(growth) ? bytes : growth;
}

/* Ruby makes its internal objects for the sake of a visible one, such as a Class or a Proc. */
static const char *choose_class(const TmMemoryReport *report, const TmCulprit *culprit)
{
  const TmMemorySite *chief = culprit->site;
  if (!is_internal(culprit->class_name))
    return culprit->class_name;
  for (guint i = 0; chief && i < report->sites->len; i++) {
    const TmMemorySite *site = tm_memory_report_site(report, i);
    if (share_line(site, chief) && site->class_name && !is_internal(site->class_name) &&
        weigh(site->growth.bytes, site->amount.bytes) >=
            MIN_STAND_IN * weigh(chief->growth.bytes, chief->amount.bytes))
      return site->class_name;
  }
  for (guint i = 0; !chief && i < culprit->holder->classes->len; i++) {
    const TmHeapPart *first = tm_heap_part_at(culprit->holder->classes, 0);
    const TmHeapPart *part = tm_heap_part_at(culprit->holder->classes, i);
    if (!is_internal(part->class_name) &&
        weigh(part->growth.bytes, part->amount.bytes) >=
            MIN_STAND_IN * weigh(first->growth.bytes, first->amount.bytes))
      return part->class_name;
  }
  return culprit->class_name;
}

char *tm_name_objects(const TmMemoryReport *report, const TmCulprit *culprit)
{
  static const char *const WORDS[][2] = {
      {"String", NC_("objects of the class", "Strings")},
      {"Array", NC_("objects of the class", "Arrays")},
      {"Hash", NC_("objects of the class", "Hashes")},
      {"Class", NC_("objects of the class", "Classes")},
      {"Module", NC_("objects of the class", "Modules")},
      {"Proc", NC_("objects of the class", "Procs")},
      {"Symbol", NC_("objects of the class", "Symbols")},
      {"Thread", NC_("objects of the class", "Threads")},
      {"Fiber", NC_("objects of the class", "Fibers")},
      {"(env)", NC_("objects of the class", "variables that blocks have captured")},
      {"(iseq)", NC_("objects of the class", "compiled code")},
      {"(ment)", NC_("objects of the class", "method definitions")},
      {"(callcache)", NC_("objects of the class", "caches of method calls")},
      {"(included module)", NC_("objects of the class", "modules added by include or extend")},
  };
  const char *class_name = choose_class(report, culprit);
  /* A recording's "(imemo env)" is a dump's "(env)". */
  g_autoptr(GString) key = g_string_new(class_name);
  g_string_replace(key, "(imemo ", "(", 1);
  for (gsize i = 0; i < G_N_ELEMENTS(WORDS); i++)
    if (g_str_equal(key->str, WORDS[i][0]))
      return g_strdup(g_dpgettext2(NULL, "objects of the class", WORDS[i][1]));
  if (is_internal(class_name))
    return g_strdup(_("internal data of Ruby or a C extension"));
  /* Translators: %s is a class. */
  return class_name ? g_strdup_printf(_("%s objects"), class_name) : g_strdup(_("objects"));
}

gboolean tm_culprit_has_stacks(const TmCulprit *culprit)
{
  return g_strcmp0(culprit->class_name, "Thread") == 0 ||
         g_strcmp0(culprit->class_name, "Fiber") == 0;
}

gboolean tm_culprit_is_live_threads(const TmCulprit *culprit)
{
  return culprit->holder && g_str_equal(culprit->holder->path, TM_THREADS_PATH) &&
         tm_culprit_has_stacks(culprit);
}
