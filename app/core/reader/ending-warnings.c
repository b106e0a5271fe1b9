#include "core/reader/session-warnings.h"

#include "core/reader/session-file.h"

#include <glib/gi18n.h>

void tm_warn_of_missed_gcs(TmSession *session, GPtrArray *images)
{
  gboolean has_ractors = FALSE;
  guint64 at_shutdown = 0;
  guint64 others = 0;
  for (guint i = 0; i < images->len; i++) {
    const TmImage *image = images->pdata[i];
    guint64 missed = tm_session_process(session, image->process)->missed_gcs;
    guint64 late = MIN(missed, image->notice_numbers[TM_NOTICE_SHUTDOWN_GAP]);
    at_shutdown += late;
    others += missed - late;
    has_ractors |= image->notice_texts[TM_NOTICE_RACTOR] != NULL;
  }
  g_autofree char *shown_others = tm_format_value((double)others, TM_UNIT_COUNT);
  g_autofree char *shown_at_shutdown = tm_format_value((double)at_shutdown, TM_UNIT_COUNT);
  if (others > 0)
    tm_session_warn(
        session,
        has_ractors ? ngettext("%s GC was missed because the program uses Ractors.",
                               "%s GCs were missed because the program uses Ractors.", others)
                    : ngettext("%s GC was missed, because Ruby did not announce it.",
                               "%s GCs were missed, because Ruby did not announce them.", others),
        shown_others);
  if (at_shutdown > 0)
    tm_session_warn(session,
                    ngettext("%s GC was missed as Ruby shut down, when it drops its hooks.",
                             "%s GCs were missed as Ruby shut down, when it drops its hooks.",
                             at_shutdown),
                    shown_at_shutdown);
}

/* The last image of the command's own process, which is the one whose end the launcher saw. */
static const TmImage *find_command(const TmSession *session, GPtrArray *images, gint64 pid)
{
  for (guint i = images->len; pid > 0 && i-- > 0;) {
    const TmImage *image = images->pdata[i];
    if (tm_session_process(session, image->process)->pid == pid)
      return image;
  }
  return NULL;
}

char *tm_signal_name(int signal)
{
  /* In the order of their numbers. sigabbrev_np() needs glibc 2.32. */
  static const char *const NAMES[] = {
      "HUP",  "INT",  "QUIT", "ILL",    "TRAP",   "ABRT",  "BUS",  "FPE",  "KILL", "USR1", "SEGV",
      "USR2", "PIPE", "ALRM", "TERM",   "STKFLT", "CHLD",  "CONT", "STOP", "TSTP", "TTIN", "TTOU",
      "URG",  "XCPU", "XFSZ", "VTALRM", "PROF",   "WINCH", "POLL", "PWR",  "SYS"};
  return signal > 0 && signal <= (int)G_N_ELEMENTS(NAMES)
             ? g_strconcat("SIG", NAMES[signal - 1], NULL)
             : g_strdup_printf("%d", signal);
}

static void warn_of_command(TmSession *session, int signal)
{
  g_autofree char *shown = tm_signal_name(signal);
  if (signal)
    tm_session_warn(session,
                    _("The program was killed by signal %s. All its finished GCs are here; its "
                      "last half second of method data may not be."),
                    shown);
  else
    tm_session_warn(session, "%s",
                    _("The program left Ruby without its clean-up, as C code does that calls "
                      "_exit or exec. All its finished GCs are here; its last half second of "
                      "method data may not be."));
}

static gboolean is_meant_to_run_on(const TmImage *image)
{
  return image->notice_texts[TM_NOTICE_JOINED_LATE] || image->notice_texts[TM_NOTICE_RUNS_ON];
}

void tm_warn_of_endings(TmSession *session, GPtrArray *images, const TmCommandEnd *end,
                        gboolean is_copy)
{
  const TmImage *command = find_command(session, images, end->pid);
  guint n_abrupt = 0;
  guint n_outlasting = 0;
  gint n_lost_daemons = 0;
  for (guint i = 0; i < images->len; i++) {
    const TmImage *image = images->pdata[i];
    gboolean outlasts =
        image->signed_off ? !image->has_totals : image->ending == TM_ENDING_STILL_RUNNING;
    gboolean is_daemon = image->notice_texts[TM_NOTICE_DAEMON] != NULL;
    n_lost_daemons += image->ending == TM_ENDING_DETACHED;
    /* --duration ends a recording on purpose. */
    if (is_daemon && (!outlasts || session->exit_status < 0))
      n_lost_daemons--;
    if (outlasts && is_meant_to_run_on(image))
      continue;
    if (outlasts) {
      n_outlasting += !is_daemon || session->exit_status < 0;
    } else if (!image->signed_off) {
      session->complete = FALSE;
      if (image == command)
        warn_of_command(session, end->signal);
      else
        n_abrupt++;
    }
  }

  g_autofree char *lost_daemons = tm_format_value(n_lost_daemons, TM_UNIT_COUNT);
  g_autofree char *outlasting = tm_format_value(n_outlasting, TM_UNIT_COUNT);
  g_autofree char *abrupt = tm_format_value(n_abrupt, TM_UNIT_COUNT);
  if (n_lost_daemons > 0)
    tm_session_warn(
        session,
        ngettext("Tidemark missed %s process, which detached with Process.daemon and ran on after "
                 "the command had ended. Keep it in the foreground to record it.",
                 "Tidemark missed %s processes, which detached with Process.daemon and ran on "
                 "after the command had ended. Keep them in the foreground to record them.",
                 (gulong)n_lost_daemons),
        lost_daemons);
  if (n_outlasting > 0 && !is_copy)
    tm_session_warn(session,
                    ngettext("%s process was still running when recording ended.",
                             "%s processes were still running when recording ended.", n_outlasting),
                    outlasting);
  if (n_abrupt > 0)
    tm_session_warn(
        session,
        ngettext("%s process was killed or crashed, or C code ended it. All its finished GCs are "
                 "here; its last half second of method data may not be.",
                 "%s processes were killed or crashed, or C code ended them. All their finished "
                 "GCs are here; their last half second of method data may not be.",
                 n_abrupt),
        abrupt);
}
