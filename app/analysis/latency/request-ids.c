#include "analysis/latency/request-ids.h"

#include <string.h>

GArray *tm_request_rows_by_id(const TmSession *session)
{
  guint count = session->slices[TM_SLICE_REQUEST]->len;
  guint32 last = 0;
  for (guint32 row = 0; row < count; row++)
    last = MAX(last, tm_request_at(session, row)->id);
  GArray *rows = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(guint32)), last + 1);
  memset(rows->data, 0xff, rows->len * sizeof(guint32));
  for (guint32 row = 0; row < count; row++)
    g_array_index(rows, guint32, tm_request_at(session, row)->id) = row;
  g_array_index(rows, guint32, 0) = TM_NONE;
  return rows;
}

gboolean tm_request_lies_in(const TmSession *session, guint32 id, guint32 outer)
{
  while (id > outer)
    id = tm_request_parent(session, id);
  return id == outer;
}
