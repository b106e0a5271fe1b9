/* The walk's memory. It is mapped, so it dirties none of the program's pages, and never freed. */
#pragma once

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>

/* Where the walk jumps, with one of these, when it cannot go on. */
extern jmp_buf tm_walk_escape;
enum {
  TM_ESCAPE_NO_MEMORY = 1,
  TM_ESCAPE_SINK_FAILED,
};

/* Rows may move whenever one is added. They are zero when first used. */
#define TM_LIST_OF(Row) \
  struct {              \
    Row *rows;          \
    size_t count, room; \
  }

/* Makes room for `more` rows, and gives the first of them. */
#define TM_LIST_RESERVE(list, more)                                                      \
  ((list).count + (more) > (list).room                                                   \
       ? (list).rows = tm_scratch_grow((list).rows, &(list).room, (list).count + (more), \
                                       sizeof *(list).rows)                              \
       : NULL,                                                                           \
   (list).rows + (list).count)

#define TM_LIST_ADD(list, ...) (*TM_LIST_RESERVE(list, 1) = (__VA_ARGS__), (list).count++)

void *tm_scratch_grow(void *rows, size_t *room, size_t needed, size_t row_size);

typedef struct {
  uintptr_t key;
  uint32_t tag, value;
} TmMapItem;

/* From a word and a tag to a number that is not 0. */
typedef struct {
  TmMapItem *items;
  size_t count, capacity;
} TmMap;

/* 0 if it is not there. */
uint32_t tm_map_get(const TmMap *map, uintptr_t key, uint32_t tag);

/* It must not be there yet. Returns `value`. */
uint32_t tm_map_add(TmMap *map, uintptr_t key, uint32_t tag, uint32_t value);
