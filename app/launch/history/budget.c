#include "launch/history/budget.h"

#include "analysis/common.h"
#include "launch/history/history.h"

#include <glib/gi18n.h>

enum {
  MAX_LISTED = 5
};

/* One that has lost its description may have had a name. */
static gboolean is_named(const TmKeptRun *run)
{
  return run->given_name || run->number == 0;
}

static guint64 add_sizes(const GPtrArray *runs, gboolean named_only)
{
  guint64 size = 0;
  for (guint i = 0; i < runs->len; i++) {
    const TmKeptRun *run = runs->pdata[i];
    size += is_named(run) || !named_only ? run->size : 0;
  }
  return size;
}

/* A run that is too large even alone takes no room from the others, or it would wipe them out. */
GPtrArray *tm_history_choose_excess(const GPtrArray *runs, guint64 budget)
{
  GPtrArray *excess = g_ptr_array_new();
  guint64 used = add_sizes(runs, TRUE);
  guint count = 0;
  for (guint i = 0; i < runs->len; i++) {
    TmKeptRun *run = runs->pdata[i];
    if (is_named(run))
      continue;
    if (used + run->size <= budget && count < TM_HISTORY_MAX_UNNAMED) {
      used += run->size;
      count++;
    } else if (i > 0) {
      g_ptr_array_add(excess, run);
    }
  }
  return excess;
}

static char *list_names(const GPtrArray *runs)
{
  g_autoptr(TmWords) words = tm_words_new();
  g_autoptr(GString) names = g_string_new(NULL);
  for (guint i = 0; i < MIN(runs->len, MAX_LISTED); i++)
    g_string_append_printf(names, i ? ", %s" : "%s",
                           tm_words_take(words, tm_kept_run_name(runs->pdata[i])));
  if (runs->len <= MAX_LISTED)
    return g_strdup(names->str);
  guint more = runs->len - MAX_LISTED;
  /* Translators: a list of runs, then a count. */
  return g_strdup_printf(ngettext("%s and %s older run", "%s and %s older runs", more), names->str,
                         tm_words_value(words, more, TM_UNIT_COUNT));
}

static void say_if_over(GString *text, const GPtrArray *runs, guint64 budget)
{
  g_autofree char *limit = tm_format_value((double)budget, TM_UNIT_BYTES);
  const TmKeptRun *newest = runs->len > 0 ? runs->pdata[0] : NULL;
  guint64 named = add_sizes(runs, TRUE);
  if (named > budget)
    tm_say(text, _("Named runs alone exceed the history’s budget of %s."), limit);
  if (newest && !is_named(newest) && named + newest->size > budget) {
    g_autofree char *name = tm_kept_run_name(newest);
    tm_say(text, _("%s does not fit in %s, and the next run will remove it unless you name it."),
           name, limit);
  }
}

char *tm_history_trim(guint64 budget)
{
  g_autoptr(GPtrArray) runs = tm_history_list();
  g_autoptr(GPtrArray) excess = tm_history_choose_excess(runs, budget);
  g_autoptr(GPtrArray) removed = g_ptr_array_new();
  for (guint i = 0; i < excess->len; i++)
    if (tm_kept_run_delete(((const TmKeptRun *)excess->pdata[i])->folder, NULL))
      g_ptr_array_add(removed, excess->pdata[i]);

  g_autoptr(TmWords) words = tm_words_new();
  GString *text = g_string_new(NULL);
  if (removed->len > 0)
    tm_say(text, _("Removed %s, to keep the history within %s and %s unnamed runs."),
           tm_words_take(words, list_names(removed)),
           tm_words_value(words, (double)budget, TM_UNIT_BYTES),
           tm_words_value(words, TM_HISTORY_MAX_UNNAMED, TM_UNIT_COUNT));
  say_if_over(text, runs, budget);
  return g_string_free(text, text->len == 0);
}

char *tm_history_describe_use(const GPtrArray *runs, guint64 budget)
{
  g_autoptr(TmWords) words = tm_words_new();
  g_autoptr(GPtrArray) excess = tm_history_choose_excess(runs, budget);
  GString *text = g_string_new(NULL);
  tm_say(text, ngettext("%s run takes %s of %s.", "%s runs take %s of %s.", runs->len),
         tm_words_value(words, runs->len, TM_UNIT_COUNT),
         tm_words_value(words, (double)add_sizes(runs, FALSE), TM_UNIT_BYTES),
         tm_words_value(words, (double)budget, TM_UNIT_BYTES));
  tm_say(text, _("Beyond that, or %s runs, the oldest are removed. A run that you name is kept."),
         tm_words_value(words, TM_HISTORY_MAX_UNNAMED, TM_UNIT_COUNT));
  if (excess->len > 0)
    tm_say(text, _("The next run will remove %s."), tm_words_take(words, list_names(excess)));
  say_if_over(text, runs, budget);
  return g_string_free(text, FALSE);
}
