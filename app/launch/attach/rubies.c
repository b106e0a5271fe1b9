#include "launch/attach/rubies.h"

#include "launch/attach/identity.h"
#include "launch/attach/obstacles.h"
#include "launch/control/client.h"

#include <glib/gi18n.h>
#include <pwd.h>
#include <time.h>
#include <unistd.h>

static void free_ruby(gpointer data)
{
  TmRunningRuby *ruby = data;
  g_free(ruby->title);
  g_free(ruby->user);
  g_free(ruby->version);
  g_free(ruby->obstacle);
  g_free(ruby);
}

static char *user_name(uid_t id)
{
  struct passwd entry, *found = NULL;
  char buffer[4096];
  if (getpwuid_r(id, &entry, buffer, sizeof buffer, &found) != 0 || !found)
    return g_strdup_printf("%u", id);
  return g_utf8_make_valid(found->pw_name, -1);
}

static gint64 unix_time_of_start(const TmLiveProcess *process)
{
  struct timespec up;
  clock_gettime(CLOCK_BOOTTIME, &up);
  gint64 boot = g_get_real_time() - up.tv_sec * G_USEC_PER_SEC - up.tv_nsec / 1000;
  return boot + (gint64)process->started * G_USEC_PER_SEC / sysconf(_SC_CLK_TCK);
}

static void find_state(TmRunningRuby *ruby, const TmLiveProcess *process, const GArray *mappings)
{
  TmLauncherState launcher = tm_control_ask_state(ruby->pid);
  if (launcher == TM_LAUNCHER_STANDING_BY || launcher == TM_LAUNCHER_RECORDING) {
    ruby->state = launcher == TM_LAUNCHER_RECORDING ? TM_RUBY_RECORDED : TM_RUBY_STANDING_BY;
    return;
  }
  if (tm_mappings_have_spool(mappings, NULL))
    ruby->obstacle = g_strdup_printf(_("Process %d is already being recorded."), ruby->pid);
  else if (ruby->version)
    ruby->obstacle = tm_ruby_version_obstacle(ruby->pid, "ruby", ruby->version);
  if (!ruby->obstacle)
    ruby->obstacle = tm_attach_obstacle(process);
}

static TmRunningRuby *describe(const TmLiveProcess *process, const GArray *mappings)
{
  g_autofree char *status = tm_process_read(process->pid, "status", NULL);
  if (!status)
    return NULL;
  g_auto(GStrv) command = tm_process_command(process->pid);
  g_autofree char *title = g_strjoinv(" ", command);
  const TmMapping *code = tm_ruby_mapping(process->pid, mappings);
  TmRunningRuby *ruby = g_new(TmRunningRuby, 1);
  *ruby = (TmRunningRuby){
      .pid = process->pid,
      .title = g_utf8_make_valid(title, -1),
      .user = user_name((uid_t)tm_status_number(status, "Uid")),
      .version = code ? tm_ruby_version_in_name(code) : NULL,
      .rss = (double)tm_status_number(status, "VmRSS") * 1024,
      .started_at = unix_time_of_start(process),
  };
  find_state(ruby, process, mappings);
  return ruby;
}

GPtrArray *tm_running_rubies(GCancellable *cancellable)
{
  GPtrArray *rubies = g_ptr_array_new_with_free_func(free_ruby);
  g_autoptr(GArray) all = tm_processes();
  /* For each process, the listed Ruby that it is or descends from. */
  g_autoptr(GHashTable) heads = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < all->len && !g_cancellable_is_cancelled(cancellable); i++) {
    const TmLiveProcess *process = &g_array_index(all, TmLiveProcess, i);
    if (process->is_snapshot)
      continue;
    /* A Ruby that started Tidemark, as rake may, does not have Tidemark's programs for workers. */
    TmRunningRuby *head = process->pid == getpid()
                              ? NULL
                              : g_hash_table_lookup(heads, GINT_TO_POINTER(process->parent));
    g_autoptr(GArray) mappings = tm_process_mappings(process->pid);
    if (tm_is_ruby(process->pid, mappings)) {
      if (head)
        head->n_workers++;
      else if ((head = describe(process, mappings)))
        g_ptr_array_insert(rubies, 0, head);
    }
    g_hash_table_insert(heads, GINT_TO_POINTER(process->pid), head);
  }
  return rubies;
}
