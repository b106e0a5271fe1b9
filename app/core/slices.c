#include "core/slices.h"

#include "core/counters.h"

static const guint N_FIGURES[TM_N_SLICE_KINDS] = {
    [TM_SLICE_FINALIZERS] = TM_N_FINALIZERS_FIGURES,
};

GArray *tm_slices_new(TmSliceKind kind)
{
  return g_array_new(FALSE, TRUE, sizeof(TmSlice) + N_FIGURES[kind] * sizeof(double));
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
