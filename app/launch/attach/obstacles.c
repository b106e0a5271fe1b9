#include "launch/attach/obstacles.h"

#include "launch/attach/seccomp.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <linux/capability.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __x86_64__
#define CAN_TRACE TRUE
#else
#define CAN_TRACE FALSE
#endif

typedef enum {
  YAMA_OPEN,
  YAMA_DESCENDANTS,
  YAMA_ADMIN,
  YAMA_CLOSED,
} YamaScope;

char *tm_attach_suggest_standby(char *cause)
{
  g_autofree char *owned = cause;
  return g_strconcat(cause, " ",
                     _("A program that is started with “tidemark-cli record --standby” can be "
                       "recorded at any time without attaching."),
                     NULL);
}

char *tm_attach_explain_gone(GPid pid)
{
  return g_strdup_printf(_("Process %d has ended, or has gone on to run another program."), pid);
}

char *tm_attach_explain_recorded(GPid pid)
{
  return g_strdup_printf(_("Process %d is already being recorded. “tidemark-cli control” can save "
                           "or stop that session."),
                         pid);
}

static int yama_scope(void)
{
  g_autofree char *text = NULL;
  return g_file_get_contents("/proc/sys/kernel/yama/ptrace_scope", &text, NULL, NULL)
             ? (int)g_ascii_strtoll(text, NULL, 10)
             : YAMA_OPEN;
}

static guint64 capabilities(const char *status, const char *set)
{
  g_autofree char *text = tm_status_text(status, set);
  return text ? g_ascii_strtoull(text, NULL, 16) : 0;
}

/* Its real, effective and saved ids must all be `id`. */
static gboolean has_only_id(const char *status, const char *name, unsigned id)
{
  g_autofree char *text = tm_status_text(status, name);
  unsigned ids[3];
  return text && sscanf(text, "%u %u %u", &ids[0], &ids[1], &ids[2]) == 3 && ids[0] == id &&
         ids[1] == id && ids[2] == id;
}

/* Linux then gives its files in /proc to root. */
static gboolean is_undumpable(GPid pid)
{
  g_autofree char *path = g_strdup_printf("/proc/%d/mem", pid);
  struct stat file;
  return stat(path, &file) == 0 && file.st_uid != geteuid();
}

static char *lack_of_rights(GPid pid, const char *status)
{
  g_autofree char *own = tm_process_read(getpid(), "status", NULL);
  if (capabilities(own, "CapEff") & (1 << CAP_SYS_PTRACE))
    return NULL;
  gboolean is_ours = has_only_id(status, "Uid", getuid()) && has_only_id(status, "Gid", getgid());
  if (geteuid() == 0 && (!is_ours || capabilities(status, "CapPrm") & ~capabilities(own, "CapEff")))
    return g_strdup_printf(_("Attaching to process %d needs the capability CAP_SYS_PTRACE, which "
                             "root lacks here, as it does in most containers."),
                           pid);
  if (!is_ours)
    return g_strdup_printf(
        _("Process %d belongs to another user or group, so only root can attach to it."), pid);
  if (is_undumpable(pid) || capabilities(status, "CapPrm") & ~capabilities(own, "CapEff"))
    return g_strdup_printf(_("Process %d has changed its user, has privileges or is marked as not "
                             "dumpable, so only root can attach to it."),
                           pid);
  return NULL;
}

static char *explain_yama(int scope)
{
  g_autofree char *setting = g_strdup_printf("kernel.yama.ptrace_scope = %d", scope);
  return g_strdup_printf(
      scope == YAMA_CLOSED
          ? _("This system lets nobody attach to a program (%s).")
          : _("This system lets only root, with CAP_SYS_PTRACE, attach to a program (%s)."),
      setting);
}

static char *lasting_obstacle(GPid pid, const char *status)
{
  if (!CAN_TRACE)
    return g_strdup(_("Tidemark can attach to a program only on x86-64."));
  char *lack = lack_of_rights(pid, status);
  if (lack)
    return lack;
  /* At the scope below these, a program may have given leave, which only trying shows. */
  int scope = yama_scope();
  if (scope == YAMA_CLOSED || (scope == YAMA_ADMIN && geteuid() != 0))
    return explain_yama(scope);
  guint64 tracer = tm_status_number(status, "TracerPid");
  if (tracer)
    return g_strdup_printf(_("Process %d is already traced by process %d, such as a debugger."),
                           pid, (int)tracer);
  if (tm_seccomp_is_stricter(pid) && !tm_seccomp_can_inspect())
    return g_strdup_printf(_("Process %d has a seccomp filter. Only root, outside any sandbox, can "
                             "check that attaching is safe under it."),
                           pid);
  g_autofree char *features = tm_status_text(status, "x86_Thread_features");
  if (features && strstr(features, "shstk"))
    return g_strdup_printf(_("Process %d has a shadow stack, so attaching would crash it."), pid);
  return NULL;
}

char *tm_attach_obstacle(const TmLiveProcess *process)
{
  g_autofree char *status = tm_process_read(process->pid, "status", NULL);
  if (!status)
    return tm_attach_explain_gone(process->pid);
  char *cause = lasting_obstacle(process->pid, status);
  if (cause)
    return tm_attach_suggest_standby(cause);
  g_autofree char *state = tm_status_text(status, "State");
  if (state && *state == 'T')
    return g_strdup_printf(_("Process %d is stopped. Let it continue first."), process->pid);
  return NULL;
}

char *tm_attach_explain_refusal(const TmLiveProcess *process, int code)
{
  if (!tm_process_is_alive(process))
    return tm_attach_explain_gone(process->pid);
  char *known = tm_attach_obstacle(process);
  if (known)
    return known;
  int scope = yama_scope();
  if (scope != YAMA_OPEN && (code == EPERM || code == EACCES))
    return tm_attach_suggest_standby(explain_yama(scope));
  g_autofree char *own = tm_process_read(getpid(), "status", NULL);
  return tm_attach_suggest_standby(g_strdup_printf(
      tm_status_number(own, "Seccomp")
          ? _("Cannot attach to process %d: %s. Tidemark runs under a seccomp filter, as in a "
              "container, which may forbid ptrace.")
          : _("Cannot attach to process %d: %s. A security module, such as SELinux or AppArmor, "
              "may forbid ptrace."),
      process->pid, g_strerror(code)));
}
