#include "recorder/snapshots/walk/packer.h"

#include "format/record.h"
#include "recorder/snapshots/walk/scratch.h"

#include <string.h>

/* The last object of a class, which the next may repeat. */
typedef struct {
  uint64_t bytes;
  size_t length; /* of `references`; 0 if they cannot be repeated */
  uint8_t references[TM_PACKED_REPEAT_MAX];
} Model;

static struct {
  bool (*sink)(const uint8_t *bytes, size_t size, void *data);
  void *data;
  TM_LIST_OF(uint8_t) output;
  TM_LIST_OF(Model) models;
  uint32_t n_found;
} packer;

static void hand_on(size_t at_least)
{
  if (packer.output.count < at_least)
    return;
  for (size_t at = 0; at < packer.output.count; at += TM_PACKER_PIECE_SIZE) {
    size_t left = packer.output.count - at;
    if (!packer.sink(packer.output.rows + at,
                     left < TM_PACKER_PIECE_SIZE ? left : TM_PACKER_PIECE_SIZE, packer.data))
      longjmp(tm_walk_escape, TM_ESCAPE_SINK_FAILED);
  }
  packer.output.count = 0;
}

static void put_bytes(const void *bytes, size_t size)
{
  memcpy(TM_LIST_RESERVE(packer.output, size), bytes, size);
  packer.output.count += size;
}

static void put_number(uint64_t number)
{
  uint8_t *end = tm_put_number(TM_LIST_RESERVE(packer.output, TM_NUMBER_MAX_SIZE), number);
  packer.output.count = (size_t)(end - packer.output.rows);
}

static void begin_entry(uint64_t type)
{
  hand_on(TM_PACKER_PIECE_SIZE - TM_RECORD_MAX_SIZE);
  put_number(type);
}

static void put_text(const char *text)
{
  size_t length = text ? strnlen(text, TM_TEXT_MAX) : 0;
  put_number(length);
  if (length)
    put_bytes(text, length);
}

static uint8_t *encode(uint8_t *at, TmPackedReference reference)
{
  bool is_next = reference.target == packer.n_found + 1;
  packer.n_found += is_next;
  at = tm_put_number(at, 2 * (uint64_t)reference.link + (is_next ? 1 : 2));
  return is_next ? at : tm_put_number(at, reference.target);
}

static void put_reference(TmPackedReference reference)
{
  uint8_t *end = encode(TM_LIST_RESERVE(packer.output, 2 * TM_NUMBER_MAX_SIZE), reference);
  packer.output.count = (size_t)(end - packer.output.rows);
}

void tm_pack_start(bool (*sink)(const uint8_t *bytes, size_t size, void *data), void *data)
{
  packer.sink = sink;
  packer.data = data;
  put_bytes(TM_PACKED_SIGNATURE, TM_PACKED_SIGNATURE_SIZE);
  put_number(TM_PACKED_VERSION);
}

uint32_t tm_pack_class(const char *name, const char *own_name, bool is_internal)
{
  begin_entry(TM_PACKED_CLASS);
  put_number(is_internal);
  put_text(name);
  put_text(own_name);
  return (uint32_t)TM_LIST_ADD(packer.models, (Model){0});
}

void tm_pack_link(TmHeapLinkKind kind, const char *name)
{
  begin_entry(TM_PACKED_LINK);
  put_number(kind);
  put_text(name);
}

void tm_pack_root(TmPackedReference reference)
{
  begin_entry(TM_PACKED_ROOT);
  put_reference(reference);
}

void tm_pack_object(uint32_t class_number, uint64_t bytes, const TmPackedReference *references,
                    size_t n_references)
{
  /* The first few references are enough to tell whether all of them repeat. */
  uint8_t first[TM_PACKED_REPEAT_MAX + 2 * TM_NUMBER_MAX_SIZE], *end = first;
  size_t done = 0;
  while (done < n_references && end - first < TM_PACKED_REPEAT_MAX)
    end = encode(end, references[done++]);
  bool is_short = end - first < TM_PACKED_REPEAT_MAX;
  if (is_short)
    *end++ = 0;
  size_t length = (size_t)(end - first);

  Model *model = &packer.models.rows[class_number];
  bool same_bytes = bytes == model->bytes;
  bool same_references =
      is_short && length == model->length && memcmp(first, model->references, length) == 0;
  begin_entry(TM_PACKED_OBJECT + ((uint64_t)class_number << TM_PACKED_CLASS_SHIFT) +
              same_bytes * TM_PACKED_SAME_BYTES + same_references * TM_PACKED_SAME_REFERENCES);
  if (!same_bytes)
    put_number(model->bytes = bytes);
  if (same_references)
    return;

  put_bytes(first, length);
  model->length = is_short ? length : 0;
  memcpy(model->references, first, model->length);
  while (done < n_references)
    put_reference(references[done++]);
  if (!is_short)
    put_number(0);
}

void tm_pack_sampled(uint32_t object, uint32_t id)
{
  begin_entry(TM_PACKED_SAMPLED);
  put_number(object);
  put_number(id);
}

void tm_pack_end(uint64_t n_objects)
{
  begin_entry(TM_PACKED_END);
  put_number(n_objects);
  hand_on(1);
}
