#include "launch/spools.h"

#include "launch/session-writer.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <string.h>

#define ARCHIVE_NAME "finished"

enum {
  CHUNK_SIZE = 256 << 10,
  LARGEST_ARCHIVED = 4 << 20, /* a larger spool wastes little, and would be slow to copy */
};

/* In the archive, ahead of each spool's records. */
typedef struct {
  char name[TM_SPOOL_NAME_SIZE];
  guint64 length;
} Entry;

typedef enum {
  STATE_STARTING,
  STATE_RUNNING,
  STATE_ENDED,
  STATE_ARCHIVED, /* by an earlier Tidemark */
} State;

typedef struct {
  char *name;
  State state;
  guint64 copied, end; /* offsets in the spool, or in the archive */
  guint64 length;      /* that the file is known to have */
  int image;
} Spool;

struct TmSpools {
  TmFolder *folder;
  TmRecordSink *sink;
  gpointer sink_data;
  guint64 header_size;
  GHashTable *known; /* names of the spools that were met and are still there */
  GPtrArray *open;   /* Spool, by name */
  int archive;
  guint64 archive_end; /* of its last whole entry */
  guint8 *chunk;
};

static void free_spool(gpointer data)
{
  Spool *spool = data;
  g_free(spool->name);
  g_free(spool);
}

static void add_spool(TmSpools *spools, const char *name, State state, guint64 start, guint64 end)
{
  Spool spool = {g_strdup(name), state, start, end, tm_spool_length_for(0), -1};
  g_ptr_array_add(spools->open, g_memdup2(&spool, sizeof spool));
  g_hash_table_add(spools->known, g_strdup(name));
}

/* A spool is deleted only once its entry is whole, so a torn last entry is no loss. */
static void list_archive(TmSpools *spools)
{
  guint64 size = (guint64)MAX(lseek(spools->archive, 0, SEEK_END), 0);
  Entry entry;
  while (pread(spools->archive, &entry, sizeof entry, (off_t)spools->archive_end) == sizeof entry) {
    guint64 start = spools->archive_end + sizeof entry;
    entry.name[sizeof entry.name - 1] = '\0';
    if (entry.length > size - start || !g_str_has_suffix(entry.name, TM_SPOOL_SUFFIX))
      break;
    spools->archive_end = start + entry.length;
    add_spool(spools, entry.name, STATE_ARCHIVED, start, spools->archive_end);
  }
}

TmSpools *tm_spools_new(TmFolder *folder, TmRecordSink *sink, gpointer data)
{
  TmSpools *spools = g_new0(TmSpools, 1);
  spools->folder = folder;
  spools->sink = sink;
  spools->sink_data = data;
  spools->header_size =
      folder->control->version == 1 ? offsetof(TmSpoolHeader, life) : sizeof(TmSpoolHeader);
  spools->known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  spools->open = g_ptr_array_new_with_free_func(free_spool);
  spools->archive = openat(folder->lock, ARCHIVE_NAME, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  spools->chunk = g_malloc(CHUNK_SIZE);
  list_archive(spools);
  return spools;
}

void tm_spools_free(TmSpools *spools)
{
  if (spools->archive >= 0)
    close(spools->archive);
  g_hash_table_unref(spools->known);
  g_ptr_array_unref(spools->open);
  g_free(spools->chunk);
  g_free(spools);
}

static gint compare_spools(gconstpointer a, gconstpointer b)
{
  return strcmp((*(Spool *const *)a)->name, (*(Spool *const *)b)->name);
}

static void find_spools(TmSpools *spools)
{
  g_autoptr(GDir) dir = g_dir_open(spools->folder->path, 0, NULL);
  for (const char *name; dir && (name = g_dir_read_name(dir));)
    if (g_str_has_suffix(name, TM_SPOOL_SUFFIX) && !g_hash_table_contains(spools->known, name))
      add_spool(spools, name, STATE_STARTING, spools->header_size, spools->header_size);
  g_ptr_array_sort(spools->open, compare_spools);
}

/* A read can catch `end` half-written, so only two that agree are believed. The state is taken
 * from the first, so that the end of a process that has ended is final. */
static void read_header(const TmSpools *spools, Spool *spool, int fd)
{
  TmSpoolHeader first = {0}, second = {0};
  gssize size = (gssize)spools->header_size;
  do {
    if (pread(fd, &first, (gsize)size, 0) != size)
      return;
    second.end = first.end;
    gboolean is_idle =
        first.end == spool->end && !first.closed && !(first.life.__data.__lock & FUTEX_OWNER_DIED);
    if (!is_idle && pread(fd, &second, (gsize)size, 0) != size)
      return;
  } while (first.end != second.end);
  int life = first.life.__data.__lock;
  spool->end = MAX(spool->end, second.end);
  spool->state = first.closed || life & FUTEX_OWNER_DIED ? STATE_ENDED
                 : life || second.end                    ? STATE_RUNNING
                                                         : STATE_STARTING;
}

static void copy_records(TmSpools *spools, Spool *spool, int fd)
{
  for (gsize used = 1; used > 0 && spool->copied < spool->end; spool->copied += used) {
    gssize length =
        pread(fd, spools->chunk, MIN(CHUNK_SIZE, spool->end - spool->copied), (off_t)spool->copied);
    used = length > 0 ? spools->sink(spools->sink_data, &spool->image, spools->chunk, (gsize)length)
                      : 0;
  }
}

static gboolean write_entry(TmSpools *spools, const Entry *entry, int fd)
{
  if (ftruncate(spools->archive, (off_t)spools->archive_end) != 0 ||
      lseek(spools->archive, 0, SEEK_END) < 0 ||
      !tm_write_all(spools->archive, (const guint8 *)entry, sizeof *entry))
    return FALSE;
  for (guint64 done = 0; done < entry->length;) {
    gssize length = pread(fd, spools->chunk, MIN(CHUNK_SIZE, entry->length - done),
                          (off_t)(spools->header_size + done));
    if (length <= 0 || !tm_write_all(spools->archive, spools->chunk, (gsize)length))
      return FALSE;
    done += (guint64)length;
  }
  return TRUE;
}

/* One that cannot be archived stays where it is. */
static void archive(TmSpools *spools, const Spool *spool, int fd)
{
  Entry entry = {.length = spool->copied - spools->header_size};
  g_strlcpy(entry.name, spool->name, sizeof entry.name);
  if (entry.length > LARGEST_ARCHIVED || !write_entry(spools, &entry, fd))
    return;
  spools->archive_end += sizeof entry + entry.length;
  if (unlinkat(spools->folder->lock, spool->name, 0) == 0)
    g_hash_table_remove(spools->known, spool->name);
}

static void drain_spool(TmSpools *spools, Spool *spool)
{
  if (spool->state == STATE_ARCHIVED) {
    copy_records(spools, spool, spools->archive);
    return;
  }
  int fd = openat(spools->folder->lock, spool->name, O_RDWR | O_CLOEXEC);
  if (fd < 0) {
    if (errno == ENOENT)
      spool->state = STATE_ENDED;
    return;
  }
  read_header(spools, spool, fd);
  guint64 length = tm_spool_length_for(spool->end);
  if (spool->state == STATE_RUNNING && length > spool->length && tm_spool_extend(fd, length) == 0)
    spool->length = length;
  copy_records(spools, spool, fd);
  if (spool->state == STATE_ENDED)
    archive(spools, spool, fd);
  close(fd);
}

void tm_spools_drain(TmSpools *spools)
{
  find_spools(spools);
  GPtrArray *remaining = g_ptr_array_new_with_free_func(free_spool);
  for (guint i = 0; i < spools->open->len; i++) {
    Spool *spool = spools->open->pdata[i];
    drain_spool(spools, spool);
    if (spool->state < STATE_ENDED)
      g_ptr_array_add(remaining, spool);
    else
      free_spool(spool);
  }
  g_free(g_ptr_array_free(spools->open, FALSE));
  spools->open = remaining;
}

gboolean tm_spools_any_running(const TmSpools *spools)
{
  for (guint i = 0; i < spools->open->len; i++)
    if (((const Spool *)spools->open->pdata[i])->state == STATE_RUNNING)
      return TRUE;
  return FALSE;
}

void tm_spools_add_to_running(TmSpools *spools, const guint8 *record, gsize length)
{
  for (guint i = 0; i < spools->open->len; i++) {
    Spool *spool = spools->open->pdata[i];
    if (spool->state == STATE_RUNNING && spool->image >= 0)
      spools->sink(spools->sink_data, &spool->image, record, length);
  }
}
