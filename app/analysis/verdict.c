#include "analysis/verdict-private.h"

#include <glib/gi18n.h>

#define CAUSE_OF_ALL 0.4

TmVerdict tm_verdict_make(TmBlame blame, char *title, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  TmVerdict verdict = {blame, title, g_strdup_vprintf(format, arguments)};
  va_end(arguments);
  return verdict;
}

TmVerdict tm_verdict_unknown(const char *reason)
{
  return tm_verdict_make(TM_BLAME_UNKNOWN, g_strdup(_("There is too little evidence to judge GC")),
                         "%s", reason);
}

void tm_verdict_append(TmVerdict *verdict, const char *sentence)
{
  g_autofree char *before = verdict->text;
  verdict->text = g_strconcat(before, " ", sentence, NULL);
}

gboolean tm_many_gcs_unseen(const TmSession *session)
{
  guint64 missed = 0;
  for (guint i = 0; i < session->processes->len; i++)
    missed += tm_session_process(session, i)->missed_gcs;
  return missed * 10 > session->gcs.length;
}

/* GCs that were not seen can only add to the blame. */
void tm_verdict_doubt_acquittal(TmVerdict *verdict, const TmSession *session)
{
  if (verdict->blame != TM_BLAME_NOT_GC || !tm_many_gcs_unseen(session))
    return;
  TmVerdict doubt = tm_verdict_unknown(verdict->text);
  tm_verdict_append(&doubt, _("But many GCs ran unseen, so the true figures are higher."));
  tm_verdict_clear(verdict);
  *verdict = doubt;
}

TmBlame tm_blame_for_share(double share)
{
  return share >= CAUSE_OF_ALL       ? TM_BLAME_GC
         : share >= TM_NOTABLE_SHARE ? TM_BLAME_PARTLY_GC
                                     : TM_BLAME_NOT_GC;
}

void tm_verdict_clear(TmVerdict *verdict)
{
  g_free(verdict->title);
  g_free(verdict->text);
}

void tm_verdict_write_json(const TmVerdict *verdict, TmJson *json)
{
  static const char *const answers[] = {"unknown", "not-gc", "partly-gc", "gc"};
  tm_json_string(json, "answer", answers[verdict->blame]);
  tm_json_string(json, "title", verdict->title);
  tm_json_string(json, "text", verdict->text);
  if (!verdict->label)
    return;
  tm_json_string(json, "label", verdict->label);
  tm_json_string(json, "cause", TM_THREAD_STATE_IDS[verdict->cause]);
}
