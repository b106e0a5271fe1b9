/* Finds requests by their id, and tells what lies within one. */
#pragma once

#include "analysis/latency/mean.h"

/* For each id, its row of TM_SLICE_REQUEST (guint32), or TM_NONE. */
GArray *tm_request_rows_by_id(const TmSession *session);

/* NULL if that request was not kept. */
static inline const TmRequestSlice *tm_request_with_id(const TmSession *session, const GArray *rows,
                                                       guint32 id)
{
  guint32 row = id < rows->len ? g_array_index(rows, guint32, id) : TM_NONE;
  return row == TM_NONE ? NULL : tm_request_at(session, row);
}

/* Whether `id` is `outer`, or a request inside it. */
gboolean tm_request_lies_in(const TmSession *session, guint32 id, guint32 outer);
