/* Adds the records of one process image to a session. Private to the session reader.
 * A record that refers to something unknown is passed over. */
#pragma once

#include "core/reader/gc-queue.h"
#include "format/record.h"

/* In nanoseconds. */
typedef struct {
  double pause, mark, sweep, cpu, span, longest;
} TmGcSums;

typedef struct {
  TmSession *session;
  guint32 process;
  gboolean signed_off; /* its last word was that it was ending */
  TmEnding ending;
  double last_time;
  guint64 gc_count, n_gcs;
  GArray *threads; /* guint32 */
  GStrvBuilder *tuning, *library_dirs;
  guint64 notice_numbers[TM_N_NOTICES];
  char *notice_texts[TM_N_NOTICES]; /* not NULL once given */

  /* image-gc.c */
  TmGcQueue *gcs;
  gboolean in_gc;
  TmRecordedGc gc; /* the collection under way */
  TmGcSums gc_sums;
  GArray *stalls; /* room for that collection's, of which `gc.row.n_stalls` is in use */
  guint16 causes[TM_N_CAUSES]; /* as the table numbers them, once met */

  /* image-memory.c */
  double last_batch; /* when the latest finalizers started */

  /* image-stacks.c */
  GArray *methods, *nodes, *running;

  /* image-calls.c */
  GHashTable *open_calls;
  GArray *tallies;
} TmImage;

TmImage *tm_image_new(TmSession *session, TmGcQueue *gcs);
void tm_image_free(TmImage *image);
void tm_image_read(TmImage *image, TmRecordType type, TmFields *fields);
/* After tm_image_finish_gc(), once the queue is closed. */
void tm_image_finish(TmImage *image);

/* Takes the fields by value, so that they stay in registers. */
void tm_image_read_gc(TmImage *image, TmRecordType type, TmFields fields);
void tm_image_finish_gc(TmImage *image);

void tm_image_read_memory(TmImage *image, TmRecordType type, TmFields *fields);

void tm_image_init_stacks(TmImage *image);
void tm_image_read_stacks(TmImage *image, TmRecordType type, TmFields *fields);
void tm_image_finish_stacks(TmImage *image);
guint32 tm_image_trigger(TmImage *image, guint64 node);

void tm_image_init_calls(TmImage *image);
void tm_image_read_calls(TmImage *image, TmRecordType type, TmFields *fields);
void tm_image_finish_calls(TmImage *image);

/* Gives each collector that matched nowhere the nearest name that any image found. */
void tm_images_choose_nearest(GPtrArray *images, TmSession *session);

/* Valid UTF-8, or NULL for an empty text. */
char *tm_take_string(TmFields *fields);

static inline double tm_take_seconds(TmFields *fields)
{
  return (double)tm_take_number(fields) / 1e9;
}

/* A figure stored plus one. */
static inline double tm_take_optional(TmFields *fields)
{
  guint64 number = tm_take_number(fields);
  return number ? (double)(number - 1) : NAN;
}

static inline guint32 tm_image_thread(const TmImage *image, guint64 number)
{
  return number - 1 < image->threads->len ? g_array_index(image->threads, guint32, number - 1)
                                          : TM_NONE;
}

static inline void tm_image_reach(TmImage *image, double time)
{
  image->last_time = MAX(image->last_time, time);
}
