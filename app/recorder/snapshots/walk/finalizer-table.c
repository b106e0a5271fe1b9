#include "recorder/snapshots/walk/finalizer-table.h"

#include "recorder/base/readable.h"
#include "recorder/snapshots/walk/ruby-heap.h"

enum {
  PAGE_ALIGNMENT = 1 << 16,
  HEAP_IN_PAGE = 2,
  WORDS_TO_SEARCH = 512,
  HAS_FINALIZER = 1 << 7,

  GO_ON = 0,
  STOP = 1,
};

/* st_table */
typedef struct {
  VALUE sizes;
  const struct {
    void (*compare)(void);
    VALUE (*hash)(VALUE);
  } * type;
  size_t n_entries;
} Table;

int rb_st_foreach(const Table *table, int (*visit)(VALUE key, VALUE value, VALUE data), VALUE data);

/* 0 if it cannot be read. */
static VALUE word_at(VALUE address, size_t index)
{
  return tm_is_readable((const VALUE *)address + index, sizeof address) ? tm_word_of(address, index)
                                                                        : 0;
}

static int check_entry(VALUE object, VALUE finalizers, VALUE fits)
{
  *(bool *)fits = (word_at(object, 0) & HAS_FINALIZER) && word_at(finalizers, 0) &&
                  tm_object_type(finalizers) == RUBY_TYPE_ARRAY && tm_is_hidden(finalizers);
  return STOP;
}

static bool is_finalizer_table(const Table *table)
{
  bool fits = false;
  if (tm_is_readable(table, sizeof *table) && tm_is_readable(table->type, sizeof *table->type) &&
      table->type->hash == rb_st_numhash && table->n_entries > 0)
    rb_st_foreach(table, check_entry, (VALUE)&fits);
  return fits;
}

static int visit_entry(VALUE object, VALUE finalizers, VALUE visit)
{
  ((void (*)(VALUE))visit)(finalizers);
  return GO_ON;
}

/* An object's page leads to its heap, which lies in the same structure as the table, before it. */
void tm_each_unlisted_finalizer(void (*visit)(VALUE finalizers))
{
  if (tm_ruby_is_before(3, 4))
    return;
  VALUE heap = word_at(word_at(rb_cObject & -(VALUE)PAGE_ALIGNMENT, 0), HEAP_IN_PAGE);
  for (size_t i = 0; heap && i < WORDS_TO_SEARCH; i++) {
    const Table *table = (const Table *)word_at(heap, i);
    if (is_finalizer_table(table)) {
      rb_st_foreach(table, visit_entry, (VALUE)visit);
      return;
    }
  }
}
