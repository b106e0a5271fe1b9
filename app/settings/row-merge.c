#include "settings/row-merge.h"

#include "settings/rule.h"

/* For find_row(). It holds each position plus one, so that a missing id gives -1. */
static GHashTable *index_rows(const TmSettings *settings, TmSetupPages page)
{
  GHashTable *positions = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < tm_rule_count(settings, page); i++)
    g_hash_table_insert(positions, GUINT_TO_POINTER(tm_rule_get(settings, page, i).id),
                        GUINT_TO_POINTER(i + 1));
  return positions;
}

static int find_row(GHashTable *positions, guint id)
{
  return GPOINTER_TO_INT(g_hash_table_lookup(positions, GUINT_TO_POINTER(id))) - 1;
}

static TmRule change_rule(TmRule rule, TmRule from, TmRule to)
{
  if (!g_str_equal(from.text, to.text))
    rule.text = to.text;
  TM_CARRY(rule, from, to, choice);
  TM_CARRY(rule, from, to, enabled);
  return rule;
}

/* For each row of `to`, whether it was moved. The fewest are taken to be: those outside a longest
 * run that has the same order as before. */
static gboolean *find_moved_rows(const TmSettings *to, TmSetupPages page, GHashTable *in_from)
{
  guint count = tm_rule_count(to, page), longest = 0;
  gboolean *moved = g_new0(gboolean, count + 1);
  g_autofree int *source = g_new(int, count + 1);
  g_autofree int *previous = g_new(int, count + 1); /* in the run that ends at this row */
  g_autofree int *ends = g_new(int, count + 1);     /* of the best run of each length */
  for (guint i = 0; i < count; i++) {
    source[i] = find_row(in_from, tm_rule_get(to, page, i).id);
    moved[i] = source[i] >= 0;
    if (!moved[i])
      continue;
    guint low = 0;
    for (guint high = longest; low < high;) {
      guint middle = (low + high) / 2;
      if (source[ends[middle]] < source[i])
        low = middle + 1;
      else
        high = middle;
    }
    previous[i] = low > 0 ? ends[low - 1] : -1;
    ends[low] = i;
    longest = MAX(longest, low + 1);
  }
  for (int i = longest > 0 ? ends[longest - 1] : -1; i >= 0; i = previous[i])
    moved[i] = FALSE;
  return moved;
}

/* A row that the change adds or moves goes straight after the nearest of its predecessors that is
 * there. */
void tm_rows_apply_change(TmSettings *settings, TmSetupPages page, const TmSettings *from,
                          const TmSettings *to)
{
  g_autoptr(TmSettings) old = tm_settings_new();
  for (guint i = 0; i < tm_rule_count(settings, page); i++)
    tm_rule_append(old, page, tm_rule_get(settings, page, i));
  g_autoptr(GHashTable) in_old = index_rows(old, page);
  g_autoptr(GHashTable) in_from = index_rows(from, page);
  g_autoptr(GHashTable) in_to = index_rows(to, page);
  g_autofree gboolean *moved = find_moved_rows(to, page, in_from);
  tm_rule_remove_all(settings, page);

  for (int i = -1; i < (int)tm_rule_count(old, page); i++) {
    int target = -1; /* the first turn stands for the top of the table */
    if (i >= 0) {
      TmRule rule = tm_rule_get(old, page, i);
      int source = find_row(in_from, rule.id);
      target = find_row(in_to, rule.id);
      if (target >= 0 && moved[target])
        continue;
      if (source >= 0 && target >= 0)
        rule = change_rule(rule, tm_rule_get(from, page, source), tm_rule_get(to, page, target));
      if (source < 0 || target >= 0)
        tm_rule_append(settings, page, rule);
      if (target < 0)
        continue;
    }
    for (guint next = target + 1; next < tm_rule_count(to, page); next++) {
      TmRule rule = tm_rule_get(to, page, next);
      int present = find_row(in_old, rule.id), source = find_row(in_from, rule.id);
      if (present >= 0 && !moved[next])
        break;
      if (present >= 0)
        rule = change_rule(tm_rule_get(old, page, present), tm_rule_get(from, page, source), rule);
      if (present >= 0 || source < 0)
        tm_rule_append(settings, page, rule);
    }
  }
}

/* From each name to a GQueue of the positions that have it. */
static GHashTable *index_names(const TmSettings *settings, TmSetupPages page)
{
  GHashTable *names =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_queue_free);
  for (guint i = 0; i < tm_rule_count(settings, page); i++) {
    const char *text = tm_rule_get(settings, page, i).text;
    if (!g_hash_table_contains(names, text))
      g_hash_table_insert(names, (gpointer)text, g_queue_new());
    g_queue_push_tail(g_hash_table_lookup(names, text), GUINT_TO_POINTER(i));
  }
  return names;
}

static int take_position(GHashTable *names, const char *text)
{
  GQueue *positions = g_hash_table_lookup(names, text);
  return positions && positions->length > 0 ? GPOINTER_TO_INT(g_queue_pop_head(positions)) : -1;
}

void tm_rows_recognise(TmSettings *read, TmSetupPages page, const TmSettings *earlier)
{
  g_autoptr(GHashTable) names = index_names(earlier, page);
  guint count = tm_rule_count(read, page), earlier_count = tm_rule_count(earlier, page);
  g_autofree int *matches = g_new(int, count + 1);
  g_autofree gboolean *taken = g_new0(gboolean, earlier_count + 1);
  for (guint i = 0; i < count; i++) {
    matches[i] = take_position(names, tm_rule_get(read, page, i).text);
    if (matches[i] >= 0)
      taken[matches[i]] = TRUE;
  }
  guint place = 0; /* in `earlier`, after the previous row's */
  for (guint i = 0; i < count; i++) {
    if (matches[i] < 0 && place < earlier_count && !taken[place]) { /* renamed */
      matches[i] = place;
      taken[place] = TRUE;
    }
    if (matches[i] < 0)
      continue;
    tm_rule_set_id(read, page, i, tm_rule_get(earlier, page, matches[i]).id);
    place = matches[i] + 1;
  }
}
