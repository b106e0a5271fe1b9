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
  if (image->gc_row != TM_NONE)
    tm_image_finish_gc(image);
  TmGcTable *gcs = &image->session->gcs;
  guint32 row = image->gc_row = tm_gc_table_append(gcs);
  guint64 number = tm_take_number(fields);
  image->gc_count = MAX(image->gc_count, number);
  image->n_gcs++;
  tm_gc_table_set(gcs, row, TM_GC_NUMBER, (double)number);
  tm_gc_table_set(gcs, row, TM_GC_START, tm_take_seconds(fields));
  tm_gc_table_set(gcs, row, TM_GC_INVOKE_CPU, tm_take_seconds(fields));
  tm_image_reach(image, tm_gc_table_get(gcs, row, TM_GC_START));

  TmGc *gc = &gcs->rows[row];
  gc->process = image->process;
  gc->thread = tm_image_thread(image, tm_take_number(fields));
  gc->trigger = tm_image_trigger(image, tm_take_number(fields));
  guint64 flags = tm_take_number(fields);
  gc->collected = (flags & TM_GC_FLAG_COLLECTED) != 0;
  gc->immediate_sweep = answer((flags & TM_GC_FLAG_IMMEDIATE_SWEEP) != 0);
  gc->gc_by = intern_cause(image, tm_take_number(fields));
  gc->major_by = intern_cause(image, tm_take_number(fields));
  gc->major = answer(gc->major_by != 0);
  gc->unfinished = true;
  tm_gc_table_set(gcs, row, TM_GC_ALLOCATIONS, (double)tm_take_number(fields));
  tm_gc_table_set(gcs, row, TM_GC_MALLOC_INCREASE, (double)tm_take_number(fields));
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

  double start = tm_gc_table_get(&image->session->gcs, image->gc_row, TM_GC_START);
  TmStall stall = {start + (double)offset / 1e9, (float)((double)duration / 1e9),
                   (float)((double)mark / 1e9), (float)((double)sweep / 1e9)};
  if (image->n_stalls == image->stalls->len)
    g_array_set_size(image->stalls, image->n_stalls + 1);
  g_array_index(image->stalls, TmStall, image->n_stalls++) = stall;
  tm_image_reach(image, start + sums->span / 1e9);
}

static void end(TmImage *image, TmFields *fields)
{
  TmGcTable *gcs = &image->session->gcs;
  guint32 row = image->gc_row;
  tm_gc_table_set(gcs, row, TM_GC_HEAP_LIVE_SLOTS, (double)tm_take_number(fields));
  tm_gc_table_set(gcs, row, TM_GC_HEAP_TOTAL_SLOTS, (double)tm_take_number(fields));
  tm_gc_table_set(gcs, row, TM_GC_HEAP_USED_BYTES, tm_take_optional(fields));
  tm_gc_table_set(gcs, row, TM_GC_HEAP_TOTAL_BYTES, (double)tm_take_number(fields));
  tm_gc_table_set(gcs, row, TM_GC_OLD_OBJECTS, (double)tm_take_number(fields));
  tm_gc_table_set(gcs, row, TM_GC_RSS, tm_take_optional(fields));
  gcs->rows[row].compacted = answer(tm_take_number(fields) != 0);
  gcs->rows[row].unfinished = false;
  tm_image_finish_gc(image);
}

void tm_image_read_gc(TmImage *image, TmRecordType type, TmFields fields)
{
  if (type == TM_RECORD_GC_BEGIN)
    begin(image, &fields);
  else if (image->gc_row != TM_NONE && type == TM_RECORD_GC_STALL)
    add_stall(image, &fields);
  else if (image->gc_row != TM_NONE)
    end(image, &fields);
}

void tm_image_finish_gc(TmImage *image)
{
  TmSession *session = image->session;
  TmGcTable *gcs = &session->gcs;
  guint32 row = image->gc_row;
  if (row != TM_NONE && image->n_stalls > 0) {
    const TmGcSums *sums = &image->gc_sums;
    tm_gc_table_set(gcs, row, TM_GC_PAUSE, sums->pause / 1e9);
    tm_gc_table_set(gcs, row, TM_GC_WALL, (sums->mark + sums->sweep) / 1e9);
    tm_gc_table_set(gcs, row, TM_GC_MARK, sums->mark / 1e9);
    tm_gc_table_set(gcs, row, TM_GC_SWEEP, sums->sweep / 1e9);
    tm_gc_table_set(gcs, row, TM_GC_CPU, sums->cpu / 1e9);
    tm_gc_table_set(gcs, row, TM_GC_SPAN, sums->span / 1e9);
    tm_gc_table_set(gcs, row, TM_GC_LONGEST_STALL, sums->longest / 1e9);
    gcs->rows[row].first_stall = session->stalls->len;
    gcs->rows[row].n_stalls = image->n_stalls;
    g_array_append_vals(session->stalls, image->stalls->data, image->n_stalls);
  }
  image->n_stalls = 0;
  image->gc_sums = (TmGcSums){0};
  image->gc_row = TM_NONE;
}
