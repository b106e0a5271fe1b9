#include "settings/settings-merge.h"

#include "settings/rule.h"

static const TmSetupPages RULE_PAGES[] = {TM_SETUP_COLLECTORS, TM_SETUP_FILTERS};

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

#define CARRY(target, from, to, field) \
  ((target).field = (from).field != (to).field ? (to).field : (target).field)

static TmRule change_rule(TmRule rule, TmRule from, TmRule to)
{
  if (!g_str_equal(from.text, to.text))
    rule.text = to.text;
  CARRY(rule, from, to, choice);
  CARRY(rule, from, to, enabled);
  return rule;
}

/* A row that the change adds goes straight after the nearest of its predecessors that is there. */
static void change_rows(TmSettings *settings, TmSetupPages page, const TmSettings *from,
                        const TmSettings *to)
{
  g_autoptr(TmSettings) old = tm_settings_copy(settings);
  g_autoptr(GHashTable) in_old = index_rows(old, page);
  g_autoptr(GHashTable) in_from = index_rows(from, page);
  g_autoptr(GHashTable) in_to = index_rows(to, page);
  tm_rule_remove_all(settings, page);

  for (int i = -1; i < (int)tm_rule_count(old, page); i++) {
    int target = -1; /* the first turn stands for the top of the table */
    if (i >= 0) {
      TmRule rule = tm_rule_get(old, page, i);
      int source = find_row(in_from, rule.id);
      target = find_row(in_to, rule.id);
      if (source >= 0 && target >= 0)
        rule = change_rule(rule, tm_rule_get(from, page, source), tm_rule_get(to, page, target));
      if (source < 0 || target >= 0)
        tm_rule_append(settings, page, rule);
      if (target < 0)
        continue;
    }
    for (guint next = target + 1; next < tm_rule_count(to, page); next++) {
      TmRule rule = tm_rule_get(to, page, next);
      if (find_row(in_old, rule.id) >= 0)
        break;
      if (find_row(in_from, rule.id) < 0)
        tm_rule_append(settings, page, rule);
    }
  }
}

void tm_settings_apply_change(TmSettings *settings, const TmSettings *from, const TmSettings *to)
{
  CARRY(*settings, *from, *to, initially_on);
  CARRY(*settings, *from, *to, hide_libraries);
  CARRY(*settings, *from, *to, mode);
  for (int i = 0; i < TM_N_SWITCHES; i++)
    if (TM_SWITCH(from, i) != TM_SWITCH(to, i))
      TM_SWITCH(settings, i) = TM_SWITCH(to, i);
  CARRY(*settings, *from, *to, interval_us);
  for (guint i = 0; i < G_N_ELEMENTS(RULE_PAGES); i++)
    change_rows(settings, RULE_PAGES[i], from, to);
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

static int take_position(GHashTable *names, const char *text, guint at_least)
{
  GQueue *positions = g_hash_table_lookup(names, text);
  while (positions && !g_queue_is_empty(positions)) {
    guint position = GPOINTER_TO_UINT(g_queue_pop_head(positions));
    if (position >= at_least)
      return position;
  }
  return -1;
}

static void recognise_rows(TmSettings *read, TmSetupPages page, const TmSettings *earlier)
{
  g_autoptr(GHashTable) names = index_names(earlier, page);
  guint count = tm_rule_count(read, page);
  guint next_read = 0, next_earlier = 0;
  for (guint i = 0; i <= count; i++) {
    int match = i < count ? take_position(names, tm_rule_get(read, page, i).text, next_earlier)
                          : (int)tm_rule_count(earlier, page);
    if (match < 0)
      continue;
    while (next_read < i && next_earlier < (guint)match) /* renamed */
      tm_rule_set_id(read, page, next_read++, tm_rule_get(earlier, page, next_earlier++).id);
    if (i < count)
      tm_rule_set_id(read, page, i, tm_rule_get(earlier, page, match).id);
    next_read = i + 1;
    next_earlier = match + 1;
  }
}

void tm_settings_recognise_rows(TmSettings *read, const TmSettings *earlier)
{
  for (guint i = 0; i < G_N_ELEMENTS(RULE_PAGES); i++)
    recognise_rows(read, RULE_PAGES[i], earlier);
}
