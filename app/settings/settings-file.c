#include "settings/settings-file.h"

#include "core/error.h"
#include "core/output-file.h"
#include "core/settings-text.h"
#include "settings/settings-edit.h"
#include "settings/settings-merge.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum {
  MAX_FILE_MIB = 4,
  LOCK_ATTEMPTS = 2000,
  LOCK_RETRY_US = 1000,
};

struct TmSettingsLock {
  int fd;
};

char *tm_settings_default_path(void)
{
  return g_build_filename(g_get_user_config_dir(), "tidemark", "settings.ini", NULL);
}

static char *resolve(const char *path)
{
  return path ? g_strdup(path) : tm_settings_default_path();
}

static void set_errno_error(GError **error)
{
  int code = errno;
  g_set_error_literal(error, G_FILE_ERROR, g_file_error_from_errno(code), g_strerror(code));
}

TmSettings *tm_settings_read(const char *path, GError **error)
{
  FILE *stream = fopen(path, "re");
  if (!stream) {
    set_errno_error(error);
    return NULL;
  }
  const gsize limit = (gsize)MAX_FILE_MIB << 20;
  g_autofree char *text = g_malloc(limit + 1);
  gsize length = fread(text, 1, limit + 1, stream);
  TmSettings *settings = NULL;
  if (ferror(stream))
    set_errno_error(error);
  else if (length > limit)
    g_set_error(error, TM_ERROR, TM_ERROR_LIMIT, _("It is larger than the limit of %d MiB"),
                MAX_FILE_MIB);
  else
    settings = tm_settings_from_text(text, length, error);
  fclose(stream);
  return settings;
}

/* After a change of user, HOME may still name the former user's folder. */
static gboolean is_in_closed_home(const char *file)
{
  return g_str_has_prefix(file, g_get_home_dir()) && access(g_get_home_dir(), X_OK) != 0 &&
         errno == EACCES;
}

TmSettings *tm_settings_load(const char *path, GError **error)
{
  g_autofree char *file = resolve(path);
  g_autoptr(GError) cause = NULL;
  TmSettings *settings = tm_settings_read(file, &cause);
  if (settings)
    return settings;
  if (!path &&
      (g_error_matches(cause, G_FILE_ERROR, G_FILE_ERROR_NOENT) || is_in_closed_home(file)))
    return tm_settings_new();
  g_autofree char *name = g_filename_display_name(file);
  g_set_error(error, cause->domain, cause->code, _("Cannot use the settings file “%s”. %s"), name,
              cause->message);
  return NULL;
}

static char *make_folder_of(const char *path)
{
  g_autofree char *file = resolve(path);
  char *folder = g_path_get_dirname(file);
  if (!path)
    g_mkdir_with_parents(folder, 0700); /* writing reports a failure */
  return folder;
}

gboolean tm_settings_save(const TmSettings *settings, const char *path, GError **error)
{
  g_autoptr(TmSettings) stored = tm_settings_without_blank_rows(settings);
  g_autofree char *text = tm_settings_to_file_text(stored);
  if (strlen(text) > (gsize)MAX_FILE_MIB << 20) { /* it could not be read again */
    g_set_error(error, TM_ERROR, TM_ERROR_LIMIT,
                _("The settings would be larger than the limit of %d MiB"), MAX_FILE_MIB);
    return FALSE;
  }
  g_free(make_folder_of(path));
  g_autofree char *file = resolve(path);
  g_autoptr(TmOutputFile) output = tm_output_file_open(file, 0666, error);
  if (!output)
    return FALSE;
  fputs(text, output->stream);
  return tm_output_file_commit(output, error);
}

char *tm_settings_set_aside(GError **error)
{
  g_autofree char *file = tm_settings_default_path();
  for (guint number = 1;; number++) {
    g_autofree char *kept = g_strdup_printf("%s.kept-%u", file, number);
    if (g_file_test(kept, G_FILE_TEST_EXISTS))
      continue;
    if (rename(file, kept) == 0)
      return g_steal_pointer(&kept);
    set_errno_error(error);
    g_autofree char *name = g_filename_display_name(file);
    g_prefix_error(error, _("Cannot rename “%s”: "), name);
    return NULL;
  }
}

static char *undo_path(const char *path, const char *side)
{
  g_autofree char *file = resolve(path);
  g_autofree char *absolute = g_canonicalize_filename(file, NULL);
  return g_strdup_printf("%s/tidemark/undo/%08x-%s.ini", g_get_user_cache_dir(),
                         g_str_hash(absolute), side);
}

void tm_settings_remember_removal(const TmSettings *before, const TmSettings *after,
                                  const char *path)
{
  g_autofree char *before_path = undo_path(path, "before");
  g_autofree char *after_path = undo_path(path, "after");
  g_autofree char *folder = g_path_get_dirname(before_path);
  g_mkdir_with_parents(folder, 0700);
  unlink(before_path);
  if (tm_settings_save(after, after_path, NULL))
    tm_settings_save(before, before_path, NULL);
}

gboolean tm_settings_undo_remembered(TmSettings *settings, const char *path, GError **error)
{
  g_autofree char *before_path = undo_path(path, "before");
  g_autofree char *after_path = undo_path(path, "after");
  g_autoptr(TmSettings) before = tm_settings_read(before_path, NULL);
  g_autoptr(TmSettings) after = tm_settings_read(after_path, NULL);
  if (!before || !after) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE, _("There is nothing to undo"));
    return FALSE;
  }
  tm_settings_recognise_rows(after, before);
  tm_settings_recognise_rows(settings, after);
  tm_settings_apply_change(settings, after, before);
  return TRUE;
}

void tm_settings_forget_removal(const char *path)
{
  g_autofree char *before_path = undo_path(path, "before");
  unlink(before_path);
}

/* Locks the folder, since the file is replaced. A holder that has hung is not waited for. */
TmSettingsLock *tm_settings_lock(const char *path)
{
  g_autofree char *folder = make_folder_of(path);
  TmSettingsLock *lock = g_new(TmSettingsLock, 1);
  lock->fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  for (int attempt = 0; lock->fd >= 0 && attempt < LOCK_ATTEMPTS; attempt++) {
    if (flock(lock->fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
      break;
    g_usleep(LOCK_RETRY_US);
  }
  return lock;
}

void tm_settings_unlock(TmSettingsLock *lock)
{
  if (lock->fd >= 0)
    close(lock->fd);
  g_free(lock);
}
