/* A program or library as another process has loaded it. All is read from that process's memory, so
 * the file may have been replaced since, or lie in a container. */
#pragma once

#include <glib.h>

typedef struct {
  guint64 start, size;
} TmMemoryRange;

static inline gboolean tm_memory_range_has(TmMemoryRange span, guint64 address)
{
  return address - span.start < span.size;
}

typedef struct {
  int memory; /* the process's `mem` file; borrowed */
  guint64 bias;
  TmMemoryRange code, data;
  guint64 symbols, names, gnu_hash, hash;
} TmLoadedFile;

gboolean tm_memory_read(int memory, guint64 address, void *to, gsize size);

/* `start` is where its first page is mapped. FALSE unless it is ELF for x86-64. */
gboolean tm_loaded_file_open(TmLoadedFile *file, int memory, guint64 start);

/* An exported function or variable. Empty if there is none. */
TmMemoryRange tm_loaded_file_symbol(const TmLoadedFile *file, const char *name);

/* Where its code has these bytes, or 0. */
guint64 tm_loaded_file_find_code(const TmLoadedFile *file, const char *bytes, gsize length);
