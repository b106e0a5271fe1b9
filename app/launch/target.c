#include "launch/target.h"

#include "core/error.h"
#include "launch/control/processes.h"

#include <glib/gi18n.h>

struct TmTarget {
  TmProcessFacts process;
  GStrv command;
  char *working_folder;
};

static GStrv read_command(GPid pid)
{
  g_autofree char *path = g_strdup_printf("/proc/%d/cmdline", pid);
  g_autofree char *words = NULL;
  gsize length = 0;
  g_file_get_contents(path, &words, &length, NULL);
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  /* A program that has set its title pads it with zeros. */
  while (length > 0 && words[length - 1] == '\0')
    length--;
  for (gsize at = 0; at < length; at += strlen(words + at) + 1)
    g_strv_builder_add(command, words + at);
  if (length == 0)
    g_strv_builder_add(command, "ruby");
  return g_strv_builder_end(command);
}

TmTarget *tm_target_open(GPid pid, GError **error)
{
  TmProcessFacts process;
  if (!tm_process_look_up(pid, &process)) {
    g_set_error(error, TM_ERROR, TM_ERROR_USAGE, _("There is no process %d"), pid);
    return NULL;
  }
  g_autofree char *link = g_strdup_printf("/proc/%d/cwd", pid);
  TmTarget *target = g_new(TmTarget, 1);
  *target = (TmTarget){process, read_command(pid), g_file_read_link(link, NULL)};
  return target;
}

void tm_target_free(TmTarget *target)
{
  tm_target_release(target);
  g_strfreev(target->command);
  g_free(target->working_folder);
  g_free(target);
}

void tm_target_describe(const TmTarget *target, TmLaunch *launch)
{
  launch->command = (const char *const *)target->command;
  launch->working_folder = target->working_folder ? target->working_folder : "";
}

guint tm_target_wake(TmTarget *target, const char *folder, const char *pass, GError **error)
{
  g_set_error(error, TM_ERROR, TM_ERROR_LAUNCH, _("Process %d is not standing by"),
              target->process.pid);
  return 0;
}

void tm_target_release(TmTarget *target)
{
}

gboolean tm_target_has_ended(const TmTarget *target)
{
  TmProcessFacts now;
  return !tm_process_look_up(target->process.pid, &now) || now.born != target->process.born;
}
