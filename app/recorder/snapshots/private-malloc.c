#include "recorder/snapshots/private-malloc.h"

#include <errno.h>
#include <link.h>
#include <malloc.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  ARENA_SIZE = 32 << 20, /* of addresses; only the pages that are used take memory */
  ALIGNMENT = 16,
  N_SIZES = 14, /* of small blocks: ALIGNMENT times each power of two */
  LARGEST_SMALL = ALIGNMENT << (N_SIZES - 1),
  MAX_LARGE_BLOCKS = 4096,
};

/* Comes before a small block. */
typedef struct Small {
  _Alignas(ALIGNMENT) size_t size_class;
  struct Small *next_free;
} Small;

typedef struct {
  void *start; /* NULL for a free row */
  size_t size;
} Large;

static char *arena;
static size_t arena_used;
static Small *free_blocks[N_SIZES];
static Large large_blocks[MAX_LARGE_BLOCKS];

/* Takes no lock in glibc or jemalloc. */
static size_t (*volatile measure_older)(void *block);

static Small *as_small(void *block)
{
  return (uintptr_t)block - (uintptr_t)arena < ARENA_SIZE ? (Small *)block - 1 : NULL;
}

/* For NULL, a free row. */
static Large *as_large(const void *block)
{
  if ((uintptr_t)block % (uintptr_t)getpagesize() != 0)
    return NULL;
  for (Large *large = large_blocks; large < large_blocks + MAX_LARGE_BLOCKS; large++)
    if (large->start == block)
      return large;
  return NULL;
}

static void *map(size_t size, int flags)
{
  flags |= MAP_PRIVATE | MAP_ANONYMOUS;
  // cppcheck-suppress invalidFunctionArg
  void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (start == MAP_FAILED)
    return NULL;
  return start;
}

static void *allocate_large(size_t size)
{
  Large *large = as_large(NULL);
  if (large)
    *large = (Large){map(size, 0), size};
  return large ? large->start : NULL;
}

static void *allocate(size_t size)
{
  if (size > LARGEST_SMALL)
    return allocate_large(size);
  size_t size_class = 0;
  while ((size_t)ALIGNMENT << size_class < size)
    size_class++;
  Small *small = free_blocks[size_class];
  if (small) {
    free_blocks[size_class] = small->next_free;
    return small + 1;
  }
  size_t whole = sizeof *small + ((size_t)ALIGNMENT << size_class);
  if (whole > ARENA_SIZE - arena_used)
    return NULL;
  small = (Small *)(arena + arena_used);
  arena_used += whole;
  small->size_class = size_class;
  return small + 1;
}

static void release(void *block)
{
  Small *small = as_small(block);
  Large *large = block && !small ? as_large(block) : NULL;
  if (small) {
    small->next_free = free_blocks[small->size_class];
    free_blocks[small->size_class] = small;
  } else if (large) {
    munmap(block, large->size);
    large->start = NULL;
  }
}

static size_t measure(void *block)
{
  if (!block)
    return 0;
  const Small *small = as_small(block);
  if (small)
    return (size_t)ALIGNMENT << small->size_class;
  const Large *large = as_large(block);
  return large ? large->size : measure_older(block);
}

static void *allocate_zeroed(size_t count, size_t each)
{
  size_t size;
  void *block = __builtin_mul_overflow(count, each, &size) ? NULL : allocate(size);
  return as_small(block) ? memset(block, 0, size) : block;
}

static void *reallocate(void *block, size_t size)
{
  size_t old_size = measure(block);
  if (block && size <= old_size)
    return block;
  Large *large = block ? as_large(block) : NULL;
  if (large) {
    void *moved = mremap(block, old_size, size, MREMAP_MAYMOVE);
    if (moved == MAP_FAILED)
      return NULL;
    *large = (Large){moved, size};
    return moved;
  }
  void *copy = allocate(size);
  if (copy && block) {
    memcpy(copy, block, old_size);
    release(block);
  }
  return copy;
}

static void *allocate_aligned(size_t alignment, size_t size)
{
  if (alignment <= ALIGNMENT)
    return allocate(size);
  return alignment <= (size_t)getpagesize() ? allocate_large(size) : NULL;
}

static int allocate_aligned_at(void **block, size_t alignment, size_t size)
{
  *block = allocate_aligned(alignment, size);
  return *block ? 0 : ENOMEM;
}

typedef void Function(void);

static const struct {
  const char *name;
  Function *function;
} REPLACEMENTS[] = {
    {"malloc", (Function *)allocate},
    {"calloc", (Function *)allocate_zeroed},
    {"realloc", (Function *)reallocate},
    {"free", (Function *)release},
    {"malloc_usable_size", (Function *)measure},
    {"memalign", (Function *)allocate_aligned},
    {"aligned_alloc", (Function *)allocate_aligned},
    {"posix_memalign", (Function *)allocate_aligned_at},
};

static uintptr_t dynamic_value(const struct link_map *library, long tag)
{
  for (const ElfW(Dyn) *entry = library->l_ld; entry && entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == tag)
      return entry->d_un.d_val;
  return 0;
}

/* The loader has added the library's base to these, unless they are read-only. */
static const void *dynamic_table(const struct link_map *library, long tag)
{
  uintptr_t address = dynamic_value(library, tag);
  return (const void *)(address && address < library->l_addr ? address + library->l_addr : address);
}

static bool redirect(const struct link_map *library, long table_tag, long size_tag, size_t first)
{
  const ElfW(Rela) *relocations = dynamic_table(library, table_tag);
  const ElfW(Sym) *symbols = dynamic_table(library, DT_SYMTAB);
  const char *names = dynamic_table(library, DT_STRTAB);
  size_t count = dynamic_value(library, size_tag) / sizeof *relocations;
  uintptr_t page_size = (uintptr_t)getpagesize();
  for (size_t i = first; relocations && i < count; i++) {
    const char *name = names + symbols[ELF64_R_SYM(relocations[i].r_info)].st_name;
    for (size_t row = 0; row < sizeof REPLACEMENTS / sizeof *REPLACEMENTS; row++) {
      if (name[0] != REPLACEMENTS[row].name[0] || strcmp(name, REPLACEMENTS[row].name) != 0)
        continue;
      uintptr_t slot = library->l_addr + relocations[i].r_offset;
      if (mprotect((void *)(slot - slot % page_size), page_size, PROT_READ | PROT_WRITE) != 0)
        return false;
      *(Function *volatile *)slot = REPLACEMENTS[row].function;
    }
  }
  return true;
}

bool tm_use_private_malloc(void)
{
  measure_older = malloc_usable_size;
  arena = map(ARENA_SIZE, MAP_NORESERVE);
  bool is_done = arena != NULL;
  /* dl_iterate_phdr() would take a lock. */
  for (const struct link_map *library = _r_debug.r_map; library && is_done;
       library = library->l_next)
    is_done = redirect(library, DT_JMPREL, DT_PLTRELSZ, 0) &&
              redirect(library, DT_RELA, DT_RELASZ, dynamic_value(library, DT_RELACOUNT));
  return is_done;
}
