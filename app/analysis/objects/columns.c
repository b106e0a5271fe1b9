#include "analysis/objects/columns.h"

#include "analysis/common.h"
#include "core/method-name.h"

#include <glib/gi18n.h>

char *tm_format_amount(double value, TmUnit unit, gboolean is_change)
{
  g_autofree char *size = tm_format_value(fabs(round(value)), unit);
  return g_strconcat(value <= -0.5 ? "−" : is_change && value >= 0.5 ? "+" : "", size, NULL);
}

static char *describe_amount(const TmObjectAmount *amounts, TmObjectMeasure measure)
{
  const TmObjectAmount *amount = &amounts[measure];
  gboolean is_change = measure == TM_OBJECTS_GROWING;
  g_autoptr(TmWords) words = tm_words_new();
  return g_strdup_printf(
      /* Translators: as in "Alive: 1.2 MB ±80 kB; objects: 300 ±20." */
      _("%s: %s ±%s; objects: %s ±%s."), tm_object_measure_title(measure),
      tm_words_take(words, tm_format_amount(amount->bytes, TM_UNIT_BYTES, is_change)),
      tm_words_value(words, round(amount->bytes_error), TM_UNIT_BYTES),
      tm_words_take(words, tm_format_amount(amount->objects, TM_UNIT_COUNT, is_change)),
      tm_words_count(words, round(amount->objects_error)));
}

TmObjectTable *tm_object_table_new(TmSession *session, const TmScope *scope,
                                   TmObjectGrouping grouping, TmObjectMeasure measure,
                                   TmProgress *progress, GError **error)
{
  TmObjectTally *tally = tm_object_tally_new(session, scope, grouping, measure, progress, error);
  if (!tally)
    return NULL;
  TmObjectTable *table = g_new0(TmObjectTable, 1);
  *table = (TmObjectTable){tm_session_ref(session), tally, measure, grouping};
  for (guint i = 0; i < tally->rows->len; i++) {
    const TmObjectRow *row = tm_object_tally_row(tally, i);
    table->whole += fmax(row->amounts[measure].bytes, 0);
    table->has_own_lines |= row->own_line != TM_NONE;
  }
  g_autofree char *total = describe_amount(tally->totals, measure);
  GString *caption = g_string_new(total);
  for (guint i = 0; i < tally->notes->len; i++)
    tm_say(caption, "%s", (char *)tally->notes->pdata[i]);
  table->caption = g_string_free(caption, FALSE);
  return table;
}

void tm_object_table_free(TmObjectTable *table)
{
  tm_object_tally_free(table->tally);
  tm_session_unref(table->session);
  g_free(table->caption);
  g_free(table);
}

static const char *class_of(const TmObjectTable *table, const TmObjectRow *row)
{
  return tm_string_table_text(&table->session->strings, row->class_name);
}

/* Without a file, for TM_NONE. */
static TmMethod place_of(const TmObjectTable *table, guint32 location)
{
  if (location == TM_NONE)
    return (TmMethod){0};
  const TmLocation *found = tm_session_location(table->session, location);
  TmMethod place = *tm_session_method(table->session, found->method);
  place.line = found->line;
  return place;
}

/* A line without its folders. */
static const char *name_of(const TmObjectRow *row)
{
  const char *slash = row->location == TM_NONE ? NULL : strrchr(row->name, '/');
  return slash ? slash + 1 : row->name;
}

double tm_object_table_share(const TmObjectTable *table, const TmObjectRow *row)
{
  return fmax(tm_ratio(row->amounts[table->measure].bytes, table->whole), 0);
}

char *tm_object_table_cell(const TmObjectTable *table, const TmObjectRow *row,
                           TmObjectColumn column)
{
  const TmObjectAmount *amount = &row->amounts[table->measure];
  gboolean is_change = table->measure == TM_OBJECTS_GROWING;
  switch (column) {
  case TM_OBJECT_COLUMN_CLASS:
    return tm_printable_text(class_of(table, row));
  case TM_OBJECT_COLUMN_BYTES:
    return tm_format_amount(amount->bytes, TM_UNIT_BYTES, is_change);
  case TM_OBJECT_COLUMN_ERROR: {
    g_autofree char *size = tm_format_value(round(amount->bytes_error), TM_UNIT_BYTES);
    return g_strconcat("±", size, NULL);
  }
  case TM_OBJECT_COLUMN_SHARE:
    return tm_format_value(tm_object_table_share(table, row), TM_UNIT_SHARE);
  case TM_OBJECT_COLUMN_OBJECTS:
    return tm_format_amount(amount->objects, TM_UNIT_COUNT, is_change);
  case TM_OBJECT_COLUMN_OWN_LINE: {
    TmMethod place = place_of(table, row->own_line);
    g_autofree char *line = tm_method_location(&place, FALSE);
    return tm_printable_text(line ? line : "");
  }
  default:
    return tm_printable_text(name_of(row));
  }
}

char *tm_object_table_explain(const TmObjectTable *table, const TmObjectRow *row)
{
  TmMethod place = place_of(table, row->location);
  g_autofree char *line = tm_method_location(&place, TRUE);
  g_autoptr(TmWords) words = tm_words_new();
  GString *text = g_string_new(tm_words_take(words, tm_printable_text(line ? line : row->name)));
  if (line)
    g_string_append_printf(text, "\n%s", tm_words_take(words, tm_printable_text(place.name)));
  for (int measure = 0; measure < TM_N_OBJECT_MEASURES; measure++)
    if (!isnan(row->amounts[measure].bytes))
      g_string_append_printf(text, "\n%s",
                             tm_words_take(words, describe_amount(row->amounts, measure)));
  return g_string_free(text, FALSE);
}

typedef struct {
  const TmObjectTable *table;
  TmObjectColumn column;
} Order;

static int compare_own_lines(const TmObjectTable *table, const TmObjectRow *a, const TmObjectRow *b)
{
  TmMethod left = place_of(table, a->own_line), right = place_of(table, b->own_line);
  if (!left.file || !right.file)
    return !left.file - !right.file;
  int by_file = strcmp(left.file, right.file);
  return by_file ? by_file : tm_compare_falling(right.line, left.line);
}

static int compare_rows(const TmObjectRow *a, const TmObjectRow *b, const Order *order)
{
  const TmObjectTable *table = order->table;
  const TmObjectAmount *left = &a->amounts[table->measure], *right = &b->amounts[table->measure];
  switch (order->column) {
  case TM_OBJECT_COLUMN_NAME:
    return g_ascii_strcasecmp(name_of(a), name_of(b));
  case TM_OBJECT_COLUMN_CLASS:
    return g_ascii_strcasecmp(class_of(table, a), class_of(table, b));
  case TM_OBJECT_COLUMN_ERROR:
    return tm_compare_falling(left->bytes_error, right->bytes_error);
  case TM_OBJECT_COLUMN_OBJECTS:
    return tm_compare_falling(left->objects, right->objects);
  case TM_OBJECT_COLUMN_OWN_LINE:
    return compare_own_lines(table, a, b);
  default:
    return tm_compare_falling(left->bytes, right->bytes);
  }
}

static int compare_forwards(gconstpointer a, gconstpointer b, gpointer order)
{
  return compare_rows(*(TmObjectRow *const *)a, *(TmObjectRow *const *)b, order);
}

static int compare_backwards(gconstpointer a, gconstpointer b, gpointer order)
{
  return compare_forwards(b, a, order);
}

GPtrArray *tm_object_table_list(const TmObjectTable *table, const char *typed, TmObjectColumn order,
                                gboolean reversed)
{
  g_autofree char *search = tm_search_prepare(typed);
  GPtrArray *listed = g_ptr_array_new();
  for (guint i = 0; i < table->tally->rows->len; i++) {
    const TmObjectRow *row = tm_object_tally_row(table->tally, i);
    const TmObjectAmount *amount = &row->amounts[table->measure];
    TmMethod words = {row->name,
                      table->grouping == TM_OBJECTS_BY_SITE ? (char *)class_of(table, row) : NULL};
    if ((fabs(amount->bytes) >= 0.5 || fabs(amount->objects) >= 0.5) &&
        (!search || tm_method_is_found(&words, search)))
      g_ptr_array_add(listed, (gpointer)row);
  }
  g_ptr_array_sort_with_data(listed, reversed ? compare_backwards : compare_forwards,
                             &(Order){table, order});
  return listed;
}
