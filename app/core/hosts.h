/* The hosts of a session that core/merge has made from several recordings. Its clock counts from
 * the earliest start among them, which is its `started_at`. */
#pragma once

#include "core/json-writer.h"
#include "core/session.h"

static inline gboolean tm_session_is_merged(const TmSession *session)
{
  return session->hosts && session->hosts->len > 0;
}

static inline TmHost *tm_session_host(const TmSession *session, guint32 index)
{
  return &g_array_index(session->hosts, TmHost, index);
}

/* NULL unless the session is merged. `process` may be TM_NONE. */
const TmHost *tm_process_host(const TmSession *session, guint32 process);

/* Its pid, as "4242"; in a merged session, "web1/4242". */
char *tm_process_id(const TmSession *session, guint32 process);

/* Writes "host", in a merged session only. */
void tm_json_host(TmJson *json, const TmSession *session, guint32 process);

/* How long the recording that holds a process lasted, in seconds. */
double tm_process_recording_length(const TmSession *session, guint32 process);

/* The seconds within `times` at which some host was recorded. */
double tm_hosts_covered_time(const TmSession *session, TmInterval times);

/* A time on a clock that began at `started_at`, in the local zone. NULL beyond the calendar. */
GDateTime *tm_moment_new(gint64 started_at, double time);

/* "14:03:07", with that many decimals, up to six. */
char *tm_format_time_of_day(gint64 started_at, double time, int decimals);

/* "2026-03-01 14:03:07.250" */
char *tm_format_moment(gint64 started_at, double time);
