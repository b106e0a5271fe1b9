#include "core/reader/image.h"

/* The recorder writes 64 at most. */
#define MAX_ITEMS 1024
/* The share of a kept part that its total of allocations may lack. */
#define UNCOUNTED_END 0.02

void tm_read_process(TmImage *image, TmFields fields)
{
  TmProcess *process = tm_image_process(image);
  if (!isnan(process->start))
    return;
  process->pid = (gint64)(tm_take_number(&fields) & G_MAXINT32);
  process->parent_pid = (gint64)(tm_take_number(&fields) & G_MAXINT32);
  process->start = tm_take_seconds(&fields);
  process->earlier_gcs = tm_take_number(&fields);
  process->ruby = tm_take_string(&fields);
  process->program = tm_take_string(&fields);
  tm_image_reach(image, process->start);
}

static void read_item(GStrv *list, TmFields fields)
{
  guint length = g_strv_length(*list);
  if (length == MAX_ITEMS)
    return;
  char *item = tm_take_string(&fields);
  *list = g_renew(char *, *list, length + 2);
  (*list)[length] = item;
  (*list)[length + 1] = NULL;
}

void tm_read_tuning(TmImage *image, TmFields fields)
{
  read_item(&tm_image_process(image)->tuning, fields);
}

void tm_read_library_dir(TmImage *image, TmFields fields)
{
  read_item(&tm_image_process(image)->library_dirs, fields);
}

void tm_read_sample_pace(TmImage *image, TmFields fields)
{
  TmProcess *process = tm_image_process(image);
  double gap = tm_take_seconds(&fields);
  double sampled = tm_take_seconds(&fields);
  double overdue = tm_take_seconds(&fields);
  if (image->is_restating) {
    image->earlier_pace.gap = gap;
    image->earlier_pace.sampled = sampled;
    image->earlier_pace.overdue = overdue;
    return;
  }
  process->sampled = fmax(sampled - image->earlier_pace.sampled, 0);
  process->overdue = CLAMP(overdue - image->earlier_pace.overdue, 0, process->sampled);
  double weighed = gap * sampled - image->earlier_pace.gap * image->earlier_pace.sampled;
  process->sample_gap = image->earlier_pace.sampled == 0      ? gap
                        : weighed > 0 && process->sampled > 0 ? weighed / process->sampled
                                                              : NAN;
}

/* The peak and the allocations are of the process's whole life, so they are unavailable for a
 * later part of it, unless that part set a new peak. */
void tm_read_progress(TmImage *image, TmFields fields)
{
  TmProcess *process = tm_image_process(image);
  tm_image_reach(image, tm_take_seconds(&fields));
  guint64 gc_count = tm_take_number(&fields);
  image->gc_count = MAX(image->gc_count, gc_count);
  double peak_rss = tm_take_figure(&fields);
  if (image->is_restating)
    image->earlier_peak_rss = peak_rss;
  /* An earlier peak would pass for the whole run's. */
  process->peak_rss = peak_rss > image->earlier_peak_rss ? peak_rss : NAN;
  double allocations = tm_take_optional(&fields);
  process->allocations = tm_image_is_joined(image) ? NAN : allocations;
  image->life_allocations = allocations;
  image->has_totals = !isnan(allocations);
  image->signed_off = tm_take_number(&fields) != 0;
  image->ending = TM_ENDING_UNSTATED;
}

void tm_read_ending(TmImage *image, TmFields fields)
{
  image->ending = (TmEnding)(tm_take_number(&fields) & 0xff);
}

void tm_read_thread(TmImage *image, TmFields fields)
{
  guint64 number = tm_take_number(&fields);
  g_autofree char *name = tm_take_string(&fields);
  if (image->restated_number || number == tm_numbering_next(&image->threads)) {
    /* Scripts match on thread names, so they are not translated. */
    g_autofree char *numbered = g_strdup_printf("thread %" G_GUINT64_FORMAT, number);
    guint32 thread = tm_session_add_thread(image->session, image->process, name ? name : numbered);
    tm_numbering_add(&image->threads, image->restated_number, &thread);
  } else if (name && tm_image_thread(image, number) != TM_NONE) {
    TmThread *thread = tm_session_thread(image->session, tm_image_thread(image, number));
    g_free(thread->name);
    thread->name = g_steal_pointer(&name);
  }
}

static gboolean is_running_count(guint64 notice)
{
  return notice == TM_NOTICE_TREE_FULL || notice == TM_NOTICE_FIBERS_FULL ||
         notice == TM_NOTICE_REQUESTS_DROPPED || notice == TM_NOTICE_QUERIES_DROPPED ||
         (notice >= TM_NOTICE_SNAPSHOT_RACTORS && notice <= TM_NOTICE_SNAPSHOT_MISSED);
}

void tm_read_notice(TmImage *image, TmFields fields)
{
  guint64 notice = tm_take_number(&fields);
  if (notice >= TM_N_NOTICES)
    return;
  guint64 number = tm_take_number(&fields);
  guint64 *earlier = &image->earlier_notice_numbers[notice];
  if (image->is_restating && is_running_count(notice)) {
    *earlier = MAX(*earlier, number);
    return;
  }
  image->notice_numbers[notice] = number - MIN(number, *earlier);
  if (!image->notice_texts[notice]) {
    char *text = tm_take_string(&fields);
    image->notice_texts[notice] = text ? text : g_strdup("");
  }
}

/* Under --keep, a process reads its heap as each chunk begins, and before each save. */
static void total_kept_part(const TmImage *image, TmProcess *process)
{
  /* Resident memory leaves out mapped files, so it can only show that the GCs missed the peak. */
  if (image->highest_rss > 0 && image->highest_rss >= image->highest_resident)
    process->peak_rss = fmax(process->peak_rss, image->highest_rss);
  const GArray *made = tm_counters_find(process->counters, TM_COUNTER_ALLOCATIONS);
  if (!made || !image->reads_heap_by_chunk)
    return;
  const TmPoint *last = tm_point_at(made, made->len - 1);
  gboolean is_fresh =
      image->last_time - last->time < UNCOUNTED_END * (image->last_time - process->start);
  process->allocations = image->has_totals
                             ? fmax(image->life_allocations - image->earlier_allocations, 0)
                         : is_fresh ? last->value
                                    : NAN;
}

void tm_image_publish_process(TmImage *image)
{
  TmProcess *process = tm_image_process(image);
  if (image->session->is_kept && tm_image_is_joined(image))
    total_kept_part(image, process);
  process->end = image->last_time;
  process->joined_late = image->notice_texts[TM_NOTICE_JOINED_LATE] || tm_image_is_joined(image);
  process->runs_on = image->notice_texts[TM_NOTICE_RUNS_ON] != NULL;
  guint64 seen = process->earlier_gcs + process->recorded_gcs;
  process->missed_gcs =
      image->session->has_gc_data && image->gc_count > seen ? image->gc_count - seen : 0;
}
