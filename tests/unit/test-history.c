#include "launch/history/budget.h"
#include "launch/script.h"

#include <glib/gstdio.h>

/* `sizes` lists the runs, newest first: a star marks a named one, and a question mark one with no
 * description. Returns the sizes that must go. */
static char *choose(const char *sizes, guint64 budget)
{
  g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)tm_kept_run_free);
  g_auto(GStrv) words = g_strsplit(sizes, " ", -1);
  for (char **word = words; *word; word++) {
    TmKeptRun *run = g_new0(TmKeptRun, 1);
    run->size = g_ascii_strtoull(*word, NULL, 10);
    run->number = !strchr(*word, '?');
    run->given_name = strchr(*word, '*') ? g_strdup("named") : NULL;
    g_ptr_array_add(runs, run);
  }
  g_autoptr(GPtrArray) excess = tm_history_choose_excess(runs, budget);
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < excess->len; i++)
    g_string_append_printf(text, i ? " %d" : "%d", (int)((TmKeptRun *)excess->pdata[i])->size);
  return g_string_free(text, FALSE);
}

static void test_budget(void)
{
  static const struct {
    const char *sizes, *removed;
  } cases[] = {
      {"", ""},
      {"50 30 20", ""},
      {"50 30 21 22", "21 22"},
      {"50 30 21*", "30"},
      {"50 30 21?", "30"},
      {"500 30 20", ""},
      {"10 500 30 20", "500"},
      {"10 20 60* 70*", "20"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *removed = choose(cases[i].sizes, 100);
    g_assert_cmpstr(removed, ==, cases[i].removed);
  }
}

static void test_number_of_runs(void)
{
  g_autoptr(GString) sizes = g_string_new("1*");
  for (int i = 0; i < TM_HISTORY_MAX_UNNAMED; i++)
    g_string_append(sizes, " 1");
  g_string_append(sizes, " 2 3*");
  g_autofree char *removed = choose(sizes->str, 1000);
  g_assert_cmpstr(removed, ==, "2");
}

static void expect_run(const char *root, const char *script, const char *command,
                       const char *folder)
{
  g_autofree char *path = g_build_filename(root, script, NULL);
  g_autofree char *expected = g_build_filename(root, folder, NULL);
  g_auto(TmScriptRun) run = tm_script_run(path);
  g_assert_cmpstr(run.command, ==, command);
  g_assert_cmpstr(run.folder, ==, expected);
}

static void test_scripts(void)
{
  g_autofree char *root = g_dir_make_tmp(NULL, NULL);
  expect_run(root, "bin/my job.rb", "ruby 'my job.rb'", "bin");
  expect_run(root, "-e.rb", "ruby ./-e.rb", "");

  g_autofree char *gemfile = g_build_filename(root, "Gemfile", NULL);
  g_assert_true(g_file_set_contents(gemfile, "", 0, NULL));
  expect_run(root, "bin/job", "bundle exec ruby bin/job", "");
  expect_run(root, "config.ru", "bundle exec rackup config.ru", "");
  expect_run(root, "spec/a/cart_spec.rb", "bundle exec rspec spec/a/cart_spec.rb", "");
  g_unlink(gemfile);
  g_rmdir(root);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/history/budget", test_budget);
  g_test_add_func("/history/number-of-runs", test_number_of_runs);
  g_test_add_func("/history/scripts", test_scripts);
  return g_test_run();
}
