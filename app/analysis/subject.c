#include "analysis/subject.h"

#include "core/memory-import.h"
#include "core/scope.h"

static gboolean is_only_on_memory(const TmSession *session)
{
  return tm_session_is_heap_dump(session) || tm_session_is_stat_log(session);
}

gboolean tm_session_has_data(const TmSession *session)
{
  return session->has_gc_data || session->profile != TM_PROFILE_NONE || session->recorded;
}

/* A recording that is still running may yet get its first GC. */
static gboolean has_gc_to_show(const TmSession *session)
{
  g_autoptr(GArray) rows = tm_scope_select(&TM_SCOPE_WHOLE, session);
  return rows->len > 0 || (session->growing && session->has_gc_data);
}

static gboolean has_named_requests(const TmSession *session)
{
  const GArray *requests = session->slices[TM_SLICE_REQUEST];
  for (guint row = 0; row < requests->len; row++)
    if (tm_request_slice_at(requests, row)->kind != TM_REQUEST_COLLECTOR)
      return TRUE;
  return FALSE;
}

TmSubject tm_session_main_subject(const TmSession *session)
{
  if (session && is_only_on_memory(session))
    return TM_SUBJECT_MEMORY;
  if (session && !has_gc_to_show(session) && has_named_requests(session))
    return TM_SUBJECT_REQUESTS;
  gboolean has_methods = session && session->profile != TM_PROFILE_NONE;
  return has_methods && !has_gc_to_show(session) ? TM_SUBJECT_METHODS : TM_SUBJECT_GC;
}

TmReadiness tm_subject_readiness(TmSubject subject, const TmSession *session, gboolean recording)
{
  if (subject == TM_SUBJECT_NONE)
    return TM_READY;
  if (recording && !(session && session->growing))
    return TM_AWAITING_RECORDING;
  if (!session)
    return TM_LACKS_SESSION;
  if (subject == TM_SUBJECT_MEMORY && is_only_on_memory(session))
    return TM_READY;
  return tm_session_has_data(session) ? TM_READY : TM_LACKS_DATA;
}
