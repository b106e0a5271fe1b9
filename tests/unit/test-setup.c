#include "core/settings-text.h"
#include "settings/name-hints.h"
#include "settings/program-text.h"
#include "settings/settings-file.h"
#include "settings/settings-store.h"

static void test_any_name_survives_the_text_form(void)
{
  static const char *const names[] = {"",       " A#a() ", "A#\\*",   "[Record]\nmode=gc",
                                      "#;=\"'", "a\\s",    "größe\t", "\r"};
  g_autoptr(TmSettings) settings = tm_settings_new();
  for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
    tm_settings_add_collector(settings, names[i], i % 2, i % 3 == 0);
    tm_settings_add_filter(settings, names[i], i % 4, i % 2);
  }
  g_autofree char *text = tm_settings_to_text(settings);
  g_autoptr(GError) error = NULL;
  g_autoptr(TmSettings) read = tm_settings_from_text(text, strlen(text), &error);
  g_assert_no_error(error);
  g_assert_cmpuint(read->collectors->len, ==, G_N_ELEMENTS(names));
  for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
    const char *name = tm_settings_collector(read, i)->name;
    g_assert_true(tm_collector_names_equal(name, names[i]));
    g_assert_cmpint(tm_settings_collector(read, i)->status, ==, i % 2);
    g_assert_cmpint(tm_settings_filter(read, i)->kind, ==, i % 4);
  }
  g_assert_cmpint(read->mode, ==, TM_MODE_SAMPLE);
}

static void test_store_keeps_an_edit_that_it_has_not_noticed(void)
{
  TmSettingsStore *store = tm_settings_store_new();
  g_autoptr(TmSettings) outside = tm_settings_new();
  tm_settings_put_filter(outside, "Logger", TM_FILTER_CLASS);
  g_assert_true(tm_settings_save(outside, NULL, NULL));

  g_autoptr(TmSettings) edited = tm_settings_copy(tm_settings_store_get(store));
  tm_settings_put_collector(edited, "A#a", TM_STATUS_COLLECT);
  tm_settings_store_set(store, edited);
  g_autoptr(TmSettings) saved = tm_settings_load(NULL, NULL);
  g_assert_cmpuint(saved->collectors->len, ==, 1);
  g_assert_cmpuint(saved->filters->len, ==, 1);
  g_assert_cmpint(tm_settings_difference(saved, tm_settings_store_get(store)), ==, 0);
  g_assert_finalize_object(store);
}

static void test_store_leaves_a_file_that_has_just_been_damaged(void)
{
  g_autoptr(TmSettingsStore) store = tm_settings_store_new();
  g_autofree char *path = tm_settings_default_path();
  g_assert_true(g_file_set_contents(path, "damaged", -1, NULL));
  g_autoptr(TmSettings) edited = tm_settings_new();
  edited->starts_paused = TRUE;
  tm_settings_store_set(store, edited);

  g_autofree char *content = NULL;
  g_assert_true(g_file_get_contents(path, &content, NULL, NULL));
  g_assert_cmpstr(content, ==, "damaged");
  g_assert_true(tm_settings_store_is_file_unusable(store));
  g_assert_true(tm_settings_store_get(store)->starts_paused);
}

static void assert_words(GStrv words, const char *expected)
{
  g_autofree char *joined = g_strjoinv("¦", words);
  g_strfreev(words);
  g_assert_cmpstr(joined, ==, expected);
}

static void test_command_text(void)
{
  assert_words(tm_command_from_text("ruby -e 'p $0; 1*2' \"a b\" c\\|d", NULL),
               "ruby¦-e¦p $0; 1*2¦a b¦c|d");
  static const char *const for_a_shell[] = {"ruby a.rb > log", "A=1 rake",        "ruby ~/a.rb",
                                            "ruby \"$APP\"",   "rspec spec/*.rb", "a && b"};
  for (guint i = 0; i < G_N_ELEMENTS(for_a_shell); i++) {
    g_autofree char *expected = g_strconcat("/bin/sh¦-c¦", for_a_shell[i], NULL);
    assert_words(tm_command_from_text(for_a_shell[i], NULL), expected);
  }
  g_autofree char *text = tm_command_to_text((const char *[]){"ruby", "it's $1", "", "-I.", NULL});
  assert_words(tm_command_from_text(text, NULL), "ruby¦it's $1¦¦-I.");
  assert_words(tm_environment_from_text(" A=1 B='x y' ", NULL), "A=1¦B=x y");
  g_assert_null(tm_environment_from_text("A=x y", NULL));
}

static void test_completion(void)
{
  g_autoptr(TmSession) session = tm_session_new();
  tm_session_intern_method(session, "Shop#subtotal", "/app/shop.rb", 1);
  tm_session_intern_method(session, "block in Cart#total", "/app/cart.rb", 3);
  tm_session_intern_method(session, "Cart#total", "/app/cart.rb", 2);
  tm_session_intern_method(session, "Rack::Lint#call", "/x/gems/rack-test-2.1.0/lib/a.rb", 1);
  assert_words(tm_complete_name(session, NULL, TM_FILTER_METHOD, " TOT", 8),
               "Cart#total¦Shop#subtotal");
  assert_words(tm_complete_name(session, NULL, TM_FILTER_METHOD, "tot", 1), "Cart#total");
  assert_words(tm_complete_name(session, NULL, TM_FILTER_METHOD, "Cart#total", 8), "");
  assert_words(tm_complete_name(session, NULL, TM_FILTER_CLASS, "lin", 8), "Rack::Lint");
  assert_words(tm_complete_name(session, NULL, TM_FILTER_FILE, "cart", 8), "/app/cart.rb");
  assert_words(tm_complete_name(session, NULL, TM_FILTER_GEM, "ra", 8), "rack-test");

  const TmSourceMethod written[] = {{"Till#total", "lib/till.rb"}, {"Cart#total", "cart.rb"}};
  g_autoptr(GArray) methods = g_array_new(FALSE, FALSE, sizeof *written);
  TmSourceNames source = {g_array_append_vals(methods, written, G_N_ELEMENTS(written))};
  assert_words(tm_complete_name(session, &source, TM_FILTER_METHOD, "tot", 8),
               "Cart#total¦Till#total¦Shop#subtotal");
  assert_words(tm_complete_name(NULL, &source, TM_FILTER_CLASS, "ti", 8), "Till");
  assert_words(tm_complete_name(NULL, &source, TM_FILTER_FILE, "ti", 8), "lib/till.rb");
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func("/setup/text/any-name", test_any_name_survives_the_text_form);
  g_test_add_func("/setup/store/unnoticed-edit", test_store_keeps_an_edit_that_it_has_not_noticed);
  g_test_add_func("/setup/store/damaged", test_store_leaves_a_file_that_has_just_been_damaged);
  g_test_add_func("/setup/command-text", test_command_text);
  g_test_add_func("/setup/completion", test_completion);
  return g_test_run();
}
