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

static guint new_row_id(void)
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

static TmSettings *new_without_rows(TmSettings values)
{
  values.collectors = g_array_new(FALSE, FALSE, sizeof(TmCollector));
  g_array_set_clear_func(values.collectors, clear_collector);
  values.filters = g_array_new(FALSE, FALSE, sizeof(TmFilter));
  g_array_set_clear_func(values.filters, clear_filter);
  return g_memdup2(&values, sizeof values);
}

TmSettings *tm_settings_new(void)
{
  TmSettings values = {.initially_on = TRUE, .mode = TM_MODE_SAMPLE, .interval_us = 1000};
  for (int i = 0; i < TM_N_SWITCHES; i++)
    TM_SWITCH(&values, i) = TM_SWITCHES[i].by_default;
  return new_without_rows(values);
}

TmSettings *tm_settings_copy(const TmSettings *settings)
{
  TmSettings *copy = new_without_rows(*settings);
  for (guint i = 0; i < settings->collectors->len; i++) {
    const TmCollector *collector = tm_settings_collector(settings, i);
    tm_settings_add_collector(copy, collector->name, collector->status, collector->enabled);
    tm_settings_collector(copy, i)->id = collector->id;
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
  g_array_unref(settings->collectors);
  g_array_unref(settings->filters);
  g_free(settings);
}

void tm_settings_add_collector(TmSettings *settings, const char *name, TmStatus status,
                               gboolean enabled)
{
  TmCollector collector = {g_strdup(name), status, enabled, new_row_id()};
  g_array_append_val(settings->collectors, collector);
}

void tm_settings_add_filter(TmSettings *settings, const char *pattern, TmFilterKind kind,
                            gboolean enabled)
{
  TmFilter filter = {g_strdup(pattern), kind, enabled, new_row_id()};
  g_array_append_val(settings->filters, filter);
}
