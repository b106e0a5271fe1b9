#include "config.h"

#include "core/paths.h"

#include <libintl.h>
#include <locale.h>
#include <string.h>

static char *find_in_build_folder(const char *program_folder, const char *build_path)
{
  g_autofree char *folder = g_strdup(program_folder);
  for (int level = 0; level < 3; level++) {
    g_autofree char *marker = g_build_filename(folder, "build.ninja", NULL);
    g_autofree char *path = g_build_filename(folder, build_path, NULL);
    if (g_file_test(marker, G_FILE_TEST_EXISTS) && g_file_test(path, G_FILE_TEST_EXISTS))
      return g_steal_pointer(&path);
    char *parent = g_path_get_dirname(folder);
    g_free(folder);
    folder = parent;
  }
  return NULL;
}

static char *find_in_moved_prefix(const char *program_folder, const char *installed_path)
{
  g_autofree char *prefix = g_path_get_dirname(TM_BINDIR);
  if (!g_str_has_prefix(installed_path, prefix))
    return NULL;
  g_autofree char *moved = g_path_get_dirname(program_folder);
  g_autofree char *path = g_build_filename(moved, installed_path + strlen(prefix), NULL);
  return g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
}

char *tm_paths_find(const char *build_path, const char *installed_path)
{
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  char *path = NULL;
  if (program) {
    g_autofree char *folder = g_path_get_dirname(program);
    path = find_in_build_folder(folder, build_path);
    if (!path)
      path = find_in_moved_prefix(folder, installed_path);
  }
  return path ? path : g_strdup(installed_path);
}

void tm_locale_init(void)
{
  g_autofree char *translations = tm_paths_find("po", TM_LOCALEDIR);
  setlocale(LC_ALL, "");
  bindtextdomain(GETTEXT_PACKAGE, translations);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);
}
