/* An array that shares its pages with earlier versions of itself, and copies a page before it
 * changes one. Different threads may hold different versions. */
#pragma once

#include <glib.h>

typedef struct {
  gint references; /* atomic */
  guint32 capacity;
  _Alignas(double) char items[];
} TmArrayPage;

typedef struct {
  TmArrayPage **pages;
  guint32 length;
  guint16 item_size;
  guint16 shift; /* a full page has 1 << shift items */
} TmPagedArray;

/* Starts with the first `length` items of `older`, which may be NULL if that is 0. */
void tm_paged_array_init(TmPagedArray *array, gsize item_size, const TmPagedArray *older,
                         guint32 length);
void tm_paged_array_clear(TmPagedArray *array);

/* An item to change. Pointers to other items may no longer hold. */
gpointer tm_paged_array_edit(TmPagedArray *array, guint32 index);

/* Likewise for a new last item, which is for the caller to fill. */
gpointer tm_paged_array_append(TmPagedArray *array);

static inline gconstpointer tm_paged_array_at(const TmPagedArray *array, gsize index)
{
  gsize in_page = index & (((gsize)1 << array->shift) - 1);
  return array->pages[index >> array->shift]->items + in_page * array->item_size;
}
