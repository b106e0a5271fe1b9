#include "recorder/memory/mappings.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  BUFFER_SIZE = 8192,    /* holds a line with the longest path */
  ARENA_SPAN = 64 << 20, /* glibc reserves this, aligned, for each piece of a thread's arena */
  SPARSE_BYTES = 256 << 10,
  FIELDS_BEFORE_NAME = 5, /* addresses, permissions, offset, device, inode */
};

typedef enum {
  FIELD_PSS,
  FIELD_SHARED_CLEAN,
  FIELD_SHARED_DIRTY,
  FIELD_RSS,
  FIELD_ANONYMOUS,
  FIELD_SWAP,
  N_FIELDS
} Field;

static const char *const FIELD_NAMES[N_FIELDS] = {
    "Pss:", "Shared_Clean:", "Shared_Dirty:", "Rss:", "Anonymous:", "Swap:"};

typedef struct {
  uint64_t start, end;
  bool is_writable, is_nameless, is_break;
  bool
      is_unreserved; /* as the recorder's tables and fibers' stacks are, and no block of malloc's */
  uint64_t bytes[N_FIELDS];
} Mapping;

static uint64_t least(uint64_t a, uint64_t b)
{
  return a < b ? a : b;
}

static const char *next_word(const char *at)
{
  at += strcspn(at, " ");
  return at + strspn(at, " ");
}

static Mapping read_heading(const char *line)
{
  char *dash;
  Mapping mapping = {.start = strtoull(line, &dash, 16)};
  mapping.end = *dash ? strtoull(dash + 1, NULL, 16) : 0;
  mapping.is_writable = strncmp(next_word(line), "rw", 2) == 0;
  const char *name = line;
  for (int i = 0; i < FIELDS_BEFORE_NAME; i++)
    name = next_word(name);
  /* Ruby from 3.4, and glibc if asked to, give names to their anonymous mappings. */
  mapping.is_nameless = !*name || strncmp(name, "[anon:", strlen("[anon:")) == 0;
  mapping.is_break = strcmp(name, "[heap]") == 0;
  return mapping;
}

/* What such a piece does not use yet follows it, and cannot be written. */
static bool is_thread_arena(const Mapping *mapping, const Mapping *next)
{
  bool has_reserve = next->start == mapping->end && next->is_nameless && !next->is_writable &&
                     next->end >= (mapping->end | (ARENA_SPAN - 1)) + 1;
  return mapping->is_nameless && mapping->is_writable && mapping->start % ARENA_SPAN == 0 &&
         (mapping->end % ARENA_SPAN == 0 || has_reserve);
}

static void add_mapping(TmMappings *sums, const Mapping *mapping, const Mapping *next)
{
  const uint64_t *bytes = mapping->bytes;
  uint64_t anonymous = bytes[FIELD_ANONYMOUS];
  /* In a library's data, the clean pages are the file's. */
  uint64_t all_shared = bytes[FIELD_SHARED_CLEAN] + bytes[FIELD_SHARED_DIRTY];
  uint64_t shared =
      least(anonymous == bytes[FIELD_RSS] ? all_shared : bytes[FIELD_SHARED_DIRTY], anonymous);
  uint64_t all_unshared = bytes[FIELD_RSS] - least(all_shared, bytes[FIELD_RSS]);
  uint64_t portion = bytes[FIELD_PSS] - least(all_unshared, bytes[FIELD_PSS]);
  sums->shared += shared;
  sums->unshared += anonymous - shared;
  sums->proportional += anonymous - shared;
  if (shared > 0)
    sums->proportional += (uint64_t)((double)portion * (double)shared / (double)all_shared);
  sums->swapped += bytes[FIELD_SWAP];

  if (mapping->is_break || is_thread_arena(mapping, next)) {
    sums->arena_size += mapping->end - mapping->start;
    sums->arena_resident += anonymous;
  } else if (mapping->is_nameless && !mapping->is_unreserved) {
    sums->other_resident += anonymous;
    if (mapping->is_writable && mapping->end - mapping->start > anonymous + SPARSE_BYTES)
      sums->on_sparse(mapping->start, mapping->end, sums->data);
  }
}

/* A field's name begins with a capital, and a mapping's heading with its address. */
static void read_line(TmMappings *sums, Mapping *mapping, const char *line)
{
  if (line[0] < 'A' || line[0] > 'Z') {
    Mapping next = read_heading(line);
    add_mapping(sums, mapping, &next);
    *mapping = next;
    return;
  }
  if (strncmp(line, "VmFlags:", strlen("VmFlags:")) == 0)
    mapping->is_unreserved = strstr(line, " nr") != NULL;
  for (int field = 0; field < N_FIELDS; field++) {
    const char *name = FIELD_NAMES[field];
    if (line[0] == name[0] && strncmp(line, name, strlen(name)) == 0)
      mapping->bytes[field] = strtoull(line + strlen(name), NULL, 10) * 1024;
  }
}

bool tm_mappings_read(int fd, TmMappings *sums)
{
  Mapping mapping = {0};
  char buffer[BUFFER_SIZE];
  size_t length = 0;
  while (length < sizeof buffer) {
    ssize_t count = read(fd, buffer + length, sizeof buffer - length);
    if (count < 0 && errno == EINTR)
      continue;
    if (count <= 0) {
      add_mapping(sums, &mapping, &(Mapping){0});
      return count == 0 && sums->shared + sums->unshared > 0;
    }
    char *line = buffer, *end = buffer + length + count;
    for (char *stop; (stop = memchr(line, '\n', (size_t)(end - line))); line = stop + 1) {
      *stop = '\0';
      read_line(sums, &mapping, line);
    }
    length = (size_t)(end - line);
    memmove(buffer, line, length);
  }
  return false;
}
