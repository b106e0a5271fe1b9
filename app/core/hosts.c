#include "core/hosts.h"

#include <glib/gi18n.h>

/* Seconds; a damaged file may claim any time. */
#define LAST_UNIX_TIME 253402214400.0

const TmHost *tm_process_host(const TmSession *session, guint32 process)
{
  return tm_session_is_merged(session) && process < session->processes->len
             ? tm_session_host(session, tm_session_process(session, process)->host)
             : NULL;
}

char *tm_process_id(const TmSession *session, guint32 process)
{
  const TmHost *host = tm_process_host(session, process);
  return g_strdup_printf("%s%s%" G_GINT64_FORMAT, host ? host->name : "", host ? "/" : "",
                         tm_session_process(session, process)->pid);
}

void tm_json_host(TmJson *json, const TmSession *session, guint32 process)
{
  const TmHost *host = tm_process_host(session, process);
  if (tm_session_is_merged(session))
    tm_json_string(json, "host", host ? host->name : NULL);
}

double tm_process_recording_length(const TmSession *session, guint32 process)
{
  const TmHost *host = tm_process_host(session, process);
  return host ? host->times.end - host->times.start : session->end - session->start;
}

static int compare_starts(gconstpointer a, gconstpointer b)
{
  double left = ((const TmInterval *)a)->start, right = ((const TmInterval *)b)->start;
  return (left > right) - (left < right);
}

double tm_hosts_covered_time(const TmSession *session, TmInterval times)
{
  g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(TmInterval));
  for (guint i = 0; i < session->hosts->len; i++)
    g_array_append_val(spans, tm_session_host(session, i)->times);
  g_array_sort(spans, compare_starts);
  double covered = 0;
  for (guint i = 0; i < spans->len; i++) {
    TmInterval span = g_array_index(spans, TmInterval, i);
    covered += fmax(fmin(span.end, times.end) - fmax(span.start, times.start), 0);
    times.start = fmax(times.start, span.end);
  }
  return covered;
}

GDateTime *tm_moment_new(gint64 started_at, double time)
{
  double unix_time = (double)started_at / G_USEC_PER_SEC + time;
  if (!(unix_time >= 0 && unix_time < LAST_UNIX_TIME))
    return NULL;
  gint64 microseconds = started_at + llround(time * G_USEC_PER_SEC);
  g_autoptr(GDateTime) second = g_date_time_new_from_unix_local(microseconds / G_USEC_PER_SEC);
  return second ? g_date_time_add(second, microseconds % G_USEC_PER_SEC) : NULL;
}

char *tm_format_time_of_day(gint64 started_at, double time, int decimals)
{
  g_autoptr(GDateTime) moment = tm_moment_new(started_at, time);
  if (!moment)
    return g_strdup(_("unavailable"));
  char *text = g_date_time_format(moment, "%H:%M:%S.%f");
  text[sizeof "00:00:00" - 1 + (decimals > 0 ? MIN(decimals, 6) + 1 : 0)] = '\0';
  return text;
}

char *tm_format_moment(gint64 started_at, double time)
{
  g_autoptr(GDateTime) moment = tm_moment_new(started_at, time);
  g_autofree char *day = moment ? g_date_time_format(moment, "%F") : NULL;
  g_autofree char *time_of_day = tm_format_time_of_day(started_at, time, 3);
  return day ? g_strjoin(" ", day, time_of_day, NULL) : g_steal_pointer(&time_of_day);
}
