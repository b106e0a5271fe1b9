#include "launch/folder.h"

#include "core/settings-text.h"
#include "format/filters.h"
#include "launch/chunks/append.h"
#include "launch/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <sys/mman.h>

char *tm_folders_root(void)
{
  return g_build_filename(g_get_user_state_dir(), "tidemark", "recordings", NULL);
}

char *tm_folder_file(const TmFolder *folder, const char *name)
{
  return g_build_filename(folder->path, name, NULL);
}

guint64 tm_folder_now(const TmFolder *folder)
{
  return tm_monotonic_ns() - folder->control->origin;
}

static TmFolder *lock_folder(const char *path)
{
  g_autoptr(TmFolder) folder = g_new0(TmFolder, 1);
  folder->path = g_canonicalize_filename(path, NULL);
  folder->lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder->lock < 0 || (flock(folder->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK))
    return NULL;
  return g_steal_pointer(&folder);
}

static gboolean map_control(TmFolder *folder)
{
  g_autofree char *path = tm_folder_file(folder, TM_CONTROL_NAME);
  int fd = open(path, O_RDWR | O_CLOEXEC);
  if (fd < 0)
    return FALSE;
  struct stat file;
  void *memory = MAP_FAILED;
  /* An older one is shorter. */
  if (fstat(fd, &file) == 0 && (gsize)file.st_size >= offsetof(TmControl, may_fork))
    memory = mmap(NULL, sizeof(TmControl), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  close(fd);
  folder->control = memory == MAP_FAILED ? NULL : memory;
  return folder->control != NULL;
}

/* Returns how many there were. */
static guint32 append_collectors(GByteArray *bytes, const TmSettings *settings, gboolean of_labels)
{
  guint32 count = 0;
  for (guint row = 0; row < settings->collectors->len; row++) {
    const TmCollector *collector = tm_settings_collector(settings, row);
    TmControlCollector entry = {.row = row, .collect = collector->status == TM_STATUS_COLLECT};
    if (!collector->enabled ||
        tm_collector_parse(collector->name, &entry.pattern) != TM_PATTERN_OK ||
        (entry.pattern.kind == TM_PATTERN_LABEL) != of_labels)
      continue;
    g_byte_array_append(bytes, (const guint8 *)&entry, sizeof entry);
    count++;
  }
  return count;
}

static GByteArray *make_control(const TmSettings *settings, guint64 origin)
{
  TmControl control = {
      .version = TM_CONTROL_VERSION,
      .sample = settings->mode == TM_MODE_SAMPLE,
      .trace = settings->mode == TM_MODE_TRACE,
      .initially_on = settings->initially_on,
      .may_schedule = settings->mode == TM_MODE_SAMPLE && tm_sandbox_tolerates_scheduling(),
      .interval =
          (guint64)CLAMP(settings->interval_us, TM_MIN_INTERVAL_US, TM_MAX_INTERVAL_US) * 1000,
      .may_fork = tm_sandbox_tolerates_forking(),
      .n_filters = tm_count_system_call_filters(),
      .origin = origin,
  };
#define COPY_SWITCH(member, ...) control.member = settings->member;
  TM_SWITCH_ROWS(COPY_SWITCH)
  GByteArray *bytes = g_byte_array_new();
  g_byte_array_append(bytes, (const guint8 *)&control, offsetof(TmControl, collectors));
  guint32 n_methods = append_collectors(bytes, settings, FALSE);
  guint32 n_labels = append_collectors(bytes, settings, TRUE);
  ((TmControl *)bytes->data)->n_collectors = n_methods;
  ((TmControl *)bytes->data)->n_label_collectors = n_labels;
  return g_byte_array_set_size(bytes, MAX(bytes->len, sizeof control));
}

static GByteArray *make_head(const TmLaunch *launch, gint64 started_at)
{
  g_autofree char *here = g_get_current_dir();
  g_autofree char *settings = tm_settings_to_text(launch->settings);
  g_autoptr(GByteArray) fields = g_byte_array_new();
  tm_append_number(fields, (guint64)started_at);
  tm_append_text(fields, launch->working_folder ? launch->working_folder : here);
  tm_append_text(fields, settings);
  tm_append_number(fields, g_strv_length((char **)launch->command));
  for (const char *const *argument = launch->command; *argument; argument++)
    tm_append_text(fields, *argument);
  tm_append_text(fields, g_get_host_name());

  GByteArray *head = g_byte_array_new();
  g_byte_array_append(head, (const guint8 *)TM_SIGNATURE, TM_SIGNATURE_SIZE);
  tm_append_frame(head, TM_FRAME_SESSION, fields);
  return head;
}

static GByteArray *make_about(const TmLaunch *launch, gint64 started_at)
{
  g_autofree char *command = g_strjoinv(" ", (char **)launch->command);
  g_autofree char *shown = g_utf8_make_valid(command, -1);
  g_autoptr(GKeyFile) about = g_key_file_new();
  g_key_file_set_string(about, "Recording", "command", shown);
  g_key_file_set_int64(about, "Recording", "started", started_at);
  if (launch->output) {
    g_autofree char *path = g_canonicalize_filename(launch->output, NULL);
    g_autofree char *uri = g_filename_to_uri(path, NULL, NULL);
    g_key_file_set_string(about, "Recording", "output", uri);
  }
  gsize length = 0;
  char *text = g_key_file_to_data(about, &length, NULL);
  return g_byte_array_new_take((guint8 *)text, length);
}

/* Takes `bytes`. Sets errno on failure. */
static gboolean append_to_file(const TmFolder *folder, const char *name, GByteArray *bytes)
{
  g_autofree char *path = tm_folder_file(folder, name);
  int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  gboolean written = fd >= 0 && tm_write_all(fd, bytes->data, bytes->len);
  int code = errno;
  if (fd >= 0)
    close(fd);
  g_byte_array_unref(bytes);
  errno = code;
  return written;
}

static TmFolder *create_in(const char *root, const TmLaunch *launch)
{
  g_autofree char *path = g_build_filename(root, "tidemark-XXXXXX", NULL);
  if (g_mkdir_with_parents(root, 0700) != 0 || !g_mkdtemp(path))
    return NULL;
  g_autoptr(TmFolder) folder = lock_folder(path);
  if (!folder)
    return NULL;
  gint64 started_at = folder->started_at = g_get_real_time();
  guint64 origin = tm_monotonic_ns();
  if (append_to_file(folder, TM_HEAD_NAME, make_head(launch, started_at)) &&
      append_to_file(folder, TM_ABOUT_NAME, make_about(launch, started_at)) &&
      append_to_file(folder, TM_CONTROL_NAME, make_control(launch->settings, origin)) &&
      map_control(folder))
    return g_steal_pointer(&folder);
  int code = errno;
  tm_folder_delete(folder);
  errno = code;
  return NULL;
}

TmFolder *tm_folder_create(const TmLaunch *launch, GError **error)
{
  g_autofree char *root = tm_folders_root();
  TmFolder *folder = create_in(root, launch);
  int code = errno;
  /* Containers often have no home folder to write in. */
  if (!folder)
    folder = create_in(g_get_tmp_dir(), launch);
  if (!folder)
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code), _("Cannot write “%s”: %s"),
                root, g_strerror(code));
  else if (launch->settings->starts_paused)
    tm_folder_set_paused(folder, TRUE);
  return folder;
}

TmFolder *tm_folder_claim(const char *path)
{
  /* A folder has its lock before it has this file, so a new one is never taken for abandoned. */
  g_autofree char *control = g_build_filename(path, TM_CONTROL_NAME, NULL);
  g_autoptr(TmFolder) folder = g_file_test(control, G_FILE_TEST_EXISTS) ? lock_folder(path) : NULL;
  return folder && map_control(folder) ? g_steal_pointer(&folder) : NULL;
}

void tm_folder_set_paused(TmFolder *folder, gboolean paused)
{
  folder->control->paused = paused;
  g_autoptr(GByteArray) fields = g_byte_array_new();
  tm_append_number(fields, tm_folder_now(folder));
  tm_append_number(fields, paused != FALSE);
  GByteArray *frame = g_byte_array_new();
  tm_append_frame(frame, TM_FRAME_PAUSE, fields);
  if (!append_to_file(folder, TM_HEAD_NAME, frame))
    folder->control->write_errno = errno;
}

static void delete_files(const TmFolder *folder, const char *const *kept)
{
  g_autoptr(GDir) dir = g_dir_open(folder->path, 0, NULL);
  for (const char *name; dir && (name = g_dir_read_name(dir));)
    if (!g_strv_contains(kept, name))
      unlinkat(folder->lock, name, 0);
}

void tm_folder_trim(TmFolder *folder)
{
  delete_files(folder, (const char *[]){TM_ABOUT_NAME, TM_CONTROL_NAME, TM_UNSAVED_NAME, NULL});
}

void tm_folder_delete(TmFolder *folder)
{
  if (folder->control)
    folder->control->stopped = true;
  delete_files(folder, (const char *[]){NULL});
  g_rmdir(folder->path);
}

void tm_folder_free(TmFolder *folder)
{
  if (folder->control)
    munmap(folder->control, sizeof(TmControl));
  if (folder->lock >= 0)
    close(folder->lock);
  g_free(folder->path);
  g_free(folder);
}
