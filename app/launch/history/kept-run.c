#include "launch/history/kept-run.h"

#include "core/method-name.h"
#include "core/scope.h"
#include "settings/program-text.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define DESCRIPTION_NAME "run.ini"
#define GROUP "Run"

enum {
  FORMAT_VERSION = 1
};

static GKeyFile *read_description(const char *folder)
{
  g_autofree char *path = g_build_filename(folder, DESCRIPTION_NAME, NULL);
  GKeyFile *file = g_key_file_new();
  g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, NULL);
  return file;
}

static gboolean write_description(GKeyFile *file, const char *folder, GError **error)
{
  g_autofree char *path = g_build_filename(folder, DESCRIPTION_NAME, NULL);
  if (!g_key_file_has_key(file, GROUP, "version", NULL))
    g_key_file_set_integer(file, GROUP, "version", FORMAT_VERSION);
  return g_key_file_save_to_file(file, path, error);
}

static double read_figure(GKeyFile *file, const char *key)
{
  g_autoptr(GError) error = NULL;
  double value = g_key_file_get_double(file, GROUP, key, &error);
  return error ? NAN : value;
}

/* One line, or NULL if that would be blank. */
static char *tidy(const char *text)
{
  g_autofree char *line = text ? g_strstrip(tm_printable_text(text)) : NULL;
  return line && *line ? g_steal_pointer(&line) : NULL;
}

TmKeptRun *tm_kept_run_read(const char *folder)
{
  g_autofree char *path = g_build_filename(folder, TM_KEPT_SESSION_NAME, NULL);
  GStatBuf status;
  if (g_stat(path, &status) != 0)
    return NULL;
  g_autoptr(GKeyFile) file = read_description(folder);
  g_autofree char *name = g_key_file_get_string(file, GROUP, "name", NULL);
  g_autofree char *command = g_key_file_get_string(file, GROUP, "command", NULL);
  gint64 started_at = g_key_file_get_int64(file, GROUP, "started", NULL);
  TmKeptRun *run = g_new(TmKeptRun, 1);
  *run = (TmKeptRun){
      .folder = g_strdup(folder),
      .path = g_steal_pointer(&path),
      .number = (guint)MAX(0, g_key_file_get_integer(file, GROUP, "number", NULL)),
      .given_name = tidy(name),
      .command = tidy(command),
      .started_at = started_at > 0 ? started_at : (gint64)status.st_mtime * G_USEC_PER_SEC,
      .size = (guint64)status.st_size,
      .duration = read_figure(file, "duration"),
      .gc_count = read_figure(file, "gc-count"),
      .gc_time = read_figure(file, "gc-time"),
      .uncollected_gcs = read_figure(file, "uncollected-gcs"),
      .exit_status = read_figure(file, "exit-status"),
  };
  return run;
}

void tm_kept_run_free(TmKeptRun *run)
{
  g_free(run->folder);
  g_free(run->path);
  g_free(run->given_name);
  g_free(run->command);
  g_free(run);
}

char *tm_kept_run_name(const TmKeptRun *run)
{
  if (run->given_name)
    return g_strdup(run->given_name);
  return run->number ? g_strdup_printf(_("Run %u"), run->number) : g_strdup(_("Unnamed Run"));
}

static char *describe_gcs(const TmKeptRun *run)
{
  g_autofree char *count = tm_format_value(run->gc_count, TM_UNIT_COUNT);
  g_autofree char *time = tm_format_value(run->gc_time, TM_UNIT_DURATION);
  gulong number = (gulong)CLAMP(run->gc_count, 0, G_MAXUINT);
  if (isnan(run->gc_time))
    return g_strdup_printf(ngettext("%s GC", "%s GCs", number), count);
  /* Translators: a count, then the sum of their pauses. */
  return g_strdup_printf(ngettext("%s GC taking %s", "%s GCs taking %s", number), count, time);
}

char *tm_kept_run_describe(const TmKeptRun *run)
{
  g_autoptr(GPtrArray) parts = g_ptr_array_new_null_terminated(5, g_free, TRUE);
  g_autoptr(GDateTime) start = g_date_time_new_from_unix_local(run->started_at / G_USEC_PER_SEC);
  char *when = start ? g_date_time_format(start, "%x %X") : NULL;
  if (when)
    g_ptr_array_add(parts, when);
  if (!isnan(run->duration))
    g_ptr_array_add(parts, tm_format_value(run->duration, TM_UNIT_DURATION));
  if (!isnan(run->gc_count))
    g_ptr_array_add(parts, describe_gcs(run));
  g_autofree char *uncollected = tm_format_value(run->uncollected_gcs, TM_UNIT_COUNT);
  if (run->uncollected_gcs > 0)
    g_ptr_array_add(parts, g_strdup_printf(_("%s more uncollected"), uncollected));
  if (run->exit_status > 0)
    g_ptr_array_add(parts, g_strdup_printf(_("exit status %.0f"), run->exit_status));
  g_ptr_array_add(parts, tm_format_value((double)run->size, TM_UNIT_BYTES));
  return g_strjoinv(" · ", (char **)parts->pdata);
}

gboolean tm_kept_run_set_number(const char *folder, guint number, GError **error)
{
  g_autoptr(GKeyFile) file = read_description(folder);
  g_key_file_set_uint64(file, GROUP, "number", number);
  return write_description(file, folder, error);
}

gboolean tm_kept_run_set_name(const char *folder, const char *name, GError **error)
{
  g_autoptr(GKeyFile) file = read_description(folder);
  g_autofree char *line = tidy(name);
  if (line)
    g_key_file_set_string(file, GROUP, "name", line);
  else
    g_key_file_remove_key(file, GROUP, "name", NULL);
  return write_description(file, folder, error);
}

static void set_figure(GKeyFile *file, const char *key, double value)
{
  if (!isnan(value))
    g_key_file_set_double(file, GROUP, key, value);
}

gboolean tm_kept_run_set_figures(const char *folder, const TmSession *session, GError **error)
{
  g_autoptr(GArray) rows = tm_scope_select(&TM_SCOPE_WHOLE, session);
  TmDistribution pauses = tm_gc_distribution(&session->gcs, rows, TM_GC_PAUSE);
  g_autofree char *command =
      session->command ? tm_command_to_text((const char *const *)session->command) : g_strdup("");

  g_autoptr(GKeyFile) file = read_description(folder);
  g_key_file_set_string(file, GROUP, "command", command);
  g_key_file_set_int64(file, GROUP, "started", session->started_at);
  set_figure(file, "duration", session->end - session->start);
  set_figure(file, "gc-count", session->has_gc_data ? rows->len : NAN);
  set_figure(file, "gc-time", rows->len > 0 && pauses.count == rows->len ? pauses.total : NAN);
  set_figure(file, "uncollected-gcs", session->gcs.length - rows->len);
  set_figure(file, "exit-status", session->exit_status >= 0 ? session->exit_status : NAN);
  return write_description(file, folder, error);
}

gboolean tm_kept_run_delete(const char *folder, GError **error)
{
  g_autofree char *session = g_build_filename(folder, TM_KEPT_SESSION_NAME, NULL);
  g_autofree char *description = g_build_filename(folder, DESCRIPTION_NAME, NULL);
  if (g_unlink(session) != 0 && errno != ENOENT) {
    int code = errno;
    g_autofree char *shown = g_filename_display_name(session);
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code), _("Cannot delete “%s”: %s"),
                shown, g_strerror(code));
    return FALSE;
  }
  g_unlink(description);
  g_rmdir(folder);
  return TRUE;
}
