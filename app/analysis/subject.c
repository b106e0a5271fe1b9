#include "analysis/subject.h"

gboolean tm_session_has_data(const TmSession *session)
{
  return session->has_gc_data || session->profile != TM_PROFILE_NONE || session->recorded;
}

TmSubject tm_session_main_subject(const TmSession *session)
{
  if (!session || session->profile == TM_PROFILE_NONE)
    return TM_SUBJECT_GC;
  gboolean shows_gc = session->recorded ? session->has_gc_data : session->gcs.length > 0;
  return shows_gc ? TM_SUBJECT_GC : TM_SUBJECT_METHODS;
}

TmReadiness tm_subject_readiness(TmSubject subject, const TmSession *session, gboolean recording)
{
  if (subject == TM_SUBJECT_NONE)
    return TM_READY;
  if (recording && !(session && session->growing))
    return TM_AWAITING_RECORDING;
  if (!session)
    return TM_LACKS_SESSION;
  return tm_session_has_data(session) ? TM_READY : TM_LACKS_DATA;
}
