#include "settings/settings-edit.h"

#include "format/method-pattern.h"
#include "settings/rule.h"

#include <string.h>

static gboolean rows_equal(const TmSettings *a, const TmSettings *b, TmSetupPages page)
{
  if (tm_rule_count(a, page) != tm_rule_count(b, page))
    return FALSE;
  for (guint i = 0; i < tm_rule_count(a, page); i++) {
    TmRule left = tm_rule_get(a, page, i), right = tm_rule_get(b, page, i);
    if (!g_str_equal(left.text, right.text) || left.choice != right.choice ||
        !left.enabled != !right.enabled)
      return FALSE;
  }
  return TRUE;
}

static void copy_rows(TmSettings *settings, const TmSettings *source, TmSetupPages page)
{
  tm_rule_remove_all(settings, page);
  for (guint i = 0; i < tm_rule_count(source, page); i++)
    tm_rule_append(settings, page, tm_rule_get(source, page, i));
}

static gboolean sets_equal(const TmSettings *a, const TmSettings *b)
{
  if (tm_settings_count_sets(a) != tm_settings_count_sets(b) ||
      !g_str_equal(a->set_name, b->set_name))
    return FALSE;
  for (guint i = 0; i < tm_settings_count_sets(a); i++) {
    TmCollectorSet left = tm_settings_get_set(a, i);
    int index = tm_settings_find_set(b, left.name);
    if (index < 0)
      return FALSE;
    TmCollectorSet right = tm_settings_get_set(b, index);
    if (!g_str_equal(left.name, right.name) || !tm_set_contents_equal(left, right))
      return FALSE;
  }
  return TRUE;
}

gboolean tm_set_contents_equal(TmCollectorSet a, TmCollectorSet b)
{
  return !a.initially_on == !b.initially_on &&
         rows_equal(TM_ROWS_OF_SET(a), TM_ROWS_OF_SET(b), TM_SETUP_COLLECTORS);
}

static void copy_sets(TmSettings *settings, const TmSettings *source)
{
  TmCollectorSet old =
      tm_settings_swap_set(settings, 0, tm_collector_set_copy(tm_settings_get_set(source, 0)));
  tm_collector_set_clear(&old);
  g_array_set_size(settings->other_sets, 0);
  for (guint i = 1; i < tm_settings_count_sets(source); i++) {
    TmCollectorSet set = tm_collector_set_copy(tm_settings_get_set(source, i));
    g_array_append_val(settings->other_sets, set);
  }
}

TmSetupPages tm_settings_difference(const TmSettings *a, const TmSettings *b)
{
  TmSetupPages pages = 0;
  for (int i = 0; i < TM_N_SWITCHES; i++)
    pages |= TM_SWITCH(a, i) != TM_SWITCH(b, i) ? TM_SETUP_RECORD : 0;
  if (a->mode != b->mode || a->interval_us != b->interval_us)
    pages |= TM_SETUP_RECORD;
  if (!sets_equal(a, b))
    pages |= TM_SETUP_COLLECTORS;
  if (a->hide_libraries != b->hide_libraries || !rows_equal(a, b, TM_SETUP_FILTERS))
    pages |= TM_SETUP_FILTERS;
  return pages;
}

void tm_settings_copy_pages(TmSettings *settings, const TmSettings *source, TmSetupPages pages)
{
  if (pages & TM_SETUP_RECORD) {
    settings->mode = source->mode;
    for (int i = 0; i < TM_N_SWITCHES; i++)
      TM_SWITCH(settings, i) = TM_SWITCH(source, i);
    settings->interval_us = source->interval_us;
  }
  if (pages & TM_SETUP_COLLECTORS)
    copy_sets(settings, source);
  if (pages & TM_SETUP_FILTERS) {
    settings->hide_libraries = source->hide_libraries;
    copy_rows(settings, source, TM_SETUP_FILTERS);
  }
}

void tm_settings_reset(TmSettings *settings, TmSetupPages pages)
{
  g_autoptr(TmSettings) defaults = tm_settings_new();
  tm_settings_copy_pages(settings, defaults, pages & ~TM_SETUP_COLLECTORS);
  if (pages & TM_SETUP_COLLECTORS) {
    settings->initially_on = defaults->initially_on;
    tm_rule_remove_all(settings, TM_SETUP_COLLECTORS);
  }
}

void tm_settings_remove_blank_rows(TmSettings *settings, TmSetupPages page)
{
  for (guint i = tm_rule_count(settings, page); i-- > 0;) {
    const char *text = tm_rule_get(settings, page, i).text;
    if (text[strspn(text, " \t")] == '\0')
      tm_rule_remove(settings, page, i);
  }
}

TmSettings *tm_settings_without_blank_rows(const TmSettings *settings)
{
  TmSettings *copy = tm_settings_copy(settings);
  for (guint i = 0; i < tm_settings_count_sets(copy); i++)
    tm_settings_remove_blank_rows(TM_ROWS_OF_SET(tm_settings_get_set(copy, i)),
                                  TM_SETUP_COLLECTORS);
  tm_settings_remove_blank_rows(copy, TM_SETUP_FILTERS);
  return copy;
}

gboolean tm_collector_names_equal(const char *a, const char *b)
{
  TmPattern left, right;
  if (tm_collector_parse(a, &left) != TM_PATTERN_OK ||
      tm_collector_parse(b, &right) != TM_PATTERN_OK)
    return g_str_equal(a, b);
  return left.kind == right.kind && g_str_equal(left.owner, right.owner) &&
         g_str_equal(left.method, right.method);
}

void tm_settings_put_collector(TmSettings *settings, const char *name, TmStatus status)
{
  tm_rule_put(settings, TM_SETUP_COLLECTORS, (TmRule){name, status, TRUE});
}

void tm_settings_put_filter(TmSettings *settings, const char *pattern, TmFilterKind kind)
{
  tm_rule_put(settings, TM_SETUP_FILTERS, (TmRule){pattern, kind, TRUE});
}
