#include "settings/settings-merge.h"

#include "settings/collector-sets.h"
#include "settings/row-merge.h"
#include "settings/rule.h"

static gboolean is_unedited(TmCollectorSet set, TmCollectorSet earlier)
{
  TmCollectorSet named_rows = tm_collector_set_copy(set);
  tm_settings_remove_blank_rows(TM_ROWS_OF_SET(named_rows), TM_SETUP_COLLECTORS);
  gboolean same = tm_set_contents_equal(set, earlier) || tm_set_contents_equal(named_rows, earlier);
  tm_collector_set_clear(&named_rows);
  return same;
}

/* Returns whether the only set that is left should go too, once there is another. */
static gboolean delete_sets(TmSettings *settings, const TmSettings *from, const TmSettings *to)
{
  for (guint i = 0; i < tm_settings_count_sets(from); i++) {
    TmCollectorSet source = tm_settings_get_set(from, i);
    int index = tm_sets_find_id(settings, source.id);
    if (index < 0 || tm_sets_find_id(to, source.id) >= 0 ||
        !is_unedited(tm_settings_get_set(settings, index), source))
      continue;
    if (tm_settings_count_sets(settings) == 1)
      return TRUE;
    tm_sets_remove(settings, index);
  }
  return FALSE;
}

static void change_set(TmSettings *settings, guint index, TmCollectorSet from, TmCollectorSet to)
{
  TmCollectorSet set = tm_settings_get_set(settings, index);
  TM_CARRY(set, from, to, initially_on);
  tm_settings_swap_set(settings, index, set);
  tm_rows_apply_change(TM_ROWS_OF_SET(set), TM_SETUP_COLLECTORS, TM_ROWS_OF_SET(from),
                       TM_ROWS_OF_SET(to));
  if (!g_str_equal(from.name, to.name))
    tm_sets_set_name(settings, index, to.name);
}

/* The later of two sets that have come to share a name gets a number. */
static void separate_names(TmSettings *settings)
{
  for (guint i = 1; i < tm_settings_count_sets(settings); i++) {
    const char *name = tm_settings_get_set(settings, i).name;
    if (tm_settings_find_set(settings, name) == (int)i)
      continue;
    g_autofree char *unused = tm_sets_unused_name(settings, name);
    tm_sets_set_name(settings, i, unused);
  }
}

static void change_sets(TmSettings *settings, const TmSettings *from, const TmSettings *to)
{
  gboolean first_is_deleted = delete_sets(settings, from, to);
  for (guint i = 0; i < tm_settings_count_sets(to); i++) {
    TmCollectorSet target = tm_settings_get_set(to, i);
    int source = tm_sets_find_id(from, target.id), index = tm_sets_find_id(settings, target.id);
    if (index >= 0 && source >= 0) {
      change_set(settings, index, tm_settings_get_set(from, source), target);
    } else if (index < 0 &&
               (source < 0 || !tm_set_contents_equal(tm_settings_get_set(from, source), target))) {
      TmCollectorSet added = tm_collector_set_copy(target);
      g_array_append_val(settings->other_sets, added);
    }
  }
  if (first_is_deleted && tm_settings_count_sets(settings) > 1)
    tm_sets_remove(settings, 0);
  separate_names(settings);
  if (from->set_id != to->set_id)
    tm_sets_switch(settings, MAX(tm_sets_find_id(settings, to->set_id), 0));
}

void tm_settings_apply_change(TmSettings *settings, const TmSettings *from, const TmSettings *to)
{
  TM_CARRY(*settings, *from, *to, hide_libraries);
  TM_CARRY(*settings, *from, *to, mode);
  for (int i = 0; i < TM_N_SWITCHES; i++)
    if (TM_SWITCH(from, i) != TM_SWITCH(to, i))
      TM_SWITCH(settings, i) = TM_SWITCH(to, i);
  TM_CARRY(*settings, *from, *to, interval_us);
  change_sets(settings, from, to);
  tm_rows_apply_change(settings, TM_SETUP_FILTERS, from, to);
}

/* A set of `earlier` with these contents, whose name has gone and which no set continues yet. */
static int find_renamed(const TmSettings *read, TmCollectorSet set, const TmSettings *earlier)
{
  for (guint i = 0; i < tm_settings_count_sets(earlier); i++) {
    TmCollectorSet old = tm_settings_get_set(earlier, i);
    if (tm_set_contents_equal(old, set) && tm_sets_find_id(read, old.id) < 0 &&
        tm_settings_find_set(read, old.name) < 0)
      return i;
  }
  return -1;
}

static void set_id(TmSettings *settings, guint index, guint id)
{
  TmCollectorSet set = tm_settings_get_set(settings, index);
  set.id = id;
  tm_settings_swap_set(settings, index, set);
}

void tm_settings_recognise_rows(TmSettings *read, const TmSettings *earlier)
{
  for (guint i = 0; i < tm_settings_count_sets(read); i++)
    set_id(read, i, tm_settings_new_id());
  for (guint i = 0; i < tm_settings_count_sets(read); i++) {
    TmCollectorSet set = tm_settings_get_set(read, i);
    int match = tm_settings_find_set(earlier, set.name);
    if (match < 0)
      match = find_renamed(read, set, earlier);
    if (match < 0)
      continue;
    TmCollectorSet old = tm_settings_get_set(earlier, match);
    set_id(read, i, old.id);
    tm_rows_recognise(TM_ROWS_OF_SET(set), TM_SETUP_COLLECTORS, TM_ROWS_OF_SET(old));
  }
  tm_rows_recognise(read, TM_SETUP_FILTERS, earlier);
}
