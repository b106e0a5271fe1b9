#include "settings/name-hints.h"

#include "core/method-name.h"
#include "settings/settings-edit.h"

#include <string.h>

static char *gem_of(const char *file)
{
  const char *folder = g_strrstr(file, "/gems/");
  if (!folder)
    return NULL;
  const char *name = folder + strlen("/gems/");
  const char *end = name;
  while (*end && *end != '/' && !(*end == '-' && g_ascii_isdigit(end[1])))
    end++;
  return g_strndup(name, end - name);
}

static char *name_of(const TmMethod *method, TmFilterKind kind)
{
  if (kind == TM_FILTER_METHOD)
    return tm_method_name_to_pattern(method->name);
  if (kind == TM_FILTER_FILE)
    return g_strdup(method->file);
  if (kind == TM_FILTER_GEM)
    return gem_of(method->file);
  g_auto(TmMethodName) parts = tm_method_name_split(method->name);
  return g_strdup(parts.owner);
}

static void add_once(GPtrArray *names, const char *name, guint limit)
{
  if (names->len < limit && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
    g_ptr_array_add(names, g_strdup(name));
}

GStrv tm_complete_name(const TmSession *session, TmFilterKind kind, const char *typed, guint limit)
{
  const guint max_candidates = 20000; /* keeps a keystroke quick, whatever the session's size */
  g_autofree char *part = g_strstrip(g_strdup(typed));
  GPtrArray *best = g_ptr_array_new_null_terminated(limit, g_free, TRUE);
  g_autoptr(GPtrArray) rest = g_ptr_array_new_with_free_func(g_free);
  guint candidates = 0;
  for (guint i = TM_METHOD_GC + 1; *part && i < session->methods->len; i++) {
    const TmMethod *method = tm_session_method(session, i);
    const char *source =
        kind == TM_FILTER_FILE || kind == TM_FILTER_GEM ? method->file : method->name;
    if (!source || !strcasestr(source, part))
      continue;
    g_autofree char *name = name_of(method, kind);
    const char *found = name && !g_str_equal(name, part) ? strcasestr(name, part) : NULL;
    if (found)
      add_once(found == name || strchr(":#./", found[-1]) ? best : rest, name, limit);
    if (best->len == limit || ++candidates == max_candidates)
      break;
  }
  for (guint i = 0; i < rest->len; i++)
    add_once(best, rest->pdata[i], limit);
  return (GStrv)g_ptr_array_free(best, FALSE);
}

static int find_last_enabled(const TmSettings *settings, const char *name, int first)
{
  for (int i = (int)settings->collectors->len - 1; i >= first; i--) {
    const TmCollector *collector = tm_settings_collector(settings, i);
    if (collector->enabled && tm_collector_names_equal(collector->name, name))
      return i;
  }
  return -1;
}

const TmCollectorResult *tm_find_collector_result(const TmSession *session, const char *name)
{
  if (!session->settings || !session->collector_results)
    return NULL;
  int index = find_last_enabled(session->settings, name, 0);
  if (index < 0 || (guint)index >= session->collector_results->len)
    return NULL;
  return &g_array_index(session->collector_results, TmCollectorResult, index);
}

gboolean tm_collector_is_overridden(const TmSettings *settings, guint index)
{
  return find_last_enabled(settings, tm_settings_collector(settings, index)->name, index + 1) >= 0;
}
