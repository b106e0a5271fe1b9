#include "analysis/latency/request-ids.h"

guint32 tm_count_request_ids(const TmSession *session)
{
  const GArray *requests = session->slices[TM_SLICE_REQUEST];
  guint32 last = 0;
  for (guint row = 0; row < requests->len; row++)
    last = MAX(last, tm_request_slice_at(requests, row)->id);
  return last + 1;
}

gboolean tm_request_lies_in(const TmSession *session, guint32 id, guint32 outer)
{
  while (id > outer)
    id = tm_request_parent(session, id);
  return id == outer;
}
