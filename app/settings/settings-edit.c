#include "settings/settings-edit.h"

#include "format/method-pattern.h"

#include <string.h>

static gboolean collectors_equal(gconstpointer left, gconstpointer right)
{
  const TmCollector *a = left, *b = right;
  return g_str_equal(a->name, b->name) && a->status == b->status && !a->enabled == !b->enabled;
}

static gboolean filters_equal(gconstpointer left, gconstpointer right)
{
  const TmFilter *a = left, *b = right;
  return g_str_equal(a->pattern, b->pattern) && a->kind == b->kind && !a->enabled == !b->enabled;
}

static gpointer row_at(GArray *rows, guint index)
{
  return rows->data + (gsize)index * g_array_get_element_size(rows);
}

/* Both kinds of row begin with their text. */
G_STATIC_ASSERT(offsetof(TmCollector, name) == 0 && offsetof(TmFilter, pattern) == 0);
static char **text_at(GArray *rows, guint index)
{
  return row_at(rows, index);
}

static void insert_copy(GArray *rows, guint index, gconstpointer row)
{
  g_array_insert_vals(rows, index, row, 1);
  *text_at(rows, index) = g_strdup(*text_at(rows, index));
}

static gboolean rows_equal(GArray *a, GArray *b, GEqualFunc equal)
{
  for (guint i = 0; a->len == b->len && i < a->len; i++)
    if (!equal(row_at(a, i), row_at(b, i)))
      return FALSE;
  return a->len == b->len;
}

static void copy_rows(GArray *rows, GArray *source)
{
  g_array_set_size(rows, 0);
  for (guint i = 0; i < source->len; i++)
    insert_copy(rows, i, row_at(source, i));
}

TmSetupPages tm_settings_difference(const TmSettings *a, const TmSettings *b)
{
  TmSetupPages pages = 0;
  if (a->mode != b->mode || a->gc_data != b->gc_data || a->allocations != b->allocations ||
      a->paused != b->paused || a->interval_us != b->interval_us)
    pages |= TM_SETUP_RECORD;
  if (a->initially_on != b->initially_on ||
      !rows_equal(a->collectors, b->collectors, collectors_equal))
    pages |= TM_SETUP_COLLECTORS;
  if (a->hide_libraries != b->hide_libraries || !rows_equal(a->filters, b->filters, filters_equal))
    pages |= TM_SETUP_FILTERS;
  return pages;
}

void tm_settings_copy_pages(TmSettings *settings, const TmSettings *source, TmSetupPages pages)
{
  if (pages & TM_SETUP_RECORD) {
    settings->mode = source->mode;
    settings->gc_data = source->gc_data;
    settings->allocations = source->allocations;
    settings->paused = source->paused;
    settings->interval_us = source->interval_us;
  }
  if (pages & TM_SETUP_COLLECTORS) {
    settings->initially_on = source->initially_on;
    copy_rows(settings->collectors, source->collectors);
  }
  if (pages & TM_SETUP_FILTERS) {
    settings->hide_libraries = source->hide_libraries;
    copy_rows(settings->filters, source->filters);
  }
}

void tm_settings_reset(TmSettings *settings, TmSetupPages pages)
{
  g_autoptr(TmSettings) defaults = tm_settings_new();
  tm_settings_copy_pages(settings, defaults, pages);
}

static void remove_blank_rows(GArray *rows)
{
  for (guint i = rows->len; i-- > 0;) {
    const char *text = *text_at(rows, i);
    if (text[strspn(text, " \t")] == '\0')
      g_array_remove_index(rows, i);
  }
}

TmSettings *tm_settings_without_blank_rows(const TmSettings *settings)
{
  TmSettings *copy = tm_settings_copy(settings);
  remove_blank_rows(copy->collectors);
  remove_blank_rows(copy->filters);
  return copy;
}

gboolean tm_collector_names_equal(const char *a, const char *b)
{
  TmPattern left, right;
  if (tm_pattern_parse(a, &left) != TM_PATTERN_OK || tm_pattern_parse(b, &right) != TM_PATTERN_OK)
    return g_str_equal(a, b);
  return left.kind == right.kind && g_str_equal(left.owner, right.owner) &&
         g_str_equal(left.method, right.method);
}

void tm_settings_put_collector(TmSettings *settings, const char *name, TmStatus status)
{
  for (guint i = settings->collectors->len; i-- > 0;)
    if (tm_collector_names_equal(tm_settings_collector(settings, i)->name, name))
      g_array_remove_index(settings->collectors, i);
  tm_settings_add_collector(settings, name, status, TRUE);
}

void tm_settings_put_filter(TmSettings *settings, const char *pattern, TmFilterKind kind)
{
  for (guint i = settings->filters->len; i-- > 0;) {
    const TmFilter *filter = tm_settings_filter(settings, i);
    if (filter->kind == kind && g_str_equal(filter->pattern, pattern))
      g_array_remove_index(settings->filters, i);
  }
  tm_settings_add_filter(settings, pattern, kind, TRUE);
}
