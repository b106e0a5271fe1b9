/* Writes the entries of format/packed-heap.h, and hands them on in pieces. */
#pragma once

#include "format/packed-heap.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  TM_PACKER_PIECE_SIZE = 1 << 16
};

typedef struct {
  uint32_t target, link;
} TmPackedReference;

void tm_pack_start(bool (*sink)(const uint8_t *bytes, size_t size, void *data), void *data);

/* Returns its number. `own_name` may be NULL. */
uint32_t tm_pack_class(const char *name, const char *own_name, bool is_internal);
void tm_pack_link(TmHeapLinkKind kind, const char *name);
void tm_pack_root(TmPackedReference reference);
void tm_pack_object(uint32_t class_number, uint64_t bytes, const TmPackedReference *references,
                    size_t n_references);
void tm_pack_sampled(uint32_t object, uint32_t id);
void tm_pack_end(uint64_t n_objects);
