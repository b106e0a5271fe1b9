#include "core/reader/session-warnings.h"

#include "core/reader/snapshot-news.h"
#include "format/heap-file.h"

#include <glib/gi18n.h>

/* Translators: the first %s is a sentence that gives the cause. */
#define NOT_TAKEN N_("%s Heap snapshots not taken: %s.")
/* Translators: the first %s is a sentence that gives the cause. */
#define LEFT_OUT N_("%s Heap snapshots left out: %s.")
#define WAITING N_("The heap snapshot will be taken as soon as the program runs Ruby code.")

static char *word_refusal(TmNotice notice, const char *text)
{
  switch (notice) {
  case TM_NOTICE_SNAPSHOT_RACTORS:
    return g_strdup(_("A heap cannot be walked safely once the program has started a Ractor."));
  case TM_NOTICE_SNAPSHOT_MEMORY:
    return g_strdup(_("Too little memory was free to walk the heap safely."));
  case TM_NOTICE_SNAPSHOT_SANDBOX:
    return g_strdup(_("A system call filter (seccomp) might have killed the program for starting "
                      "the process that walks the heap."));
  case TM_NOTICE_SNAPSHOT_FAILED:
    return g_strdup_printf(_("The process that walks the heap could not start (%s)."), text);
  default:
    return g_strdup(_("A process stayed in native code until the recording had ended."));
  }
}

void tm_warn_of_snapshot_notice(TmSession *session, TmNotice notice, guint64 number,
                                const char *text)
{
  if (notice != TM_NOTICE_SNAPSHOT_WAITS) {
    g_autofree char *cause = word_refusal(notice, text);
    g_autofree char *count = tm_format_value((double)number, TM_UNIT_COUNT);
    tm_session_warn(session, _(NOT_TAKEN), cause, count);
  } else if (number > 0) {
    tm_session_warn(session, "%s",
                    session->growing
                        ? _(WAITING)
                        : _("A process ended while a heap snapshot was waiting for it."));
  }
}

static void warn_of_outcome(TmSession *session, TmHeapOutcome outcome, guint number)
{
  g_autofree char *count = tm_format_value(number, TM_UNIT_COUNT);
  const char *cause =
      outcome == TM_HEAP_CRASHED
          ? _("The walk of the heap crashed, perhaps in a native extension; the program was not "
              "affected.")
      : outcome == TM_HEAP_TOO_SLOW      ? _("The walk of the heap took too long.")
      : outcome == TM_HEAP_OUT_OF_MEMORY ? _("The walk of the heap ran out of memory.")
      : outcome == TM_HEAP_UNWRITTEN
          ? _("The walk of the heap could not write its file; the disk may be full.")
          : _("The walk of the heap was cut short, as when Linux needs its memory.");
  tm_session_warn(session, _(LEFT_OUT), cause, count);
}

void tm_warn_of_lost_snapshots(TmSession *session, const guint *n_by_outcome, guint n_missing)
{
  for (TmHeapOutcome outcome = 0; outcome < TM_N_HEAP_OUTCOMES; outcome++)
    if (outcome != TM_HEAP_WHOLE && n_by_outcome[outcome] > 0)
      warn_of_outcome(session, outcome, n_by_outcome[outcome]);
  g_autofree char *missing = tm_format_value(n_missing, TM_UNIT_COUNT);
  if (n_missing > 0)
    tm_session_warn(session,
                    ngettext("The file ends before %s heap snapshot does, so it is left out.",
                             "The file ends before %s heap snapshots do, so they are left out.",
                             n_missing),
                    missing);
}

gboolean tm_warning_is_snapshot_news(const char *warning)
{
  const char *formats[] = {_(NOT_TAKEN), _(LEFT_OUT), _(WAITING)};
  for (guint i = 0; i < G_N_ELEMENTS(formats); i++) {
    g_auto(GStrv) words = g_regex_split_simple("%(?:\\d\\$)?s", formats[i], 0, 0);
    g_autofree char *pattern = g_strjoinv("*", words);
    if (g_pattern_match_simple(pattern, warning))
      return TRUE;
  }
  return FALSE;
}
