#include "launch/target.h"

#include "core/error.h"
#include "format/mailbox.h"
#include "launch/attach/gathering.h"
#include "launch/attach/identity.h"
#include "launch/attach/obstacles.h"
#include "launch/attach/ruby-image.h"
#include "launch/control/client.h"
#include "launch/recorder-files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/file.h>

struct TmTarget {
  TmLiveProcess process;
  GStrv command;
  char *working_folder;
  int lock; /* on its folder in /proc, against a second attach; or -1 */
  GCancellable *cancellable;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmTarget, tm_target_free)

static gboolean is_ruby(GPid pid)
{
  g_autoptr(GArray) mappings = tm_process_mappings(pid);
  return tm_is_ruby(pid, mappings);
}

static char *explain_no_ruby(GPid pid)
{
  g_autoptr(GArray) descendants = tm_process_descendants(pid);
  for (guint i = 0; i < descendants->len; i++) {
    GPid other = g_array_index(descendants, TmLiveProcess, i).pid;
    if (is_ruby(other))
      return g_strdup_printf(_("Process %d is not CRuby, but has started process %d, which is."),
                             pid, other);
  }
  return g_strdup_printf(_("Process %d is not CRuby."), pid);
}

static gboolean take_lock(TmTarget *target)
{
  g_autofree char *path = g_strdup_printf("/proc/%d", target->process.pid);
  target->lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  return target->lock < 0 || flock(target->lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

static char *find_obstacle(TmTarget *target)
{
  GPid pid = target->process.pid;
  g_autofree char *status = tm_process_read(pid, "status", NULL);
  GPid leader = (GPid)tm_status_number(status, "Tgid");
  if (leader && leader != pid)
    return g_strdup_printf(_("Thread %d is part of process %d. Attach to that."), pid, leader);
  g_autoptr(GArray) mappings = tm_process_mappings(pid);
  if (mappings && !tm_is_ruby(pid, mappings))
    return explain_no_ruby(pid);
  if (tm_mappings_have_spool(mappings, NULL) || !take_lock(target))
    return tm_attach_explain_recorded(pid);
  return tm_attach_obstacle(&target->process);
}

static gboolean check(TmTarget *target, GError **error)
{
  if (tm_control_ask_state(target->process.pid) == TM_LAUNCHER_STANDING_BY)
    return TRUE;
  g_autofree char *obstacle = find_obstacle(target);
  if (obstacle) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_LAUNCH, obstacle);
    return FALSE;
  }
  g_autoptr(TmRubyImage) image = tm_ruby_image_open(&target->process, error);
  return image != NULL;
}

TmTarget *tm_target_open(GPid pid, GError **error)
{
  TmLiveProcess process;
  if (!tm_process_find(pid, &process)) {
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE, _("There is no process %d"), pid);
    return NULL;
  }
  g_autoptr(TmTarget) target = g_new(TmTarget, 1);
  *target = (TmTarget){process, tm_process_command(pid), tm_process_read_link(pid, "cwd"), -1,
                       g_cancellable_new()};
  return check(target, error) ? g_steal_pointer(&target) : NULL;
}

void tm_target_free(TmTarget *target)
{
  tm_target_release(target);
  g_object_unref(target->cancellable);
  g_strfreev(target->command);
  g_free(target->working_folder);
  g_free(target);
}

void tm_target_describe(const TmTarget *target, TmLaunch *launch)
{
  launch->command = (const char *const *)target->command;
  launch->working_folder = target->working_folder ? target->working_folder : "";
}

typedef struct {
  TmTell *tell;
  gpointer data;
  GString *pids;
} Absences;

static void note_absence(gpointer data, GPid pid, const char *reason)
{
  Absences *absences = data;
  g_autofree char *text = g_strdup_printf(_("Process %d is not recorded. %s"), pid, reason);
  absences->tell(absences->data, text);
  g_string_append_printf(absences->pids, "%s%d", absences->pids->len ? ", " : "", pid);
}

static GStrv find_loaders(void)
{
  g_autofree char *home = tm_recorder_folder();
  g_autofree char *copy = tm_recorder_public_copy(home);
  const char *const folders[] = {copy, home};
  g_autoptr(GStrvBuilder) loaders = g_strv_builder_new();
  for (gsize i = copy ? 0 : 1; i < G_N_ELEMENTS(folders); i++) {
    g_autofree char *loader = g_build_filename(folders[i], TM_RECORDER_LOADER ".rb", NULL);
    g_autofree char *library = g_build_filename(folders[i], TM_ERRAND_LIBRARY, NULL);
    if (g_file_test(loader, G_FILE_TEST_IS_REGULAR) && g_file_test(library, G_FILE_TEST_IS_REGULAR))
      g_strv_builder_add(loaders, loader);
  }
  return g_strv_builder_end(loaders);
}

guint tm_target_wake(TmTarget *target, const TmCapture *capture, TmTell *tell, gpointer data,
                     GError **error)
{
  g_auto(GStrv) loaders = find_loaders();
  if (!loaders[0]) {
    g_autofree char *home = tm_recorder_folder();
    g_set_error(error, TM_ERROR, TM_ERROR_LAUNCH, _("The recorder is missing from “%s”"), home);
    return 0;
  }
  const TmFolder *folder = tm_capture_get_folder(capture);
  g_autoptr(GString) pids = g_string_new(NULL);
  const TmInvitation invitation = {.loaders = (const char *const *)loaders,
                                   .folder = folder->path,
                                   .pass = tm_capture_get_pass(capture),
                                   .control = folder->control,
                                   .cancellable = target->cancellable,
                                   .left_out = note_absence,
                                   .data = &(Absences){tell, data, pids}};
  guint n_joined = tm_gather(&target->process, &invitation, error);
  g_autofree char *path = tm_folder_file(folder, TM_LEFT_OUT_NAME);
  if (pids->len > 0 && !g_file_set_contents(path, pids->str, -1, NULL))
    folder->control->write_errno = EIO;
  return n_joined;
}

void tm_target_cancel(TmTarget *target)
{
  g_cancellable_cancel(target->cancellable);
}

void tm_target_release(TmTarget *target)
{
  if (target->lock >= 0)
    close(target->lock);
  target->lock = -1;
}

gboolean tm_target_has_ended(const TmTarget *target)
{
  return !tm_process_is_alive(&target->process);
}
