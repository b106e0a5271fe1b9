#include "analysis/objects/tally.h"

#include "analysis/objects/row-keys.h"
#include "analysis/objects/weighing.h"
#include "analysis/profile/sampling-error.h"

#include <glib/gi18n.h>

enum {
  OBJECTS_PER_UPDATE = 1 << 16
};

/* Unmeasured objects are worth a note from this share of all on. */
#define NOTABLE_UNMEASURED 0.02

/* A hash table's entry: a pair of numbers, and what goes with it. */
typedef struct {
  guint64 key;
  double bytes;
  guint row;
} Entry;

typedef struct {
  TmObjectTally *tally;
  TmObjectGrouping grouping;
  TmObjectMeasure order;
  TmRowKeys *keys;
  GHashTable *rows;
  GHashTable *classes, *own_lines; /* the bytes of each in each row, which is the key's top half */
  double n_counted, n_unmeasured;
} Counter;

/* g_int64_hash() ignores the top half, or folds it straight onto the other. */
static guint hash_entry(gconstpointer entry)
{
  return (guint)(((const Entry *)entry)->key * 0x9E3779B97F4A7C15 >> 32);
}

static GHashTable *new_entries(void)
{
  return g_hash_table_new_full(hash_entry, g_int64_equal, g_free, NULL);
}

static Entry *find_entry(GHashTable *entries, guint64 key, guint row_if_new)
{
  Entry wanted = {key, 0, row_if_new};
  Entry *entry = g_hash_table_lookup(entries, &wanted);
  if (!entry)
    g_hash_table_add(entries, entry = g_memdup2(&wanted, sizeof wanted));
  return entry;
}

static TmObjectRow *row_at(const Counter *counter, guint index)
{
  return &g_array_index(counter->tally->rows, TmObjectRow, index);
}

static guint find_row(Counter *counter, const TmObjectSample *object)
{
  GArray *rows = counter->tally->rows;
  guint64 key = tm_row_keys_find(counter->keys, object);
  guint index = find_entry(counter->rows, key, rows->len)->row;
  if (index < rows->len)
    return index;
  gboolean is_line =
      counter->grouping == TM_OBJECTS_BY_SITE || counter->grouping == TM_OBJECTS_BY_LINE;
  TmObjectRow row = {g_strdup(tm_row_keys_name(counter->keys, key)),
                     is_line ? tm_row_keys_site(counter->keys, object)->line : TM_NONE, TM_NONE,
                     object->class_name};
  g_array_append_val(rows, row);
  return index;
}

/* Errors hold variances until finish_amounts(). */
static void add_shares(TmObjectAmount *amounts, const TmObjectSample *object,
                       const TmObjectShare *shares)
{
  for (int i = 0; i < TM_N_OBJECT_MEASURES; i++) {
    amounts[i].objects += object->weight * shares[i].objects;
    amounts[i].bytes += object->weight * shares[i].bytes;
    amounts[i].objects_error += tm_object_variance(object, shares[i].objects);
    amounts[i].bytes_error += tm_object_variance(object, shares[i].bytes);
  }
}

static void finish_amounts(TmObjectAmount *amounts, const TmWeighing *weighing)
{
  for (int i = 0; i < TM_N_OBJECT_MEASURES; i++) {
    amounts[i].objects_error = TM_ERROR_DEVIATIONS * sqrt(amounts[i].objects_error);
    amounts[i].bytes_error = TM_ERROR_DEVIATIONS * sqrt(amounts[i].bytes_error);
    if (!weighing->has[i])
      amounts[i] = (TmObjectAmount){NAN, NAN, NAN, NAN};
  }
}

static void count_object(Counter *counter, const TmObjectSample *object,
                         const TmObjectShare *shares)
{
  guint index = find_row(counter, object);
  add_shares(row_at(counter, index)->amounts, object, shares);
  add_shares(counter->tally->totals, object, shares);
  double bytes = object->weight * shares[counter->order].bytes;
  if (bytes == 0)
    return;
  counter->n_counted += object->weight;
  counter->n_unmeasured += isnan(object->bytes) ? object->weight : 0;
  guint64 top = (guint64)index << 32;
  find_entry(counter->classes, top | object->class_name, index)->bytes += bytes;
  const TmNodeSite *site = tm_row_keys_site(counter->keys, object);
  if (row_at(counter, index)->location != TM_NONE && site->own_line != site->line)
    find_entry(counter->own_lines, top | site->own_line, index)->bytes += bytes;
}

/* Sets one guint32 of each row to its entry with most bytes. */
static void elect(const Counter *counter, GHashTable *entries, glong member)
{
  g_autofree const Entry **best = g_new0(const Entry *, counter->tally->rows->len + 1);
  GHashTableIter iter;
  g_hash_table_iter_init(&iter, entries);
  for (const Entry *entry; g_hash_table_iter_next(&iter, (gpointer *)&entry, NULL);) {
    if (best[entry->row] && best[entry->row]->bytes >= entry->bytes)
      continue;
    best[entry->row] = entry;
    G_STRUCT_MEMBER(guint32, row_at(counter, entry->row), member) = (guint32)entry->key;
  }
}

static gint compare_rows(gconstpointer a, gconstpointer b, gpointer order)
{
  double left = ((const TmObjectRow *)a)->amounts[GPOINTER_TO_INT(order)].bytes;
  double right = ((const TmObjectRow *)b)->amounts[GPOINTER_TO_INT(order)].bytes;
  return (left < right) - (left > right);
}

static void note_times(GPtrArray *notes, const TmWeighing *weighing, TmObjectMeasure measure)
{
  TmInterval times = measure == TM_OBJECTS_ALIVE ? weighing->ends : weighing->growth;
  g_autofree char *start = tm_format_value(times.start, TM_UNIT_INSTANT);
  g_autofree char *end = tm_format_value(times.end, TM_UNIT_INSTANT);
  if (measure == TM_OBJECTS_GROWING)
    g_ptr_array_add(notes, g_strdup_printf(_("Growth is from %s to %s, when a major GC or a heap "
                                             "snapshot told what was alive."),
                                           start, end));
  else if (g_str_equal(start, end))
    g_ptr_array_add(notes, g_strdup_printf(_("These objects were alive at %s, as a major GC or a "
                                             "heap snapshot told."),
                                           end));
  else
    g_ptr_array_add(notes, g_strdup_printf(_("Each process counts with the objects that it made "
                                             "and had alive at one moment, between %s and %s."),
                                           start, end));
}

static void add_notes(const Counter *counter, const TmWeighing *weighing)
{
  GPtrArray *notes = counter->tally->notes;
  if (counter->n_unmeasured > NOTABLE_UNMEASURED * counter->n_counted) {
    g_autofree char *share =
        tm_format_value(counter->n_unmeasured / counter->n_counted, TM_UNIT_SHARE);
    g_autofree char *least = tm_format_value(TM_LEAST_OBJECT_BYTES, TM_UNIT_BYTES);
    g_ptr_array_add(notes, g_strdup_printf(_("The size of %s of these objects is unknown. Each "
                                             "counts as %s, the least that it can be."),
                                           share, least));
  }
  if (counter->order == TM_OBJECTS_ALLOCATED)
    return;
  note_times(notes, weighing, counter->order);
  if (counter->order == TM_OBJECTS_GROWING && weighing->has_warming_up)
    g_ptr_array_add(notes, g_strdup(_("That includes a program's start, so not all of it need be "
                                      "a leak.")));
  guint left_out = weighing->n_without_censuses;
  g_autofree char *count = tm_format_value(left_out, TM_UNIT_COUNT);
  if (left_out > 0)
    g_ptr_array_add(notes, g_strdup_printf(ngettext("%s process is left out: it had no major GC "
                                                    "and no heap snapshot.",
                                                    "%s processes are left out: they had no major "
                                                    "GC and no heap snapshot.",
                                                    left_out),
                                           count));
}

static void clear_row(gpointer row)
{
  g_free(((TmObjectRow *)row)->name);
}

TmObjectTally *tm_object_tally_new(const TmSession *session, const TmScope *scope,
                                   TmObjectGrouping grouping, TmObjectMeasure order,
                                   TmProgress *progress, GError **error)
{
  g_autoptr(TmWeighing) weighing = tm_weighing_new(session, scope);
  if (!tm_weighing_check(weighing, order, error))
    return NULL;
  g_autoptr(TmObjectTally) tally = g_new0(TmObjectTally, 1);
  tally->rows = g_array_new(FALSE, FALSE, sizeof(TmObjectRow));
  g_array_set_clear_func(tally->rows, clear_row);
  tally->notes = g_ptr_array_new_with_free_func(g_free);
  tally->growth = weighing->growth;

  g_autoptr(TmRowKeys) keys = tm_row_keys_new(session, grouping);
  g_autoptr(GHashTable) rows = new_entries();
  g_autoptr(GHashTable) classes = new_entries();
  g_autoptr(GHashTable) own_lines = new_entries();
  Counter counter = {tally, grouping, order, keys, rows, classes, own_lines};
  guint n_objects = session->object_samples->len;
  for (guint row = 0; row < n_objects; row++) {
    if (row % OBJECTS_PER_UPDATE == 0 &&
        !tm_progress_update(progress, (double)row / n_objects, error))
      return NULL;
    TmObjectShare shares[TM_N_OBJECT_MEASURES];
    if (tm_weighing_get_shares(weighing, row, shares))
      count_object(&counter, tm_object_sample_at(session, row), shares);
  }

  elect(&counter, classes, G_STRUCT_OFFSET(TmObjectRow, class_name));
  elect(&counter, own_lines, G_STRUCT_OFFSET(TmObjectRow, own_line));
  for (guint i = 0; i < tally->rows->len; i++)
    finish_amounts(row_at(&counter, i)->amounts, weighing);
  finish_amounts(tally->totals, weighing);
  g_array_sort_with_data(tally->rows, compare_rows, GINT_TO_POINTER(order));
  add_notes(&counter, weighing);
  return g_steal_pointer(&tally);
}

void tm_object_tally_free(TmObjectTally *tally)
{
  g_array_unref(tally->rows);
  g_ptr_array_unref(tally->notes);
  g_free(tally);
}

const char *tm_object_measure_title(TmObjectMeasure measure)
{
  static const char *const titles[] = {NC_("objects", "Allocated"), NC_("objects", "Alive"),
                                       NC_("objects", "Growing")};
  return g_dpgettext2(NULL, "objects", titles[measure]);
}

const char *tm_object_grouping_title(TmObjectGrouping grouping)
{
  static const char *const titles[] = {NC_("objects by", "Line and Class"),
                                       NC_("objects by", "Line"), NC_("objects by", "Class"),
                                       NC_("objects by", "Gem"), NC_("objects by", "Request")};
  return g_dpgettext2(NULL, "objects by", titles[grouping]);
}
