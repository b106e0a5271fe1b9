#include "launch/history/history.h"

#include "launch/recovery.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

static char *get_root(void)
{
  return g_build_filename(g_get_user_state_dir(), "tidemark", "runs", NULL);
}

/* By number, which a clock that is put back cannot disturb. */
static gint compare_newest_first(gconstpointer a, gconstpointer b)
{
  const TmKeptRun *left = *(TmKeptRun *const *)a, *right = *(TmKeptRun *const *)b;
  if (left->number != right->number)
    return left->number < right->number ? 1 : -1;
  return (left->started_at < right->started_at) - (left->started_at > right->started_at);
}

GPtrArray *tm_history_list(void)
{
  GPtrArray *runs = g_ptr_array_new_with_free_func((GDestroyNotify)tm_kept_run_free);
  g_autofree char *root = get_root();
  g_autoptr(GDir) dir = g_dir_open(root, 0, NULL);
  for (const char *name; dir && (name = g_dir_read_name(dir));) {
    g_autofree char *folder = g_build_filename(root, name, NULL);
    TmKeptRun *run = tm_kept_run_read(folder);
    if (run)
      g_ptr_array_add(runs, run);
  }
  g_ptr_array_sort(runs, compare_newest_first);
  return runs;
}

TmKeptRun *tm_history_find(const char *path)
{
  if (!path || !g_str_has_suffix(path, "/" TM_KEPT_SESSION_NAME))
    return NULL;
  g_autofree char *root = get_root();
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *parent = g_path_get_dirname(folder);
  return g_str_equal(parent, root) ? tm_kept_run_read(folder) : NULL;
}

TmKeptRun *tm_history_find_previous(const char *path)
{
  g_autoptr(GPtrArray) runs = tm_history_list();
  for (guint i = 1; i < runs->len; i++)
    if (g_strcmp0(((const TmKeptRun *)runs->pdata[i - 1])->path, path) == 0)
      return g_ptr_array_steal_index(runs, i);
  return NULL;
}

static guint next_number(void)
{
  g_autoptr(GPtrArray) runs = tm_history_list();
  return 1 + (runs->len > 0 ? ((const TmKeptRun *)runs->pdata[0])->number : 0);
}

static TmKeptRun *fail_to_write(const char *path, GError **error)
{
  int code = errno;
  g_autofree char *shown = g_filename_display_name(path);
  g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code), _("Cannot write “%s”: %s"), shown,
              g_strerror(code));
  return NULL;
}

TmKeptRun *tm_history_keep(const char *unsaved_path, GError **error)
{
  g_autofree char *root = get_root();
  g_autofree char *folder = g_build_filename(root, "run-XXXXXX", NULL);
  if (g_mkdir_with_parents(root, 0700) != 0 || !g_mkdtemp(folder))
    return fail_to_write(root, error);
  g_autofree char *path = g_build_filename(folder, TM_KEPT_SESSION_NAME, NULL);
  if (tm_kept_run_set_number(folder, next_number(), error)) {
    TmKeptRun *run = g_rename(unsaved_path, path) == 0 ? tm_kept_run_read(folder) : NULL;
    if (run) {
      tm_unsaved_discard(unsaved_path);
      return run;
    }
    fail_to_write(path, error);
  }
  tm_kept_run_delete(folder, NULL);
  return NULL;
}
