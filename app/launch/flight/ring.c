#include "launch/flight/ring.h"

#include "core/output-file.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum {
  USUAL_LIMIT_MB = 256,
  BACKLOG_LIMIT = 32000000,
  CHUNKS_PER_RING = 10,
  HELD_PER_STALE = 3,
  RETRY_US = 1000000,
};
/* Each chunk costs the program a flush, and the file what it restates. */
#define SHORTEST_CHUNK_NS G_GUINT64_CONSTANT(250000000)
#define LONGEST_CHUNK_NS G_GUINT64_CONSTANT(30000000000)

struct TmRing {
  TmTape *tape;
  char *path;
  TmRingMoved *moved;
  gpointer moved_data;
  guint64 limit;   /* bytes */
  gboolean is_due; /* there is something worth writing */
  int failure;     /* errno, of the latest write that failed */
  gint64 retry_at; /* monotonic µs before which no new file is tried */
};

static guint64 read_limit(void)
{
  const char *text = g_getenv("TIDEMARK_KEEP_MEGABYTES");
  double megabytes = text ? g_ascii_strtod(text, NULL) : 0;
  return (guint64)((megabytes > 0 ? fmin(megabytes, 1e9) : USUAL_LIMIT_MB) * 1e6);
}

TmChunkPace tm_ring_pace(guint64 keep)
{
  return (TmChunkPace){CLAMP(keep / CHUNKS_PER_RING, SHORTEST_CHUNK_NS, LONGEST_CHUNK_NS),
                       read_limit() / CHUNKS_PER_RING, keep};
}

TmRing *tm_ring_new(TmTape *tape, const char *path, TmRingMoved *moved, gpointer data)
{
  TmRing ring = {tape, g_strdup(path), moved, data, read_limit()};
  return g_memdup2(&ring, sizeof ring);
}

void tm_ring_free(TmRing *ring)
{
  g_free(ring->path);
  g_free(ring);
}

/* Whether the backlog goes on where the file ends. */
static gboolean is_joined(const TmTape *tape)
{
  return tape->fd >= 0 && tape->file_end == tape->length - tape->backlog->len;
}

static void drop_backlog(TmTape *tape, guint length)
{
  g_byte_array_remove_range(tape->backlog, 0, length);
  /* An array never gives memory back. */
  if (tape->backlog->len == 0 && length > 1 << 20) {
    g_byte_array_unref(tape->backlog);
    tape->backlog = g_byte_array_new();
  }
}

static void write_backlog(TmRing *ring)
{
  TmTape *tape = ring->tape;
  while (is_joined(tape) && tape->backlog->len > 0) {
    gssize written = pwrite(tape->fd, tape->backlog->data, tape->backlog->len,
                            (off_t)(tape->file_end - tape->file_start));
    if (written <= 0) {
      ring->failure = written < 0 ? errno : ENOSPC;
      return;
    }
    tape->file_end += (guint64)written;
    drop_backlog(tape, (guint)written);
  }
}

/* Readers take the lock to mean that more is coming. */
static void set_lock(int fd, short type)
{
  fcntl(fd, F_OFD_SETLK, &(struct flock){.l_type = type, .l_whence = SEEK_SET});
}

/* Returns the new file's descriptor, or -1. */
static int put_in_place(TmRing *ring, const TmExcerpt *excerpt, gboolean is_growing)
{
  g_autofree char *temporary = NULL;
  int fd = tm_excerpt_write_beside(excerpt, ring->path, &temporary);
  if (fd >= 0 && is_growing)
    set_lock(fd, F_WRLCK);
  if (fd >= 0 && rename(temporary, ring->path) == 0) {
    ring->moved(ring->moved_data);
    return fd;
  }
  ring->failure = errno;
  if (fd >= 0) {
    close(fd);
    unlink(temporary);
  }
  return -1;
}

static void renew_file(TmRing *ring)
{
  TmTape *tape = ring->tape;
  guint64 first = tm_tape_mark_at(tape, 0).offset;
  if (!ring->is_due || g_get_monotonic_time() < ring->retry_at)
    return;
  g_autoptr(TmExcerpt) held = tm_tape_excerpt_at(tape, first);
  int fd = put_in_place(ring, held, TRUE);
  if (fd >= 0) {
    if (tape->fd >= 0) {
      set_lock(tape->fd, F_UNLCK);
      close(tape->fd);
    }
    tape->fd = fd;
    tape->file_start = first;
    tape->file_end = tape->length;
    drop_backlog(tape, tape->backlog->len);
    return;
  }
  ring->retry_at = g_get_monotonic_time() + RETRY_US;
  /* The room that a wholly stale file takes may be all that there is. */
  if (tape->fd >= 0 && held->length == 0 && ftruncate(tape->fd, 0) == 0) {
    tape->file_start = tape->file_end = first;
    write_backlog(ring);
  }
}

void tm_ring_append(TmRing *ring, const GByteArray *bytes, gboolean may_write)
{
  TmTape *tape = ring->tape;
  g_byte_array_append(tape->backlog, bytes->data, bytes->len);
  tape->length += bytes->len;
  ring->is_due |= may_write;
  if (is_joined(tape))
    write_backlog(ring);
  else
    renew_file(ring);
}

/* Returns the first mark that leaves at most `limit` bytes, short of the last whole chunk's. */
static guint make_fit(TmTape *tape, guint first, guint64 limit, TmProblem cause, const char *text)
{
  guint fitting = first;
  while (fitting + 2 < tape->marks->len &&
         tape->length - tm_tape_mark_at(tape, fitting).offset > limit)
    fitting++;
  if (fitting > first) {
    tape->short_until = tm_tape_mark_at(tape, fitting).start;
    tape->shortage = cause;
    g_free(tape->shortage_text);
    tape->shortage_text = g_strdup(text);
  }
  return fitting;
}

void tm_ring_trim(TmRing *ring, guint64 time)
{
  TmTape *tape = ring->tape;
  g_autofree char *limit = g_strdup_printf("%" G_GUINT64_FORMAT, ring->limit);
  guint first =
      make_fit(tape, tm_tape_find(tape, time), ring->limit, TM_PROBLEM_SPAN_TOO_BIG, limit);
  if (tape->backlog->len > BACKLOG_LIMIT)
    first =
        make_fit(tape, first, BACKLOG_LIMIT, TM_PROBLEM_SPAN_UNWRITTEN, g_strerror(ring->failure));
  g_array_remove_range(tape->marks, 0, first);

  guint64 offset = tm_tape_mark_at(tape, 0).offset;
  guint64 backlog_start = tape->length - tape->backlog->len;
  if (offset > backlog_start)
    drop_backlog(tape, (guint)(offset - backlog_start));
  if ((offset - tape->file_start) * HELD_PER_STALE >= tape->length - offset)
    renew_file(ring);
}

int tm_ring_finish(TmRing *ring, const TmExcerpt *kept)
{
  TmTape *tape = ring->tape;
  int fd = put_in_place(ring, kept, FALSE);
  int code = fd < 0 ? ring->failure : close(fd) != 0 ? errno : 0;
  /* With no room for a copy, the file keeps its stale chunks. */
  if (fd < 0 && is_joined(tape) && tape->backlog->len == 0 &&
      lseek(tape->fd, (off_t)(tape->file_end - tape->file_start), SEEK_SET) >= 0 &&
      tm_write_all(tape->fd, kept->rest->data, kept->rest->len))
    code = 0;
  if (tape->fd >= 0)
    set_lock(tape->fd, F_UNLCK);
  return code;
}
