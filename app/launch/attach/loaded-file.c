#include "launch/attach/loaded-file.h"

#include <elf.h>
#include <string.h>
#include <unistd.h>

/* The memory is another program's, so every walk of it has a bound. */
enum {
  MAX_STEPS = 4096,
  MAX_NAME_SIZE = 64,
  SEARCH_STEP = 128 << 10,
  MAX_SEARCHED = 64 << 20,
};

gboolean tm_memory_read(int memory, guint64 address, void *to, gsize size)
{
  return pread(memory, to, size, (off_t)address) == (gssize)size;
}

static guint32 read_word(const TmLoadedFile *file, guint64 table, guint64 index)
{
  guint32 word;
  return tm_memory_read(file->memory, table + index * sizeof word, &word, sizeof word) ? word : 0;
}

static void read_dynamic_section(TmLoadedFile *file, guint64 address)
{
  Elf64_Dyn entry;
  for (int i = 0; i < MAX_STEPS; i++, address += sizeof entry) {
    if (!tm_memory_read(file->memory, address, &entry, sizeof entry) || entry.d_tag == DT_NULL)
      return;
    /* glibc's loader adds the bias in place, and musl's does not. */
    guint64 place = entry.d_un.d_ptr + (entry.d_un.d_ptr < file->bias ? file->bias : 0);
    if (entry.d_tag == DT_SYMTAB)
      file->symbols = place;
    else if (entry.d_tag == DT_STRTAB)
      file->names = place;
    else if (entry.d_tag == DT_GNU_HASH)
      file->gnu_hash = place;
    else if (entry.d_tag == DT_HASH)
      file->hash = place;
  }
}

static void keep_larger(TmMemoryRange *kept, TmMemoryRange other)
{
  if (other.size > kept->size)
    *kept = other;
}

gboolean tm_loaded_file_open(TmLoadedFile *file, int memory, guint64 start)
{
  *file = (TmLoadedFile){.memory = memory};
  Elf64_Ehdr header;
  if (!tm_memory_read(memory, start, &header, sizeof header) ||
      memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
      header.e_machine != EM_X86_64 || header.e_phnum == 0)
    return FALSE;
  g_autofree Elf64_Phdr *parts = g_new(Elf64_Phdr, header.e_phnum);
  if (!tm_memory_read(memory, start + header.e_phoff, parts, header.e_phnum * sizeof *parts))
    return FALSE;
  for (int i = 0; i < header.e_phnum; i++)
    if (parts[i].p_type == PT_LOAD && parts[i].p_offset == 0)
      file->bias = start - parts[i].p_vaddr;
  for (int i = 0; i < header.e_phnum; i++) {
    TmMemoryRange span = {file->bias + parts[i].p_vaddr, parts[i].p_memsz};
    if (parts[i].p_type == PT_DYNAMIC)
      read_dynamic_section(file, span.start);
    else if (parts[i].p_type == PT_LOAD && parts[i].p_flags & PF_X)
      keep_larger(&file->code, span);
    else if (parts[i].p_type == PT_LOAD && parts[i].p_flags & PF_W &&
             parts[i].p_memsz > parts[i].p_filesz)
      keep_larger(&file->data, span);
  }
  return file->symbols && file->names && (file->gnu_hash || file->hash);
}

static gboolean defines(const TmLoadedFile *file, guint64 index, const char *name,
                        TmMemoryRange *found)
{
  Elf64_Sym symbol;
  char its_name[MAX_NAME_SIZE];
  gsize size = MIN(strlen(name) + 1, sizeof its_name);
  if (!tm_memory_read(file->memory, file->symbols + index * sizeof symbol, &symbol,
                      sizeof symbol) ||
      symbol.st_shndx == SHN_UNDEF ||
      !tm_memory_read(file->memory, file->names + symbol.st_name, its_name, size) ||
      memcmp(its_name, name, size) != 0)
    return FALSE;
  *found = (TmMemoryRange){file->bias + symbol.st_value, symbol.st_size};
  return TRUE;
}

/* Four words of sizes, a Bloom filter, the buckets, and a word for each symbol from `first`. That
 * word is odd at a bucket's end. */
static TmMemoryRange look_in_gnu_table(const TmLoadedFile *file, const char *name)
{
  TmMemoryRange found = {0};
  guint32 n_buckets = read_word(file, file->gnu_hash, 0),
          first = read_word(file, file->gnu_hash, 1);
  guint64 buckets = 4 + 2 * (guint64)read_word(file, file->gnu_hash, 2);
  /* GLib documents this as the same function. */
  guint32 hash = g_str_hash(name);
  guint64 index = n_buckets ? read_word(file, file->gnu_hash, buckets + hash % n_buckets) : 0;
  for (int i = 0; index != 0 && index >= first && i < MAX_STEPS; i++, index++)
    if (defines(file, index, name, &found) ||
        read_word(file, file->gnu_hash, buckets + n_buckets + index - first) & 1)
      break;
  return found;
}

/* The second word of the older kind of table is the number of symbols. */
static TmMemoryRange look_at_all(const TmLoadedFile *file, const char *name)
{
  TmMemoryRange found = {0};
  guint32 count = MIN(read_word(file, file->hash, 1), G_MAXUINT16);
  for (guint32 index = 1; index < count && !defines(file, index, name, &found); index++)
    continue;
  return found;
}

TmMemoryRange tm_loaded_file_symbol(const TmLoadedFile *file, const char *name)
{
  return file->gnu_hash ? look_in_gnu_table(file, name) : look_at_all(file, name);
}

guint64 tm_loaded_file_find_code(const TmLoadedFile *file, const char *bytes, gsize length)
{
  g_autofree char *piece = g_malloc(SEARCH_STEP + length);
  for (guint64 at = 0; at < MIN(file->code.size, MAX_SEARCHED); at += SEARCH_STEP) {
    gsize size = MIN(SEARCH_STEP + length, file->code.size - at);
    if (!tm_memory_read(file->memory, file->code.start + at, piece, size))
      return 0;
    const char *match = memmem(piece, size, bytes, length);
    if (match)
      return file->code.start + at + (guint64)(match - piece);
  }
  return 0;
}
