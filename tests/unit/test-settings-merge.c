#include "core/settings-text.h"
#include "settings/collector-sets.h"
#include "settings/settings-file.h"
#include "settings/settings-merge.h"
#include "settings/settings-store.h"

/* A letter for each collector; a capital if it is enabled. */
static TmSettings *from_letters(const char *letters)
{
  TmSettings *settings = tm_settings_new();
  for (const char *at = letters; *at; at++)
    tm_settings_add_collector(settings, (char[]){g_ascii_tolower(*at), '\0'}, TM_STATUS_COLLECT,
                              g_ascii_isupper(*at));
  return settings;
}

static void assert_letters(const TmSettings *settings, const char *expected)
{
  g_autoptr(GString) letters = g_string_new(NULL);
  for (guint i = 0; i < settings->collectors->len; i++) {
    const TmCollector *row = tm_settings_collector(settings, i);
    g_string_append_c(letters, row->enabled ? g_ascii_toupper(*row->name) : *row->name);
  }
  g_assert_cmpstr(letters->str, ==, expected);
}

static void test_changes_between_files(void)
{
  static const struct {
    const char *from, *to, *other, *merged;
  } cases[] = {
      {"B", "ABC", "BD", "ABCD"},     {"AC", "ABC", "ZC", "ZBC"},   {"A", "AB", "ZD", "ZBD"},
      {"AC", "ABC", "C", "BC"},       {"ABC", "AC", "aBCD", "aCD"}, {"abc", "AbC", "bc", "bC"},
      {"ABC", "BCA", "AbC", "bCA"},   {"AB", "AZ", "Ab", "Az"},     {"AB", "Ab", "A", "A"},
      {"AaA", "Aa", "AaAB", "AaB"},   {"", "AB", "C", "ABC"},       {"ABC", "CAB", "aBcD", "caBD"},
      {"ABCD", "BCDA", "BCD", "BCD"},
  };
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(TmSettings) from = from_letters(cases[i].from);
    g_autoptr(TmSettings) to = from_letters(cases[i].to);
    g_autoptr(TmSettings) other = from_letters(cases[i].other);
    tm_settings_recognise_rows(to, from);
    tm_settings_recognise_rows(other, from);
    tm_settings_apply_change(other, from, to);
    assert_letters(other, cases[i].merged);
  }
}

static TmSettings *random_rows(GRand *chance)
{
  char letters[8] = "";
  for (int i = g_rand_int_range(chance, 0, sizeof letters); i-- > 0;)
    letters[i] = "abcdABCD"[g_rand_int_range(chance, 0, 8)];
  return from_letters(letters);
}

static void test_any_change_can_be_made_and_undone(void)
{
  g_autoptr(GRand) chance = g_rand_new_with_seed(1);
  for (int i = 0; i < 500; i++) {
    g_autoptr(TmSettings) from = random_rows(chance);
    g_autoptr(TmSettings) to = random_rows(chance);
    g_autoptr(TmSettings) settings = tm_settings_copy(from);
    tm_settings_recognise_rows(to, from);
    tm_settings_apply_change(settings, from, to);
    g_assert_cmpint(tm_settings_difference(settings, to), ==, 0);
    tm_settings_apply_change(settings, to, from);
    g_assert_cmpint(tm_settings_difference(settings, from), ==, 0);
  }
}

static void test_undoing_a_reset_keeps_a_later_flag(void)
{
  g_autoptr(TmSettings) before = tm_settings_new();
  g_autoptr(TmSettings) after = tm_settings_new();
  g_autoptr(TmSettings) settings = tm_settings_new();
  before->allocations = TRUE;
  settings->mode = TM_MODE_TRACE;
  tm_settings_apply_change(settings, after, before);
  g_assert_true(settings->allocations);
  g_assert_cmpint(settings->mode, ==, TM_MODE_TRACE);
}

static void test_store_keeps_an_unnoticed_edit_of_the_same_page(void)
{
  g_autoptr(TmSettings) first = from_letters("ABC");
  g_assert_true(tm_settings_save(first, NULL, NULL));
  g_autoptr(TmSettingsStore) store = tm_settings_store_new();
  g_autoptr(TmSettings) outside = from_letters("BCD");
  g_assert_true(tm_settings_save(outside, NULL, NULL));

  g_autoptr(TmSettings) edited = tm_settings_copy(tm_settings_store_get(store));
  tm_settings_collector(edited, 1)->enabled = FALSE;
  tm_settings_store_set(store, edited);
  g_autoptr(TmSettings) saved = tm_settings_load(NULL, NULL);
  assert_letters(saved, "bCD");
  assert_letters(tm_settings_store_get(store), "bCD");
}

static guint count_rows_named(const TmSettings *settings, const char *name)
{
  guint count = 0;
  for (guint i = 0; i < tm_settings_count_sets(settings); i++) {
    GArray *rows = tm_settings_get_set(settings, i).collectors;
    for (guint row = 0; row < rows->len; row++)
      count += g_str_equal(g_array_index(rows, TmCollector, row).name, name);
  }
  return count;
}

/* Some of these are refused, which changes nothing. */
static void edit_sets(TmSettings *settings, GRand *chance)
{
  for (int steps = g_rand_int_range(chance, 1, 5); steps > 0; steps--) {
    const char name[] = {"VWXYZ"[g_rand_int_range(chance, 0, 5)], '\0'};
    guint index = g_rand_int_range(chance, 0, tm_settings_count_sets(settings));
    int kind = g_rand_int_range(chance, 0, 5);
    if (kind == 0)
      tm_sets_create(settings, name, NULL, NULL);
    else if (kind == 1)
      tm_sets_rename(settings, index, name, NULL);
    else if (kind == 2)
      tm_sets_delete(settings, index, NULL);
    else if (kind == 3)
      tm_sets_switch(settings, index);
    else
      tm_settings_add_collector(settings, name, TM_STATUS_COLLECT, TRUE);
  }
}

static void test_any_change_of_sets_can_be_made_and_undone(void)
{
  g_autoptr(GRand) chance = g_rand_new_with_seed(1);
  for (int i = 0; i < 2000; i++) {
    g_autoptr(TmSettings) from = tm_settings_new();
    edit_sets(from, chance);
    g_autoptr(TmSettings) to = tm_settings_copy(from);
    g_autoptr(TmSettings) settings = tm_settings_copy(from);
    edit_sets(to, chance);
    if (i % 2)
      tm_settings_recognise_rows(to, from);
    tm_settings_apply_change(settings, from, to);
    g_assert_cmpint(tm_settings_difference(settings, to), ==, 0);
    tm_settings_apply_change(settings, to, from);
    g_assert_cmpint(tm_settings_difference(settings, from), ==, 0);
  }
}

static void test_a_new_row_survives_any_edit_of_sets_elsewhere(void)
{
  g_autoptr(GRand) chance = g_rand_new_with_seed(2);
  for (int i = 0; i < 2000; i++) {
    g_autoptr(TmSettings) from = tm_settings_new();
    edit_sets(from, chance);
    g_autoptr(TmSettings) here = tm_settings_copy(from), elsewhere = tm_settings_copy(from);
    edit_sets(here, chance);
    edit_sets(elsewhere, chance);
    tm_settings_add_collector(here, "here", TM_STATUS_COLLECT, TRUE);
    tm_settings_add_collector(elsewhere, "elsewhere", TM_STATUS_COLLECT, TRUE);
    tm_settings_recognise_rows(elsewhere, from);
    tm_settings_apply_change(here, from, elsewhere);
    g_assert_cmpuint(count_rows_named(here, "here"), ==, 1);
    g_assert_cmpuint(count_rows_named(here, "elsewhere"), ==, 1);
    for (guint set = 0; set < tm_settings_count_sets(here); set++)
      g_assert_cmpint(tm_settings_find_set(here, tm_settings_get_set(here, set).name), ==, set);
  }
}

static void test_typing_is_known_at_once_and_saved_with_outside_edits(void)
{
  g_autoptr(TmSettings) first = from_letters("AB");
  g_assert_true(tm_settings_save(first, NULL, NULL));
  g_autoptr(TmSettingsStore) store = tm_settings_store_new();
  tm_settings_store_type(store, TM_SETUP_COLLECTORS, 0, "z");
  assert_letters(tm_settings_store_get(store), "ZB");
  g_autoptr(TmSettings) outside = tm_settings_load(NULL, NULL);
  assert_letters(outside, "AB");
  g_assert_true(tm_sets_create(outside, "Other", NULL, NULL));
  g_assert_true(tm_settings_save(outside, NULL, NULL));

  tm_settings_store_end_typing(store);
  g_autoptr(TmSettings) saved = tm_settings_load(NULL, NULL);
  g_assert_cmpstr(saved->set_name, ==, "Other");
  g_assert_true(tm_sets_use(saved, TM_DEFAULT_SET, NULL));
  assert_letters(saved, "ZB");
}

/* Releases from before the switch refuse a file that has it. */
static void test_heap_is_saved_only_when_on(void)
{
  g_autoptr(TmSettings) settings = tm_settings_new();
  g_autofree char *off = tm_settings_to_file_text(settings);
  g_assert_null(strstr(off, "heap"));
  settings->heap = TRUE;
  g_autofree char *on = tm_settings_to_file_text(settings);
  g_assert_nonnull(strstr(on, "heap=true"));
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func("/merge/between-files", test_changes_between_files);
  g_test_add_func("/merge/made-and-undone", test_any_change_can_be_made_and_undone);
  g_test_add_func("/merge/later-flag", test_undoing_a_reset_keeps_a_later_flag);
  g_test_add_func("/merge/store", test_store_keeps_an_unnoticed_edit_of_the_same_page);
  g_test_add_func("/merge/sets/made-and-undone", test_any_change_of_sets_can_be_made_and_undone);
  g_test_add_func("/merge/sets/nothing-lost", test_a_new_row_survives_any_edit_of_sets_elsewhere);
  g_test_add_func("/merge/typing", test_typing_is_known_at_once_and_saved_with_outside_edits);
  g_test_add_func("/merge/heap", test_heap_is_saved_only_when_on);
  return g_test_run();
}
