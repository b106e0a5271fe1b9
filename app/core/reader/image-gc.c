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

static void begin(TmImage *image, TmFields *fields)
{
  tm_image_finish_gc(image);
  image->in_gc = TRUE;
  image->gc_sums = (TmGcSums){0};
  image->gc = TM_UNKNOWN_GC;
  TmRecordedGc *gc = &image->gc;
  guint64 number = tm_take_number(fields);
  image->gc_count = MAX(image->gc_count, number);
  image->n_gcs++;
  gc->number = (double)number;
  gc->start = tm_take_seconds(fields);
  gc->invoke_cpu = tm_take_seconds(fields);
  tm_image_reach(image, gc->start);

  TmGc *row = &gc->row;
  row->process = image->process;
  row->thread = tm_image_thread(image, tm_take_number(fields));
  row->trigger = tm_image_trigger(image, tm_take_number(fields));
  guint64 flags = tm_take_number(fields);
  row->collected = (flags & TM_GC_FLAG_COLLECTED) != 0;
  row->immediate_sweep = answer((flags & TM_GC_FLAG_IMMEDIATE_SWEEP) != 0);
  row->gc_by = intern_cause(image, tm_take_number(fields));
  row->major_by = intern_cause(image, tm_take_number(fields));
  row->major = answer(row->major_by != 0);
  row->unfinished = true;
  gc->allocations = (double)tm_take_number(fields);
  gc->malloc_increase = (double)tm_take_number(fields);
}

/* Sums are kept in whole nanoseconds until the end: a TmStall's floats are too coarse for them. */
static void add_stall(TmImage *image, TmFields *fields)
{
  TmGcSums *sums = &image->gc_sums;
  guint64 offset = tm_take_number(fields);
  guint64 duration = tm_take_number(fields);
  guint64 mark = tm_take_number(fields);
  guint64 sweep = tm_take_number(fields);
  sums->cpu += (double)tm_take_number(fields);
  sums->pause += (double)duration;
  sums->mark += (double)mark;
  sums->sweep += (double)sweep;
  sums->longest = MAX(sums->longest, (double)duration);
  sums->span = MAX(sums->span, (double)offset + (double)duration);

  double start = image->gc.start;
  TmStall stall = {start + (double)offset / 1e9, (float)((double)duration * 1e-9),
                   (float)((double)mark * 1e-9), (float)((double)sweep * 1e-9)};
  if (image->gc.row.n_stalls == image->stalls->len)
    g_array_set_size(image->stalls, image->gc.row.n_stalls + 1);
  g_array_index(image->stalls, TmStall, image->gc.row.n_stalls++) = stall;
  tm_image_reach(image, start + sums->span / 1e9);
}

static void end(TmImage *image, TmFields *fields)
{
  TmRecordedGc *gc = &image->gc;
  gc->heap_live_slots = (double)tm_take_number(fields);
  gc->heap_total_slots = (double)tm_take_number(fields);
  gc->heap_used_bytes = tm_take_optional(fields);
  gc->heap_total_bytes = (double)tm_take_number(fields);
  gc->old_objects = (double)tm_take_number(fields);
  gc->rss = tm_take_optional(fields);
  gc->row.compacted = answer(tm_take_number(fields) != 0);
  gc->row.unfinished = false;
  tm_image_finish_gc(image);
}

void tm_image_read_gc(TmImage *image, TmRecordType type, TmFields fields)
{
  if (type == TM_RECORD_GC_BEGIN)
    begin(image, &fields);
  else if (image->in_gc && type == TM_RECORD_GC_STALL)
    add_stall(image, &fields);
  else if (image->in_gc)
    end(image, &fields);
}

void tm_image_finish_gc(TmImage *image)
{
  if (!image->in_gc)
    return;
  TmRecordedGc *gc = &image->gc;
  const TmGcSums *sums = &image->gc_sums;
  if (gc->row.n_stalls > 0) {
    gc->pause = sums->pause / 1e9;
    gc->wall = (sums->mark + sums->sweep) / 1e9;
    gc->mark = sums->mark / 1e9;
    gc->sweep = sums->sweep / 1e9;
    gc->cpu = sums->cpu / 1e9;
    gc->span = sums->span / 1e9;
    gc->longest_stall = sums->longest / 1e9;
  }
  tm_gc_queue_push(image->gcs, gc, (const TmStall *)image->stalls->data);
  image->in_gc = FALSE;
}
