#include "launch/script.h"

#include "settings/program-text.h"

#include <gio/gio.h>

static GFile *find_bundle(GFile *script)
{
  for (g_autoptr(GFile) folder = g_file_get_parent(script); folder;) {
    g_autoptr(GFile) gemfile = g_file_get_child(folder, "Gemfile");
    if (g_file_query_exists(gemfile, NULL))
      return g_steal_pointer(&folder);
    g_autoptr(GFile) parent = g_file_get_parent(folder);
    g_set_object(&folder, parent);
  }
  return NULL;
}

static const char *choose_runner(const char *path)
{
  if (g_str_has_suffix(path, ".ru"))
    return "rackup";
  return g_str_has_suffix(path, "_spec.rb") ? "rspec" : "ruby";
}

TmScriptRun tm_script_run(const char *path)
{
  g_autoptr(GFile) script = g_file_new_for_path(path);
  g_autoptr(GFile) bundle = find_bundle(script);
  g_autoptr(GFile) folder = bundle ? g_object_ref(bundle) : g_file_get_parent(script);
  g_autofree char *relative = g_file_get_relative_path(folder, script);
  /* A leading dash would be taken for an option. */
  g_autofree char *operand = g_strconcat(relative[0] == '-' ? "./" : "", relative, NULL);
  g_autofree char *shown = g_filename_display_name(operand);
  const char *words[] = {"bundle", "exec", choose_runner(path), shown, NULL};
  return (TmScriptRun){tm_command_to_text(bundle ? words : words + 2),
                       g_filename_display_name(g_file_peek_path(folder))};
}

void tm_script_run_clear(TmScriptRun *run)
{
  g_free(run->command);
  g_free(run->folder);
}
