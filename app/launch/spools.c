#include "launch/spools.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <string.h>

enum {
  BLOCK_SIZE = 256 << 10,
  RELEASE_STEP = 512 << 10,
  RESERVE = 3 * RELEASE_STEP,
};

typedef enum {
  STATE_STARTING,
  STATE_RUNNING,
  STATE_ENDED,
} State;

struct TmSpool {
  char *name;
  State state;
  guint64 released, copied, end; /* offsets; the part before `released` is now a hole */
  guint64 length;                /* that the file is known to have */
  guint64 reserved;              /* up to where it has blocks ahead of its records */
  TmStream *stream;              /* NULL until it has records */
};

struct TmSpools {
  TmFolder *folder;
  TmChunks *chunks;
  TmFlush *flush;
  gpointer flush_data;
  guint64 header_size;
  GHashTable *known; /* names of the spools that were met and are still there */
  GPtrArray *open;   /* TmSpool, by name */
  gboolean has_lost;
  guint8 *block;
  TmEvents *events;
};

/* The launcher's own record, which no spool holds. */
static const guint8 STILL_RUNNING[] = {TM_RECORD_ENDING, 1, TM_ENDING_STILL_RUNNING};
#define STILL_RUNNING_RECORD ((TmFields){STILL_RUNNING, STILL_RUNNING + sizeof STILL_RUNNING})

static void free_spool(gpointer data)
{
  TmSpool *spool = data;
  g_free(spool->name);
  g_free(spool);
}

TmSpool *tm_spools_add(TmSpools *spools, const char *name)
{
  TmSpool *spool = g_new(TmSpool, 1);
  *spool = (TmSpool){g_strdup(name),      STATE_STARTING,      (guint64)getpagesize(),
                     spools->header_size, spools->header_size, tm_spool_length_for(0)};
  g_ptr_array_add(spools->open, spool);
  g_hash_table_add(spools->known, g_strdup(name));
  return spool;
}

void tm_spools_resume(TmSpools *spools, const char *name, guint64 image, guint64 taken)
{
  TmSpool *spool = tm_spools_add(spools, name);
  spool->stream = tm_chunks_resume_stream(spools->chunks, image);
  spool->copied += taken;
}

TmSpools *tm_spools_new(TmFolder *folder, TmChunks *chunks, TmFlush *flush, gpointer data)
{
  TmSpools *spools = g_new(TmSpools, 1);
  *spools = (TmSpools){folder, chunks, flush, data};
  spools->header_size =
      folder->control->version == 1 ? offsetof(TmSpoolHeader, life) : sizeof(TmSpoolHeader);
  spools->known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  spools->open = g_ptr_array_new_with_free_func(free_spool);
  spools->block = g_malloc(BLOCK_SIZE);
  spools->events = tm_events_new();
  return spools;
}

void tm_spools_free(TmSpools *spools)
{
  g_hash_table_unref(spools->known);
  g_ptr_array_unref(spools->open);
  g_free(spools->block);
  tm_events_free(spools->events);
  g_free(spools);
}

TmEvents *tm_spools_get_events(TmSpools *spools)
{
  return spools->events;
}

static gint compare_spools(gconstpointer a, gconstpointer b)
{
  return strcmp((*(TmSpool *const *)a)->name, (*(TmSpool *const *)b)->name);
}

static void find_spools(TmSpools *spools)
{
  g_autoptr(GDir) dir = g_dir_open(spools->folder->path, 0, NULL);
  for (const char *name; dir && (name = g_dir_read_name(dir));)
    if (g_str_has_suffix(name, TM_SPOOL_SUFFIX) && !g_hash_table_contains(spools->known, name))
      tm_spools_add(spools, name);
  g_ptr_array_sort(spools->open, compare_spools);
}

/* A read can catch `end` half-written, so only two that agree are believed. The state is taken
 * from the first, so that the end of a process that has ended is final. */
static void read_header(const TmSpools *spools, TmSpool *spool, int fd)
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

gsize tm_spools_pass_on(TmSpools *spools, TmSpool *spool, TmFields records)
{
  if (tm_fields_equal(records, STILL_RUNNING_RECORD))
    return 0;
  if (!spool->stream)
    spool->stream = tm_chunks_begin_stream(spools->chunks, spool->name);
  gsize used = tm_chunks_add_records(spools->chunks, spool->stream, records);
  tm_events_take(spools->events, spool, records);
  spool->copied += used;
  return used;
}

static void copy_records(TmSpools *spools, TmSpool *spool, int fd)
{
  for (gsize used = 1; used > 0 && spool->copied < spool->end;) {
    gssize length =
        pread(fd, spools->block, MIN(BLOCK_SIZE, spool->end - spool->copied), (off_t)spool->copied);
    TmFields records = {spools->block, spools->block + MAX(length, 0)};
    used = length > 0 ? tm_spools_pass_on(spools, spool, records) : 0;
    spools->flush(spools->flush_data);
  }
}

/* The page with the header stays. */
static void release(TmSpools *spools, TmSpool *spool, int fd)
{
  guint64 end = spool->copied - spool->copied % RELEASE_STEP;
  if (spool->state == STATE_ENDED) {
    if (unlinkat(spools->folder->lock, spool->name, 0) == 0)
      g_hash_table_remove(spools->known, spool->name);
  } else if (end > spool->released) {
    fallocate(fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)spool->released,
              (off_t)(end - spool->released));
    spool->released = end;
  }
  /* A process that finds no block stops recording for good. So in a recording without an end, it
   * gets the ones that were just freed, before whatever is filling the disk does. */
  if (spool->state == STATE_RUNNING && spools->folder->control->is_endless &&
      spool->reserved < end + RESERVE &&
      fallocate(fd, FALLOC_FL_KEEP_SIZE, (off_t)end, RESERVE) == 0)
    spool->reserved = end + RESERVE;
}

/* Records after a hole refer to what was in it. None starts with a zero, or holds many in a row. */
static gboolean has_hole_ahead(const TmSpool *spool, int fd)
{
  static const guint8 zeros[32];
  guint8 bytes[sizeof zeros];
  guint64 at = MAX(spool->copied, spool->released);
  gsize length = at == spool->copied ? 1 : sizeof bytes;
  return at + length <= spool->end && pread(fd, bytes, length, (off_t)at) == (gssize)length &&
         memcmp(bytes, zeros, length) == 0;
}

static void drain_spool(TmSpools *spools, TmSpool *spool)
{
  int fd = openat(spools->folder->lock, spool->name, O_RDWR | O_CLOEXEC);
  if (fd < 0) {
    if (errno == ENOENT)
      spool->state = STATE_ENDED;
    return;
  }
  gboolean is_first_look = spool->state == STATE_STARTING;
  read_header(spools, spool, fd);
  guint64 length = tm_spool_length_for(spool->end);
  if (spool->state == STATE_RUNNING && length > spool->length && tm_spool_extend(fd, length) == 0)
    spool->length = length;
  if (is_first_look && has_hole_ahead(spool, fd)) {
    spools->has_lost = TRUE;
    spool->state = STATE_ENDED;
  } else {
    copy_records(spools, spool, fd);
    if (spools->flush(spools->flush_data))
      release(spools, spool, fd);
  }
  close(fd);
}

void tm_spools_drain(TmSpools *spools)
{
  find_spools(spools);
  GPtrArray *remaining = g_ptr_array_new_with_free_func(free_spool);
  for (guint i = 0; i < spools->open->len; i++) {
    TmSpool *spool = spools->open->pdata[i];
    drain_spool(spools, spool);
    if (spool->state != STATE_ENDED) {
      g_ptr_array_add(remaining, spool);
      continue;
    }
    if (spool->stream)
      tm_chunks_end_stream(spools->chunks, spool->stream);
    tm_events_end_stream(spools->events, spool);
    free_spool(spool);
  }
  g_free(g_ptr_array_free(spools->open, FALSE));
  spools->open = remaining;
}

gboolean tm_spools_any_running(const TmSpools *spools)
{
  for (guint i = 0; i < spools->open->len; i++)
    if (((const TmSpool *)spools->open->pdata[i])->state == STATE_RUNNING)
      return TRUE;
  return FALSE;
}

void tm_spools_mark_running(TmSpools *spools)
{
  for (guint i = 0; i < spools->open->len; i++) {
    TmSpool *spool = spools->open->pdata[i];
    if (spool->state == STATE_RUNNING && spool->stream)
      tm_chunks_add_records(spools->chunks, spool->stream, STILL_RUNNING_RECORD);
  }
}

void tm_spools_note_loss(TmSpools *spools)
{
  spools->has_lost = TRUE;
}

gboolean tm_spools_have_lost_records(const TmSpools *spools)
{
  return spools->has_lost;
}
