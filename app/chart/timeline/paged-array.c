#include "chart/timeline/paged-array.h"

#include <string.h>

/* A new version costs a reference for each page, and a copy of each page that it changes. */
#define MAX_PAGE_BYTES 65536
/* Most arrays are tiny where a server forks for each job, so a first page grows by doubling. */
#define FIRST_CAPACITY 4

static gsize count_pages(const TmPagedArray *array)
{
  return ((gsize)array->length + ((gsize)1 << array->shift) - 1) >> array->shift;
}

static TmArrayPage *new_page(const TmPagedArray *array, guint32 capacity)
{
  TmArrayPage *page = g_malloc(sizeof(TmArrayPage) + (gsize)capacity * array->item_size);
  page->references = 1;
  page->capacity = capacity;
  return page;
}

static void release(TmArrayPage *page)
{
  if (g_atomic_int_dec_and_test(&page->references))
    g_free(page);
}

void tm_paged_array_init(TmPagedArray *array, gsize item_size, const TmPagedArray *older,
                         guint32 length)
{
  *array = (TmPagedArray){NULL, length, item_size, g_bit_storage(MAX_PAGE_BYTES / item_size) - 1};
  if (length == 0)
    return;
  array->pages = g_memdup2(older->pages, count_pages(array) * sizeof(TmArrayPage *));
  for (gsize i = 0; i < count_pages(array); i++)
    g_atomic_int_inc(&array->pages[i]->references);
}

void tm_paged_array_clear(TmPagedArray *array)
{
  for (gsize i = 0; i < count_pages(array); i++)
    release(array->pages[i]);
  g_clear_pointer(&array->pages, g_free);
  array->length = 0;
}

gpointer tm_paged_array_edit(TmPagedArray *array, guint32 index)
{
  guint32 first = index >> array->shift << array->shift;
  TmArrayPage **slot = &array->pages[index >> array->shift];
  TmArrayPage *page = *slot;
  gboolean full = index - first == page->capacity;
  if (full || g_atomic_int_get(&page->references) > 1) {
    *slot = new_page(array, page->capacity << full);
    memcpy((*slot)->items, page->items,
           (gsize)MIN(page->capacity, array->length - first) * array->item_size);
    release(page);
  }
  return (*slot)->items + (gsize)(index - first) * array->item_size;
}

gpointer tm_paged_array_append(TmPagedArray *array)
{
  gsize n_pages = count_pages(array);
  if (array->length == n_pages << array->shift) {
    array->pages = g_renew(TmArrayPage *, array->pages, n_pages + 1);
    array->pages[n_pages] = new_page(array, n_pages > 0 ? 1u << array->shift : FIRST_CAPACITY);
  }
  return tm_paged_array_edit(array, array->length++);
}
