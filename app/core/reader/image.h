/* Adds the records of one process image to a session. Private to the session reader.
 * A record that refers to something unknown is passed over. */
#pragma once

#include "core/reader/fields.h"
#include "core/reader/numbering.h"
#include "core/session.h"
#include "format/frame.h"

typedef struct {
  TmSession *session;
  guint32 process;
  double last_time;

  /* Set while records are restated, and for a definition its number. */
  gboolean is_restating;
  guint64 restated_number;

  /* Where the file begins in the middle of the image's life; else -INFINITY. What came before
   * belongs to another part of the recording. */
  double joined_at;
  gboolean reads_heap_by_chunk;

  /* reader.c */
  guint n_gaps; /* in the reading, when the image's state was last known */
  guint64 entered_chunk;
  guint n_sorts; /* of the session, when the image last found its rows */

  /* image-process.c */
  gboolean signed_off; /* its last word was that it was ending */
  gboolean has_totals; /* that word came from Ruby's own thread, at its exit */
  TmEnding ending;
  guint64 gc_count;
  double earlier_peak_rss;
  double highest_rss;      /* of its GCs; 0 without one */
  double highest_resident; /* of TM_COUNTER_RESIDENT; likewise */
  double life_allocations; /* from the process's start, if it has totals */
  struct {
    double gap, sampled, overdue;
  } earlier_pace;
  TmNumbering threads; /* guint32 */
  guint64 notice_numbers[TM_N_NOTICES], earlier_notice_numbers[TM_N_NOTICES];
  char *notice_texts[TM_N_NOTICES]; /* not NULL once given */

  /* image-gc.c */
  guint32 gc_row; /* of the GC under way, or TM_NONE */
  double gc_start, gc_number;
  TmGcSums gc_sums;
  GArray *stalls;              /* that GC's */
  guint16 causes[TM_N_CAUSES]; /* as the table numbers them, once met */

  /* image-memory.c */
  double earlier_allocations, earlier_buffers;
  double last_batch; /* when the latest finalizers started */

  /* heap-snapshots.c */
  GArray *begun_snapshots; /* whose graphs have yet to come; may be NULL */

  /* image-stacks.c */
  TmNumbering methods, nodes;
  GArray *running, *earlier_running;

  /* image-objects.c */
  GArray *objects;          /* by id */
  GHashTable *early_deaths; /* id → time, for those that are yet to be read */

  /* image-states.c */
  GHashTable *state_tracks; /* by the session's thread */
  GHashTable *idle_tracks;  /* a set of those */

  /* image-calls.c */
  GHashTable *open_calls;
  GArray *tallies;

  /* image-requests.c */
  GHashTable *texts;         /* number → its place in the session's strings, plus one */
  GHashTable *request_ids;   /* number → id; kept, since samples can come after the end */
  GHashTable *open_requests; /* by id */
} TmImage;

/* tm_read_process() and the rest. Fields go by value, so that they stay in registers. */
#define TM_DECLARE_READER(number, NAME, name, ...) \
  void tm_read_##name(TmImage *image, TmFields fields);
TM_RECORD_TYPES(TM_DECLARE_READER)

TmImage *tm_image_new(TmSession *session);
void tm_image_free(TmImage *image);

void tm_image_read(TmImage *image, TmFields records);
void tm_image_read_definitions(TmImage *image, TmFields definitions);

/* Where the file begins at `time`, in the image's life: takes its restated facts as the start. */
void tm_image_join(TmImage *image, double time, const TmImageCounts *counts, TmFields facts);

/* Where chunks were skipped: forgets what they may have outdated. */
void tm_image_enter(TmImage *image, const TmImageCounts *counts);
void tm_image_count_gcs(TmImage *image, const TmImageCounts *counts);

/* Among those that are settled, which they must all be. */
void tm_image_find_rows(TmImage *image);

/* Completes the session as if no record were to follow, and takes back what would be in the way
 * of one. */
void tm_image_publish(TmImage *image);
void tm_image_reopen(TmImage *image);

/* The parts of those, file by file. */
void tm_image_publish_process(TmImage *image);

void tm_image_find_gc(TmImage *image);
void tm_image_store_gc(TmImage *image);

void tm_image_init_stacks(TmImage *image);
void tm_image_publish_stacks(TmImage *image);
void tm_image_reopen_stacks(TmImage *image);
guint32 tm_image_trigger(TmImage *image, guint64 node);
guint32 tm_image_stack(TmImage *image, guint64 node); /* in TmSession.stacks; TM_NONE if unknown */

void tm_image_init_objects(TmImage *image);

/* The sampled object was garbage by `time`. The earliest such time holds, and the object's own
 * record may come later. */
void tm_image_free_object(TmImage *image, guint64 id, double time);

void tm_image_init_states(TmImage *image);

void tm_image_init_calls(TmImage *image);
void tm_image_find_calls(TmImage *image);
void tm_image_publish_calls(TmImage *image);
void tm_image_reopen_calls(TmImage *image);
gboolean tm_image_awaits_call(const TmImage *image, TmInterval times);

void tm_image_init_requests(TmImage *image);
void tm_image_publish_requests(TmImage *image);
gboolean tm_image_awaits_request(const TmImage *image, TmInterval times);
guint32 tm_image_text(const TmImage *image, guint64 number);       /* TM_NONE if unknown */
guint32 tm_image_request_id(const TmImage *image, guint64 number); /* 0 if unknown */

/* Adds a request, or replaces the open one that has its id or number. `fields` are a REQUEST's,
 * from that number on. Returns its id. */
guint32 tm_image_put_request(TmImage *image, TmRequestSlice request, gboolean has_ended,
                             TmFields fields);

/* Gives each collector that matched nowhere the nearest name that any image found. */
void tm_images_choose_nearest(GPtrArray *images, TmSession *session);

static inline TmProcess *tm_image_process(const TmImage *image)
{
  return tm_session_process(image->session, image->process);
}

static inline gboolean tm_image_is_joined(const TmImage *image)
{
  return image->joined_at >= 0;
}

static inline guint32 tm_image_thread(const TmImage *image, guint64 number)
{
  const guint32 *thread = tm_numbering_at(&image->threads, number);
  return thread ? *thread : TM_NONE;
}

static inline void tm_image_reach(TmImage *image, double time)
{
  image->last_time = MAX(image->last_time, time);
}

/* Cuts off what of it lies in another part of the recording, and notes how far it reaches. */
static inline void tm_image_admit_slice(TmImage *image, TmSlice *slice)
{
  if (slice->start < image->joined_at) {
    slice->start = image->joined_at;
    slice->end = fmax(slice->end, slice->start);
    slice->unfinished = true;
  }
  tm_image_reach(image, slice->end);
}
