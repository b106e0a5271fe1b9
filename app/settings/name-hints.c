#include "settings/name-hints.h"

#include "core/method-name.h"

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

static char *name_of(TmSourceMethod method, TmFilterKind kind)
{
  if (kind == TM_FILTER_METHOD)
    return tm_method_name_to_pattern(method.name);
  if (kind == TM_FILTER_FILE)
    return g_strdup(method.file);
  if (kind == TM_FILTER_GEM)
    return gem_of(method.file);
  g_auto(TmMethodName) parts = tm_method_name_split(method.name);
  return g_strdup(parts.owner);
}

static void add_once(GPtrArray *names, const char *name, guint limit)
{
  if (names->len < limit && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
    g_ptr_array_add(names, g_strdup(name));
}

typedef struct {
  TmFilterKind kind;
  const char *typed;
  guint limit, candidates;
  GPtrArray *best, *rest;
} Completion;

static gboolean wants_more(const Completion *self)
{
  const guint max_candidates = 20000; /* keeps a keystroke quick, however many methods match */
  return *self->typed && self->best->len < self->limit && self->candidates < max_candidates;
}

static void consider(Completion *self, TmSourceMethod method)
{
  const char *source =
      self->kind == TM_FILTER_FILE || self->kind == TM_FILTER_GEM ? method.file : method.name;
  if (!source || !strcasestr(source, self->typed))
    return;
  self->candidates++;
  g_autofree char *name = name_of(method, self->kind);
  const char *found =
      name && !g_str_equal(name, self->typed) ? strcasestr(name, self->typed) : NULL;
  if (found)
    add_once(found == name || strchr(":#./", found[-1]) ? self->best : self->rest, name,
             self->limit);
}

GStrv tm_complete_name(const TmSession *session, const TmSourceNames *source, TmFilterKind kind,
                       const char *typed, guint limit)
{
  g_autofree char *part = g_strstrip(g_strdup(typed));
  g_autoptr(GPtrArray) rest = g_ptr_array_new_with_free_func(g_free);
  Completion self = {kind, part, limit, 0, g_ptr_array_new_null_terminated(limit, g_free, TRUE),
                     rest};
  for (guint i = TM_METHOD_GC + 1; session && i < session->methods->len && wants_more(&self); i++) {
    const TmMethod *method = tm_session_method(session, i);
    consider(&self, (TmSourceMethod){method->name, method->file});
  }
  for (guint i = 0; source && i < source->methods->len && wants_more(&self); i++)
    consider(&self, g_array_index(source->methods, TmSourceMethod, i));
  for (guint i = 0; i < rest->len; i++)
    add_once(self.best, rest->pdata[i], limit);
  return (GStrv)g_ptr_array_free(self.best, FALSE);
}

GStrv tm_complete_label(GStrv names, GStrv labels, const char *typed, guint limit)
{
  g_autofree char *part = g_strstrip(g_strdup(typed));
  g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
  for (char **label = labels; *part && label && *label && found->len < limit; label++)
    if (strcasestr(*label, part) && !g_str_equal(*label, part))
      add_once(found, *label, limit);
  GPtrArray *all = g_ptr_array_new_null_terminated(limit, g_free, TRUE);
  for (char **name = names; *name; name++)
    add_once(all, *name, limit - MIN(found->len, limit / 2));
  for (guint i = 0; i < found->len; i++)
    add_once(all, found->pdata[i], limit);
  return (GStrv)g_ptr_array_free(all, FALSE);
}

/* The same for names that tm_collector_names_equal(). */
static char *key_of(const char *name)
{
  TmPattern pattern;
  if (tm_collector_parse(name, &pattern) != TM_PATTERN_OK)
    return g_strconcat("invalid ", name, NULL);
  return g_strdup_printf("%d %s %s", pattern.kind, pattern.owner, pattern.method);
}

GHashTable *tm_index_collectors(const TmSettings *settings)
{
  GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; settings && i < settings->collectors->len; i++) {
    const TmCollector *collector = tm_settings_collector(settings, i);
    if (collector->enabled)
      g_hash_table_insert(index, key_of(collector->name), GUINT_TO_POINTER(i + 1));
  }
  return index;
}

int tm_find_last_enabled(GHashTable *index, const char *name)
{
  g_autofree char *key = key_of(name);
  return GPOINTER_TO_INT(g_hash_table_lookup(index, key)) - 1;
}

const TmCollectorResult *tm_find_collector_result(const TmSession *session, GHashTable *index,
                                                  const char *name)
{
  int row = tm_find_last_enabled(index, name);
  if (row < 0 || !session->collector_results || (guint)row >= session->collector_results->len)
    return NULL;
  return &g_array_index(session->collector_results, TmCollectorResult, row);
}
