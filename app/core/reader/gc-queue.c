#include "core/reader/gc-queue.h"

/* The fuzzers' inputs are small. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define BATCH_LENGTH 8
#else
#define BATCH_LENGTH 2048
#endif
#define MAX_BATCHES 8

typedef struct {
  TmRecordedGc gcs[BATCH_LENGTH];
  guint length;
  TmStall *stalls;
  gsize n_stalls, room_for_stalls;
} Batch;

struct TmGcQueue {
  TmSession *session;
  Batch *filling;
  GThreadPool *storer; /* NULL until a batch is full, and where no thread can be made */
  GAsyncQueue *spare;
  guint n_batches;
};

#define UNKNOWN_FIGURE(field, member) .member = NAN,
const TmRecordedGc TM_UNKNOWN_GC = {TM_RECORDED_FIGURES(UNKNOWN_FIGURE)};

static void free_batch(gpointer batch)
{
  g_free(((Batch *)batch)->stalls);
  g_free(batch);
}

static void store(gpointer data, gpointer owner)
{
  Batch *batch = data;
  TmGcQueue *queue = owner;
  TmGcTable *table = &queue->session->gcs;
  guint32 first = table->length;
  guint32 stall = queue->session->stalls->len;
  tm_gc_table_extend(table, batch->length);
  for (guint i = 0; i < batch->length; i++) {
    table->rows[first + i] = batch->gcs[i].row;
    table->rows[first + i].first_stall = stall;
    stall += batch->gcs[i].row.n_stalls;
  }
  for (guint i = 0; i < batch->length; i++) {
#define STORE_FIGURE(field, member) tm_gc_table_set(table, first + i, field, batch->gcs[i].member);
    TM_RECORDED_FIGURES(STORE_FIGURE)
  }
  g_array_append_vals(queue->session->stalls, batch->stalls, (guint)batch->n_stalls);
  batch->length = batch->n_stalls = 0;
  g_async_queue_push(queue->spare, batch);
}

static void hand_over(TmGcQueue *queue)
{
  Batch *batch = g_steal_pointer(&queue->filling);
  if (queue->storer)
    g_thread_pool_push(queue->storer, batch, NULL);
  else
    store(batch, queue);
}

static Batch *take_batch(TmGcQueue *queue)
{
  Batch *batch = queue->n_batches < MAX_BATCHES ? g_async_queue_try_pop(queue->spare)
                                                : g_async_queue_pop(queue->spare);
  if (batch)
    return batch;
  queue->n_batches++;
  return g_new0(Batch, 1);
}

static GThreadPool *start_storer(TmGcQueue *queue)
{
  g_autoptr(GError) error = NULL;
  GThreadPool *pool = g_thread_pool_new(store, queue, 1, TRUE, &error);
  if (!error)
    return pool;
  if (pool)
    g_thread_pool_free(pool, TRUE, FALSE);
  return NULL;
}

TmGcQueue *tm_gc_queue_new(TmSession *session)
{
  TmGcQueue *queue = g_new0(TmGcQueue, 1);
  queue->session = session;
  queue->spare = g_async_queue_new_full(free_batch);
  return queue;
}

void tm_gc_queue_push(TmGcQueue *queue, const TmRecordedGc *gc, const TmStall *stalls)
{
  if (!queue->filling)
    queue->filling = take_batch(queue);
  Batch *batch = queue->filling;
  batch->gcs[batch->length++] = *gc;
  if (batch->n_stalls + gc->row.n_stalls > batch->room_for_stalls) {
    batch->room_for_stalls = 2 * (batch->n_stalls + gc->row.n_stalls);
    batch->stalls = g_renew(TmStall, batch->stalls, batch->room_for_stalls);
  }
  for (guint32 i = 0; i < gc->row.n_stalls; i++)
    batch->stalls[batch->n_stalls++] = stalls[i];
  if (batch->length < BATCH_LENGTH)
    return;
  if (!queue->storer)
    queue->storer = start_storer(queue);
  hand_over(queue);
}

void tm_gc_queue_close(TmGcQueue *queue)
{
  if (queue->filling)
    hand_over(queue);
  if (queue->storer)
    g_thread_pool_free(queue->storer, FALSE, TRUE);
  g_async_queue_unref(queue->spare);
  g_free(queue);
}
