#include "analysis/focus.h"

#include "core/scope.h"

static guint32 find_same_gc(const TmGcTable *from, guint32 row, const TmGcTable *to)
{
  if (row >= from->length)
    return TM_NONE;
  if (from == to)
    return row;
  double start = tm_gc_table_get(from, row, TM_GC_START);
  guint32 same = tm_gc_table_find(to, start);
  return same < to->length && tm_gc_table_get(to, same, TM_GC_START) == start ? same : TM_NONE;
}

static guint32 find_same_request(const GArray *from, guint32 row, const GArray *to)
{
  if (row >= from->len)
    return TM_NONE;
  const TmRequestSlice *request = tm_request_slice_at(from, row);
  for (guint32 same = tm_count_until(to, request->slice.start); same-- > 0;)
    if (tm_request_slice_at(to, same)->id == request->id)
      return same;
  return TM_NONE;
}

TmFocus tm_focus_carry(const TmSession *from, TmFocus focus, const TmSession *to)
{
  switch (from && to ? focus.kind : TM_FOCUS_NONE) {
  case TM_FOCUS_GC:
    return tm_focus_on(TM_FOCUS_GC, find_same_gc(&from->gcs, focus.id, &to->gcs));
  case TM_FOCUS_REQUEST:
    return tm_focus_on(TM_FOCUS_REQUEST, find_same_request(from->slices[TM_SLICE_REQUEST], focus.id,
                                                           to->slices[TM_SLICE_REQUEST]));
  case TM_FOCUS_NONE:
    break;
  }
  return (TmFocus){0};
}
