#include "core/slices.h"

#include "core/counters.h"

static const guint ROW_SIZES[TM_N_SLICE_KINDS] = {
    [TM_SLICE_CALL] = sizeof(TmSlice),
    [TM_SLICE_FINALIZERS] = sizeof(TmSlice) + TM_N_FINALIZERS_FIGURES * sizeof(double),
    [TM_SLICE_STATES] = sizeof(TmStateSlice),
    [TM_SLICE_REQUEST] = sizeof(TmRequestSlice),
    [TM_SLICE_QUERY] = sizeof(TmQuerySlice),
};

GArray *tm_slices_new(TmSliceKind kind)
{
  return g_array_new(FALSE, TRUE, ROW_SIZES[kind]);
}

TmSlice *tm_slices_add(GArray *slices, const TmSlice *slice)
{
  guint row = slices->len;
  TmSlice *added = tm_slice_at(g_array_set_size(slices, row + 1), row);
  *added = *slice;
  return added;
}

static gboolean holds(const TmSlice *outer, const TmSlice *inner)
{
  return outer->thread == inner->thread && outer->start <= inner->start && outer->end >= inner->end;
}

const TmSlice *tm_slices_find_parent(const GArray *slices, const TmSlice *child)
{
  const TmSlice *parent = NULL;
  for (guint row = tm_count_until(slices, child->start); row-- > 0;) {
    const TmSlice *slice = tm_slice_at(slices, row);
    if (parent && slice->start < parent->start)
      break;
    if (holds(slice, child) && !holds(child, slice) && (!parent || slice->end < parent->end))
      parent = slice;
  }
  return parent;
}
