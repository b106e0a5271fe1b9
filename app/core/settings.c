#include "core/settings.h"

#include <glib/gi18n.h>

#define SWITCH(member, ...) {offsetof(TmSettings, member), __VA_ARGS__},
const TmSwitch TM_SWITCHES[TM_N_SWITCHES] = {TM_SWITCH_ROWS(SWITCH)};

const char *const TM_MODE_IDS[] = {"gc", "sample", "trace", NULL};
const char *const TM_STATUS_IDS[] = {"collect", "dont-collect", NULL};
const char *const TM_FILTER_KIND_IDS[] = {"method", "class", "file", "gem", NULL};

int tm_find_id(const char *const *ids, const char *id)
{
  for (int i = 0; ids[i]; i++)
    if (g_ascii_strcasecmp(ids[i], id) == 0)
      return i;
  return -1;
}

guint tm_settings_new_id(void)
{
  static gint last;
  return g_atomic_int_add(&last, 1) + 1;
}

static void clear_collector(gpointer collector)
{
  g_free(((TmCollector *)collector)->name);
}

static void clear_filter(gpointer filter)
{
  g_free(((TmFilter *)filter)->pattern);
}

TmCollectorSet tm_collector_set_new(const char *name)
{
  GArray *collectors = g_array_new(FALSE, FALSE, sizeof(TmCollector));
  g_array_set_clear_func(collectors, clear_collector);
  return (TmCollectorSet){g_strdup(name), TRUE, collectors, tm_settings_new_id()};
}

TmCollectorSet tm_collector_set_copy(TmCollectorSet set)
{
  TmCollectorSet copy = tm_collector_set_new(set.name);
  copy.initially_on = set.initially_on;
  copy.id = set.id;
  for (guint i = 0; i < set.collectors->len; i++) {
    TmCollector collector = g_array_index(set.collectors, TmCollector, i);
    collector.name = g_strdup(collector.name);
    g_array_append_val(copy.collectors, collector);
  }
  return copy;
}

void tm_collector_set_clear(TmCollectorSet *set)
{
  g_clear_pointer(&set->name, g_free);
  g_clear_pointer(&set->collectors, g_array_unref);
}

void tm_collector_set_add(TmCollectorSet *set, const char *name, TmStatus status, gboolean enabled)
{
  TmCollector collector = {g_strdup(name), status, enabled, tm_settings_new_id()};
  g_array_append_val(set->collectors, collector);
}

guint tm_settings_count_sets(const TmSettings *settings)
{
  return 1 + settings->other_sets->len;
}

TmCollectorSet tm_settings_get_set(const TmSettings *settings, guint index)
{
  if (index > 0)
    return g_array_index(settings->other_sets, TmCollectorSet, index - 1);
  return (TmCollectorSet){settings->set_name, settings->initially_on, settings->collectors,
                          settings->set_id};
}

TmCollectorSet tm_settings_swap_set(TmSettings *settings, guint index, TmCollectorSet set)
{
  TmCollectorSet old = tm_settings_get_set(settings, index);
  if (index > 0) {
    g_array_index(settings->other_sets, TmCollectorSet, index - 1) = set;
    return old;
  }
  settings->set_name = set.name;
  settings->initially_on = set.initially_on;
  settings->collectors = set.collectors;
  settings->set_id = set.id;
  return old;
}

static char *fold_name(const char *name)
{
  g_autofree char *valid = g_utf8_make_valid(name, -1);
  g_autofree char *folded = g_utf8_casefold(valid, -1);
  return g_utf8_normalize(folded, -1, G_NORMALIZE_DEFAULT);
}

int tm_settings_find_set(const TmSettings *settings, const char *name)
{
  g_autofree char *wanted = fold_name(name);
  for (guint i = 0; i < tm_settings_count_sets(settings); i++) {
    g_autofree char *found = fold_name(tm_settings_get_set(settings, i).name);
    if (g_str_equal(found, wanted))
      return i;
  }
  return -1;
}

const char *tm_set_name_fault(const char *name)
{
  if (!g_utf8_validate(name, -1, NULL))
    return _("A name must be UTF-8 text");
  if (!*name)
    return _("A set needs a name");
  if (g_utf8_strlen(name, -1) > TM_MAX_SET_NAME)
    return _("A set’s name can be at most 60 characters long");
  for (const char *at = name; *at; at = g_utf8_next_char(at))
    if (g_unichar_iscntrl(g_utf8_get_char(at)))
      return _("A set’s name cannot contain tabs, line breaks or other control characters");
  return NULL;
}

const char *tm_set_label(const char *name)
{
  return g_str_equal(name, TM_DEFAULT_SET) ? C_("set of collectors", "Default") : name;
}

/* Takes over `set`. */
static TmSettings *new_with_one_set(TmSettings values, TmCollectorSet set)
{
  tm_settings_swap_set(&values, 0, set);
  values.other_sets = g_array_new(FALSE, FALSE, sizeof(TmCollectorSet));
  g_array_set_clear_func(values.other_sets, (GDestroyNotify)tm_collector_set_clear);
  values.filters = g_array_new(FALSE, FALSE, sizeof(TmFilter));
  g_array_set_clear_func(values.filters, clear_filter);
  return g_memdup2(&values, sizeof values);
}

TmSettings *tm_settings_new(void)
{
  TmSettings values = {.mode = TM_MODE_SAMPLE, .interval_us = 1000};
  for (int i = 0; i < TM_N_SWITCHES; i++)
    TM_SWITCH(&values, i) = TM_SWITCHES[i].by_default;
  TmCollectorSet set = tm_collector_set_new(TM_DEFAULT_SET);
  set.id = 0; /* all new settings begin with the same set */
  return new_with_one_set(values, set);
}

TmSettings *tm_settings_copy(const TmSettings *settings)
{
  TmSettings *copy =
      new_with_one_set(*settings, tm_collector_set_copy(tm_settings_get_set(settings, 0)));
  for (guint i = 1; i < tm_settings_count_sets(settings); i++) {
    TmCollectorSet set = tm_collector_set_copy(tm_settings_get_set(settings, i));
    g_array_append_val(copy->other_sets, set);
  }
  for (guint i = 0; i < settings->filters->len; i++) {
    const TmFilter *filter = tm_settings_filter(settings, i);
    tm_settings_add_filter(copy, filter->pattern, filter->kind, filter->enabled);
    tm_settings_filter(copy, i)->id = filter->id;
  }
  return copy;
}

void tm_settings_free(TmSettings *settings)
{
  if (!settings)
    return;
  g_free(settings->set_name);
  g_array_unref(settings->collectors);
  g_array_unref(settings->other_sets);
  g_array_unref(settings->filters);
  g_free(settings);
}

void tm_settings_add_collector(TmSettings *settings, const char *name, TmStatus status,
                               gboolean enabled)
{
  TmCollectorSet set = tm_settings_get_set(settings, 0);
  tm_collector_set_add(&set, name, status, enabled);
}

void tm_settings_add_filter(TmSettings *settings, const char *pattern, TmFilterKind kind,
                            gboolean enabled)
{
  TmFilter filter = {g_strdup(pattern), kind, enabled, tm_settings_new_id()};
  g_array_append_val(settings->filters, filter);
}
