#include "core/reader/session-warnings.h"

#include "core/save-event.h"

#include <glib/gi18n.h>

void tm_warn_of_kept_part(TmSession *session, double start)
{
  g_autofree char *length =
      tm_format_value(fmax(session->end - fmax(start, session->start), 0), TM_UNIT_DURATION);
  g_autofree char *from = tm_format_value(fmax(start, session->start), TM_UNIT_INSTANT);
  g_autofree char *to = tm_format_value(fmax(start, session->end), TM_UNIT_INSTANT);
  session->is_part = TRUE;
  tm_session_warn(session,
                  _("This is the latest part of a longer recording. Its figures cover %s, from %s "
                    "to %s."),
                  length, from, to);
}

void tm_warn_of_short_span(TmSession *session, TmProblem problem, const char *text)
{
  g_autofree char *limit = tm_format_value((double)g_ascii_strtoull(text, NULL, 10), TM_UNIT_BYTES);
  if (problem == TM_PROBLEM_SPAN_TOO_BIG)
    tm_session_warn(session, _("Less time was kept than was asked for, to stay within %s."), limit);
  else
    tm_session_warn(session,
                    _("Less time was kept than was asked for, because Tidemark could not write "
                      "for a while (%s)."),
                    text);
}

void tm_warn_of_save(TmSession *session, TmFields payload)
{
  guint64 metric = tm_take_number(&payload) - 1;
  if (metric >= TM_N_SAVE_METRICS)
    return;
  TmSaveEvent event = {(TmSaveMetric)metric, (gint64)(tm_take_number(&payload) & G_MAXINT32)};
  event.start = tm_take_seconds(&payload);
  event.figure = tm_take_figure(&payload) / tm_save_metric_scale(event.metric);
  event.limit = tm_take_figure(&payload) / tm_save_metric_scale(event.metric);
  g_autofree char *label = tm_take_string(&payload);
  event.label = label;
  g_autofree char *text = tm_save_event_describe(&event);
  tm_session_warn(session, _("Why this was saved: %s"), text);

  guint64 n_more = tm_take_number(&payload);
  g_autofree char *count = tm_format_value((double)n_more, TM_UNIT_COUNT);
  if (n_more > 0)
    tm_session_warn(
        session, ngettext("It holds %s more such event.", "It holds %s more such events.", n_more),
        count);
}
