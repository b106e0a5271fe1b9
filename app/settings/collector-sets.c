#include "settings/collector-sets.h"

#include "core/error.h"
#include "core/method-name.h"
#include "settings/settings-edit.h"

#include <glib/gi18n.h>

static char *sort_key(const TmSettings *settings, const guint *index)
{
  const char *name = tm_settings_get_set(settings, *index).name;
  g_autofree char *folded = g_utf8_casefold(name, -1);
  return g_str_equal(name, TM_DEFAULT_SET) ? NULL : g_utf8_collate_key_for_filename(folded, -1);
}

static int compare_sets(gconstpointer a, gconstpointer b, gpointer settings)
{
  g_autofree char *left = sort_key(settings, a), *right = sort_key(settings, b);
  return g_strcmp0(left, right);
}

GArray *tm_sets_in_order(const TmSettings *settings)
{
  GArray *order = g_array_new(FALSE, FALSE, sizeof(guint));
  for (guint i = 0; i < tm_settings_count_sets(settings); i++)
    g_array_append_val(order, i);
  g_array_sort_with_data(order, compare_sets, (gpointer)settings);
  return order;
}

int tm_sets_find_id(const TmSettings *settings, guint id)
{
  for (guint i = 0; i < tm_settings_count_sets(settings); i++)
    if (tm_settings_get_set(settings, i).id == id)
      return i;
  return -1;
}

/* The default set also goes by the name that the window shows for it. */
static int find_by_name_or_label(const TmSettings *settings, const char *name)
{
  int index = tm_settings_find_set(settings, name);
  if (index < 0 && g_str_equal(name, tm_set_label(TM_DEFAULT_SET)))
    return tm_settings_find_set(settings, TM_DEFAULT_SET);
  return index;
}

int tm_sets_find(const TmSettings *settings, const char *name, GError **error)
{
  int index = find_by_name_or_label(settings, name);
  if (index >= 0)
    return index;
  g_autoptr(GArray) order = tm_sets_in_order(settings);
  g_autoptr(GString) names = g_string_new(NULL);
  for (guint i = 0; i < order->len; i++)
    g_string_append_printf(names, "%s%s", i > 0 ? ", " : "",
                           tm_settings_get_set(settings, g_array_index(order, guint, i)).name);
  g_autofree char *shown = tm_printable_text(name);
  g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
              _("There is no set of collectors “%s”; choose one of: %s"), shown, names->str);
  return -1;
}

static char *shorten(const char *name, glong characters)
{
  return g_strchomp(g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), characters)));
}

char *tm_sets_unused_name(const TmSettings *settings, const char *wanted)
{
  char *name = shorten(wanted, TM_MAX_SET_NAME);
  g_autofree char *stem = shorten(wanted, TM_MAX_SET_NAME - (sizeof " 100" - 1));
  for (guint number = 2; find_by_name_or_label(settings, name) >= 0; number++) {
    g_free(name);
    name = g_strdup_printf("%s %u", stem, number);
  }
  return name;
}

void tm_sets_switch(TmSettings *settings, guint index)
{
  if (index == 0)
    return;
  tm_settings_remove_blank_rows(settings, TM_SETUP_COLLECTORS);
  tm_settings_swap_set(settings, index,
                       tm_settings_swap_set(settings, 0, tm_settings_get_set(settings, index)));
}

gboolean tm_sets_use(TmSettings *settings, const char *name, GError **error)
{
  int index = tm_sets_find(settings, name, error);
  if (index >= 0)
    tm_sets_switch(settings, index);
  return index >= 0;
}

/* `name` without its outer spaces, if the set at `index` (-1 for a new one) may have it. */
static char *check_name(const TmSettings *settings, int index, const char *name, GError **error)
{
  g_autofree char *trimmed = g_strstrip(g_strdup(name));
  const char *fault = tm_set_name_fault(trimmed);
  if (fault) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE, fault);
    return NULL;
  }
  int holder = find_by_name_or_label(settings, trimmed);
  if (holder < 0 || holder == index)
    return g_steal_pointer(&trimmed);
  g_set_error(error, TM_ERROR, TM_ERROR_USAGE, _("There is already a set “%s”"), trimmed);
  return NULL;
}

gboolean tm_sets_create(TmSettings *settings, const char *name, const TmCollectorSet *model,
                        GError **error)
{
  g_autofree char *checked = check_name(settings, -1, name, error);
  if (!checked)
    return FALSE;
  if (tm_settings_count_sets(settings) >= TM_MAX_SETS) {
    g_set_error(error, TM_ERROR, TM_ERROR_LIMIT, _("There can be at most %d sets"), TM_MAX_SETS);
    return FALSE;
  }
  TmCollectorSet set = tm_collector_set_new(checked);
  set.initially_on = !model || model->initially_on;
  for (guint i = 0; model && i < model->collectors->len; i++) {
    const TmCollector *row = &g_array_index(model->collectors, TmCollector, i);
    if (*row->name)
      tm_collector_set_add(&set, row->name, row->status, row->enabled);
  }
  g_array_append_val(settings->other_sets, set);
  tm_sets_switch(settings, settings->other_sets->len);
  return TRUE;
}

void tm_sets_set_name(TmSettings *settings, guint index, const char *name)
{
  TmCollectorSet set = tm_settings_get_set(settings, index);
  set.name = g_strdup(name);
  g_free(tm_settings_swap_set(settings, index, set).name);
}

gboolean tm_sets_rename(TmSettings *settings, guint index, const char *name, GError **error)
{
  g_autofree char *checked = check_name(settings, index, name, error);
  if (checked)
    tm_sets_set_name(settings, index, checked);
  return checked != NULL;
}

void tm_sets_remove(TmSettings *settings, guint index)
{
  if (index == 0) {
    g_autoptr(GArray) order = tm_sets_in_order(settings);
    index = g_array_index(order, guint, g_array_index(order, guint, 0) == 0 ? 1 : 0);
    tm_sets_switch(settings, index);
  }
  g_array_remove_index(settings->other_sets, index - 1);
}

gboolean tm_sets_delete(TmSettings *settings, guint index, GError **error)
{
  if (tm_settings_count_sets(settings) == 1) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE,
                        _("The only set cannot be deleted. Reset empties it."));
    return FALSE;
  }
  tm_sets_remove(settings, index);
  return TRUE;
}
