#include "launch/program.h"

#include "core/error.h"
#include "core/output-file.h"
#include "format/spool.h"
#include "format/standby.h"
#include "launch/recorder-files.h"
#include "launch/spawn-actions.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>

static GStrv users_environment(const TmLaunch *launch)
{
  GStrv environment = g_get_environ();
  for (const char *const *item = launch->environment; item && *item; item++) {
    g_auto(GStrv) parts = g_strsplit(*item, "=", 2);
    if (parts[0] && parts[1])
      environment = g_environ_setenv(environment, parts[0], parts[1], TRUE);
  }
  return environment;
}

static char *in_working_folder(const TmLaunch *launch, const char *path)
{
  return launch->working_folder && !g_path_is_absolute(path)
             ? g_build_filename(launch->working_folder, path, NULL)
             : g_strdup(path);
}

static gboolean is_runnable(const TmLaunch *launch, const char *path)
{
  g_autofree char *placed = in_working_folder(launch, path);
  return g_file_test(placed, G_FILE_TEST_IS_EXECUTABLE) && !g_file_test(placed, G_FILE_TEST_IS_DIR);
}

static char *search_path(const TmLaunch *launch, const char *name)
{
  g_auto(GStrv) environment = users_environment(launch);
  const char *list = g_environ_getenv(environment, "PATH");
  g_auto(GStrv) folders = g_strsplit(list ? list : "/usr/local/bin:/usr/bin:/bin", ":", 0);
  for (char **folder = folders; *folder; folder++) {
    g_autofree char *path = g_build_filename(**folder ? *folder : ".", name, NULL);
    if (is_runnable(launch, path))
      return g_steal_pointer(&path);
  }
  return NULL;
}

char *tm_program_find(const TmLaunch *launch, GError **error)
{
  const char *name = launch->command ? launch->command[0] : NULL;
  if (!name || !*name) {
    g_set_error_literal(error, TM_ERROR, TM_ERROR_USAGE, _("There is no command to record"));
    return NULL;
  }
  if (launch->working_folder && !g_file_test(launch->working_folder, G_FILE_TEST_IS_DIR)) {
    g_set_error(error, TM_ERROR, TM_ERROR_LAUNCH, _("The working folder “%s” does not exist"),
                launch->working_folder);
    return NULL;
  }
  char *path = !strchr(name, '/')          ? search_path(launch, name)
               : is_runnable(launch, name) ? g_strdup(name)
                                           : NULL;
  if (path)
    return path;

  g_autofree char *placed = in_working_folder(launch, name);
  g_autofree char *shown = g_filename_display_name(name);
  if (g_file_test(placed, G_FILE_TEST_IS_REGULAR))
    g_set_error(error, TM_ERROR, TM_ERROR_LAUNCH,
                _("“%s” is not a command. If it is a Ruby program, put “ruby” before it."), shown);
  else
    g_set_error(error, TM_ERROR, TM_ERROR_LAUNCH, _("The command “%s” was not found"), shown);
  return NULL;
}

/* A program may be told where its session goes, so a name that is plainly a session's passes. */
gboolean tm_program_check_output(const TmLaunch *launch, GError **error)
{
  if (!launch->output || g_str_has_suffix(launch->output, ".tidemark"))
    return TRUE;
  for (const char *const *word = launch->command; *word; word++) {
    if (tm_output_would_replace(launch->output, *word)) {
      g_autofree char *name = g_filename_display_name(*word);
      g_set_error(error, TM_ERROR, TM_ERROR_USAGE,
                  _("The session would replace “%s”, which the command uses. Choose another name."),
                  name);
      return FALSE;
    }
  }
  return TRUE;
}

static GStrv prepend(GStrv environment, const char *name, const char *value, const char *separator)
{
  const char *old = g_environ_getenv(environment, name);
  g_autofree char *joined = g_strconcat(value, old && *old ? separator : NULL, old, NULL);
  return g_environ_setenv(environment, name, joined, TRUE);
}

static GStrv set_or_unset(GStrv environment, const char *name, const char *value)
{
  return value ? g_environ_setenv(environment, name, value, TRUE)
               : g_environ_unsetenv(environment, name);
}

/* An absolute path still works for a child that sets its own RUBYLIB, but RUBYOPT cannot hold one
 * with a space in it. */
static gboolean add_recorder(GStrv *environment, const TmRecorderPlace *place, GError **error)
{
  g_autofree char *home = tm_recorder_folder();
  g_autofree char *loader = g_build_filename(home, TM_RECORDER_LOADER ".rb", NULL);
  gboolean has_space = strpbrk(loader, " \t\n\v\f\r") != NULL;
  if (!g_file_test(loader, G_FILE_TEST_IS_REGULAR)) {
    g_set_error(error, TM_ERROR, TM_ERROR_LAUNCH, _("The recorder is missing from “%s”"), home);
    return FALSE;
  }
  if (has_space && strchr(home, ':')) {
    g_set_error(error, TM_ERROR, TM_ERROR_LAUNCH,
                _("Ruby cannot load the recorder from “%s”, which has both a space and a colon"),
                home);
    return FALSE;
  }
  g_autofree char *copy = tm_recorder_public_copy(home);
  g_autofree char *path = g_build_filename(copy ? copy : home, TM_RECORDER_LOADER ".rb", NULL);
  g_autofree char *option = g_strconcat("-r", has_space ? TM_RECORDER_LOADER : path, NULL);
  /* Ruby passes over a folder that it cannot read, so the copy comes second. */
  if (has_space && copy)
    *environment = prepend(*environment, "RUBYLIB", copy, ":");
  if (has_space)
    *environment = prepend(*environment, "RUBYLIB", home, ":");
  *environment = prepend(*environment, "RUBYOPT", option, " ");
  *environment =
      set_or_unset(*environment, TM_FOLDER_VARIABLE, place->standby ? NULL : place->folder);
  *environment = set_or_unset(*environment, TM_STANDBY_VARIABLE, place->standby);
  *environment = set_or_unset(*environment, TM_PASS_VARIABLE, place->pass ? place->pass : "");
  return TRUE;
}

static void detach(posix_spawn_file_actions_t *actions, posix_spawnattr_t *attributes, int output)
{
  posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(actions, output, STDERR_FILENO);
  tm_spawn_add_close_from(actions, STDERR_FILENO + 1);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(attributes, &all);
  posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
}

/* GLib's spawning would reset ignored signals, which nohup relies on. */
GPid tm_program_start(const TmLaunch *launch, const char *executable, const TmRecorderPlace *place,
                      int output_fd, GError **error)
{
  g_auto(GStrv) environment = users_environment(launch);
  if (place->folder && !add_recorder(&environment, place, error))
    return 0;

  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  int code = 0;
  if (launch->working_folder) {
    g_autofree char *absolute = g_canonicalize_filename(launch->working_folder, NULL);
    environment = g_environ_setenv(environment, "PWD", absolute, TRUE);
    code = tm_spawn_add_chdir(&actions, launch->working_folder);
  }
  if (launch->io == TM_PROGRAM_IO_CAPTURE)
    detach(&actions, &attributes, output_fd);

  GPid pid = 0;
  if (code == 0)
    code =
        posix_spawn(&pid, executable, &actions, &attributes, (char **)launch->command, environment);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (code == 0)
    return pid;
  g_autofree char *shown = g_filename_display_name(launch->command[0]);
  g_set_error(error, TM_ERROR, TM_ERROR_LAUNCH, _("Cannot run “%s”: %s"), shown, g_strerror(code));
  return 0;
}

/* As a container's first process does. Heap snapshots' children are among them. */
static gboolean takes_in_orphans(void)
{
  int is_subreaper = 0;
  return getpid() == 1 || (prctl(PR_GET_CHILD_SUBREAPER, &is_subreaper) == 0 && is_subreaper);
}

siginfo_t tm_program_await_end(GPid pid, gboolean is_only_child)
{
  idtype_t which = is_only_child && takes_in_orphans() ? P_ALL : P_PID;
  for (;;) {
    siginfo_t end = {0};
    gboolean has_failed = waitid(which, (id_t)pid, &end, WEXITED | WNOWAIT) != 0;
    if (has_failed ? errno != EINTR : end.si_pid == pid)
      return end;
    if (!has_failed)
      waitpid(end.si_pid, NULL, WNOHANG);
  }
}
