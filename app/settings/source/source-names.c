#include "settings/source/source-names.h"

#include "core/text.h"
#include "settings/source/ruby-definitions.h"

#include <glib/gstdio.h>
#include <string.h>

enum {
  MAX_ENTRIES = 200000, /* files and folders of any kind */
  MAX_FILES = 20000,
  MAX_FILE_BYTES = 1 << 20,
  MAX_METHODS = 200000,
};

static const char *const SKIPPED_FOLDERS[] = {"coverage", "log",    "node_modules",
                                              "tmp",      "vendor", NULL};

typedef struct {
  const char *root;
  gboolean descends;
  GPtrArray *folders, *files; /* relative to the root */
  guint entries;
  gboolean is_cut;
} Walk;

/* Links to folders are not followed, since they may lead in a circle. */
static void sort_entry(Walk *walk, const char *folder, const char *name)
{
  g_autofree char *relative = g_build_filename(folder, name, NULL);
  g_autofree char *path = g_build_filename(walk->root, relative, NULL);
  GStatBuf status;
  if (g_str_has_suffix(name, ".rb") && g_stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
    if (status.st_size <= MAX_FILE_BYTES && walk->files->len < MAX_FILES)
      g_ptr_array_add(walk->files, g_steal_pointer(&relative));
    else
      walk->is_cut = TRUE;
  } else if (walk->descends && !g_strv_contains(SKIPPED_FOLDERS, name) &&
             g_lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
    g_ptr_array_add(walk->folders, g_steal_pointer(&relative));
  }
}

static int compare_names(gconstpointer a, gconstpointer b)
{
  return strcmp(*(char *const *)a, *(char *const *)b);
}

static gboolean list_folder(Walk *walk, const char *folder, GError **error)
{
  g_autofree char *path = g_build_filename(walk->root, folder, NULL);
  g_autoptr(GDir) listing = g_dir_open(path, 0, error);
  if (!listing)
    return FALSE;
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  for (const char *name; (name = g_dir_read_name(listing)) && ++walk->entries <= MAX_ENTRIES;)
    if (*name != '.')
      g_ptr_array_add(names, g_strdup(name));
  g_ptr_array_sort(names, compare_names);
  for (guint i = 0; i < names->len; i++)
    sort_entry(walk, folder, names->pdata[i]);
  return TRUE;
}

static void read_file(TmSourceNames *names, GHashTable *known, const char *root, const char *file)
{
  g_autofree char *path = g_build_filename(root, file, NULL);
  g_autofree char *bytes = NULL;
  gsize length = 0;
  if (!g_file_get_contents(path, &bytes, &length, NULL))
    return;
  g_autofree char *source = tm_text_from_bytes(bytes, length, TM_TEXT_SOURCE, NULL);
  g_autoptr(GPtrArray) found = tm_ruby_find_methods(source ? source : "");
  g_autofree char *shown = g_filename_display_name(file);
  TmSourceMethod method = {.file = g_string_chunk_insert(names->texts, shown)};
  for (guint i = 0; i < found->len && names->methods->len < MAX_METHODS; i++) {
    if (g_hash_table_contains(known, found->pdata[i]))
      continue;
    method.name = g_string_chunk_insert(names->texts, found->pdata[i]);
    g_hash_table_add(known, (gpointer)method.name);
    g_array_append_val(names->methods, method);
  }
}

/* A program started from the desktop runs in the home folder, which is no project. */
static gboolean holds_everything(const char *folder)
{
  g_autofree char *home = g_canonicalize_filename(g_get_home_dir(), NULL);
  return g_str_equal(folder, home) || g_str_equal(folder, "/");
}

TmSourceNames *tm_source_names_scan(const char *folder, TmProgress *progress, GError **error)
{
  g_autofree char *root = g_canonicalize_filename(folder ? folder : ".", NULL);
  g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
  Walk walk = {root, !holds_everything(root), folders, files};
  if (!list_folder(&walk, "", error))
    return NULL;
  for (guint i = 0; i < folders->len && walk.entries <= MAX_ENTRIES; i++) {
    if (!tm_progress_update(progress, 0, error))
      return NULL;
    list_folder(&walk, folders->pdata[i], NULL);
  }

  g_autoptr(TmSourceNames) names = g_new(TmSourceNames, 1);
  names->methods = g_array_new(FALSE, FALSE, sizeof(TmSourceMethod));
  names->texts = g_string_chunk_new(1 << 16);
  g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < files->len && names->methods->len < MAX_METHODS; i++) {
    if (!tm_progress_update(progress, (double)i / files->len, error))
      return NULL;
    read_file(names, known, root, files->pdata[i]);
  }
  names->is_cut = walk.is_cut || walk.entries > MAX_ENTRIES || names->methods->len == MAX_METHODS;
  return g_steal_pointer(&names);
}

void tm_source_names_free(TmSourceNames *names)
{
  if (!names)
    return;
  g_array_unref(names->methods);
  g_string_chunk_free(names->texts);
  g_free(names);
}
