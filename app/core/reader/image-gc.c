#include "core/reader/image.h"

static TmAnswer answer(gboolean yes)
{
  return yes ? TM_YES : TM_NO;
}

static guint16 intern_cause(TmImage *image, guint64 number)
{
  guint64 cause = MIN(number, TM_CAUSE_OTHER);
  if (cause != 0 && image->causes[cause] == 0)
    image->causes[cause] = tm_gc_table_intern_cause(&image->session->gcs, TM_CAUSES[cause]);
  return image->causes[cause];
}

static inline void set(TmImage *image, TmGcField field, double value)
{
  tm_gc_table_set(&image->session->gcs, image->gc_row, field, value);
}

/* A GC's stalls must be adjacent, so one that goes on after a snapshot has them stored anew. */
void tm_image_store_gc(TmImage *image)
{
  TmSession *session = image->session;
  TmGc *row = image->gc_row == TM_NONE ? NULL : &session->gcs.rows[image->gc_row];
  if (!row || row->n_stalls == image->stalls->len)
    return;
  row->first_stall = session->stalls->len;
  row->n_stalls = image->stalls->len;
  g_array_append_vals(session->stalls, image->stalls->data, image->stalls->len);

  const TmGcSums *sums = &image->gc_sums;
  set(image, TM_GC_PAUSE, sums->pause / 1e9);
  set(image, TM_GC_WALL, (sums->mark + sums->sweep) / 1e9);
  set(image, TM_GC_MARK, sums->mark / 1e9);
  set(image, TM_GC_SWEEP, sums->sweep / 1e9);
  set(image, TM_GC_CPU, sums->cpu / 1e9);
  set(image, TM_GC_SPAN, sums->span / 1e9);
  set(image, TM_GC_LONGEST_STALL, sums->longest / 1e9);
}

static void leave_gc(TmImage *image)
{
  tm_image_store_gc(image);
  image->gc_row = TM_NONE;
}

void tm_read_gc_begin(TmImage *image, TmFields fields)
{
  guint64 number = tm_take_number(&fields);
  /* A GC counts in the part of a recording where it began. */
  if (image->is_restating && (tm_image_is_joined(image) || image->gc_row != TM_NONE))
    return;
  leave_gc(image);
  tm_image_process(image)->recorded_gcs += !image->is_restating;
  image->gc_count = MAX(image->gc_count, number);
  image->gc_row = tm_gc_table_append(&image->session->gcs);
  image->gc_number = (double)number;
  image->gc_start = tm_take_seconds(&fields);
  image->gc_sums = (TmGcSums){0};
  g_array_set_size(image->stalls, 0);
  tm_image_reach(image, image->gc_start);
  set(image, TM_GC_NUMBER, image->gc_number);
  set(image, TM_GC_START, image->gc_start);
  set(image, TM_GC_INVOKE_CPU, tm_take_seconds(&fields));

  TmGc *row = &image->session->gcs.rows[image->gc_row];
  row->process = image->process;
  row->thread = tm_image_thread(image, tm_take_number(&fields));
  row->trigger = tm_image_trigger(image, tm_take_number(&fields));
  guint64 flags = tm_take_number(&fields);
  row->collected = (flags & TM_GC_FLAG_COLLECTED) != 0;
  row->immediate_sweep = answer((flags & TM_GC_FLAG_IMMEDIATE_SWEEP) != 0);
  row->gc_by = intern_cause(image, tm_take_number(&fields));
  row->major_by = intern_cause(image, tm_take_number(&fields));
  row->major = answer(row->major_by != 0);
  row->unfinished = true;
  set(image, TM_GC_ALLOCATIONS, tm_take_figure(&fields));
  set(image, TM_GC_MALLOC_INCREASE, tm_take_figure(&fields));
}

/* Sums are kept in whole nanoseconds until the end: a TmStall's floats are too coarse for them. */
void tm_read_gc_stall(TmImage *image, TmFields fields)
{
  if (image->gc_row == TM_NONE)
    return;
  TmStallFields times = tm_take_stall(&fields, &image->gc_sums);
  TmStall stall = {image->gc_start + times.offset / 1e9, (float)(times.duration * 1e-9),
                   (float)(times.mark * 1e-9), (float)(times.sweep * 1e-9)};
  g_array_append_val(image->stalls, stall);
  tm_image_reach(image, image->gc_start + image->gc_sums.span / 1e9);
}

void tm_read_gc_end(TmImage *image, TmFields fields)
{
  if (image->gc_row == TM_NONE)
    return;
  set(image, TM_GC_HEAP_LIVE_SLOTS, tm_take_figure(&fields));
  set(image, TM_GC_HEAP_TOTAL_SLOTS, tm_take_figure(&fields));
  set(image, TM_GC_HEAP_USED_BYTES, tm_take_optional(&fields));
  set(image, TM_GC_HEAP_TOTAL_BYTES, tm_take_figure(&fields));
  set(image, TM_GC_OLD_OBJECTS, tm_take_figure(&fields));
  double rss = tm_take_optional(&fields);
  set(image, TM_GC_RSS, rss);
  image->highest_rss = fmax(image->highest_rss, rss);
  TmGc *row = &image->session->gcs.rows[image->gc_row];
  row->compacted = answer(tm_take_number(&fields) != 0);
  row->unfinished = false;
  leave_gc(image);
}

void tm_image_count_gcs(TmImage *image, const TmImageCounts *counts)
{
  if (image->gc_number != (double)counts->last_gc)
    leave_gc(image);
  tm_image_process(image)->recorded_gcs = counts->gcs;
  image->gc_count = MAX(image->gc_count, counts->last_gc);
}

void tm_image_find_gc(TmImage *image)
{
  if (image->gc_row == TM_NONE)
    return;
  const TmGcTable *gcs = &image->session->gcs;
  guint32 row = tm_count_before(gcs->columns[TM_GC_START], sizeof(double),
                                image->session->settled.gcs, image->gc_start);
  while (gcs->rows[row].process != image->process || !gcs->rows[row].unfinished ||
         gcs->columns[TM_GC_NUMBER][row] != image->gc_number)
    row++;
  image->gc_row = row;
}
