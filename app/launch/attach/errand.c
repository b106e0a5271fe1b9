#include "launch/attach/errand.h"

#include "core/error.h"
#include "format/mailbox.h"
#include "launch/attach/detour.h"
#include "launch/attach/obstacles.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
  POLL_US = 200
};

/* Ruby gives them all one handler, whether the program traps them or not. */
static const int HANDLED[TM_MAILBOX_N_SIGNALS] = {SIGHUP,  SIGINT,  SIGQUIT, SIGALRM,
                                                  SIGUSR1, SIGUSR2, SIGTERM, SIGCHLD};

static gboolean fail(GError **error, char *reason)
{
  g_set_error_literal(error, TM_ERROR, TM_ERROR_LAUNCH, reason);
  g_free(reason);
  return FALSE;
}

static char *explain(const TmLiveProcess *process, TmDetourResult result, int code)
{
  switch (result) {
  case TM_DETOUR_REFUSED:
    return tm_attach_explain_refusal(process, code);
  case TM_DETOUR_GONE:
    return tm_attach_explain_gone(process->pid);
  case TM_DETOUR_STOPPED:
    return g_strdup_printf(_("Process %d is stopped. Let it continue first."), process->pid);
  case TM_DETOUR_FILTERED:
    return g_strdup_printf(
        _("Process %d has a seccomp filter that might kill it for loading the recorder."),
        process->pid);
  case TM_DETOUR_BOOTING:
    return g_strdup_printf(_("The Ruby of process %d has not begun to run a program."),
                           process->pid);
  case TM_DETOUR_NO_STACK:
    return g_strdup_printf(_("The stack of process %d is too full to attach safely."),
                           process->pid);
  default:
    return g_strdup_printf(_("The main thread of process %d is held up in native code. Try again "
                             "when it runs Ruby."),
                           process->pid);
  }
}

static gboolean make_calls(const TmRubyImage *image, const TmCall *calls, gsize n_calls,
                           gint64 deadline, GCancellable *cancellable, GError **error)
{
  TmDetourResult result = tm_detour(image, calls, n_calls, deadline, cancellable);
  if (result == TM_DETOUR_BEGUN)
    return TRUE;
  g_autofree char *reason = explain(&image->process, result, errno);
  g_set_error_literal(error, TM_ERROR,
                      result >= TM_DETOUR_BOOTING ? TM_ERROR_LIMIT : TM_ERROR_LAUNCH, reason);
  return FALSE;
}

static gboolean is_place_taken(GPid pid)
{
  g_autoptr(GArray) mappings = tm_process_mappings(pid);
  for (guint i = 0; mappings && i < mappings->len; i++) {
    const TmMapping *mapping = &g_array_index(mappings, TmMapping, i);
    if (mapping->start < TM_MAILBOX_ADDRESS + TM_MAILBOX_SIZE && mapping->end > TM_MAILBOX_ADDRESS)
      return mapping->start != TM_MAILBOX_ADDRESS ||
             mapping->end != TM_MAILBOX_ADDRESS + TM_MAILBOX_SIZE || !mapping->is_writable ||
             *mapping->path;
  }
  return FALSE;
}

static gboolean read_mailbox(const TmRubyImage *image, TmMailbox *mailbox)
{
  return tm_memory_read(image->memory, TM_MAILBOX_ADDRESS, mailbox, offsetof(TmMailbox, library));
}

/* A detour returns nothing, hence the fixed address. If the mapping fails, the other calls merely
 * give EFAULT. The last one stores the mask of blocked signals, which is full during a detour. */
static gsize plan_mailbox(TmCall *calls, gboolean is_mapped)
{
  gsize count = 0;
  if (!is_mapped)
    calls[count++] =
        (TmCall){.number = SYS_mmap,
                 .arguments = {TM_MAILBOX_ADDRESS, TM_MAILBOX_SIZE, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS, G_MAXUINT64, 0}};
  for (gsize i = 0; i < G_N_ELEMENTS(HANDLED); i++)
    calls[count++] =
        (TmCall){.number = SYS_rt_sigaction,
                 .arguments = {(guint64)HANDLED[i], 0,
                               TM_MAILBOX_ADDRESS + i * sizeof(TmSignalAction), sizeof(guint64)}};
  calls[count++] =
      (TmCall){.number = SYS_rt_sigprocmask,
               .arguments = {SIG_BLOCK, 0, TM_MAILBOX_ADDRESS + offsetof(TmMailbox, is_filled),
                             sizeof(guint64)}};
  return count;
}

static gboolean open_mailbox(const TmRubyImage *image, TmMailbox *mailbox, gint64 deadline,
                             GCancellable *cancellable, GError **error)
{
  GPid pid = image->process.pid;
  if (!is_place_taken(pid)) {
    gboolean is_mapped = read_mailbox(image, mailbox);
    if (is_mapped && mailbox->is_filled)
      return TRUE;
    TmCall calls[G_N_ELEMENTS(HANDLED) + 2];
    if (!make_calls(image, calls, plan_mailbox(calls, is_mapped), deadline, cancellable, error))
      return FALSE;
    do {
      /* Twice, as the last word may be read later than the others. */
      if (read_mailbox(image, mailbox) && mailbox->is_filled && read_mailbox(image, mailbox))
        return TRUE;
      if (tm_ruby_image_phase(image) == TM_IMAGE_GONE)
        return fail(error, explain(&image->process, TM_DETOUR_GONE, 0));
      g_usleep(POLL_US);
    } while (g_get_monotonic_time() < deadline && !g_cancellable_is_cancelled(cancellable));
  }
  return fail(error, g_strdup_printf(_("Process %d has no memory to spare for attaching."), pid));
}

/* 0 if the program has replaced it nearly everywhere. One match could be another function of a
 * program that Ruby is linked into. */
static guint64 find_signal_handler(const TmRubyImage *image, const TmMailbox *mailbox)
{
  for (gsize i = 0; i < G_N_ELEMENTS(HANDLED); i++)
    for (gsize j = 0; j < i; j++)
      if (mailbox->actions[i].handler == mailbox->actions[j].handler &&
          tm_memory_range_has(image->code, mailbox->actions[i].handler))
        return mailbox->actions[i].handler;
  return 0;
}

gboolean tm_errand_send(const TmRubyImage *image, const char *library, const char *code,
                        gint64 deadline, GCancellable *cancellable, GError **error)
{
  g_autofree TmMailbox *mailbox = g_new0(TmMailbox, 1);
  if (g_strlcpy(mailbox->library, library, sizeof mailbox->library) >= sizeof mailbox->library ||
      g_strlcpy(mailbox->code, code, sizeof mailbox->code) >= sizeof mailbox->code)
    return fail(error, g_strdup(g_strerror(ENAMETOOLONG)));
  if (!open_mailbox(image, mailbox, deadline, cancellable, error))
    return FALSE;
  const gsize offset = offsetof(TmMailbox, library), size = sizeof *mailbox - offset;
  const guint64 library_at = TM_MAILBOX_ADDRESS + offset;
  if (pwrite(image->memory, (char *)mailbox + offset, size, (off_t)library_at) != (gssize)size)
    return fail(error, explain(&image->process, TM_DETOUR_GONE, 0));

  /* Told of a signal, Ruby has its main thread run the queued jobs and go on waiting. No program
   * can trap this one, so nothing else happens. */
  guint64 handler = find_signal_handler(image, mailbox);
  const TmCall calls[] = {
      {.function = image->queue_job, .arguments = {0, image->load_library, library_at}},
      {.function = handler, .arguments = {SIGVTALRM}, .is_for_waits = TRUE},
  };
  return make_calls(image, calls, handler ? 2 : 1, deadline, cancellable, error);
}

/* Escapes leave nothing for Ruby to interpolate, whatever the bytes. */
static char *quote(const char *text)
{
  GString *literal = g_string_new("\"");
  for (const char *at = text; *at; at++) {
    if (g_ascii_isalnum(*at) || strchr("/._-", *at))
      g_string_append_c(literal, *at);
    else
      g_string_append_printf(literal, "\\x%02x", (guchar)*at);
  }
  return g_string_free(g_string_append_c(literal, '"'), FALSE);
}

/* Errands take turns, since two that loaded the recorder at once would define it twice.
 * Ruby would warn of what is left from a load that a fork or a kill cut short. */
char *tm_errand_to_join(const char *loader, const char *folder, const char *pass)
{
  g_autofree char *quoted_loader = quote(loader), *quoted_folder = quote(folder),
                  *quoted_pass = quote(pass ? pass : "");
  return g_strdup_printf(
      "own = Thread.current\n"
      "own[:tidemark] = true\n"
      "case own[:error]\n"
      "when SystemStackError, NoMemoryError then nil\n"
      "when Exception then own[:interrupted].raise(own[:error])\n"
      "end\n"
      "turn = RubyVM.instance_variable_get(:@tidemark_turn)\n"
      "turn ||= RubyVM.instance_variable_set(:@tidemark_turn, Thread::Mutex.new)\n"
      "turn.synchronize do\n"
      "  recorder = RubyVM.instance_variable_get(:@tidemark)\n"
      "  verbose = $VERBOSE\n"
      "  $VERBOSE = nil if (again = Object.const_defined?(:TidemarkRecorder))\n"
      "  (recorder || RubyVM::InstructionSequence.compile_file(%s).eval).attach(%s, %s)\n"
      "ensure\n"
      "  $VERBOSE = verbose if again\n"
      "end\n",
      quoted_loader, quoted_folder, quoted_pass);
}
