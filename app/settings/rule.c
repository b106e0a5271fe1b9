#include "settings/rule.h"

#include "core/method-name.h"
#include "settings/settings-faults.h"

#include <glib/gi18n.h>
#include <string.h>

static GArray *rows_of(const TmSettings *settings, TmSetupPages page)
{
  return page == TM_SETUP_COLLECTORS ? settings->collectors : settings->filters;
}

guint tm_rule_count(const TmSettings *settings, TmSetupPages page)
{
  return rows_of(settings, page)->len;
}

TmRule tm_rule_get(const TmSettings *settings, TmSetupPages page, guint index)
{
  if (page == TM_SETUP_COLLECTORS) {
    const TmCollector *collector = tm_settings_collector(settings, index);
    return (TmRule){collector->name, collector->status, collector->enabled, collector->id};
  }
  const TmFilter *filter = tm_settings_filter(settings, index);
  return (TmRule){filter->pattern, filter->kind, filter->enabled, filter->id};
}

void tm_rule_set(TmSettings *settings, TmSetupPages page, guint index, TmRule rule)
{
  TmRule old = tm_rule_get(settings, page, index);
  if (page == TM_SETUP_COLLECTORS)
    *tm_settings_collector(settings, index) =
        (TmCollector){g_strdup(rule.text), rule.choice, rule.enabled, old.id};
  else
    *tm_settings_filter(settings, index) =
        (TmFilter){g_strdup(rule.text), rule.choice, rule.enabled, old.id};
  g_free((char *)old.text); /* only now, since it may be `rule.text` */
}

void tm_rule_set_id(TmSettings *settings, TmSetupPages page, guint index, guint id)
{
  if (page == TM_SETUP_COLLECTORS)
    tm_settings_collector(settings, index)->id = id;
  else
    tm_settings_filter(settings, index)->id = id;
}

void tm_rule_append(TmSettings *settings, TmSetupPages page, TmRule rule)
{
  if (page == TM_SETUP_COLLECTORS)
    tm_settings_add_collector(settings, rule.text, rule.choice, rule.enabled);
  else
    tm_settings_add_filter(settings, rule.text, rule.choice, rule.enabled);
  if (rule.id)
    tm_rule_set_id(settings, page, tm_rule_count(settings, page) - 1, rule.id);
}

void tm_rule_put(TmSettings *settings, TmSetupPages page, TmRule rule)
{
  for (guint i = tm_rule_count(settings, page); i-- > 0;) {
    TmRule old = tm_rule_get(settings, page, i);
    if (page == TM_SETUP_COLLECTORS ? tm_collector_names_equal(old.text, rule.text)
                                    : old.choice == rule.choice && g_str_equal(old.text, rule.text))
      tm_rule_remove(settings, page, i);
  }
  tm_rule_append(settings, page, rule);
}

guint tm_rule_ensure_blank(TmSettings *settings, TmSetupPages page)
{
  guint index = 0;
  while (index < tm_rule_count(settings, page) && *tm_rule_get(settings, page, index).text)
    index++;
  if (index == tm_rule_count(settings, page))
    tm_rule_append(settings, page, (TmRule){"", 0, TRUE});
  return index;
}

guint tm_rule_move(TmSettings *settings, TmSetupPages page, const GArray *indexes, guint before)
{
  GArray *rows = rows_of(settings, page);
  guint size = g_array_get_element_size(rows);
  g_autoptr(GArray) moved = g_array_new(FALSE, FALSE, size);
  g_autoptr(GArray) order = g_array_new(FALSE, FALSE, size);
  guint place = 0;
  for (guint i = 0; i < rows->len; i++) {
    gboolean moves = moved->len < indexes->len && g_array_index(indexes, guint, moved->len) == i;
    g_array_append_vals(moves ? moved : order, rows->data + (gsize)i * size, 1);
    place += !moves && i < before;
  }
  g_array_insert_vals(order, place, moved->data, moved->len);
  if (rows->len > 0)
    memcpy(rows->data, order->data, (gsize)rows->len * size);
  return place;
}

gboolean tm_rule_is_found(TmRule rule, const char *prepared)
{
  if (!prepared)
    return TRUE;
  g_autofree char *text = tm_search_prepare(rule.text);
  return text && strstr(text, prepared);
}

void tm_rule_remove(TmSettings *settings, TmSetupPages page, guint index)
{
  g_array_remove_index(rows_of(settings, page), index);
}

void tm_rule_remove_all(TmSettings *settings, TmSetupPages page)
{
  g_array_set_size(rows_of(settings, page), 0);
}

void tm_rule_enable_all(TmSettings *settings, TmSetupPages page, gboolean enabled)
{
  for (guint i = 0; i < tm_rule_count(settings, page); i++) {
    TmRule rule = tm_rule_get(settings, page, i);
    rule.enabled = enabled;
    tm_rule_set(settings, page, i, rule);
  }
}

const char *tm_rule_fault(TmSetupPages page, TmRule rule)
{
  return page == TM_SETUP_COLLECTORS ? tm_collector_name_fault(rule.text)
                                     : tm_filter_fault(rule.text, rule.choice);
}

const char *tm_rule_choice_label(TmSetupPages page, guint choice)
{
  static const char *const statuses[] = {N_("Collect"), N_("Don't Collect")};
  static const char *const kinds[] = {N_("Method"), N_("Class"), N_("File"), N_("Gem")};
  if (page == TM_SETUP_COLLECTORS)
    return choice < G_N_ELEMENTS(statuses) ? _(statuses[choice]) : NULL;
  return choice < G_N_ELEMENTS(kinds) ? _(kinds[choice]) : NULL;
}

int tm_filter_kind_of(const char *pattern)
{
  if (strchr(pattern, '#'))
    return TM_FILTER_METHOD;
  if (strchr(pattern, '/') || g_str_has_suffix(pattern, ".rb"))
    return TM_FILTER_FILE;
  if (!g_ascii_isupper(pattern[0]))
    return -1;
  return tm_filter_fault(pattern, TM_FILTER_CLASS) ? TM_FILTER_METHOD : TM_FILTER_CLASS;
}
