#include "launch/recovery.h"

#include "core/error.h"
#include "core/output-file.h"
#include "launch/session-writer.h"
#include "launch/standby.h"

#include <glib/gi18n.h>

enum {
  COPY_CHUNK = 1 << 20
};

static GMutex unsaved_mutex;
static GHashTable *unsaved; /* session path → TmFolder */

void tm_unsaved_keep(TmFolder *folder)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&unsaved_mutex);
  if (!unsaved)
    unsaved =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)tm_folder_free);
  g_hash_table_insert(unsaved, tm_folder_file(folder, TM_UNSAVED_NAME), folder);
}

gboolean tm_unsaved_contains(const char *session_path)
{
  if (!session_path)
    return FALSE;
  /* One that is still being recorded is not in the table yet. */
  g_autofree char *folder = g_path_get_dirname(session_path);
  g_autofree char *control = g_build_filename(folder, TM_CONTROL_NAME, NULL);
  g_autofree char *about = g_build_filename(folder, TM_ABOUT_NAME, NULL);
  return g_str_has_suffix(session_path, "/" TM_UNSAVED_NAME) &&
         g_file_test(control, G_FILE_TEST_EXISTS) && g_file_test(about, G_FILE_TEST_EXISTS);
}

void tm_unsaved_discard(const char *session_path)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&unsaved_mutex);
  TmFolder *folder = unsaved && session_path ? g_hash_table_lookup(unsaved, session_path) : NULL;
  if (folder) {
    tm_folder_delete(folder);
    g_hash_table_remove(unsaved, session_path);
  }
}

static void free_abandoned(gpointer data)
{
  TmAbandoned *abandoned = data;
  g_free(abandoned->folder);
  g_free(abandoned->command);
  g_free(abandoned->output);
  g_free(abandoned);
}

static TmAbandoned *describe(const TmFolder *folder)
{
  g_autofree char *path = tm_folder_file(folder, TM_ABOUT_NAME);
  g_autoptr(GKeyFile) about = g_key_file_new();
  g_key_file_load_from_file(about, path, G_KEY_FILE_NONE, NULL);
  g_autofree char *output = g_key_file_get_string(about, "Recording", "output", NULL);
  g_autofree char *command = g_key_file_get_string(about, "Recording", "command", NULL);

  TmAbandoned *abandoned = g_new(TmAbandoned, 1);
  abandoned->folder = g_strdup(folder->path);
  abandoned->command = g_strdup(command ? command : "");
  abandoned->output = output ? g_filename_from_uri(output, NULL, NULL) : NULL;
  abandoned->started_at = g_key_file_get_int64(about, "Recording", "started", NULL);
  return abandoned;
}

static gint compare_newest_first(gconstpointer a, gconstpointer b)
{
  gint64 left = (*(TmAbandoned *const *)a)->started_at;
  gint64 right = (*(TmAbandoned *const *)b)->started_at;
  return (left < right) - (left > right);
}

GPtrArray *tm_recovery_list(void)
{
  tm_standby_sweep();
  GPtrArray *list = g_ptr_array_new_with_free_func(free_abandoned);
  g_autofree char *root = tm_folders_root();
  g_autoptr(GDir) dir = g_dir_open(root, 0, NULL);
  for (const char *name; dir && (name = g_dir_read_name(dir));) {
    g_autofree char *path = g_build_filename(root, name, NULL);
    g_autoptr(TmFolder) folder = tm_folder_claim(path);
    if (folder)
      g_ptr_array_add(list, describe(folder));
  }
  g_ptr_array_sort(list, compare_newest_first);
  return list;
}

char *tm_recovery_rebuild(const TmAbandoned *abandoned, TmProgress *progress, GError **error)
{
  if (!tm_progress_update(progress, 0, error))
    return NULL;
  g_autoptr(TmFolder) folder = tm_folder_claim(abandoned->folder);
  if (!folder) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_UNAVAILABLE,
                        _("Another Tidemark has already taken this recording"));
    return NULL;
  }
  g_autofree char *path = tm_folder_file(folder, TM_UNSAVED_NAME);
  g_autofree char *head = tm_folder_file(folder, TM_HEAD_NAME);
  /* Without a head it was trimmed, so its session is whole already. */
  if (g_file_test(head, G_FILE_TEST_EXISTS)) {
    g_autoptr(TmSessionWriter) writer =
        tm_session_writer_new(folder, path, TM_WRITING_RECOVERY, (TmChunkPace){0}, error);
    if (!writer || !tm_session_writer_replay(writer, progress, error) ||
        !tm_session_writer_finish(writer, NULL, error))
      return NULL;
    tm_folder_trim(folder);
  }
  tm_unsaved_keep(g_steal_pointer(&folder));
  return g_steal_pointer(&path);
}

void tm_recovery_discard(const TmAbandoned *abandoned)
{
  g_autoptr(TmFolder) folder = tm_folder_claim(abandoned->folder);
  if (folder)
    tm_folder_delete(folder);
}

gboolean tm_session_file_save_as(const char *session_path, const char *target, TmProgress *progress,
                                 GError **error)
{
  g_autoptr(GMappedFile) source = g_mapped_file_new(session_path, FALSE, error);
  g_autoptr(TmOutputFile) output = source ? tm_output_file_open(target, 0600, error) : NULL;
  if (!output)
    return FALSE;
  gsize size = g_mapped_file_get_length(source);
  for (gsize done = 0; done < size && !ferror(output->stream); done += COPY_CHUNK) {
    if (!tm_progress_update(progress, (double)done / (double)size, error))
      return FALSE;
    fwrite(g_mapped_file_get_contents(source) + done, 1, MIN(COPY_CHUNK, size - done),
           output->stream);
  }
  return tm_output_file_commit(output, error);
}

char *tm_session_file_free_name(const char *stem)
{
  char *path = g_strconcat(stem, ".tidemark", NULL);
  for (int number = 2; g_file_test(path, G_FILE_TEST_EXISTS); number++) {
    g_free(path);
    path = g_strdup_printf("%s-%d.tidemark", stem, number);
  }
  return path;
}

char *tm_session_file_default_name(gint64 started_at)
{
  g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(started_at / G_USEC_PER_SEC);
  g_autofree char *stem = time ? g_date_time_format(time, "ruby-%Y%m%d-%H%M%S") : NULL;
  return tm_session_file_free_name(stem ? stem : "ruby");
}
