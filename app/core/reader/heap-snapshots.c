#include "core/reader/heap-snapshots.h"

#include "core/heap-snapshot.h"
#include "core/reader/session-warnings.h"
#include "format/heap-file.h"

#include <fcntl.h>
#include <gio/gunixinputstream.h>

typedef struct {
  guint64 time; /* nanoseconds */
  TmHeapSnapshotReason reason;
  double pause;
} Begun;

typedef struct {
  guint64 pid, time;
  TmHeapOutcome outcome;
  double objects, bytes;
  GBytes *unreached;

  guint64 size;
  GPtrArray *pieces; /* NULL where they stay in the file */
  TmPackedPlace place;
} Arrival;

struct TmArrivals {
  int fd;             /* borrowed; -1 for a stream */
  GInputStream *file; /* a duplicate of that, once a snapshot needs it */
  Arrival *coming;    /* whose pieces are being read, or NULL */
  GHashTable *ended;  /* a set of those that await their process's record */
  guint n_by_outcome[TM_N_HEAP_OUTCOMES];
};

static void free_arrival(gpointer data)
{
  Arrival *arrival = data;
  g_clear_pointer(&arrival->unreached, g_bytes_unref);
  g_clear_pointer(&arrival->pieces, g_ptr_array_unref);
  g_free(arrival);
}

static guint hash_arrival(gconstpointer arrival)
{
  return g_int64_hash(&((const Arrival *)arrival)->time);
}

static gboolean equal_arrivals(gconstpointer a, gconstpointer b)
{
  const Arrival *left = a, *right = b;
  return left->pid == right->pid && left->time == right->time;
}

TmArrivals *tm_arrivals_new(void)
{
  TmArrivals *arrivals = g_new0(TmArrivals, 1);
  arrivals->fd = -1;
  arrivals->ended = g_hash_table_new_full(hash_arrival, equal_arrivals, free_arrival, NULL);
  return arrivals;
}

void tm_arrivals_free(TmArrivals *arrivals)
{
  g_clear_object(&arrivals->file);
  g_clear_pointer(&arrivals->coming, free_arrival);
  g_hash_table_unref(arrivals->ended);
  g_free(arrivals);
}

void tm_arrivals_set_file(TmArrivals *arrivals, int fd)
{
  arrivals->fd = fd;
}

void tm_read_heap_snapshot(TmImage *image, TmFields fields)
{
  Begun begun = {tm_take_number(&fields)};
  guint64 reason = tm_take_number(&fields);
  begun.reason = reason < TM_OCCASION_NONE ? (TmHeapSnapshotReason)reason : TM_SNAPSHOT_AUTOMATIC;
  begun.pause = tm_take_seconds(&fields);
  tm_image_reach(image, (double)begun.time / 1e9);
  if (!image->begun_snapshots)
    image->begun_snapshots = g_array_new(FALSE, FALSE, sizeof begun);
  g_array_append_val(image->begun_snapshots, begun);
}

static Arrival *begin_arrival(TmArrivals *arrivals, goffset offset)
{
  int fd = arrivals->file || arrivals->fd < 0 ? -1 : fcntl(arrivals->fd, F_DUPFD_CLOEXEC, 0);
  if (fd >= 0)
    arrivals->file = g_unix_input_stream_new(fd, TRUE);
  Arrival *arrival = g_new0(Arrival, 1);
  arrival->place = (TmPackedPlace){arrivals->file, offset, offset};
  if (!arrivals->file)
    arrival->pieces = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  return arrival;
}

void tm_arrivals_take_piece(TmArrivals *arrivals, TmFields payload, goffset offset)
{
  const guint8 *header = payload.at - TM_FRAME_HEADER_SIZE;
  guint64 position = tm_take_number(&payload);
  Arrival *arrival = arrivals->coming;
  if (arrival && (position != arrival->size || offset != arrival->place.end))
    g_clear_pointer(&arrivals->coming, free_arrival);
  if (position == 0 && !arrivals->coming)
    arrivals->coming = begin_arrival(arrivals, offset);
  arrival = arrivals->coming;
  if (!arrival)
    return;
  gsize size = (gsize)(payload.end - payload.at);
  arrival->size += size;
  arrival->place.end += payload.end - header;
  arrival->place.checksum = tm_packed_checksum(arrival->place.checksum, header);
  if (arrival->pieces)
    g_ptr_array_add(arrival->pieces, g_bytes_new(payload.at, size));
}

void tm_arrivals_take_end(TmArrivals *arrivals, TmFields payload, GPtrArray *images)
{
  Arrival *arrival = arrivals->coming ? g_steal_pointer(&arrivals->coming) : g_new0(Arrival, 1);
  arrival->pid = tm_take_number(&payload);
  arrival->time = tm_take_number(&payload);
  guint64 outcome = tm_take_number(&payload);
  arrival->outcome = outcome < TM_N_HEAP_OUTCOMES ? (TmHeapOutcome)outcome : TM_HEAP_UNFINISHED;
  arrival->objects = tm_take_figure(&payload);
  arrival->bytes = tm_take_figure(&payload);
  guint64 size = tm_take_number(&payload);
  if (arrival->outcome == TM_HEAP_WHOLE && (size == 0 || size != arrival->size))
    arrival->outcome = TM_HEAP_UNFINISHED;
  TmFields unreached = tm_take_text(&payload);
  arrival->unreached = g_bytes_new(unreached.at, (gsize)(unreached.end - unreached.at));
  g_hash_table_add(arrivals->ended, arrival);
  tm_arrivals_match(arrivals, images);
}

static void add_row(TmImage *image, const Begun *begun, Arrival *arrival)
{
  TmHeapSnapshot row = {
      .time = (double)begun->time / 1e9,
      .process = image->process,
      .reason = begun->reason,
      .objects = arrival->objects,
      .bytes = arrival->bytes,
      .pause = begun->pause,
      .pieces = g_steal_pointer(&arrival->pieces),
  };
  if (!row.pieces) {
    g_object_ref(arrival->place.file);
    row.place = g_memdup2(&arrival->place, sizeof arrival->place);
  }
  g_array_append_val(image->session->heap_snapshots, row);

  gsize size = 0;
  const guint8 *ids = g_bytes_get_data(arrival->unreached, &size);
  for (TmFields rest = {ids, size ? ids + size : ids}; rest.at < rest.end;)
    tm_image_free_object(image, tm_take_number(&rest), row.time);
}

static void match_image(TmArrivals *arrivals, TmImage *image)
{
  GArray *waiting = image->begun_snapshots;
  guint n_left = 0;
  for (guint i = 0; i < waiting->len; i++) {
    const Begun *begun = &g_array_index(waiting, Begun, i);
    Arrival *arrival = g_hash_table_lookup(
        arrivals->ended, &(Arrival){(guint64)tm_image_process(image)->pid, begun->time});
    if (!arrival) {
      g_array_index(waiting, Begun, n_left++) = *begun;
      continue;
    }
    arrivals->n_by_outcome[arrival->outcome]++;
    if (arrival->outcome == TM_HEAP_WHOLE)
      add_row(image, begun, arrival);
    g_hash_table_remove(arrivals->ended, arrival);
  }
  g_array_set_size(waiting, n_left);
}

void tm_arrivals_match(TmArrivals *arrivals, GPtrArray *images)
{
  for (guint i = images->len; i-- > 0 && g_hash_table_size(arrivals->ended) > 0;)
    if (((TmImage *)images->pdata[i])->begun_snapshots)
      match_image(arrivals, images->pdata[i]);
}

void tm_arrivals_warn(const TmArrivals *arrivals, TmSession *session, GPtrArray *images)
{
  guint n_missing = 0;
  for (guint i = 0; i < images->len && !session->growing && !session->partly_read; i++) {
    const GArray *begun = ((const TmImage *)images->pdata[i])->begun_snapshots;
    n_missing += begun ? begun->len : 0;
  }
  tm_warn_of_lost_snapshots(session, arrivals->n_by_outcome, n_missing);
}
