#include "core/settings-text.h"

static void write_text(GKeyFile *file, const char *group, const char *key, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_key_file_set_string(file, group, key, valid);
}

/* GKeyFile would merge groups of one name, so `number` counts on from set to set. */
static void write_set(GKeyFile *file, const char *group, const char *row_group, guint *number,
                      TmCollectorSet set)
{
  g_key_file_set_string(file, group, "initial", set.initially_on ? "on" : "off");
  for (guint i = 0; i < set.collectors->len; i++) {
    const TmCollector *collector = &g_array_index(set.collectors, TmCollector, i);
    g_autofree char *row = g_strdup_printf("%s %u", row_group, ++*number);
    write_text(file, row, "name", collector->name);
    g_key_file_set_string(file, row, "status", TM_STATUS_IDS[collector->status]);
    g_key_file_set_boolean(file, row, "enabled", collector->enabled);
  }
}

static void write_set_in_use(GKeyFile *file, TmCollectorSet set)
{
  if (!g_str_equal(set.name, TM_DEFAULT_SET)) {
    g_key_file_set_integer(file, "Tidemark", "version", TM_SETTINGS_VERSION);
    write_text(file, "Collectors", "set", set.name);
  }
  write_set(file, "Collectors", "Collector", &(guint){0}, set);
}

static int compare_names(gconstpointer a, gconstpointer b)
{
  return g_strcmp0(((const TmCollectorSet *)a)->name, ((const TmCollectorSet *)b)->name);
}

/* Sorted, so that the same settings always give the same file. */
static void write_other_sets(GKeyFile *file, const TmSettings *settings)
{
  g_autoptr(GArray) sets = g_array_new(FALSE, FALSE, sizeof(TmCollectorSet));
  g_array_append_vals(sets, settings->other_sets->data, settings->other_sets->len);
  g_array_sort(sets, compare_names);
  guint rows = 0;
  for (guint i = 0; i < sets->len; i++) {
    TmCollectorSet set = g_array_index(sets, TmCollectorSet, i);
    g_autofree char *group = g_strdup_printf("Set %u", i + 1);
    g_key_file_set_integer(file, "Tidemark", "version", TM_SETTINGS_VERSION);
    write_text(file, group, "name", set.name);
    write_set(file, group, "Set Collector", &rows, set);
  }
}

static void write_filters(GKeyFile *file, const TmSettings *settings)
{
  g_key_file_set_boolean(file, "Filters", "hide-libraries", settings->hide_libraries);
  for (guint i = 0; i < settings->filters->len; i++) {
    const TmFilter *filter = tm_settings_filter(settings, i);
    g_autofree char *group = g_strdup_printf("Filter %u", i + 1);
    write_text(file, group, "pattern", filter->pattern);
    g_key_file_set_string(file, group, "kind", TM_FILTER_KIND_IDS[filter->kind]);
    g_key_file_set_boolean(file, group, "enabled", filter->enabled);
  }
}

/* Whatever needs a later version raises it. */
static GKeyFile *new_file(void)
{
  GKeyFile *file = g_key_file_new();
  g_key_file_set_integer(file, "Tidemark", "version", 1);
  return file;
}

static GKeyFile *write_what_is_in_use(const TmSettings *settings)
{
  GKeyFile *file = new_file();
  g_key_file_set_string(file, "Record", "mode", TM_MODE_IDS[settings->mode]);
  for (int i = 0; i < TM_N_SWITCHES; i++)
    g_key_file_set_boolean(file, "Record", TM_SWITCHES[i].key, TM_SWITCH(settings, i));
  g_key_file_set_uint64(file, "Record", "interval-us", settings->interval_us);
  write_set_in_use(file, tm_settings_get_set(settings, 0));
  write_filters(file, settings);
  return file;
}

char *tm_settings_to_text(const TmSettings *settings)
{
  g_autoptr(GKeyFile) file = write_what_is_in_use(settings);
  return g_key_file_to_data(file, NULL, NULL);
}

char *tm_settings_to_file_text(const TmSettings *settings)
{
  g_autoptr(GKeyFile) file = write_what_is_in_use(settings);
  /* Releases from before these switches refuse a file that has one. */
  if (!settings->heap)
    g_key_file_remove_key(file, "Record", "heap", NULL);
  if (settings->requests)
    g_key_file_remove_key(file, "Record", "requests", NULL);
  write_other_sets(file, settings);
  return g_key_file_to_data(file, NULL, NULL);
}

char *tm_collector_set_to_text(TmCollectorSet set)
{
  g_autoptr(GKeyFile) file = new_file();
  write_set_in_use(file, set);
  return g_key_file_to_data(file, NULL, NULL);
}
