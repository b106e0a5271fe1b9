#include "core/reader/image.h"

char *tm_take_string(TmFields *fields)
{
  TmFields text = tm_take_text(fields);
  return text.at < text.end ? g_utf8_make_valid((const char *)text.at, text.end - text.at) : NULL;
}

TmImage *tm_image_new(TmSession *session, TmGcQueue *gcs)
{
  TmImage *image = g_new0(TmImage, 1);
  image->session = session;
  image->process = tm_session_add_process(session);
  image->threads = g_array_new(FALSE, FALSE, sizeof(guint32));
  image->tuning = g_strv_builder_new();
  image->library_dirs = g_strv_builder_new();
  image->gcs = gcs;
  image->stalls = g_array_new(FALSE, FALSE, sizeof(TmStall));
  tm_image_init_stacks(image);
  tm_image_init_calls(image);
  return image;
}

void tm_image_free(TmImage *image)
{
  GArray *arrays[] = {image->threads, image->stalls,  image->methods,
                      image->nodes,   image->running, image->tallies};
  for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
    g_array_unref(arrays[i]);
  for (int i = 0; i < TM_N_NOTICES; i++)
    g_free(image->notice_texts[i]);
  g_strv_builder_unref(image->tuning);
  g_strv_builder_unref(image->library_dirs);
  g_hash_table_unref(image->open_calls);
  g_free(image);
}

static void read_process(TmImage *image, TmFields *fields)
{
  TmProcess *process = tm_session_process(image->session, image->process);
  if (!isnan(process->start))
    return;
  process->pid = (gint64)(tm_take_number(fields) & G_MAXINT32);
  process->parent_pid = (gint64)(tm_take_number(fields) & G_MAXINT32);
  process->start = tm_take_seconds(fields);
  process->earlier_gcs = tm_take_number(fields);
  process->ruby = tm_take_string(fields);
  process->program = tm_take_string(fields);
  tm_image_reach(image, process->start);
}

static void read_sample_pace(TmImage *image, TmFields *fields)
{
  TmProcess *process = tm_session_process(image->session, image->process);
  process->sample_gap = tm_take_seconds(fields);
  process->sampled = tm_take_seconds(fields);
  process->overdue = tm_take_seconds(fields);
}

static void read_progress(TmImage *image, TmFields *fields)
{
  TmProcess *process = tm_session_process(image->session, image->process);
  tm_image_reach(image, tm_take_seconds(fields));
  guint64 gc_count = tm_take_number(fields);
  image->gc_count = MAX(image->gc_count, gc_count);
  guint64 peak_rss = tm_take_number(fields);
  /* An earlier peak would pass for the whole run's. */
  process->peak_rss = peak_rss ? (double)peak_rss : NAN;
  process->allocations = tm_take_optional(fields);
  image->signed_off = tm_take_number(fields) != 0;
  image->ending = TM_ENDING_UNSTATED;
}

static void read_thread(TmImage *image, TmFields *fields)
{
  guint64 number = tm_take_number(fields);
  g_autofree char *name = tm_take_string(fields);
  if (number == image->threads->len + 1) {
    /* Scripts match on thread names, so they are not translated. */
    g_autofree char *numbered = g_strdup_printf("thread %" G_GUINT64_FORMAT, number);
    guint32 thread = tm_session_add_thread(image->session, image->process, name ? name : numbered);
    g_array_append_val(image->threads, thread);
  } else if (name && tm_image_thread(image, number) != TM_NONE) {
    TmThread *thread = tm_session_thread(image->session, tm_image_thread(image, number));
    g_free(thread->name);
    thread->name = g_steal_pointer(&name);
  }
}

static void read_notice(TmImage *image, TmFields *fields)
{
  guint64 notice = tm_take_number(fields);
  if (notice >= TM_N_NOTICES)
    return;
  image->notice_numbers[notice] = tm_take_number(fields);
  if (!image->notice_texts[notice]) {
    char *text = tm_take_string(fields);
    image->notice_texts[notice] = text ? text : g_strdup("");
  }
}

static void read_item(GStrvBuilder *list, TmFields *fields)
{
  g_autofree char *item = tm_take_string(fields);
  if (item)
    g_strv_builder_add(list, item);
}

void tm_image_read(TmImage *image, TmRecordType type, TmFields *fields)
{
  switch (type) {
  case TM_RECORD_PROCESS:
    read_process(image, fields);
    break;
  case TM_RECORD_TUNING:
    read_item(image->tuning, fields);
    break;
  case TM_RECORD_LIBRARY_DIR:
    read_item(image->library_dirs, fields);
    break;
  case TM_RECORD_PROGRESS:
    read_progress(image, fields);
    break;
  case TM_RECORD_SAMPLE_PACE:
    read_sample_pace(image, fields);
    break;
  case TM_RECORD_THREAD:
    read_thread(image, fields);
    break;
  case TM_RECORD_NOTICE:
    read_notice(image, fields);
    break;
  case TM_RECORD_ENDING:
    image->ending = (TmEnding)(tm_take_number(fields) & 0xff);
    break;
  case TM_RECORD_GC_BEGIN:
  case TM_RECORD_GC_STALL:
  case TM_RECORD_GC_END:
    tm_image_read_gc(image, type, *fields);
    break;
  case TM_RECORD_RESIDENT:
  case TM_RECORD_HEAP:
  case TM_RECORD_POOL:
  case TM_RECORD_FINALIZERS:
    tm_image_read_memory(image, type, fields);
    break;
  case TM_RECORD_CALL_OPEN:
  case TM_RECORD_CALL:
  case TM_RECORD_COLLECTOR:
  case TM_RECORD_NEAREST:
    tm_image_read_calls(image, type, fields);
    break;
  case TM_RECORD_METHOD:
  case TM_RECORD_NODE:
  case TM_RECORD_SAMPLE:
  case TM_RECORD_ALLOCATION:
  case TM_RECORD_COUNTS:
  case TM_RECORD_RUNNING:
  case TM_RECORD_RENUMBER:
    tm_image_read_stacks(image, type, fields);
    break;
  }
}

void tm_image_finish(TmImage *image)
{
  tm_image_finish_stacks(image);
  tm_image_finish_calls(image);

  TmProcess *process = tm_session_process(image->session, image->process);
  process->end = image->last_time;
  process->tuning = g_strv_builder_end(image->tuning);
  process->library_dirs = g_strv_builder_end(image->library_dirs);
  guint64 seen = process->earlier_gcs + image->n_gcs;
  if (image->session->has_gc_data && image->gc_count > seen)
    process->missed_gcs = image->gc_count - seen;
}
